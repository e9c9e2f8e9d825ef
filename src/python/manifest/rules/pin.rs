//! `unbounded-requirement`: a requirement that floats to a major on which the code does not run.

use super::context::{Context, by_hand};
use super::{libraries, undeclared};
use crate::finding::{Finding, Fix, Safety};
use crate::python::manifest::list::{List, Role};
use crate::python::manifest::mentions;
use crate::python::manifest::requirement::{Frozen, NEW_FASTMCP, Requirement};
use crate::python::manifest::usage::Code;
use crate::python::manifest::versions::capped_below;
use crate::rule::Rule;

const RULE: Rule = Rule::UnboundedRequirement;
const RELOCK: &str = "A requirement changed, so refresh the lock file; a locked install may refuse it as it is.";

pub fn check(context: &Context) -> Vec<Finding> {
    let manifests = context.manifests;
    let mut floating = libraries::floating(context.files, manifests);
    floating.retain(|(list, _)| context.usage.code != Code::New || list.role == Role::Foreign);
    let mut findings = open_fastmcp(context);
    for (list, sdk) in manifests.named("mcp") {
        if !sdk.is_old_only() && !has_cap(context, list) {
            findings.extend(open_sdk(context, list, sdk, &floating));
        }
    }
    for (list, library) in &floating {
        let names_sdk = manifests.installed_with(list).iter().any(|other| other.is_sdk());
        if !names_sdk && !has_cap(context, list) {
            findings.push(libraries::missing_cap(RULE, library));
        }
    }
    // A cap keeps all that the old SDK installed, so the rest matters only where none is needed.
    if findings.is_empty() {
        findings.extend(undeclared_sdk(context));
    }
    if findings.is_empty() {
        findings.extend(
            undeclared::lost_on_next_install(context).into_iter().map(|finding| Finding { rule: RULE, ..finding }),
        );
    }
    findings.extend(open_mentions(context));
    for fix in findings.iter_mut().filter_map(|finding| finding.fix.as_mut()) {
        fix.notes.extend((!manifests.locked.is_empty()).then(|| RELOCK.to_owned()));
    }
    findings
}

/// Whether another list that is always installed with this one keeps the SDK on 1.x.
fn has_cap(context: &Context, list: &List) -> bool {
    list.role != Role::Command && context.manifests.binding(list).any(|other| other.is_sdk() && other.is_old_only())
}

fn open_sdk(context: &Context, list: &List, sdk: &Requirement, floating: &[(&List, &Requirement)]) -> Option<Finding> {
    let is_foreign = list.role == Role::Foreign;
    let shares_environment = |other: &List| std::ptr::eq(other, list) || (!is_foreign && other.role != Role::Foreign);
    if context.usage.code == Code::Old && !is_foreign {
        return Some(needs_cap(sdk, 2, "this code"));
    }
    if let Some((_, library)) = floating.iter().find(|(other, _)| shares_environment(other)) {
        return Some(needs_cap(sdk, 2, &format!("`{}`", library.shown())));
    }
    let has_no_code = context.usage.code == Code::Absent && context.usage.fastmcp.is_none();
    let is_for_unseen_code = is_foreign || (list.role == Role::Command && has_no_code);
    (is_for_unseen_code && sdk.allows_old() && sdk.frozen.is_none()).then(|| {
        let capped = capped_below(&sdk.specifier, 2);
        let message =
            format!("`{}` floats to 2.x, and the code that it is installed for is not in this project", sdk.shown());
        Finding::warning(RULE, sdk.location.clone(), message)
            .help(format!("if that code is written for 1.x, write `mcp{capped}`"))
            .fix(Fix::new(Safety::Unsafe, [sdk.set_specifier(&capped)]))
    })
}

/// The first major of `fastmcp` on which the code does not run, if there is one.
fn breaking_fastmcp(context: &Context) -> Option<u64> {
    let newest = context.usage.fastmcp?.newest_for_code;
    (newest < NEW_FASTMCP).then_some(newest + 1)
}

fn open_fastmcp(context: &Context) -> Vec<Finding> {
    let Some(breaking) = breaking_fastmcp(context) else { return Vec::new() };
    let is_cap = |other: &Requirement| {
        let caps_through_sdk = breaking == NEW_FASTMCP && other.is_sdk() && other.is_old_only();
        caps_through_sdk || (other.is_fastmcp() && !other.versions.admits_from(&[breaking]))
    };
    let mut open = context.manifests.fastmcp();
    if open.is_empty() {
        return Vec::from_iter(undeclared_cap(context, "fastmcp", breaking));
    }
    open.retain(|(list, fastmcp)| {
        list.role != Role::Foreign && !is_cap(fastmcp) && !context.manifests.binding(list).any(is_cap)
    });
    open.into_iter().map(|(_, fastmcp)| needs_cap(fastmcp, breaking, "this code")).collect()
}

/// `victim` does not run on the `breaking` major, which the requirement allows.
fn needs_cap(requirement: &Requirement, breaking: u64, victim: &str) -> Finding {
    let (name, shown, location) = (&requirement.name, requirement.shown(), requirement.location.clone());
    let (cap, last) = (format!("<{breaking}"), breaking - 1);
    let message = if requirement.is_unquoted {
        format!("without quotes, the shell reads `{shown}` as a redirection, so nothing keeps `{name}` on {last}.x")
    } else {
        format!(
            "`{shown}` lets the next install take {}.x, on which {victim} does not run",
            newest_allowed(requirement)
        )
    };
    let error = Finding::error(RULE, location.clone(), message);
    match requirement.frozen {
        Some(Frozen::Hashes) => error.help(by_hand(name, Frozen::Hashes, &cap)),
        Some(frozen) => {
            let message = format!("the version of `{name}` is chosen elsewhere, and {victim} needs {last}.x");
            Finding::undecided(RULE, location, message)
                .help(format!("if it can float, {}", by_hand(name, frozen, &cap)))
        }
        None if requirement.versions.admits_below(&[breaking]) => {
            let capped = capped_below(&requirement.specifier, breaking);
            error.help(format!("write `{name}{capped}`")).fix(Fix::safe([requirement.set_specifier(&capped)]))
        }
        None => error.help(format!(
            "it rules {last}.x out: write `{name}{cap}`, or move the code with `--fix` and without `--pin-only`"
        )),
    }
}

fn newest_allowed(requirement: &Requirement) -> u64 {
    requirement.new_major() - u64::from(requirement.is_old_only())
}

fn open_mentions(context: &Context) -> Vec<Finding> {
    let breaking_sdk = (context.usage.code == Code::Old).then_some(2);
    let finding = |bound: mentions::Bound| {
        let requirement = bound.requirement;
        let breaking = if requirement.is_sdk() { breaking_sdk } else { breaking_fastmcp(context) }?;
        let message =
            format!("`{}` stands in a form that is not edited, and may float to {breaking}.x", requirement.shown());
        let capped = capped_below(&requirement.specifier, breaking);
        let help = format!("if it is installed, write `{}{capped}` here", requirement.name);
        let is_open = requirement.versions.admits_from(&[breaking]);
        (is_open && bound.is_installed).then(|| Finding::undecided(RULE, requirement.location, message).help(help))
    };
    mentions::bounds(context.files, context.manifests).into_iter().filter_map(finding).collect()
}

fn undeclared_sdk(context: &Context) -> Option<Finding> {
    let manifests = context.manifests;
    let is_capped = manifests.fastmcp().iter().any(|(_, fastmcp)| fastmcp.is_old_only())
        || manifests.named("mcp").iter().any(|(list, _)| list.role == Role::Constraint);
    let is_needed = context.usage.code == Code::Old && !is_capped && !manifests.installs(Requirement::is_sdk);
    undeclared_cap(context, "mcp", 2).filter(|_| is_needed)
}

/// For a package that the code imports and no list names.
fn undeclared_cap(context: &Context, name: &str, breaking: u64) -> Option<Finding> {
    let import = context.usage.imports.get(name)?.clone();
    let cap = format!("<{breaking}");
    let message = format!("`{name}` is not declared, so nothing keeps the next install on {}.x", breaking - 1);
    Some(match undeclared::place_for_sdk(context.manifests) {
        Some(last) => Finding::error(RULE, last.location.clone(), message)
            .label(import, "imported here")
            .help(format!("declare `{name}{cap}`"))
            .fix(last.add_neighbour(name, &cap, "").map(|edit| Fix::safe([edit]))),
        None => Finding::warning(RULE, import, message).help(format!("install it with `pip install \"{name}{cap}\"`")),
    })
}
