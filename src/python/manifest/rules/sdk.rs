//! `sdk-requirement` and `removed-extra`: the requirement on `mcp` must suit the code.

use super::context::{Context, by_hand};
use crate::finding::{Finding, Fix, Safety};
use crate::protocol::VERSION;
use crate::python::manifest::list::{List, Manifests, Role};
use crate::python::manifest::packages::PACKAGES;
use crate::python::manifest::requirement::Requirement;
use crate::python::manifest::usage::Code;
use crate::python::manifest::versions::dotted;
use crate::rule::Rule;

/// The package, an extra that its new major lacks, and what to do about it.
const REMOVED_EXTRAS: [(&str, &str, &str); 3] = [
    ("mcp", "ws", "remove `ws`; the WebSocket transport is gone with it"),
    ("fastmcp", "websockets", "remove `websockets`; the package is always installed"),
    ("fastmcp-slim", "tasks", "require `fastmcp-tasks` instead"),
];

/// A finding, and how safe it is to write the target over the requirement.
pub type Fault = (Finding, Safety);

pub fn check(context: &Context) -> Vec<Finding> {
    let requirements = context.manifests.named("mcp").into_iter();
    let findings = requirements.filter_map(|(list, sdk)| Some(with_target(context, sdk, fault(context, list, sdk)?)));
    findings.chain(removed_extras(context)).collect()
}

/// A requirement that no fix can edit, and that is not known to be on the new major.
pub fn holds_back(manifests: &Manifests) -> bool {
    let essential = manifests.lists.iter().filter(|list| list.is_essential());
    let mut requirements = essential.flat_map(|list| &list.requirements);
    requirements
        .any(|requirement| requirement.is_sdk_or_fastmcp() && requirement.frozen.is_some() && requirement.allows_old())
}

/// Adds the fix that moves a requirement on the SDK or on `fastmcp`, or says why there is none.
pub fn with_target(context: &Context, requirement: &Requirement, (finding, safety): Fault) -> Finding {
    let (name, target) = (&requirement.name, context.target_of(requirement));
    let has_code_to_move = context.usage.code != Code::New || context.usage.is_migrating;
    match requirement.frozen {
        Some(frozen) => finding.help(format!("{}, then run this again", by_hand(name, frozen, &target))),
        None if context.is_held_back && has_code_to_move => {
            finding.help(format!("clear what holds the project on 1.x; then `--fix` writes `{name}{target}`"))
        }
        None => {
            let fix = Fix::new(safety, [requirement.set_specifier(&target)]);
            finding.help(format!("write `{name}{target}`")).fix(fix)
        }
    }
}

fn fault(context: &Context, list: &List, sdk: &Requirement) -> Option<Fault> {
    match context.usage.code {
        _ if list.role == Role::Foreign => {
            let runs_old_library = list.requirements.iter().any(|other| PACKAGES.library(&other.name).is_some());
            cap_for_other_code(context, sdk).filter(|_| !runs_old_library)
        }
        Code::Absent => without_code(context, list, sdk),
        Code::Both => {
            let shown = sdk.shown();
            let message =
                format!("the code runs on both majors, but `{shown}` installs 1.x, which does not speak {VERSION}");
            let decides = list.is_essential() && context.manifests.always_applies(sdk);
            (decides && sdk.is_old_only()).then(|| unsafe_warning(sdk, message))
        }
        Code::Old | Code::New | Code::Neutral => {
            rules_out_target(context, sdk).or_else(|| too_wide(context, list, sdk))
        }
    }
}

/// No file imports the SDK.
fn without_code(context: &Context, list: &List, sdk: &Requirement) -> Option<Fault> {
    let shown = sdk.shown();
    if !sdk.is_old_only() {
        None
    } else if context.usage.fastmcp.is_some() {
        Some(safe_error(sdk, format!("`{shown}` cannot be installed with `fastmcp` 4, the first to speak {VERSION}")))
    } else if context.manifests.is_workspace && list.path.ends_with("pyproject.toml") {
        let message = format!("`{shown}` holds every member of this workspace on 1.x, as they are resolved together");
        Some((Finding::error(Rule::SdkRequirement, sdk.location.clone(), message), Safety::Unsafe))
    } else {
        cap_for_other_code(context, sdk)
    }
}

fn cap_for_other_code(context: &Context, sdk: &Requirement) -> Option<Fault> {
    let shown = sdk.shown();
    let message =
        format!("`{shown}` installs 1.x, which does not speak {VERSION}, for code that is not in this project");
    (sdk.is_old_only() && context.manifests.fastmcp().is_empty()).then(|| unsafe_warning(sdk, message))
}

fn rules_out_target(context: &Context, sdk: &Requirement) -> Option<Fault> {
    let (shown, floor) = (sdk.shown(), context.floor());
    let message = if sdk.is_old_only() && context.usage.code == Code::New {
        format!("`{shown}` installs 1.x, but the code needs 2.x")
    } else if sdk.is_old_only() {
        format!("`{shown}` keeps the project on 1.x, which does not speak {VERSION}")
    } else if !sdk.versions.admits(&floor, Some(&[3])) {
        format!("`{shown}` rules out {}, which the code needs", dotted(&floor))
    } else if sdk.is_unquoted {
        format!("without quotes, the shell reads `{shown}` as a redirection")
    } else {
        return None;
    };
    Some(safe_error(sdk, message))
}

/// The requirement allows the target, and versions below it too.
fn too_wide(context: &Context, list: &List, sdk: &Requirement) -> Option<Fault> {
    let (shown, floor) = (sdk.shown(), context.floor());
    if list.role == Role::Constraint || !sdk.versions.admits_below(&floor) {
        return None;
    }
    let is_old_code = context.usage.code == Code::Old;
    if sdk.frozen.is_some() {
        let message = "the version of `mcp` is chosen elsewhere, and must move to 2.x with the code";
        return is_old_code.then(|| safe_error(sdk, message.to_owned()));
    }
    if is_old_code && sdk.allows_old() {
        return Some(safe_error(
            sdk,
            format!("`{shown}` allows both 1.x and 2.x, but the code runs on only one of them"),
        ));
    }
    let message = format!("`{shown}` allows versions below {}, which lack what the code uses", dotted(&floor));
    let lacks = |(minor, _): &&(u64, _)| sdk.versions.admits(&[2], Some(&[2, *minor]));
    if let Some((minor, feature)) = context.usage.newest_feature.as_ref().filter(lacks) {
        let (finding, safety) = safe_error(sdk, message);
        Some((finding.label(feature.clone(), format!("new in 2.{minor}")), safety))
    } else if context.is_moving() {
        Some(safe_error(sdk, message))
    } else {
        (context.usage.code == Code::New).then(|| unsafe_warning(sdk, message))
    }
}

fn safe_error(sdk: &Requirement, message: String) -> Fault {
    (Finding::error(Rule::SdkRequirement, sdk.location.clone(), message), Safety::Safe)
}

fn unsafe_warning(sdk: &Requirement, message: String) -> Fault {
    (Finding::warning(Rule::SdkRequirement, sdk.location.clone(), message), Safety::Unsafe)
}

fn removed_extras(context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (package, extra, help) in REMOVED_EXTRAS {
        for (list, requirement) in context.manifests.named(package) {
            if requirement.has_extra(extra) && list.role != Role::Foreign && context.needs_new_sdk() {
                let major = requirement.new_major();
                let message = format!("`{package}` {major}.x has no `{extra}` extra, so installers warn about it");
                findings.push(Finding::warning(Rule::RemovedExtra, requirement.location.clone(), message).help(help));
            }
        }
    }
    findings
}
