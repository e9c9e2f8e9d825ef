//! Which project a file belongs to.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::language::Language;
use crate::project::within_repository;

#[derive(Default)]
pub struct Roots(Mutex<Known>);

type Known = FxHashMap<(OsString, &'static str), Option<PathBuf>>;

impl Roots {
    /// The root that the nearest manifest gives, at or above `folder` and within its repository.
    pub fn of(&self, folder: &Path, language: &dyn Language) -> Option<PathBuf> {
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (folder.into(), language.name());
        if let Some(root) = known().get(&key) {
            return root.clone();
        }
        let root = language.root_at(folder).or_else(|| self.of(within_repository(folder).nth(1)?, language));
        known().insert(key, root.clone());
        root
    }
}
