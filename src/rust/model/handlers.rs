//! The impl blocks and functions that rmcp calls.

use super::Model;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

impl<'a> Model<'a> {
    /// The blocks that implement a trait of rmcp.
    pub fn impls_of(&self, name: &str) -> impl Iterator<Item = Node<'a>> {
        self.uses_of(name, None)
            .filter_map(|path| path.enclosing(IMPL).filter(|block| block.implemented() == Some(path)))
    }

    /// The implementations of one method of `ServerHandler`.
    pub fn handler_methods(&self, name: &str) -> impl Iterator<Item = Node<'a>> {
        self.impls_of("ServerHandler").filter_map(move |block| block.method(name))
    }

    /// The uses of one of rmcp's attribute macros.
    pub fn attributes(&self, name: &str) -> impl Iterator<Item = Node<'a>> {
        let own =
            |token: Node<'a>| token.enclosing(ATTR).filter(|attribute| attribute.name_node() == Some(token.parent()));
        let renames = self.references.iter().filter(move |(_, api)| api.name == name && api.module.is_empty());
        let renamed = renames
            .filter_map(|(path, _)| path.enclosing(ATTR).filter(|attribute| attribute.name_node() == path.name_node()));
        let plain = self.roots.iter().flat_map(move |root| root.file.identifiers(name)).filter_map(own);
        // Macros have a namespace of their own, so a module named `tool` does not hide `#[tool]`.
        let is_ours =
            move |attribute: &Node<'a>| match attribute.descendants_of(PATH).next().and_then(|path| self.resolve(path))
            {
                Some(found) => found.api().is_some() || !matches!(found.meaning, super::Meaning::Foreign(_)),
                None => true,
            };
        plain.filter(is_ours).chain(renamed.filter(move |attribute| attribute.name() != name))
    }

    /// The functions that carry `#[tool]` or `#[prompt]`.
    pub fn functions_marked(&self, name: &str) -> impl Iterator<Item = Node<'a>> {
        self.attributes(name).filter_map(|attribute| attribute.parent().only(FN))
    }

    /// The functions that run while a server answers a request.
    pub fn request_handlers(&self) -> Vec<Node<'a>> {
        let traits = ["ServerHandler", "AsyncTool", "SyncTool"].into_iter().flat_map(|name| self.impls_of(name));
        let marked = self.functions_marked("tool").chain(self.functions_marked("prompt"));
        traits.flat_map(Node::methods).chain(marked).filter(|&function| !self.is_test(function)).collect()
    }
}
