//! `unread-requirements`: a list that cannot be read, or a cap on the SDK in a form that cannot be edited.

use super::context::Context;
use crate::finding::Finding;
use crate::python::manifest::importers::Files;
use crate::python::manifest::kind::Kind;
use crate::python::manifest::list::{Include, Manifests};
use crate::python::manifest::mentions::{self, Bound};
use crate::python::manifest::requirement::Requirement;
use crate::rule::Rule;

pub fn check(context: &Context) -> Vec<Finding> {
    if !context.needs_new_sdk() {
        return Vec::new();
    }
    let mut caps = Vec::from_iter(caps(context.files, context.manifests));
    // One look at a text shows its reader the rest.
    caps.dedup_by(|later, earlier| {
        let is_same_file = later.requirement.location.source.path() == earlier.requirement.location.source.path();
        is_same_file && !later.is_installed && !earlier.is_installed
    });
    let mut findings = Vec::from_iter(caps.into_iter().map(|cap| unedited_cap(context, cap)));
    if context.is_moving() {
        findings.extend(unread_lists(context.files, context.manifests).map(|include| unread_list(context, include)));
    }
    findings
}

/// The project declares the SDK in a manifest's unread part, or nowhere.
pub fn holds_back(files: Files, manifests: &Manifests) -> bool {
    let is_in_manifest = |cap: Bound| {
        let kind = Kind::of(cap.requirement.location.source.path());
        cap.is_installed && matches!(kind, Some(Kind::Pyproject | Kind::SetupPy | Kind::SetupCfg))
    };
    !manifests.installs(Requirement::is_sdk_or_fastmcp)
        && (unread_lists(files, manifests).next().is_some() || caps(files, manifests).any(is_in_manifest))
}

fn unread_lists<'a>(files: Files<'a>, manifests: &'a Manifests) -> impl Iterator<Item = &'a Include> {
    let includes = manifests.lists.iter().filter(|list| list.is_essential()).flat_map(|list| &list.includes);
    includes.filter(move |include| !files.project.sources.contains_key(&include.path))
}

fn caps(files: Files, manifests: &Manifests) -> impl Iterator<Item = Bound> + use<> {
    mentions::bounds(files, manifests).into_iter().filter(|bound| bound.requirement.is_old_only())
}

fn unread_list(context: &Context, Include { location, .. }: &Include) -> Finding {
    // Any part of a URL may be a credential.
    let name = if location.text().contains(':') {
        "the list at this URL".to_owned()
    } else {
        format!("`{}`", location.text())
    };
    let message = format!("{name} is not read with this project, and may hold `mcp` on 1.x");
    let finding = if context.manifests.installs(Requirement::is_sdk_or_fastmcp) {
        Finding::undecided(Rule::UnreadRequirements, location.clone(), message)
    } else {
        Finding::error(Rule::UnreadRequirements, location.clone(), message)
    };
    finding.help(format!("declare `mcp` in this project, and let that list allow `mcp{}`", context.target()))
}

fn unedited_cap(context: &Context, Bound { requirement, is_installed }: Bound) -> Finding {
    let (shown, target) = (requirement.shown(), context.target_of(&requirement));
    if is_installed {
        let message = format!("`{shown}` stands in a form that is not edited, and installs the old SDK");
        Finding::error(Rule::UnreadRequirements, requirement.location, message)
            .help(format!("change its version to `{target}`"))
    } else {
        let message = format!("this text names `{shown}`, on which the moved code does not run");
        Finding::undecided(Rule::UnreadRequirements, requirement.location, message)
            .help(format!("if it tells how to install this project, change its version to `{target}`"))
    }
}
