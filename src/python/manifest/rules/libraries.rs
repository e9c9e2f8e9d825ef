//! `conflicting-pin` for the packages that are known to be built on `mcp` 1.x.

use super::context::Context;
use crate::finding::{Finding, Fix};
use crate::python::manifest::importers::Files;
use crate::python::manifest::list::{List, Manifests, Role};
use crate::python::manifest::packages::{Library, PACKAGES};
use crate::python::manifest::requirement::Requirement;
use crate::python::manifest::versions::dotted;
use crate::rule::Rule;

/// The releases of `fastmcp` that need 1.x and do not cap it, each range without its end.
const UNCAPPED_FASTMCP: [(&[u64], &[u64]); 2] = [(&[2, 10], &[2, 11, 3]), (&[2, 14], &[2, 14, 2])];

/// A requirement that allows a release which needs 1.x.
struct OnOldSdk<'a> {
    list: &'a List,
    requirement: &'a Requirement,
    library: &'static Library,
}

pub fn check(context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for found in on_old_sdk(context.files, context.manifests) {
        if found.list.role == Role::Foreign {
            findings.extend(uncapped_launch(&found));
        } else if context.needs_new_sdk() && context.manifests.meets_sdk(found.list) {
            findings.push(beside_new_sdk(&found));
        }
    }
    findings
}

pub fn holds_back(files: Files, manifests: &Manifests) -> bool {
    let stays_old = |found: &OnOldSdk| !found.library.may_be_new(&found.requirement.versions);
    on_old_sdk(files, manifests).iter().any(|found| found.list.is_essential() && stays_old(found))
}

/// Requirements on packages that need 1.x, and let the installer take 2.x.
pub fn floating<'a>(files: Files, manifests: &'a Manifests) -> Vec<(&'a List, &'a Requirement)> {
    let takes_uncapped_release = |fastmcp: &Requirement| {
        let versions = &fastmcp.versions;
        UNCAPPED_FASTMCP.iter().any(|&(from, until)| versions.admits_from(from) && !versions.admits_from(until))
    };
    let mut floating = manifests.named("fastmcp");
    floating.retain(|(list, fastmcp)| list.installs_for_project() && takes_uncapped_release(fastmcp));
    let others =
        on_old_sdk(files, manifests).into_iter().filter(|found| found.list.role != Role::Constraint && floats(found));
    floating.extend(others.map(|found| (found.list, found.requirement)));
    floating
}

/// An error for a package that needs 1.x, in a list that says nothing of the SDK.
pub fn missing_cap(rule: Rule, requirement: &Requirement) -> Finding {
    let message =
        format!("`{}` needs `mcp` 1.x and does not cap it, so the next install takes 2.x", requirement.shown());
    let fix = requirement.add_neighbour("mcp", "<2", &requirement.marker).map(|edit| Fix::safe([edit]));
    Finding::error(rule, requirement.location.clone(), message).help("install `mcp<2` with it").fix(fix)
}

/// A command such as `uvx` gives the package an environment of its own, which stays on 1.x whatever the project does.
fn uncapped_launch(found: &OnOldSdk) -> Option<Finding> {
    (floats(found) && found.list.sdk().is_none()).then(|| missing_cap(Rule::ConflictingPin, found.requirement))
}

fn floats(OnOldSdk { requirement, library, .. }: &OnOldSdk) -> bool {
    !library.may_be_capped(&requirement.versions) && !library.may_be_new(&requirement.versions)
}

fn beside_new_sdk(OnOldSdk { list, requirement, library }: &OnOldSdk) -> Finding {
    let (shown, location, package) = (requirement.shown(), requirement.location.clone(), &library.package);
    let message = format!("`{shown}` allows releases that need `mcp` 1.x, as `{package}{}` does", library.needs_old);
    let help = match &library.first_new {
        Some(first_new) => format!("require `{package}>={}`", dotted(&first_new.0)),
        None if !list.is_essential() => format!(
            "beside 2.x, an installer fails or falls back to an old release: require one that supports 2.x, \
            or give it an environment of its own with `uvx {package}`"
        ),
        None => "require a later release that supports `mcp` 2.x; until there is one, `--pin-only --fix` keeps the project running"
            .to_owned(),
    };
    if library.may_be_new(&requirement.versions) {
        Finding::warning(Rule::ConflictingPin, location, message).help(help)
    } else {
        Finding::error(Rule::ConflictingPin, location, message).help(help)
    }
}

fn on_old_sdk<'a>(files: Files, manifests: &'a Manifests) -> Vec<OnOldSdk<'a>> {
    let mut found = Vec::new();
    for list in &manifests.lists {
        for requirement in &list.requirements {
            let Some(library) = PACKAGES.library(&requirement.name) else { continue };
            let versions = &requirement.versions;
            let may_be_old = requirement.has_known_versions() && versions.overlaps(&library.needs_old);
            let stops_install = library.may_be_capped(versions) && !library.may_be_new(versions);
            if may_be_old && manifests.may_apply(requirement) && (stops_install || is_used(files, library)) {
                found.push(OnOldSdk { list, requirement, library });
            }
        }
    }
    found
}

fn is_used(files: Files, library: &Library) -> bool {
    library.modules.is_empty() || library.modules.iter().any(|module| files.import_of(module, |_| true).is_some())
}
