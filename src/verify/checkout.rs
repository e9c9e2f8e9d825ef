//! The copy of one version on disk. It is kept for the next run, and only what changed is written again, so that
//! builds stay incremental.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::files::{Content, Files, is_generated};
use crate::project::Project;
use crate::source::Source;

/// The size and time of each file. `None` for a folder.
type Snapshot = BTreeMap<PathBuf, Option<(u64, SystemTime)>>;

/// Dropping it removes the copies of the user's local files.
pub struct Checkout {
    pub folder: PathBuf,
    files: Files,
    /// What installations wrote, such as a refreshed lock file, each with a digest of the file that it replaced.
    built: BTreeMap<PathBuf, Option<u64>>,
    snapshot: Snapshot,
}

impl Checkout {
    pub fn create(folder: PathBuf, files: Files) -> io::Result<Self> {
        let record = fs::read(record_path(&folder)).unwrap_or_default();
        let built = serde_json::from_slice(&record).unwrap_or_default();
        let mut checkout = Self { folder, files, built, snapshot: Snapshot::new() };
        let Self { folder, files, built, .. } = &mut checkout;
        built.retain(|path, replaced| digest(files.get(path)) == *replaced && folder.join(path).exists());
        fs::create_dir_all(&*folder)?;
        // In reverse, so that a folder comes after its content.
        for (path, state) in snapshot(folder).iter().rev() {
            if state.is_none() {
                let _ = fs::remove_dir(folder.join(path));
            } else if !files.contains_key(path) && !built.contains_key(path) {
                fs::remove_file(folder.join(path))?;
            }
        }
        for (path, content) in files.iter().filter(|(path, _)| !built.contains_key(*path)) {
            write_if_different(&folder.join(path), content)?;
        }
        checkout.snapshot = snapshot(&checkout.folder);
        Ok(checkout)
    }

    /// Takes what earlier installations wrote out of a project that was read from the copy. Otherwise the project
    /// would seem to have changed, and be installed again.
    pub fn leave_out_build(&self, project: &mut Project) {
        for relative in self.built.keys() {
            let path = self.folder.join(relative);
            let was_read = project.sources.remove(&path).is_some();
            let original = self.files.get(relative).filter(|_| was_read).and_then(|content| content.read().ok());
            if let Some(source) = original.and_then(|bytes| Source::decode(path.clone(), bytes).ok()) {
                project.sources.insert(path, source);
            }
        }
    }

    /// Makes what has been written since the copy was made a part of it.
    pub fn keep_build(&mut self) -> io::Result<()> {
        let now = snapshot(&self.folder);
        for (path, state) in &now {
            if state.is_some() && self.snapshot.get(path) != Some(state) {
                self.built.insert(path.clone(), digest(self.files.get(path)));
            }
        }
        self.snapshot = now;
        fs::write(record_path(&self.folder), serde_json::to_vec(&self.built)?)
    }

    /// Undoes what a server wrote, so that each client meets the same state.
    pub fn reset(&self) -> io::Result<()> {
        let now = snapshot(&self.folder);
        for (path, state) in now.iter().rev().filter(|(path, _)| !self.snapshot.contains_key(*path)) {
            let path = self.folder.join(path);
            if state.is_some() { fs::remove_file(path)? } else { fs::remove_dir_all(path)? }
        }
        for (path, content) in self.files.iter().filter(|(path, _)| !self.built.contains_key(*path)) {
            if now.get(path) != self.snapshot.get(path) {
                write_if_different(&self.folder.join(path), content)?;
            }
        }
        Ok(())
    }
}

impl Drop for Checkout {
    fn drop(&mut self) {
        let local = self.files.iter().filter(|(path, content)| content.is_local && !self.built.contains_key(*path));
        for (path, _) in local {
            let _ = fs::remove_file(self.folder.join(path));
        }
    }
}

fn record_path(folder: &Path) -> PathBuf {
    folder.with_file_name(".built.json")
}

fn digest(content: Option<&Content>) -> Option<u64> {
    Some(seahash::hash(&content?.read().ok()?))
}

fn snapshot(folder: &Path) -> Snapshot {
    let mut walker = ignore::WalkBuilder::new(folder);
    walker.standard_filters(false).filter_entry(|entry| !is_generated(entry.path()));
    let state = |entry: ignore::DirEntry| {
        let metadata = entry.metadata().ok()?;
        let state = if metadata.is_dir() { None } else { Some((metadata.len(), metadata.modified().ok()?)) };
        Some((entry.path().strip_prefix(folder).ok()?.to_owned(), state))
    };
    walker.build().flatten().filter(|entry| entry.depth() > 0).filter_map(state).collect()
}

fn write_if_different(path: &Path, content: &Content) -> io::Result<()> {
    let named = |error: io::Error| io::Error::other(format!("{}: {error}", content.origin.display()));
    let bytes = content.read().map_err(named)?;
    if fs::read(path).is_ok_and(|present| present == bytes) {
        return Ok(());
    }
    fs::create_dir_all(path.with_file_name(""))?;
    // It may be read-only, a link, or a folder of an earlier version.
    let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    fs::write(path, bytes)?;
    content.origin.metadata().map_or(Ok(()), |original| fs::set_permissions(path, original.permissions()))
}
