//! `unbounded-requirement`: a requirement that floats to 2.x under code that needs 1.x.

use super::context::{Context, is_old_only};
use super::sdk::by_hand;
use super::{dependents, fastmcp, undeclared};
use crate::finding::{Finding, Fix, Safety};
use crate::python::manifest::list::{List, Role};
use crate::python::manifest::requirement::{Frozen, Requirement};
use crate::python::manifest::versions::capped_below_two;
use crate::python::manifest::{unread_bounds, usage::Code};
use crate::rule::Rule;

const RELOCK: &str = "A requirement changed, so refresh the lock file; a locked install may refuse it as it is.";

pub fn check(context: &Context) -> Vec<Finding> {
    let manifests = context.manifests;
    let mut libraries = dependents::floating(context.files, manifests);
    libraries.retain(|_| context.usage.code != Code::New);
    let open = manifests.named("mcp").into_iter().filter(|(list, sdk)| !is_old_only(sdk) && !is_capped(context, list));
    let mut findings: Vec<_> = open.filter_map(|(list, sdk)| unbounded(context, list, sdk, &libraries)).collect();
    if libraries.is_empty() {
        findings.extend(undeclared(context));
    }
    findings.extend(libraries.iter().filter_map(|(list, library)| left_open(context, list, library)));
    findings.extend(open_unread_bounds(context));
    for fix in findings.iter_mut().filter_map(|finding| finding.fix.as_mut()) {
        fix.notes.extend((!manifests.locked.is_empty()).then(|| RELOCK.to_owned()));
    }
    findings
}

fn is_capped(context: &Context, list: &List) -> bool {
    list.role != Role::Command && context.manifests.binding(list).any(|other| other.is_sdk() && is_old_only(other))
}

fn unbounded(
    context: &Context,
    list: &List,
    sdk: &Requirement,
    libraries: &[(&List, &Requirement)],
) -> Option<Finding> {
    let (shown, location) = (sdk.shown(), sdk.location.clone());
    let capped = capped_below_two(&sdk.specifier);
    let cap = Fix::safe([sdk.set_specifier(&capped)]);
    let can_cap = sdk.versions.admits_below(&[2]) && sdk.frozen.is_none();
    let needs_old = match libraries.first() {
        _ if context.usage.code == Code::Old => Some("this code".to_owned()),
        library => library.map(|(_, library)| format!("`{}`", library.shown())),
    };
    let has_no_code = context.usage.code == Code::Absent && needs_old.is_none();
    let is_unseen = list.role == Role::Foreign || (list.role == Role::Command && has_no_code);
    if is_unseen {
        let message = format!("`{shown}` floats to 2.x, and the code that it is installed for is not in this project");
        let finding = Finding::warning(Rule::UnboundedRequirement, location, message);
        let cap = Fix { safety: Safety::Unsafe, ..cap };
        return can_cap.then(|| finding.help(format!("if that code is written for 1.x, write `mcp{capped}`")).fix(cap));
    }
    let needs_old = needs_old?;
    let message = if sdk.is_unquoted {
        format!("without quotes, the shell reads `{shown}` as a redirection, so nothing keeps `mcp` on 1.x")
    } else {
        format!("`{shown}` lets the next install take 2.x, on which {needs_old} does not run")
    };
    let finding = Finding::error(Rule::UnboundedRequirement, location.clone(), message);
    Some(match sdk.frozen {
        Some(Frozen::Hashes) => finding.help(by_hand(Frozen::Hashes, "<2")),
        Some(frozen) => {
            let message = format!("the version of `mcp` is chosen elsewhere, and {needs_old} needs 1.x");
            Finding::warning(Rule::UnboundedRequirement, location, message)
                .help(format!("if it can float, {}", by_hand(frozen, "<2")))
        }
        None if can_cap => finding.help(format!("write `mcp{capped}`")).fix(cap),
        None => finding.help("it rules 1.x out: write `mcp<2`, or move the code with `--fix` and without `--pin-only`"),
    })
}

/// A library that needs 1.x, in a list that says nothing of the SDK.
fn left_open(context: &Context, list: &List, library: &Requirement) -> Option<Finding> {
    if context.manifests.installed_with(list).iter().any(|other| other.is_sdk()) || is_capped(context, list) {
        return None;
    }
    let message = format!("`{}` needs `mcp` 1.x and does not cap it, so the next install takes 2.x", library.shown());
    let fix = library.frozen.is_none().then(|| Fix::safe([library.add_neighbour("mcp", "<2", &library.marker)]));
    Some(Finding::error(Rule::UnboundedRequirement, library.location.clone(), message).help("declare `mcp<2`").fix(fix))
}

fn open_unread_bounds(context: &Context) -> impl Iterator<Item = Finding> {
    let bounds = unread_bounds::find(context.files.project, context.manifests).into_iter();
    bounds.filter(|bound| context.usage.code == Code::Old && !is_old_only(bound)).map(|bound| {
        let message = format!("`{}` stands in a form that is not edited, and may float to 2.x", bound.shown());
        let help = format!("if it is installed, write `mcp{}` here", capped_below_two(&bound.specifier));
        Finding::warning(Rule::UnboundedRequirement, bound.location, message).help(help)
    })
}

fn undeclared(context: &Context) -> Option<Finding> {
    let manifests = context.manifests;
    let is_capped = manifests.named("fastmcp").iter().any(|(_, requirement)| fastmcp::is_old_only(requirement))
        || manifests.named("mcp").iter().any(|(list, _)| list.role == Role::Constraint);
    if context.usage.code != Code::Old || is_capped {
        return None;
    }
    let import = undeclared::undeclared_sdk_import(context)?;
    let message = "`mcp` is not declared, so nothing keeps the next install on 1.x";
    Some(match undeclared::place_for_sdk(manifests) {
        Some(last) => Finding::error(Rule::UnboundedRequirement, last.location.clone(), message)
            .label(import, "imported here")
            .help("declare `mcp<2`")
            .fix(Fix::safe([last.add_neighbour("mcp", "<2", "")])),
        None => Finding::warning(Rule::UnboundedRequirement, import, message)
            .help("install it with `pip install \"mcp<2\"`"),
    })
}
