//! The one step that writes to the user's files: all of them, or none.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use rayon::prelude::*;

use super::Change;
use super::journal::Journal;
use super::staged::{Staged, content};
use crate::finding::Problem;

/// Everything that is likely to fail, a full disk included, happens before the first file is replaced.
pub fn write(changes: &[Change]) -> Result<(), Problem> {
    let mut projects: BTreeMap<&Path, Vec<&Change>> = BTreeMap::new();
    for change in changes {
        projects.entry(&change.root).or_default().push(change);
    }
    let mut journals = Vec::new();
    let check = |change: &Change| {
        check_unchanged(change).and_then(|()| check_writable(change)).map_err(|error| refusal(&change.path, &error))
    };
    // Checked once the journals keep other runs out, or undoing could take back the same fix made by one of them.
    let ready = projects
        .iter()
        .try_for_each(|(root, changes)| Journal::begin(root, changes).map(|journal| journals.push(journal)))
        .and_then(|()| changes.iter().try_for_each(check));
    let written = ready.clone().and_then(|()| replace_all(changes));
    let close = if ready.is_ok() && written.is_err() { Journal::undo } else { Journal::finish };
    // A journal that cannot be closed is the worse news: some files are new, until the next run.
    journals.into_iter().map(close).fold(written, |worst, closed| closed.and(worst))
}

fn replace_all(changes: &[Change]) -> Result<(), Problem> {
    let stage = |change: &Change| {
        let staged = change.after.as_ref().map(|after| Staged::new(&change.path, after, change.before.is_some()));
        staged.transpose().map_err(|error| refusal(&change.path, &error))
    };
    let staged: Vec<Option<Staged>> = changes.par_iter().map(stage).collect::<Result<_, _>>()?;
    for (change, staged) in changes.iter().zip(staged) {
        let commit = |()| staged.map_or_else(|| fs::remove_file(&change.path), Staged::commit);
        check_unchanged(change).and_then(commit).map_err(|error| refusal(&change.path, &error))?;
    }
    Ok(())
}

fn check_unchanged(change: &Change) -> io::Result<()> {
    if content(&change.path)? == change.before {
        Ok(())
    } else {
        Err(io::Error::other("it was changed while the fix was being made"))
    }
}

/// A rename would replace a read-only file without complaint.
fn check_writable(change: &Change) -> io::Result<()> {
    if change.before.is_none() {
        return Ok(());
    }
    if fs::metadata(&change.path)?.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    File::options().write(true).open(&change.path).map(drop)
}

pub(super) fn refusal(path: &Path, error: &io::Error) -> Problem {
    Problem::new(path, format!("cannot be written, so no file was changed: {error}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn change(root: &Path, name: &str, before: Option<&str>) -> Change {
        before.inspect(|before| fs::write(root.join(name), before).unwrap());
        Change {
            root: root.to_owned(),
            path: root.join(name),
            before: before.map(Into::into),
            after: Some("new".into()),
        }
    }

    fn listing(root: &Path) -> BTreeMap<String, String> {
        let entry =
            |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read_to_string(entry.path()).unwrap());
        fs::read_dir(root).unwrap().flatten().map(entry).collect()
    }

    #[test]
    fn a_file_edited_or_created_meanwhile_stops_the_whole_write() {
        for meddled in ["b.py", "c.py"] {
            let folder = tempfile::tempdir().unwrap();
            let root = folder.path();
            let changes =
                [change(root, "a.py", Some("old")), change(root, "b.py", Some("old")), change(root, "c.py", None)];
            fs::write(root.join(meddled), "the user's").unwrap();
            let before = listing(root);
            assert_eq!(write(&changes).unwrap_err().path, root.join(meddled));
            assert_eq!(listing(root), before);
        }
    }

    #[test]
    fn a_failure_among_the_renames_puts_the_earlier_files_back() {
        let folder = tempfile::tempdir().unwrap();
        let root = &folder.path().canonicalize().unwrap();
        let changes =
            [change(root, "a.py", None), change(root, "b.py", Some("old")), change(root, "c.py", Some("old"))];
        let journal = Journal::begin(root, &Vec::from_iter(&changes)).unwrap();
        fs::write(root.join("c.py"), "the user's").unwrap();
        assert!(replace_all(&changes).is_err());
        assert_eq!(listing(root)["b.py"], "new");
        journal.undo().unwrap();
        assert_eq!(Vec::from_iter(listing(root).into_values()), ["old", "the user's"]);
    }
}
