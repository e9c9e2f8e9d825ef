//! A place in a tree, and the ways to move from it. Each language adds its own methods in an `impl` of its own.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::iter::successors;
use std::ops::Range;

use super::{Entry, Tree};
use crate::finding::Location;

/// Ordered by path, then by place.
pub struct Node<'a, File> {
    pub file: &'a File,
    pub index: u32,
}

impl<'a, File: Tree> Node<'a, File> {
    pub fn new(file: &'a File, index: u32) -> Self {
        Self { file, index }
    }

    fn stored(self) -> Entry<File::Kind> {
        self.file.entry(self.index)
    }

    pub fn kind(self) -> File::Kind {
        self.stored().kind
    }

    pub fn is(self, kind: File::Kind) -> bool {
        self.kind() == kind
    }

    /// This node, if it is of that kind.
    pub fn only(self, kind: File::Kind) -> Option<Self> {
        self.is(kind).then_some(self)
    }

    pub fn start(self) -> usize {
        self.stored().start as usize
    }

    pub fn end(self) -> usize {
        self.stored().end as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start()..self.end()
    }

    pub fn text(self) -> &'a str {
        &self.file.source().text()[self.range()]
    }

    pub fn location(self) -> Location {
        self.file.source().at(self.range())
    }

    /// The white space at the start of the line on which the node starts.
    pub fn indentation(self) -> &'a str {
        self.file.source().indentation_at(self.start())
    }

    pub fn is_root(self) -> bool {
        self.index == 0
    }

    /// The root is its own parent.
    pub fn parent(self) -> Self {
        Self::new(self.file, self.stored().parent)
    }

    /// This node, then each one around it, up to the root.
    pub fn ancestors(self) -> impl Iterator<Item = Self> + Clone {
        successors(Some(self), |node| (!node.is_root()).then(|| node.parent()))
    }

    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let after = self.stored().after;
        let within = move |index| (index < after).then(|| Self::new(self.file, index));
        successors(within(self.index + 1), move |child| within(child.stored().after))
    }

    pub fn next_sibling(self) -> Option<Self> {
        let next = self.stored().after;
        (next < self.parent().stored().after).then(|| Self::new(self.file, next))
    }

    pub fn previous_sibling(self) -> Option<Self> {
        let parent = self.stored().parent;
        let before = self.index.checked_sub(1).filter(|&index| index != parent)?;
        Self::new(self.file, before).ancestors().find(|node| node.stored().parent == parent)
    }

    /// This node and everything in it, in source order.
    pub fn descendants(self) -> impl DoubleEndedIterator<Item = Self> + Clone {
        self.indices().map(move |index| Self::new(self.file, index))
    }

    /// The indices of this node and of everything in it.
    pub fn indices(self) -> Range<u32> {
        self.index..self.stored().after
    }

    /// Those of these nodes that lie within this one. They are of the same file, and in source order.
    pub fn among(self, nodes: &'a [u32]) -> impl DoubleEndedIterator<Item = Self> + Clone {
        let Range { start, end } = self.indices();
        let from_here = &nodes[nodes.partition_point(|&index| index < start)..];
        let within = &from_here[..from_here.partition_point(|&index| index < end)];
        within.iter().map(move |&index| Self::new(self.file, index))
    }

    /// A node contains itself.
    pub fn contains(self, other: Self) -> bool {
        std::ptr::eq(self.file, other.file) && self.indices().contains(&other.index)
    }
}

impl<File> Clone for Node<'_, File> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<File> Copy for Node<'_, File> {}

impl<File> PartialEq for Node<'_, File> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index && std::ptr::eq(self.file, other.file)
    }
}

impl<File> Eq for Node<'_, File> {}

impl<File: Tree> Hash for Node<'_, File> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.index, self.file.fingerprint()).hash(state);
    }
}

impl<File: Tree> Ord for Node<'_, File> {
    fn cmp(&self, other: &Self) -> Ordering {
        if std::ptr::eq(self.file, other.file) {
            self.index.cmp(&other.index)
        } else {
            self.file.source().path_order().cmp(other.file.source().path_order())
        }
    }
}

impl<File: Tree> PartialOrd for Node<'_, File> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<File: Tree> fmt::Debug for Node<'_, File> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:?} `{}`", self.kind(), self.text().lines().next().unwrap_or_default())
    }
}
