//! What makes a killed `--fix` safe to run again.
//!
//! A half-migrated project has lost the signs of what it did on the old SDK, so checking it as it is could miss
//! behaviour fixes. While files are being replaced, a journal in the project's root therefore holds their old content.
//! The next `--fix` puts that back and starts over, which gives the files, findings and notes of an undisturbed run.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::Change;
use super::staged::{Staged, content, create_private, remove_if_present};
use super::write::refusal;
use crate::finding::Problem;

const FILE_NAME: &str = ".mcp-migrate-journal";
const VERSION: u32 = 1;

pub struct Journal {
    path: PathBuf,
    /// Locked for as long as its run lives, which tells a run in progress from a dead one.
    _lock: File,
    entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Stored<Entries> {
    version: u32,
    files: Entries,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    /// Relative to the root if it lies below that, so the project can be moved.
    path: Name,
    /// In base64, like `after`. `None` for a new file.
    before: Option<String>,
    /// `None` for a file that the fix removes.
    after: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Name {
    Text(String),
    Native(OsString),
}

/// What is said of a project that a killed run left, by a run that writes nothing.
pub fn interruption(root: &Path) -> Option<Problem> {
    let path = root.join(FILE_NAME);
    path.is_file().then(|| Problem::new(path, "a fix of this project was interrupted; run `--fix` again to finish it"))
}

/// Puts back what a killed run had replaced, and says whether there was such a run.
pub fn recover(root: &Path, named: &[PathBuf], may_be_fixed: impl Fn(&Path) -> bool) -> Result<bool, Problem> {
    let path = root.join(FILE_NAME);
    let opened = Journal::open(&path).map_err(|error| Problem::new(&path, format!("{error}; {BY_HAND}")))?;
    let Some(journal) = opened else { return Ok(false) };
    // A journal may have come with a cloned repository, and must not reach what a fix could not.
    let is_within_reach = |file: &Path| {
        let folder = file.parent().and_then(|folder| folder.canonicalize().ok());
        let is_inside =
            |folder: PathBuf| folder.starts_with(root) || named.iter().any(|named| folder.starts_with(named));
        may_be_fixed(file) && folder.is_none_or(is_inside) && !file.is_symlink() && (file.is_file() || !file.exists())
    };
    if let Some(file) = journal.files().map(|(file, _)| file).find(|file| !is_within_reach(file)) {
        return Err(Problem::new(
            path,
            format!("it names `{}`, which is no file of this project; {BY_HAND}", file.display()),
        ));
    }
    journal.recover().map(|()| true)
}

const BY_HAND: &str = "restore the project from version control, and delete this journal";

impl Journal {
    pub fn begin(root: &Path, changes: &[&Change]) -> Result<Self, Problem> {
        let path = root.join(FILE_NAME);
        let entries: Vec<_> = changes.iter().map(|change| Entry::of(change)).collect();
        let mut file = create_private(&path).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => refusal(root, &io::Error::other("another `--fix` is at work on it")),
            _ => refusal(&path, &error),
        })?;
        lock(&file);
        let written = serde_json::to_vec(&Stored { version: VERSION, files: &entries })
            .map_err(io::Error::from)
            .and_then(|bytes| file.write_all(&bytes))
            .and_then(|()| file.sync_data());
        let journal = Self { path: path.clone(), _lock: file, entries };
        match written {
            Ok(()) => Ok(journal),
            Err(error) => journal.finish().and(Err(refusal(&path, &error))),
        }
    }

    fn open(path: &Path) -> io::Result<Option<Self>> {
        if !path.is_file() {
            return Ok(None);
        }
        let mut file = File::open(path)?;
        lock(&file);
        // Its run was alive, and has now finished.
        if !path.exists() {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let entries = match serde_json::from_slice::<Stored<serde_json::Value>>(&bytes) {
            // Its run was killed while writing it, before any other file was touched.
            Err(error) if error.is_eof() => Vec::new(),
            Ok(Stored { version: VERSION, files }) => serde_json::from_value(files)?,
            _ => return Err(io::Error::other(format!("not a journal of format version {VERSION}"))),
        };
        Ok(Some(Self { path: path.to_owned(), _lock: file, entries }))
    }

    /// The user may have worked on since the kill. That is safe with a file that was never replaced.
    fn recover(self) -> Result<(), Problem> {
        let (mut edited, mut has_old, mut has_new) = (None, false, false);
        for (file, entry) in self.files() {
            let now = encoded_content(&file).map_err(|error| Problem::new(&file, error))?;
            if now == entry.after {
                has_new = true;
            } else if now == entry.before || Staged::path_for(&file).exists() {
                has_old = true;
            } else {
                edited = Some(file);
            }
        }
        match edited {
            Some(file) if has_old && has_new => {
                let message =
                    format!("a fix was interrupted, and `{}` has been edited since; {BY_HAND}", file.display());
                Err(Problem::new(&self.path, message))
            }
            // Every file had been replaced, so the fix stands.
            Some(_) if !has_old => self.finish(),
            _ => self.undo(),
        }
    }

    pub fn undo(self) -> Result<(), Problem> {
        for (file, entry) in self.files() {
            let failure = |error| {
                Problem::new(&file, format!("cannot be put back: {error}; run `--fix` again to finish the job"))
            };
            entry.undo(&file).map_err(failure)?;
        }
        self.finish()
    }

    pub fn finish(self) -> Result<(), Problem> {
        let leftovers = self.files().map(|(file, _)| Staged::path_for(&file)).chain([self.path.clone()]);
        leftovers.into_iter().try_for_each(|path| remove_if_present(&path).map_err(|error| Problem::new(path, error)))
    }

    fn files(&self) -> impl Iterator<Item = (PathBuf, &Entry)> {
        let root = self.path.parent().unwrap_or(&self.path);
        self.entries.iter().map(|entry| match &entry.path {
            Name::Text(name) => (root.join(name), entry),
            Name::Native(name) => (root.join(name), entry),
        })
    }
}

impl Entry {
    fn of(change: &Change) -> Self {
        let path = change.path.strip_prefix(&change.root).unwrap_or(&change.path).as_os_str();
        Self {
            path: path.to_owned().into_string().map_or_else(Name::Native, Name::Text),
            before: change.before.as_ref().map(|bytes| BASE64_STANDARD.encode(bytes)),
            after: change.after.as_ref().map(|bytes| BASE64_STANDARD.encode(bytes)),
        }
    }

    /// Touches the file only if it is exactly what the fix wrote.
    fn undo(&self, file: &Path) -> io::Result<()> {
        if encoded_content(file)? != self.after {
            return Ok(());
        }
        let Some(before) = &self.before else { return fs::remove_file(file) };
        Staged::new(file, &BASE64_STANDARD.decode(before).map_err(io::Error::other)?, self.after.is_some())?.commit()
    }
}

fn encoded_content(file: &Path) -> io::Result<Option<String>> {
    Ok(content(file)?.map(|bytes| BASE64_STANDARD.encode(bytes)))
}

/// Some network file systems have no locks. There, only two runs at once go unguarded.
fn lock(file: &File) {
    let _ = file.lock();
}
