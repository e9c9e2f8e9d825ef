//! What the syntax trees of all languages share: moving about in one, finding its names, keeping them between passes,
//! and editing lists and indented lines.

mod cache;
pub mod diff;
mod groups;
pub mod layout;
pub mod list;
mod names;
mod node;

use std::fmt::Debug;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::finding::Problem;
use crate::source::Source;
pub use cache::{Cache, LazyTree};
pub use groups::Groups;
pub use names::{Name, Names, NamesBuilder};
pub use node::Node;

/// A parsed file, whose nodes are numbered in source order. Each node comes before those within it, and the root is 0.
pub trait Tree: Sized {
    type Kind: Copy + Eq + Debug;

    fn parse(source: &Arc<Source>) -> Result<Self, Problem>;

    fn source(&self) -> &Arc<Source>;

    fn entry(&self, index: u32) -> Entry<Self::Kind>;

    /// The stored result of [`fingerprint`].
    fn fingerprint(&self) -> u64;
}

/// What navigation needs to know of a node.
#[derive(Clone, Copy)]
pub struct Entry<Kind> {
    pub kind: Kind,
    /// Byte offsets in the text.
    pub start: u32,
    pub end: u32,
    /// The root is its own parent.
    pub parent: u32,
    /// The index that follows the node's descendants.
    pub after: u32,
}

/// Tells files apart in hash tables. Unlike an address or a full path, it is the same in every run.
pub fn fingerprint(source: &Source) -> u64 {
    FxBuildHasher.hash_one((source.path().file_name(), source.text()))
}
