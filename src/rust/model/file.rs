//! A Rust file, parsed only when something asks for its tree.

use rustc_hash::FxHashSet;

use crate::rust::syntax::{File, Node, is_word_part};
use crate::tree::LazyTree;

pub type LazyFile = LazyTree<File>;

impl LazyFile {
    /// `None` if the file is not valid Rust.
    pub fn root(&self) -> Option<Node<'_>> {
        self.parsed().as_deref().ok().map(File::root)
    }

    pub fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(self.source.text().as_bytes(), text.as_bytes()).is_some()
    }

    pub fn mentions_any(&self, vocabulary: &FxHashSet<&str>) -> bool {
        self.source.text().split(|letter| !is_word_part(letter)).any(|word| word.len() > 2 && vocabulary.contains(word))
    }
}
