//! `undeclared-dependency`: what the code imports, and does not get from the requirements once they have moved.

mod place;

use super::context::{Context, FASTMCP_TARGET};
use crate::finding::{Finding, Fix, Safety};
use crate::python::manifest::list::{List, Role};
use crate::python::manifest::packages::{Dropped, PACKAGES};
use crate::python::manifest::requirement::{NEW_FASTMCP, Requirement};
use crate::python::manifest::usage::Code;
use crate::python::manifest::versions::dotted;
use crate::rule::Rule;
pub use place::place_for_sdk;
use place::{Missing, Place};

/// Packages that bring no dropped package, beyond what the table says.
const LEAVES: [&str; 10] =
    ["mcp", "fastmcp", "fastmcp-slim", "python", "pip", "pydantic", "anyio", "starlette", "uvicorn", "requests"];

pub fn check(context: &Context) -> Vec<Finding> {
    if context.is_held_back {
        return Vec::new();
    }
    let mut missing = Vec::new();
    for (list, sdk) in installers_of_sdk(context) {
        missing.extend(PACKAGES.dropped.iter().filter_map(|dropped| no_longer_installed(context, list, sdk, dropped)));
        missing.extend(
            context.usage.added_imports.iter().filter_map(|module| imported_by_fix(context, list, sdk, module)),
        );
    }
    [missing_sdk(context), missing_fastmcp(context), missing_stubs(context)]
        .into_iter()
        .flatten()
        .chain(place::findings(missing))
        .collect()
}

/// For a project that is not being moved: what it loses if its open requirement takes the new major.
pub fn lost_on_next_install(context: &Context) -> Vec<Finding> {
    let mut missing = Vec::new();
    for (list, sdk) in installers_of_sdk(context) {
        let mut binding = context.manifests.binding(list).filter(|other| other.is_sdk_or_fastmcp());
        if sdk.allows_old() && !binding.any(Requirement::is_old_only) {
            missing
                .extend(PACKAGES.dropped.iter().filter_map(|dropped| no_longer_installed(context, list, sdk, dropped)));
        }
    }
    missing.retain(|missing| missing.safety == Safety::Safe);
    place::findings(missing)
}

/// Each list that installs the SDK, with the requirement that does, unless the list only adds to one that does.
fn installers_of_sdk<'a>(context: &Context<'a>) -> Vec<(&'a List, &'a Requirement)> {
    let manifests = context.manifests;
    let is_in_runtime = manifests.with_role(Role::Runtime).any(|base| base.sdk_or_fastmcp().is_some());
    let may_move = context.is_moving() || !matches!(context.usage.code, Code::Both | Code::Absent);
    let lists =
        manifests.lists.iter().filter(|list| list.installs_for_project() && !(list.extends_project && is_in_runtime));
    let installers = lists.filter_map(|list| Some((list, list.sdk_or_fastmcp()?)));
    installers.filter(|(_, sdk)| may_move || !sdk.is_old_only()).collect()
}

fn no_longer_installed<'a>(
    context: &Context<'a>,
    list: &'a List,
    sdk: &'a Requirement,
    dropped: &'static Dropped,
) -> Option<Missing<'a>> {
    let Dropped { package, specifier, .. } = dropped;
    let installed = context.manifests.installed_with(list);
    let has_fastmcp = installed.iter().any(|requirement| requirement.is_fastmcp());
    let is_relevant = match &dropped.extra {
        Some(extra) => sdk.has_extra(extra),
        None => has_fastmcp || dropped.last_fastmcp.is_none(),
    };
    if !is_relevant || installed.iter().any(|requirement| dropped.is_installed_by(requirement)) {
        return None;
    }
    // Code that has been running without the package either guards the import or gets it some other way.
    let came_with_sdk = match (dropped.last_fastmcp, context.usage.fastmcp) {
        (Some(last), deployed) => deployed.is_some_and(|deployed| deployed.major <= last),
        (None, Some(deployed)) if has_fastmcp => deployed.major < NEW_FASTMCP,
        (None, _) => context.is_moving() || (context.usage.code != Code::New && sdk.allows_old()),
    };
    let installs_it = |requirement: &Requirement| dropped.is_installed_by(requirement);
    let mut modules = dropped.modules().filter(|module| came_with_sdk || context.usage.imports.contains_key(*module));
    let (module, place) =
        modules.find_map(|module| Some((module, Place::of(context, list, sdk, module, installs_it)?)))?;
    let is_known = |name: &str| LEAVES.contains(&name) || PACKAGES.dropped.iter().any(|other| other.package == name);
    let is_certain = came_with_sdk || installed.iter().all(|requirement| is_known(&requirement.name));
    let new_sdk = if has_fastmcp { "`fastmcp` 4.x" } else { "`mcp` 2.x" };
    let message =
        format!("`{module}` is imported, but `{package}` is not declared, and {new_sdk} no longer installs it");
    let (finding, safety) = if is_certain {
        (Finding::error(Rule::UndeclaredDependency, place.location(), message), Safety::Safe)
    } else {
        (Finding::undecided(Rule::UndeclaredDependency, place.location(), message), Safety::Unsafe)
    };
    Some(Missing { finding, safety, package, specifier: specifier.clone(), place })
}

/// 2.x installs it today, but new code should not lean on that as the old code did on `httpx`.
fn imported_by_fix<'a>(
    context: &Context<'a>,
    list: &'a List,
    sdk: &'a Requirement,
    module: &str,
) -> Option<Missing<'a>> {
    let package = PACKAGES.importable.get(module)?;
    let is_package = |requirement: &Requirement| requirement.name == *package;
    if sdk.frozen.is_some() || context.manifests.installed_with(list).into_iter().any(is_package) {
        return None;
    }
    let place = Place::of(context, list, sdk, module, is_package)?;
    let message = format!("the migrated code imports `{module}`, which is not declared");
    let finding = Finding::warning(Rule::UndeclaredDependency, place.location(), message);
    let specifier = format!(">={}", dotted(&PACKAGES.floor(package)?.0));
    Some(Missing { finding, safety: Safety::Safe, package, specifier, place })
}

/// mypy refuses an import of `jsonschema` without its stubs.
fn missing_stubs(context: &Context) -> Option<Finding> {
    let (manifests, stubs) = (context.manifests, "types-jsonschema");
    let is_needed = context.usage.added_imports.contains("jsonschema") && manifests.named(stubs).is_empty();
    let (_, mypy) = *manifests.named("mypy").first().filter(|_| is_needed)?;
    let edit = mypy.add_neighbour(stubs, ">=4.20", "")?;
    let message = format!("the migrated code imports `jsonschema`, for which mypy needs `{stubs}`");
    Some(Finding::warning(Rule::UndeclaredDependency, mypy.location.clone(), message).fix(Fix::safe([edit])))
}

fn missing_sdk(context: &Context) -> Option<Finding> {
    let manifests = context.manifests;
    let comes_with_fastmcp = manifests.installs(Requirement::is_fastmcp) && context.usage.floor == 0;
    let is_missing = context.usage.code == Code::Old && !manifests.installs(Requirement::is_sdk) && !comes_with_fastmcp;
    is_missing.then(|| undeclared(context, "mcp", &context.target(), 2))?
}

fn missing_fastmcp(context: &Context) -> Option<Finding> {
    let is_moving = context.usage.fastmcp?.major < NEW_FASTMCP && context.is_moving();
    let is_missing = is_moving && !context.manifests.installs(Requirement::is_fastmcp);
    is_missing.then(|| undeclared(context, "fastmcp", FASTMCP_TARGET, NEW_FASTMCP))?
}

/// For the SDK or `fastmcp`, which the code imports and no list installs.
fn undeclared(context: &Context, name: &str, target: &str, major: u64) -> Option<Finding> {
    let import = context.usage.imports.get(name)?.clone();
    if let Some(last) = place_for_sdk(context.manifests) {
        let message = format!("`{name}` is imported but not declared, so nothing moves it to {major}.x");
        let fix = last.add_neighbour(name, target, "").map(|edit| Fix::safe([edit]));
        let finding = Finding::error(Rule::UndeclaredDependency, last.location.clone(), message);
        return Some(finding.label(import, "imported here").help(format!("declare `{name}{target}`")).fix(fix));
    }
    let is_imported = |dropped: &&Dropped| {
        let came_along = dropped.extra.is_none() && (dropped.last_fastmcp.is_none() || name == "fastmcp");
        came_along && context.usage.imports.contains_key(&dropped.module)
    };
    let others: String =
        PACKAGES.dropped.iter().filter(is_imported).map(|dropped| format!(" {}", dropped.package)).collect();
    let message = format!("no requirement names `{name}`, so its version must be moved by hand");
    let help = format!("once the code is fixed, run `pip install \"{name}{target}\"{others}`");
    Some(Finding::warning(Rule::UndeclaredDependency, import, message).help(help))
}
