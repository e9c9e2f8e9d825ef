//! The ways to move from a node or token that only Rust's tree has.

use std::ops::Range;

use super::{File, SyntaxKind};
use crate::finding::{Edit, Location};
use crate::tree::{self, layout};

/// A node or a token.
pub type Node<'a> = tree::Node<'a, File>;

impl<'a> Node<'a> {
    /// Another range in the same file.
    pub fn at(self, range: Range<usize>) -> Location {
        self.file.source.at(range)
    }

    pub fn replace(self, text: impl Into<String>) -> Edit {
        self.location().replace(text)
    }

    pub fn starts_line(self) -> bool {
        layout::starts_line(&self.file.source, self.start())
    }

    /// The ancestors without the node itself.
    pub fn outer_nodes(self) -> impl Iterator<Item = Self> {
        self.ancestors().skip(1)
    }

    /// The nearest node of this kind around this one.
    pub fn enclosing(self, kind: SyntaxKind) -> Option<Self> {
        self.outer_nodes().find(|node| node.is(kind))
    }

    pub fn child(self, kind: SyntaxKind) -> Option<Self> {
        self.children_of(kind).next()
    }

    pub fn children_of(self, kind: SyntaxKind) -> impl Iterator<Item = Self> {
        self.children().filter(move |child| child.is(kind))
    }

    pub fn descendants_of(self, kind: SyntaxKind) -> impl DoubleEndedIterator<Item = Self> {
        self.among(self.file.by_kind.get(kind as usize))
    }

    /// For an identifier, what it is the name of: an item, a field, a method call or the segment of a path.
    pub fn named_node(self) -> Self {
        self.parent().parent()
    }

    /// For an identifier that ends a path, the expression, type or macro call that has the path.
    pub fn user_of_name(self) -> Self {
        let path = self.named_node().parent();
        path.parent()
    }

    /// The identifiers with this text within the node.
    pub fn mentions_of(self, name: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.among(self.file.scopes.names.mentions(name))
    }

    pub fn mentions(self, names: &[&str]) -> bool {
        names.iter().any(|name| self.mentions_of(name).next().is_some())
    }

    pub fn has_comments(self) -> bool {
        !self.file.comments(self.range()).is_empty()
    }
}
