//! What the rules on requirements are told of the source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::finding::Location;

/// What a project's Python source needs from its requirements.
#[derive(Debug, Default)]
pub struct Usage {
    /// Which SDK the code ran on before any fix.
    pub code: Code,
    /// The project ran on 1.x before any fix.
    pub is_migrating: bool,
    /// `None` if no file imports the standalone package.
    pub fastmcp: Option<Fastmcp>,
    /// The lowest 2.x minor version that has everything the code now uses.
    pub floor: u64,
    /// The name or keyword that needs the latest minor version, and that version.
    pub newest_feature: Option<(u64, Location)>,
    /// Each outside top-level module that is imported without an `ImportError` guard, at its first import.
    pub imports: BTreeMap<String, Location>,
    /// Those of `imports` that a fix added.
    pub added_imports: BTreeSet<String>,
    /// The support modules that fixes added, which must ship with the project.
    pub support_modules: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Code {
    /// Does not import the SDK.
    #[default]
    Absent,
    /// Uses something that only 1.x has.
    Old,
    /// Uses something that only 2.x has, and nothing that only 1.x has.
    New,
    /// Chooses between the two at run time.
    Both,
    /// Uses only what both have.
    Neutral,
}

/// Which major version of the standalone `fastmcp` package a project ran on before any fix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fastmcp {
    /// 2, 3 or 4.
    pub major: u64,
    /// No lock file, bound or code settles it. `major` is then 2 for a bare requirement, and 4 if there is none.
    pub is_open: bool,
    /// The newest major that the code ran on.
    pub newest_for_code: u64,
}
