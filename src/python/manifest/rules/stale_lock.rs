//! `stale-lock`: a lock file that would install the old SDK again.

use super::context::Context;
use crate::finding::Finding;
use crate::python::manifest::list::Role;
use crate::python::manifest::locked::{Locked, Refresh};
use crate::python::manifest::requirement::NEW_FASTMCP;
use crate::python::manifest::usage::Code;
use crate::python::manifest::versions::dotted;
use crate::rule::Rule;

pub fn check(context: &Context) -> Vec<Finding> {
    let mut stale = Vec::from_iter(context.manifests.locked.iter().filter(|locked| is_stale(context, locked)));
    // One command refreshes a file, and `fastmcp` takes the SDK along.
    stale.sort_by_key(|locked| (locked.location.source.path(), &locked.name));
    stale.dedup_by_key(|locked| locked.location.source.path());
    stale.into_iter().filter_map(|locked| placed(context, locked)).collect()
}

/// The lock file of a workspace is reported with the workspace. If only a member is checked, its requirement stands in.
fn placed(context: &Context, locked: &Locked) -> Option<Finding> {
    let (project, path) = (context.files.project, locked.location.source.path());
    if project.sources.contains_key(path) {
        return Some(finding(locked));
    }
    let requirements = if locked.is_fastmcp() { context.manifests.fastmcp() } else { context.manifests.named("mcp") };
    let (_, requirement) = requirements.first().filter(|_| !project.is_named(path))?;
    let in_lock = finding(locked).label(locked.location.clone(), "locked here");
    Some(Finding { location: requirement.location.clone(), ..in_lock })
}

fn finding(Locked { location, name, release, refresh, .. }: &Locked) -> Finding {
    let command = match refresh {
        Refresh::Package(command) => format!("`{command} {name}`"),
        Refresh::Whole(command) => format!("`{command}`"),
        Refresh::Unknown => "the command that generated it".to_owned(),
    };
    let message = format!("the lock file holds `{name}` {}, so a locked install stays on it", dotted(release));
    Finding::error(Rule::StaleLock, location.clone(), message)
        .help(format!("once the requirement has moved, run {command}"))
}

fn is_stale(context: &Context, locked: &Locked) -> bool {
    let oldest = if locked.is_fastmcp() { vec![NEW_FASTMCP] } else { context.floor() };
    if locked.release >= oldest {
        return false;
    }
    let mut declared = context.manifests.named(&locked.name).into_iter();
    if declared.any(|(list, requirement)| list.role != Role::Foreign && !requirement.allows_old()) && locked.is_old() {
        return true;
    }
    let is_used = match context.usage.code {
        Code::Both => false,
        // The lock file of a workspace lies above the members that hold the code.
        Code::Absent => context.usage.fastmcp.is_some() || (context.manifests.is_workspace && locked.is_direct),
        _ if locked.is_fastmcp() => context.needs_new_sdk(),
        // Code that is on 2.x and passes no newer keyword may have been written for the release that is locked.
        _ if !locked.is_old() => {
            let lacks_feature = |(minor, _): &(u64, _)| locked.release < vec![2, *minor];
            context.is_moving() || context.usage.newest_feature.as_ref().is_some_and(lacks_feature)
        }
        _ => true,
    };
    is_used && (!context.is_held_back || context.usage.code == Code::New)
}
