//! A Rust file, parsed only when something asks for its tree.

use rustc_hash::FxHashSet;

use crate::rust::syntax::{File, Node};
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

    pub fn mentions_any(&self, vocabulary: &FxHashSet<&[u8]>) -> bool {
        let is_separator = |byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && *byte != b'_';
        self.source.text().as_bytes().split(is_separator).any(|word| word.len() > 2 && vocabulary.contains(word))
    }
}
