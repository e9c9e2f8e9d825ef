//! What only a Python node knows of itself and of its surroundings.

use super::lower::Entry;
use super::{File, Kind, Role};
use crate::finding::Location;
use crate::tree;

/// Its range leaves out the parentheses around an expression. That of a definition starts at its first decorator.
pub type Node<'a> = tree::Node<'a, File>;

impl<'a> Node<'a> {
    pub(super) fn entry(self) -> &'a Entry {
        &self.file.entries[self.index as usize]
    }

    pub fn role(self) -> Role {
        self.entry().role
    }

    pub fn is_async(self) -> bool {
        self.entry().is_async
    }

    /// Is this name, attribute or subscript assigned to or deleted?
    pub fn is_stored(self) -> bool {
        self.entry().is_stored
    }

    /// The identifier of a name, attribute, definition, parameter, keyword, alias or `from` module; else empty.
    #[inline]
    pub fn name(self) -> &'a str {
        let Entry { kind, name, .. } = *self.entry();
        if name.is_empty() || matches!(kind, Kind::Call | Kind::String) { "" } else { &self.file.text()[name] }
    }

    /// Where `name` stands. For a call, the parentheses; for a string, its content.
    pub fn name_location(self) -> Location {
        self.file.source.at(self.entry().name.into())
    }

    /// The parent, if this node has that role in it.
    pub fn parent_as(self, role: Role) -> Option<Self> {
        (self.role() == role).then(|| self.parent())
    }

    /// Like `ancestors`, but stops before the function or module that runs this node.
    pub fn local_ancestors(self) -> impl Iterator<Item = Self> + Clone {
        let owner = self.owner();
        self.ancestors().take_while(move |&node| node != owner)
    }

    pub fn children_as(self, role: Role) -> impl Iterator<Item = Self> + Clone {
        self.children().filter(move |child| child.role() == role)
    }

    pub fn child(self, role: Role) -> Option<Self> {
        self.children_as(role).next()
    }

    /// Like `descendants`, without what is inside nested functions and lambdas, which runs later if at all.
    /// For a function, what its own body runs.
    pub fn executed(self) -> impl Iterator<Item = Self> + Clone {
        let owner = self.owner_of_parts();
        self.descendants().filter(move |node| node.entry().scope == owner.index || node.owner() == owner)
    }

    /// The `owner` of what is in this node.
    pub(super) fn owner_of_parts(self) -> Self {
        if self.kind().is_function() { self } else { self.owner() }
    }

    /// The module, class, function, lambda or comprehension in which this node is evaluated.
    pub fn scope(self) -> Self {
        Self::new(self.file, self.entry().scope)
    }

    /// The function or lambda whose call runs this node, or else the module.
    pub fn owner(self) -> Self {
        let mut scope = self.scope();
        while matches!(scope.kind(), Kind::Class | Kind::Comprehension) {
            scope = scope.scope();
        }
        scope
    }

    pub fn function(self) -> Option<Self> {
        Some(self.owner()).filter(|owner| owner.kind().is_function())
    }

    pub fn statement(self) -> Self {
        self.ancestors().find(|node| node.kind().is_statement()).unwrap_or(self)
    }

    /// The statement of the module's own body that holds this node.
    pub fn top_statement(self) -> Self {
        self.ancestors().find(|node| node.entry().parent == 0).unwrap_or(self)
    }
}
