//! Applying fixes in memory, and writing the result. Knows no language.

mod batch;
mod journal;
mod merge;
mod staged;
mod write;

use std::path::PathBuf;
use std::sync::Arc;

use crate::finding::Problem;
use crate::project::Project;
use crate::source::Source;

pub use batch::Batch;
pub use journal::{interruption, recover};
pub use merge::merge;
pub use staged::{content, replace_file};
pub use write::write;

/// One file that the fixes changed, created or removed.
#[derive(Debug)]
pub struct Change {
    /// The root of its project.
    pub root: PathBuf,
    /// The file itself, if the project holds a link to it.
    pub path: PathBuf,
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
}

pub fn changes(original: &Project, fixed: &Project) -> Result<Vec<Change>, Problem> {
    let is_changed = |after: &&Arc<Source>| {
        original
            .sources
            .get(after.path())
            .is_none_or(|before| !Arc::ptr_eq(before, after) && before.text() != after.text())
    };
    let change = |after: &Arc<Source>| {
        let before = original.sources.get(after.path());
        let path = match before {
            Some(_) => after.path().canonicalize().map_err(|error| Problem::new(after.path(), error))?,
            None if after.path().symlink_metadata().is_ok() => return Err(name_taken(after)),
            None => after.path().to_owned(),
        };
        let before = before.map(|before| before.to_bytes()).transpose()?;
        Ok(Change { root: original.root.clone(), path, before, after: Some(after.to_bytes()?) })
    };
    let removal = |before: &Arc<Source>| {
        let path = before.path().to_owned();
        Ok(Change { root: original.root.clone(), path, before: Some(before.to_bytes()?), after: None })
    };
    let removed = original.sources.values().filter(|before| !fixed.sources.contains_key(before.path()));
    fixed.sources.values().filter(is_changed).map(change).chain(removed.map(removal)).collect()
}

fn name_taken(new: &Source) -> Problem {
    Problem::new(new.path(), "a fix needs this name for a new file, so nothing was fixed; rename or remove this one")
}
