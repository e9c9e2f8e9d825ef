//! `conflicting-pin` for the packages that a lock file or the virtual environment shows to depend on `mcp` 1.x.

use super::context::Context;
use crate::finding::{Finding, Location};
use crate::python::manifest::list::Manifests;
use crate::python::manifest::locked::{Dependent, Seen};
use crate::python::manifest::packages::PACKAGES;
use crate::python::manifest::versions::dotted;
use crate::rule::Rule;

pub fn check(context: &Context) -> Vec<Finding> {
    if !context.needs_new_sdk() {
        return Vec::new();
    }
    still_allowed(context.manifests).into_iter().map(|dependent| finding(context.manifests, dependent)).collect()
}

pub fn holds_back(manifests: &Manifests) -> bool {
    let essential = manifests.lists.iter().filter(|list| list.is_essential()).flat_map(|list| &list.requirements);
    let is_essential = |dependent: &Dependent| {
        let place = place(manifests, dependent);
        essential.clone().any(|requirement| is_same_place(&requirement.location, place))
    };
    still_allowed(manifests).into_iter().any(|dependent| dependent.needs_old && is_essential(dependent))
}

/// Each once, without those that have a row in the table, or whose release a requirement now rules out.
fn still_allowed(manifests: &Manifests) -> Vec<&Dependent> {
    let mut dependents = Vec::from_iter(&manifests.dependents);
    dependents.retain(|dependent| {
        let declared = manifests.named(&dependent.name);
        let has_own_rule = !declared.is_empty() && PACKAGES.library(&dependent.name).is_some();
        let is_allowed = declared.iter().all(|(_, requirement)| requirement.versions.contains(&dependent.release));
        is_allowed && !has_own_rule && !manifests.own_names.contains(&dependent.name)
    });
    dependents.sort_by_key(|dependent| (&dependent.name, !dependent.needs_old));
    dependents.dedup_by_key(|dependent| &dependent.name);
    dependents
}

fn finding(manifests: &Manifests, dependent: &Dependent) -> Finding {
    let (name, version) = (&dependent.name, dotted(&dependent.release));
    let location = place(manifests, dependent).clone();
    let seen = match dependent.seen {
        Seen::Locked => "which the lock file holds",
        Seen::Installed => "which the virtual environment holds",
    };
    let is_known_old = PACKAGES.library(name).is_some_and(|library| library.needs_old.contains(&dependent.release));
    if dependent.needs_old || is_known_old {
        let message = format!("`{name}` {version}, {seen}, needs `mcp` 1.x");
        let help = format!("require a release that supports `mcp` 2.x, as in `{name}>{version}`");
        return Finding::error(Rule::ConflictingPin, location, message).help(help);
    }
    let message = format!("`{name}` {version}, {seen}, is built on `mcp` and may not run on 2.x");
    Finding::undecided(Rule::ConflictingPin, location, message)
        .help("test it on 2.x, or require a release that supports it")
}

fn place<'a>(manifests: &'a Manifests, dependent: &'a Dependent) -> &'a Location {
    manifests.named(&dependent.name).first().map_or(&dependent.location, |(_, requirement)| &requirement.location)
}

fn is_same_place(first: &Location, second: &Location) -> bool {
    first.range == second.range && first.source.path() == second.source.path()
}
