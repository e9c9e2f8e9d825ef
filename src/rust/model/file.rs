//! A Rust file, parsed only when something asks for its tree.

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
}
