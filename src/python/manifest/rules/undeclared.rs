//! `undeclared-dependency`: what the code imports, and no longer gets by installing `mcp`.

use std::path::Path;

use super::context::Context;
use crate::finding::{Finding, Fix, Location, Safety, Severity};
use crate::python::manifest::importers;
use crate::python::manifest::list::{List, Manifests, Role};
use crate::python::manifest::requirement::Requirement;
use crate::python::manifest::usage::Code;
use crate::rule::Rule;

struct Dropped {
    module: &'static str,
    package: &'static str,
    /// The bounds that 1.x gave it.
    specifier: &'static str,
    /// Packages, some with an extra, that still bring it.
    brought_by: &'static [(&'static str, &'static str)],
}

const DROPPED: [Dropped; 7] = [
    Dropped { module: "httpx", package: "httpx", specifier: ">=0.27.1,<1", brought_by: &[] },
    Dropped { module: "httpx_sse", package: "httpx-sse", specifier: ">=0.4", brought_by: &[] },
    Dropped { module: "pydantic_settings", package: "pydantic-settings", specifier: ">=2.5.2", brought_by: &[] },
    Dropped { module: "httpcore", package: "httpcore", specifier: ">=1,<2", brought_by: &[("httpx", "")] },
    Dropped {
        module: "certifi",
        package: "certifi",
        specifier: ">=2023.7.22",
        brought_by: &[("httpx", ""), ("requests", "")],
    },
    Dropped {
        module: "dotenv",
        package: "python-dotenv",
        specifier: ">=0.21",
        brought_by: &[
            ("mcp", "cli"),
            ("pydantic-settings", ""),
            ("dotenv", ""),
            ("fastmcp", ""),
            ("uvicorn", "standard"),
        ],
    },
    Dropped {
        module: "websockets",
        package: "websockets",
        specifier: ">=15.0.1",
        brought_by: &[("uvicorn", "standard")],
    },
];

/// Packages that bring none of `DROPPED`, beyond what that table says.
const LEAVES: [&str; 8] = ["mcp", "python", "pip", "pydantic", "anyio", "starlette", "uvicorn", "requests"];

pub fn check(context: &Context) -> Vec<Finding> {
    if context.usage.code == Code::Absent || context.is_held_back {
        return Vec::new();
    }
    let manifests = context.manifests;
    let mut findings = Vec::from_iter(missing_sdk(context));
    let lists: Vec<_> =
        manifests.lists.iter().filter_map(|list| Some((list, installer_of_sdk(context, list)?))).collect();
    for dropped in &DROPPED {
        findings.extend(lists.iter().filter_map(|(list, sdk)| missing_package(context, list, sdk, dropped)));
    }
    if context.usage.code == Code::Old {
        findings.extend(lists.iter().filter_map(|(list, sdk)| missing_jsonschema(context, list, sdk)));
    }
    findings
}

/// The requirement by which a list installs the SDK, unless the list only adds to one that does.
fn installer_of_sdk<'a>(context: &Context, list: &'a List) -> Option<&'a Requirement> {
    let adds_to_runtime =
        list.extends_project && context.manifests.with_role(Role::Runtime).any(|base| base.sdk().is_some());
    let stays_old = |sdk: &&Requirement| context.usage.code == Code::Both && super::context::is_old_only(sdk);
    list.sdk().filter(|sdk| list.installs_for_project() && !adds_to_runtime && !stays_old(sdk))
}

fn missing_package(context: &Context, list: &List, sdk: &Requirement, dropped: &Dropped) -> Option<Finding> {
    let Dropped { module, package, specifier, brought_by } = *dropped;
    let manifests = context.manifests;
    let installed = manifests.installed_with(list);
    let brings = |requirement: &Requirement| {
        requirement.name == package
            || brought_by
                .iter()
                .any(|(name, extra)| requirement.name == *name && (extra.is_empty() || requirement.has_extra(extra)))
    };
    if installed.iter().any(|requirement| brings(requirement)) || (package == "websockets" && !sdk.has_extra("ws")) {
        return None;
    }
    // Code that has been running on 2.x either guards the import or gets the package some other way.
    let came_with_sdk = context.is_moving() || (context.usage.code != Code::New && sdk.versions.admits_below(&[2]));
    if !came_with_sdk && !context.usage.imports.contains_key(module) {
        return None;
    }
    let is_test = |path: &Path| importers::is_test(context.files.project, path);
    let first = |in_tests| {
        context.files.import_of(module, move |path| serves(manifests, list, path) && is_test(path) == in_tests)
    };
    let (import, beside) = match first(false) {
        Some(import) => (import, sdk),
        None if manifests.with_role(Role::Extra).flat_map(|extra| &extra.requirements).any(brings) => return None,
        None => (first(true)?, test_runner(manifests, list).unwrap_or(sdk)),
    };
    let is_known = |name: &str| LEAVES.contains(&name) || DROPPED.iter().any(|dropped| dropped.package == name);
    let is_certain = came_with_sdk || installed.iter().all(|requirement| is_known(&requirement.name));
    let (severity, safety) =
        if is_certain { (Severity::Error, Safety::Safe) } else { (Severity::Warning, Safety::Unsafe) };
    let marker = if list.named("mcp").count() == 1 && beside.is_sdk() { &sdk.marker } else { "" };
    let message =
        format!("`{module}` is imported, but `{package}` is not declared, and `mcp` 2.x no longer installs it");
    let finding = Finding::new(Rule::UndeclaredDependency, severity, beside.location.clone(), message);
    let fix = beside.frozen.is_none().then(|| Fix::new(safety, [beside.add_neighbour(package, specifier, marker)]));
    Some(finding.label(import, "imported here").help(format!("declare `{package}{specifier}`")).fix(fix))
}

/// 2.x installs it today, but a support module should not lean on that as the code did on `httpx`.
fn missing_jsonschema(context: &Context, list: &List, sdk: &Requirement) -> Option<Finding> {
    let is_support = |path: &Path| context.usage.support_modules.iter().any(|module| module == path);
    let import = context.files.import_of("jsonschema", is_support)?;
    let is_declared = context.manifests.installed_with(list).iter().any(|requirement| requirement.name == "jsonschema");
    (!is_declared && sdk.frozen.is_none()).then(|| {
        let message = "the support module imports `jsonschema`, which is not declared";
        Finding::warning(Rule::UndeclaredDependency, sdk.location.clone(), message)
            .label(import, "imported here")
            .fix(Fix::safe([sdk.add_neighbour("jsonschema", ">=4.20", &sdk.marker)]))
    })
}

/// Whether a file runs on what a list installs. A script with a header runs on that header alone.
fn serves(manifests: &Manifests, list: &List, file: &Path) -> bool {
    let has_header = manifests.with_role(Role::Script).any(|script| script.path == file);
    match list.role {
        Role::Script if has_header => list.path == file,
        Role::Script => manifests.with_role(Role::Runtime).next().is_none(),
        _ => !has_header,
    }
}

fn test_runner<'a>(manifests: &'a Manifests, list: &List) -> Option<&'a Requirement> {
    let mut runners = manifests.named("pytest").into_iter().filter(|(extra, _)| extra.role == Role::Extra);
    runners.next().filter(|_| list.role == Role::Runtime).map(|(_, pytest)| pytest)
}

fn missing_sdk(context: &Context) -> Option<Finding> {
    if context.usage.code != Code::Old {
        return None;
    }
    let import = undeclared_sdk_import(context)?;
    let target = context.target();
    Some(match place_for_sdk(context.manifests) {
        Some(last) => Finding::error(
            Rule::UndeclaredDependency,
            last.location.clone(),
            "`mcp` is imported but not declared, so nothing moves it to 2.x",
        )
        .label(import, "imported here")
        .help(format!("declare `mcp{target}`"))
        .fix(Fix::safe([last.add_neighbour("mcp", &target, "")])),
        None => {
            let imported = DROPPED.iter().filter(|dropped| {
                dropped.package != "websockets" && context.usage.imports.contains_key(dropped.module)
            });
            let others: String = imported.map(|dropped| format!(" {}", dropped.package)).collect();
            Finding::warning(
                Rule::UndeclaredDependency,
                import,
                "no requirement names `mcp`, so its version must be moved by hand",
            )
            .help(format!("once the code is fixed, run `pip install \"mcp{target}\"{others}`"))
        }
    })
}

/// An import of the SDK for which no list installs it.
pub fn undeclared_sdk_import(context: &Context) -> Option<Location> {
    context.usage.imports.get("mcp").filter(|_| !context.manifests.installs_sdk()).cloned()
}

/// The requirement after which to declare the SDK.
pub fn place_for_sdk(manifests: &Manifests) -> Option<&Requirement> {
    let is_editable = |requirement: &&Requirement| requirement.frozen.is_none();
    let through_fastmcp = manifests.named("fastmcp").into_iter().find(|(list, _)| list.installs_for_project());
    let last = || manifests.with_role(Role::Runtime).find_map(|list| list.requirements.iter().rfind(is_editable));
    through_fastmcp.map(|(_, fastmcp)| fastmcp).filter(is_editable).or_else(last)
}
