//! Projects: the files that move to a new SDK together.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::source::{Problem, Source};

#[derive(Clone, Debug)]
pub struct Project {
    /// Absolute, like every path in a project.
    pub root: PathBuf,
    /// Without a manifest, only the named files and those that they import belong together.
    pub has_manifest: bool,
    pub sources: BTreeMap<PathBuf, Arc<Source>>,
    pub unreadable: Vec<Unreadable>,
    /// The paths on the command line. The rest of the project is read, but never reported on or written.
    pub named: Arc<[PathBuf]>,
}

#[derive(Clone, Debug)]
pub struct Unreadable {
    pub problem: Problem,
    /// False if the bytes could be read and never mention MCP.
    pub may_use_mcp: bool,
}

impl Project {
    pub fn is_named(&self, path: &Path) -> bool {
        self.named.iter().any(|named| path.starts_with(named))
    }
}

/// In any letter case, and within any word but `memcpy`.
pub fn mentions_mcp(bytes: &[u8]) -> bool {
    memchr::memchr2_iter(b'c', b'C', bytes).any(|at| {
        let is_word = |word: &[u8], before: usize| {
            at >= before && bytes[at - before..].get(..word.len()).is_some_and(|text| text.eq_ignore_ascii_case(word))
        };
        is_word(b"mcp", 1) && !is_word(b"memcpy", 3)
    })
}

pub fn lowercase_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The folder and those above it, up to the root of its repository.
pub fn within_repository(folder: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(folder), |folder| folder.parent().filter(|_| !folder.join(".git").exists()))
}

/// What a folder holds, or nothing if it cannot be listed.
pub fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}
