//! Which files make up one version of a project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use ignore::WalkBuilder;

use super::subject::Subject;
use super::{cache, git};
use crate::fix::Change;
use crate::project::entries;

/// A larger file is copied only if it is part of the project itself.
const MAX_OPTIONAL_BYTES: u64 = 16 << 20;

/// By their paths from the copied folder.
pub type Files = BTreeMap<PathBuf, Content>;

#[derive(Clone)]
pub struct Content {
    pub origin: PathBuf,
    /// What a fix makes of it.
    pub fixed: Option<Vec<u8>>,
    /// Git ignores it. It may hold credentials, and both versions get it.
    pub is_local: bool,
}

impl Content {
    fn of(origin: PathBuf) -> Self {
        Self { origin, fixed: None, is_local: false }
    }

    pub fn read(&self) -> io::Result<Vec<u8>> {
        self.fixed.clone().map_or_else(|| fs::read(&self.origin), Ok)
    }
}

/// Links are followed, so that nothing in a copy leads back to the user's files.
pub fn of_working_tree(subject: &Subject) -> Files {
    let (base, root) = (subject.base(), subject.root());
    let mut paths = Vec::from_iter(subject.project.sources.keys().cloned());
    let mut folders = Vec::from_iter(root.ancestors().take_while(|above| above.starts_with(base)).map(Path::to_owned));
    // A lone script may lie in a folder of any size.
    if subject.whole().is_dir() {
        for path in walk(base, true) {
            if path.is_dir() { &mut folders } else { &mut paths }.push(path);
        }
        let tracked = subject.repository.iter().flat_map(|repository| git::tracked_files(repository));
        paths
            .extend(tracked.map(|path| base.join(path)).filter(|path| !path.iter().any(|part| part == "node_modules")));
    }
    let is_small = |path: &Path| path.metadata().is_ok_and(|file| file.len() <= MAX_OPTIONAL_BYTES);
    paths.retain(|path| path.is_file() && (path.starts_with(root) || is_small(path)));
    let mut files = relative_to(base, paths);

    folders.retain(|folder| folder.starts_with(root) || root.starts_with(folder));
    let mut beside = Vec::from_iter(folders.iter().flat_map(|folder| entries(folder)));
    beside.retain(|path| path.is_file() && is_small(path) && !path.ends_with(".git"));
    for (path, content) in relative_to(base, beside) {
        files.entry(path).or_insert(Content { is_local: true, ..content });
    }
    files
}

/// `exported` holds a commit. What a commit cannot hold, local files and submodules, comes from the working tree.
pub fn of_commit(exported: &Path, working_tree: &Files) -> Files {
    let (folders, paths): (Vec<_>, Vec<_>) = walk(exported, false).partition(|path| path.is_dir());
    let mut files = relative_to(exported, paths);
    let empty_folders = folders.iter().filter(|folder| entries(folder).is_empty());
    let submodules = Vec::from_iter(empty_folders.filter_map(|folder| folder.strip_prefix(exported).ok()));
    for (path, content) in working_tree {
        if content.is_local || submodules.iter().any(|submodule| path.starts_with(submodule)) {
            files.entry(path.clone()).or_insert_with(|| content.clone());
        }
    }
    files
}

pub fn with_changes(mut files: Files, base: &Path, changes: &[Change]) -> Files {
    for Change { path, after, .. } in changes {
        let real_path = path.canonicalize().ok();
        // One file may be in the copy under several names.
        let is_same_file = |content: &Content| {
            content.origin.file_name() == path.file_name() && content.origin.canonicalize().ok() == real_path
        };
        let mut names =
            Vec::from_iter(files.iter().filter(|(_, content)| is_same_file(content)).map(|(name, _)| name.clone()));
        names.extend(path.strip_prefix(base).map(Path::to_owned));
        for name in names {
            match after {
                Some(bytes) => files.insert(name, Content { fixed: Some(bytes.clone()), ..Content::of(path.clone()) }),
                None => files.remove(&name),
            };
        }
    }
    files
}

/// A folder that tools fill, and that each version gets anew.
pub fn is_generated(folder: &Path) -> bool {
    [".git", "node_modules", "__pycache__"].iter().any(|name| folder.ends_with(name))
        || ["pyvenv.cfg", "conda-meta", cache::TAG_FILE].iter().any(|sign| folder.join(sign).exists())
}

fn walk(folder: &Path, respects_gitignore: bool) -> impl Iterator<Item = PathBuf> {
    let mut walker = WalkBuilder::new(folder);
    walker.standard_filters(respects_gitignore).hidden(false).ignore(false).parents(false).require_git(false);
    walker.follow_links(true).filter_entry(|entry| !is_generated(entry.path()));
    walker.build().flatten().map(ignore::DirEntry::into_path)
}

fn relative_to(base: &Path, paths: Vec<PathBuf>) -> Files {
    paths.into_iter().filter_map(|path| Some((path.strip_prefix(base).ok()?.to_owned(), Content::of(path)))).collect()
}
