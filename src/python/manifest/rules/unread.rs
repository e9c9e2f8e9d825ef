//! `unread-requirements`: a list that cannot be read, or a cap on the SDK in a form that cannot be edited.

use super::context::{Context, is_old_only};
use crate::finding::{Finding, Location, Severity};
use crate::python::manifest::importers::Files;
use crate::python::manifest::kind::Kind;
use crate::python::manifest::list::Manifests;
use crate::python::manifest::unread_bounds;
use crate::rule::Rule;

struct Unread {
    location: Location,
    is_list: bool,
    /// The project declares the SDK there or nowhere.
    holds_back: bool,
}

pub fn check(context: &Context) -> Vec<Finding> {
    if !context.is_moving() {
        return Vec::new();
    }
    let target = context.target();
    let finding = |Unread { location, is_list, holds_back }| {
        let text = location.text();
        let (message, help) = if is_list {
            (
                format!("`{text}` is not read with this project, and may hold `mcp` on 1.x"),
                format!("declare `mcp` in this project, and let that list allow `mcp{target}`"),
            )
        } else {
            (
                format!("`{text}` stands in a form that is not edited, and may hold the project on 1.x"),
                format!("if it is installed, write `mcp{target}` here"),
            )
        };
        let severity = if holds_back { Severity::Error } else { Severity::Warning };
        Finding::new(Rule::UnreadRequirements, severity, location.clone(), message).help(help)
    };
    unread(context.files, context.manifests).into_iter().map(finding).collect()
}

pub fn holds_back(files: Files, manifests: &Manifests) -> bool {
    !manifests.installs_sdk() && unread(files, manifests).iter().any(|unread| unread.holds_back)
}

fn unread(files: Files, manifests: &Manifests) -> Vec<Unread> {
    let is_undeclared = !manifests.installs_sdk();
    let includes = manifests.lists.iter().filter(|list| list.is_essential()).flat_map(|list| &list.includes);
    let lists = includes.filter(|include| !files.project.sources.contains_key(&include.path));
    let lists =
        lists.map(|include| Unread { location: include.location.clone(), is_list: true, holds_back: is_undeclared });
    let caps = unread_bounds::find(files.project, manifests).into_iter().filter(is_old_only).map(|cap| {
        let is_manifest =
            matches!(Kind::of(cap.location.source.path()), Some(Kind::Pyproject | Kind::SetupPy | Kind::SetupCfg));
        Unread { location: cap.location, is_list: false, holds_back: is_undeclared && is_manifest }
    });
    lists.chain(caps).collect()
}
