//! Requirements in Python manifests and launch files, read and edited by span.

#[cfg(test)]
mod fuzz;
mod importers;
mod install;
mod kind;
mod list;
mod read;
mod requirement;
mod rules;
mod unread_bounds;
mod usage;
mod versions;

use crate::finding::{Finding, Problem};
use crate::source::Source;
pub use importers::{Files, Parse, is_test};
pub use install::install_command;
pub use kind::Kind;
use list::{Manifests, Role};
pub use usage::{Code, Usage};

const LAST_OLD_MINOR: u64 = 30;

/// What the manifests say of the SDK.
#[derive(Clone, Debug, Default)]
pub struct Declared {
    /// The `mcp` requirement as written.
    pub requirement: Option<String>,
    pub allows_old: bool,
    pub allows_new: bool,
    /// The highest 1.x minor version that the requirement or a lock file allows, if either caps it.
    pub newest_old_minor: Option<u64>,
    /// The requirement on the standalone `fastmcp` package, as written.
    pub fastmcp: Option<String>,
    /// A requirement keeps the project on 1.x whatever we write, so its code must not be moved.
    pub held_back: bool,
    /// Files that may name the SDK, and are not well-formed.
    pub problems: Vec<Problem>,
    /// Files that are not well-formed, and cannot name it.
    pub skipped: Vec<Problem>,
}

pub fn declared(files: Files) -> Declared {
    let manifests = read::project(files);
    let mut sdk = manifests.named("mcp");
    sdk.retain(|(list, _)| list.role != Role::Foreign);
    let mut binding: Vec<_> = sdk.iter().filter(|(list, _)| list.is_essential()).collect();
    if binding.is_empty() {
        binding.extend(&sdk);
    }
    let all_admit = |from: &[u64], until| {
        !binding.is_empty() && binding.iter().all(|(_, requirement)| requirement.versions.admits(from, until))
    };
    let newest_allowed = (0..LAST_OLD_MINOR)
        .take_while(|_| !all_admit(&[1, LAST_OLD_MINOR], Some(&[2])))
        .filter(|&minor| all_admit(&[1, minor], Some(&[2])))
        .last();
    let locked = manifests.locked.iter().filter(|locked| locked.name == "mcp" && locked.release[0] == 1);
    Declared {
        requirement: sdk.first().map(|(_, requirement)| requirement.shown()),
        allows_old: all_admit(&[0], Some(&[2])),
        allows_new: all_admit(&[2], None),
        newest_old_minor: locked.filter_map(|locked| locked.release.get(1).copied()).chain(newest_allowed).min(),
        fastmcp: manifests.named("fastmcp").first().map(|(_, requirement)| requirement.shown()),
        held_back: rules::is_held_back(files, &manifests),
        problems: manifests.problems,
        skipped: manifests.skipped,
    }
}

pub fn check(files: Files, usage: &Usage) -> Vec<Finding> {
    rules::check(files, &read::project(files), usage)
}

/// Is this manifest or launch file well-formed? The gate on what a fix produced.
pub fn validate(source: &Source, parse: Parse) -> Result<(), Problem> {
    read::file(&Source::new(source.path(), source.text()), parse, &mut Manifests::default())
}
