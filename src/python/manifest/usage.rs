//! What the rules on requirements are told of the source.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::finding::Location;

/// What a project's Python source needs from its requirements.
#[derive(Debug, Default)]
pub struct Usage {
    /// Which SDK the code ran on before any fix.
    pub code: Code,
    /// The lowest 2.x minor version that has everything the code now uses.
    pub floor: u64,
    /// Each outside top-level module that is imported without an `ImportError` guard, at its first import.
    pub imports: BTreeMap<String, Location>,
    /// The support modules that fixes added, which must ship with the project.
    pub support_modules: Vec<PathBuf>,
    /// The user wants the project kept running on the old SDK, and not moved.
    pub pin_only: bool,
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
