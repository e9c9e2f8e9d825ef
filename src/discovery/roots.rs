//! Which project a file belongs to.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use crate::language::Language;
use crate::project::within_repository;

#[derive(Default)]
pub struct Roots(FxHashMap<(PathBuf, &'static str), Option<PathBuf>>);

impl Roots {
    /// The root that the nearest manifest gives, at or above `folder` and within its repository.
    pub fn of(&mut self, folder: &Path, language: &dyn Language) -> Option<PathBuf> {
        let key = (folder.to_owned(), language.name());
        if let Some(known) = self.0.get(&key) {
            return known.clone();
        }
        let root = language.root_at(folder).or_else(|| self.of(within_repository(folder).nth(1)?, language));
        self.0.insert(key, root.clone());
        root
    }
}
