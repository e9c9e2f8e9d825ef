//! Text files that no name marks as part of a project, and that may still install or start it.

use std::path::PathBuf;

use rayon::prelude::*;

use super::read;
use super::roots::Roots;
use super::walk::Excludes;
use crate::language::Language;
use crate::launch;
use crate::project::Project;

/// A larger file is data.
const MAX_TEXT_BYTES: u64 = 512 << 10;

/// Adds those of `candidates` that belong to the project and speak of MCP. One that cannot be read is no failure.
pub fn add_relevant<'a>(
    project: &mut Project,
    language: &dyn Language,
    candidates: impl Iterator<Item = &'a PathBuf>,
    roots: &Roots,
    excludes: Excludes,
) {
    if !language.reads_any_text() {
        return;
    }
    let unread = Vec::from_iter(candidates.filter(|path| !project.sources.contains_key(*path)));
    let small = unread.into_par_iter().filter(|path| path.metadata().is_ok_and(|file| file.len() <= MAX_TEXT_BYTES));
    let sources = small.filter_map(|path| read::read(path, language).ok());
    let relevant: Vec<_> = sources.filter(|source| launch::may_concern_server(source)).collect();
    for source in relevant {
        let root = source.path().parent().and_then(|folder| roots.of(folder, language));
        let is_in_project = root.as_ref() == project.has_manifest.then_some(&project.root);
        if is_in_project && excludes(source.path()) == Ok(false) {
            project.sources.insert(source.path().to_owned(), source);
        }
    }
}
