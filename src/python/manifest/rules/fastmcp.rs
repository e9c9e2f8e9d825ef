//! `old-fastmcp`: the standalone `fastmcp` package speaks 2026-07-28, and resolves with `mcp` 2.x, from 4.0 on.

use super::context::Context;
use crate::finding::{Finding, Fix, Location};
use crate::python::files::is_python_source;
use crate::python::manifest::importers::Files;
use crate::python::manifest::list::{List, Manifests, Role};
use crate::python::manifest::requirement::Requirement;
use crate::python::manifest::usage::Code;
use crate::rule::Rule;

const TARGET: &str = ">=4,<5";

pub fn check(context: &Context) -> Vec<Finding> {
    let mut declared = context.manifests.named("fastmcp");
    declared.retain(|(list, _)| list.role != Role::Foreign);
    if declared.is_empty() {
        return Vec::new();
    }
    let used = first_use(context.files);
    let needs_new_sdk = context.is_moving() || context.usage.code == Code::New;
    let upgrade = format!("follow fastmcp's own upgrade guide, require `fastmcp{TARGET}`, then run this again");
    let findings = declared.into_iter().filter_map(|(list, fastmcp)| {
        let (shown, location) = (fastmcp.shown(), fastmcp.location.clone());
        if let Some((sdk, used)) = cap_beside(context.manifests, list, fastmcp).zip(used.clone()) {
            let message = format!(
                "beside `{}`, `{shown}` installs a version below 4.0, which does not speak 2026-07-28",
                sdk.shown()
            );
            return Some(Finding::error(Rule::OldFastmcp, location, message).label(used, "used here").help(&upgrade));
        }
        if !is_old_only(fastmcp) {
            let is_open = fastmcp.versions.admits_below(&[4]) && fastmcp.frozen.is_none() && used.is_some();
            let message = if context.is_moving() {
                format!("beside `mcp` 2.x, `{shown}` installs 4.0 or later, which this code may not be written for")
            } else {
                format!("`{shown}` allows versions below 4.0, which do not speak 2026-07-28")
            };
            let help = format!("test the project on 4.x, and require `fastmcp{TARGET}`");
            return is_open.then(|| Finding::warning(Rule::OldFastmcp, location, message).help(help));
        }
        let conflict = format!("`{shown}` cannot be installed with `mcp` 2.x, which needs `fastmcp` 4.0 or later");
        let conflicts = needs_new_sdk && context.manifests.meets_sdk(list);
        match &used {
            Some(used) => {
                let message =
                    if conflicts { conflict } else { format!("`{shown}` does not speak 2026-07-28; 4.0 and later do") };
                Some(
                    Finding::error(Rule::OldFastmcp, location, message).label(used.clone(), "used here").help(&upgrade),
                )
            }
            None => conflicts.then(|| {
                let can_fix = fastmcp.frozen.is_none() && !context.is_held_back;
                Finding::error(Rule::OldFastmcp, location, conflict)
                    .help(format!("nothing imports it: remove it, or write `fastmcp{TARGET}`"))
                    .fix(can_fix.then(|| Fix::safe([fastmcp.set_specifier(TARGET)])))
            }),
        }
    });
    findings.collect()
}

pub fn holds_back(files: Files, manifests: &Manifests) -> bool {
    manifests.named("fastmcp").iter().any(|(list, fastmcp)| {
        let is_used = || first_use(files).is_some();
        let is_stuck = if is_old_only(fastmcp) {
            fastmcp.frozen.is_some() || is_used()
        } else {
            cap_beside(manifests, list, fastmcp).is_some() && is_used()
        };
        is_stuck && (list.is_essential() || (list.sdk().is_some() && list.role != Role::Foreign))
    })
}

/// The cap on the SDK that has kept an open requirement below 4.0, so that lifting it would upgrade `fastmcp` unasked.
fn cap_beside<'a>(manifests: &'a Manifests, list: &'a List, fastmcp: &Requirement) -> Option<&'a Requirement> {
    let is_open = fastmcp.versions.admits_below(&[4]) && !is_old_only(fastmcp);
    manifests.binding(list).find(|sdk| is_open && sdk.is_sdk() && super::context::is_old_only(sdk))
}

pub fn is_old_only(fastmcp: &Requirement) -> bool {
    !fastmcp.versions.admits_from(&[4])
}

/// An import of the package, or a launch file that runs its command.
pub fn first_use(files: Files) -> Option<Location> {
    files.import_of("fastmcp", |_| true).or_else(|| {
        files.project.sources.values().filter(|source| !is_python_source(source)).find_map(|source| {
            let text = source.text();
            let is_run = |rest: &str| rest.trim_start_matches(['"', '\'', ',', ' ', '\n']).starts_with("run");
            let (at, name) = text.match_indices("fastmcp").find(|(at, name)| is_run(&text[at + name.len()..]))?;
            Some(source.at(at..at + name.len()))
        })
    })
}
