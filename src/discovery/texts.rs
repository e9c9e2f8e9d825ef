//! Text files that no name marks as part of a project, and that may still install or start it.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::read;
use super::roots::Roots;
use super::walk::Excludes;
use crate::language::Language;
use crate::launch;
use crate::project::{Project, mentions_mcp};

/// A larger file is data.
const MAX_TEXT_BYTES: u64 = 512 << 10;

/// Adds those of `candidates` that lie in the project and speak of MCP. One that cannot be read is no failure.
pub fn add_relevant(project: &mut Project, language: &dyn Language, candidates: &[PathBuf], excludes: Excludes) {
    if !language.reads_any_text() || !project.sources.values().any(|source| mentions_mcp(source.text().as_bytes())) {
        return;
    }
    let is_wanted = |path: &Path| {
        let is_small = || path.metadata().is_ok_and(|metadata| metadata.len() <= MAX_TEXT_BYTES);
        path.starts_with(&project.root) && !project.sources.contains_key(path) && is_small()
    };
    let wanted = candidates.par_iter().filter(|path| is_wanted(path));
    let sources = wanted.filter_map(|path| read::read(path, language).ok());
    let mut relevant: Vec<_> = sources.filter(|source| launch::may_concern_server(source)).collect();
    if !relevant.is_empty() {
        // A file that a manifest links to is read, and fixed, under that name.
        let links = project.sources.keys().filter(|path| path.is_symlink());
        let targets: Vec<_> = links.filter_map(|link| link.canonicalize().ok()).collect();
        relevant.retain(|source| !targets.iter().any(|target| target == source.path()));
    }
    let mut roots = Roots::default();
    for source in relevant {
        let root = source.path().parent().and_then(|folder| roots.of(folder, language));
        let is_in_project = root.as_ref() == project.has_manifest.then_some(&project.root);
        if is_in_project && excludes(source.path()) == Ok(false) {
            project.sources.insert(source.path().to_owned(), source);
        }
    }
}
