//! Keeps trees from one pass of fixes to the next, so that only edited files are parsed again.

use std::ffi::OsString;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::Tree;
use crate::finding::Problem;
use crate::source::Source;

pub struct Cache<File> {
    /// By the bytes of the path, which are quicker to hash than its parts.
    files: FxHashMap<OsString, LazyTree<File>>,
}

/// A source that is parsed when something first asks for its tree.
pub struct LazyTree<File> {
    pub source: Arc<Source>,
    parsed: OnceLock<Result<Arc<File>, Problem>>,
}

impl<File> Default for Cache<File> {
    fn default() -> Self {
        Self { files: FxHashMap::default() }
    }
}

/// The copy shares the trees.
impl<File> Clone for Cache<File> {
    fn clone(&self) -> Self {
        let copy = |tree: &LazyTree<File>| LazyTree { source: Arc::clone(&tree.source), parsed: tree.parsed.clone() };
        Self { files: self.files.iter().map(|(path, tree)| (path.clone(), copy(tree))).collect() }
    }
}

impl<File: Tree> Cache<File> {
    /// Makes this the current text of its file. The tree of an earlier text is dropped.
    pub fn update(&mut self, source: &Arc<Source>) {
        let is_current = self.get(source.path()).is_some_and(|known| Arc::ptr_eq(&known.source, source));
        if !is_current {
            let file = LazyTree { source: Arc::clone(source), parsed: OnceLock::new() };
            self.files.insert(source.path().into(), file);
        }
    }

    pub fn get(&self, path: &Path) -> Option<&LazyTree<File>> {
        self.files.get(path.as_os_str())
    }

    /// In no particular order.
    pub fn files(&self) -> impl Iterator<Item = &LazyTree<File>> {
        self.files.values()
    }
}

impl<File: Tree> LazyTree<File> {
    pub fn parsed(&self) -> &Result<Arc<File>, Problem> {
        self.parsed.get_or_init(|| File::parse(&self.source).map(Arc::new))
    }

    pub fn is_parsed(&self) -> bool {
        self.parsed.get().is_some()
    }

    /// Why it could not be parsed, if that was tried.
    pub fn problem(&self) -> Option<&Problem> {
        self.parsed.get()?.as_ref().err()
    }
}
