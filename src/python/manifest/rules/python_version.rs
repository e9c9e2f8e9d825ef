//! `requires-python`: the Pythons that a project supports must be able to install the new SDK.

use super::context::Context;
use crate::finding::Finding;
use crate::python::manifest::kind::Kind;
use crate::python::manifest::list::{Manifests, Python};
use crate::python::manifest::versions::dotted;
use crate::rule::Rule;

pub fn check(context: &Context) -> Vec<Finding> {
    if !context.needs_new_sdk() {
        return Vec::new();
    }
    for_sdk(context.manifests).filter_map(|python| finding(context, python)).collect()
}

pub fn holds_back(manifests: &Manifests) -> bool {
    for_sdk(manifests).any(|python| !python.versions.admits_from(&[3, 10]))
}

/// A script that does not use the SDK may ask for any Python.
fn for_sdk(manifests: &Manifests) -> impl Iterator<Item = &Python> {
    manifests.pythons.iter().filter(|python| {
        let path = python.location.source.path();
        Kind::of(path) != Some(Kind::Python)
            || manifests.lists.iter().any(|list| list.path == path && list.sdk_or_fastmcp().is_some())
    })
}

fn finding(context: &Context, python: &Python) -> Option<Finding> {
    let needed = [3, if context.usage.floor >= 4 { 11 } else { 10 }];
    let (location, version, target) = (python.location.clone(), dotted(&needed), context.target());
    let essential = context.manifests.lists.iter().filter(|list| list.is_essential());
    let is_always_installed =
        essential.filter_map(|list| list.sdk_or_fastmcp()).any(|sdk| !sdk.marker.contains("python"));
    let finding = if !python.versions.admits_from(&needed) {
        let message = format!("this rules out Python {version}, the oldest that `mcp{target}` runs on");
        Finding::error(Rule::RequiresPython, location, message)
    } else if context.usage.floor >= 4 && python.versions.admits(&[3, 10], Some(&needed)) && is_always_installed {
        let message = format!("this allows Python 3.10, where `mcp{target}` cannot be installed");
        Finding::error(Rule::RequiresPython, location, message)
    } else if context.is_moving() && python.versions.admits_below(&needed) && is_always_installed {
        let message = format!("this allows a Python below {version}, where `mcp{target}` cannot be installed");
        Finding::warning(Rule::RequiresPython, location, message)
    } else {
        return None;
    };
    Some(finding.help(format!("require Python {version} or later")))
}
