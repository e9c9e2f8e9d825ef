//! Code that a project imports from where the walk does not go: git-ignored files and folders, and linked folders.
//! It runs on the same SDK as the rest, so it must move with it.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::read;
use super::walk::{Excludes, is_skipped};
use crate::language::Language;
use crate::project::{Project, entries};

pub fn add_imported(project: &mut Project, language: &dyn Language, excludes: Excludes) {
    add_included_from_outside(project, language, excludes);
    let mut search = Search { language, excludes, root: project.root.clone(), linked: BTreeSet::new() };
    let mut waiting = search.beside_sources(project);
    while !waiting.is_empty() {
        let imported = Vec::from_iter(language.imported_among(project, &waiting).into_iter().map(Path::to_owned));
        if imported.is_empty() {
            return;
        }
        waiting.retain(|path| !imported.contains(path));
        let (folders, files): (Vec<_>, Vec<_>) = imported.iter().map(PathBuf::as_path).partition(|path| path.is_dir());
        read::add_files(project, language, files);
        for folder in folders {
            waiting.extend(entries(folder).into_iter().filter(|path| search.may_hold_code(path)));
        }
    }
}

fn add_included_from_outside(project: &mut Project, language: &dyn Language, excludes: Excludes) {
    let mut tried = BTreeSet::new();
    loop {
        let mut included = language.included_from_outside(project);
        included.retain(|path| tried.insert(path.clone()) && path.is_file() && excludes(path) != Ok(true));
        if included.is_empty() {
            return;
        }
        read::add_files(project, language, included.iter().map(PathBuf::as_path).collect());
    }
}

struct Search<'a> {
    language: &'a dyn Language,
    excludes: Excludes<'a>,
    root: PathBuf,
    /// Where the links that were taken lead, so that none is followed twice.
    linked: BTreeSet<PathBuf>,
}

impl Search<'_> {
    /// What stands in the project's folders and was not read.
    fn beside_sources(&mut self, project: &Project) -> Vec<PathBuf> {
        let unreadable = project.unreadable.iter().map(|file| &file.problem.path);
        // Paths are quicker to hash by their bytes than by their parts.
        let files: FxHashSet<&OsStr> = project.sources.keys().chain(unreadable).map(|path| path.as_os_str()).collect();
        let mut folders = FxHashSet::default();
        for file in &files {
            let above = Path::new(file).ancestors().skip(1);
            let is_new = |folder: &&Path| !folders.contains(folder.as_os_str()) && folder.starts_with(&self.root);
            let new_folders = Vec::from_iter(above.take_while(is_new));
            folders.extend(new_folders.into_iter().map(Path::as_os_str));
        }
        let mut unread = Vec::from_iter(folders.iter().flat_map(|folder| entries(Path::new(folder))));
        unread.retain(|path| !files.contains(path.as_os_str()) && !folders.contains(path.as_os_str()));
        unread.sort_unstable();
        unread.retain(|path| self.may_hold_code(path));
        unread
    }

    fn may_hold_code(&mut self, path: &Path) -> bool {
        let Ok(metadata) = path.metadata() else { return false };
        let is_of_interest =
            if metadata.is_dir() { !is_skipped(path) } else { metadata.is_file() && self.language.claims(path) };
        is_of_interest
            && (self.excludes)(path) == Ok(false)
            && !self.is_other_project(path)
            && !self.is_link_to_known_place(path)
    }

    fn is_link_to_known_place(&mut self, path: &Path) -> bool {
        if !path.is_symlink() {
            return false;
        }
        let Ok(target) = path.canonicalize() else { return true };
        target.starts_with(&self.root) || self.root.starts_with(&target) || !self.linked.insert(target)
    }

    /// A folder with a manifest of its own is installed apart, and moves by its own requirement.
    fn is_other_project(&self, path: &Path) -> bool {
        path.is_dir() && self.language.root_at(path).is_some_and(|root| root != self.root)
    }
}
