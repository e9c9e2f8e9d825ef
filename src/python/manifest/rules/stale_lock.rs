//! `stale-lock`: a lock file that would install the old SDK again.

use super::context::Context;
use super::fastmcp;
use crate::finding::Finding;
use crate::python::manifest::list::{Locked, Refresh};
use crate::python::manifest::usage::Code;
use crate::python::manifest::versions::dotted;
use crate::rule::Rule;

pub fn check(context: &Context) -> Vec<Finding> {
    let stale = context.manifests.locked.iter().filter(|locked| is_stale(context, locked));
    let finding = |Locked { location, name, release, refresh, dependents }: &Locked| {
        let message = format!("the lock file holds `{name}` {}, so a locked install stays on it", dotted(release));
        let command = match refresh {
            Refresh::Package(command) => format!("`{command} {name}`"),
            Refresh::All(command) => (*command).to_owned(),
        };
        let mut help = format!("once the requirement has moved, run {command}");
        if !dependents.is_empty() {
            help += &format!("\nwhat else depends on `{name}` must move with it: {}", dependents.join(", "));
        }
        Finding::warning(Rule::StaleLock, location.clone(), message).help(help)
    };
    stale.map(finding).collect()
}

fn is_stale(context: &Context, locked: &Locked) -> bool {
    if locked.name == "fastmcp" {
        return locked.release[0] < 4 && !context.is_held_back && fastmcp::first_use(context.files).is_some();
    }
    match context.usage.code {
        Code::Both => false,
        // The lock file of a workspace lies above the members that hold the code.
        Code::Absent => locked.release[0] < 2 && context.manifests.is_workspace,
        _ => locked.release < context.floor() && !context.is_held_back,
    }
}
