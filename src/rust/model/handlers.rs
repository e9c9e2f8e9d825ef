//! The impl blocks and functions that rmcp calls.

use super::{Meaning, Model};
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

    /// The uses of one of rmcp's attribute macros, under its own name or one that an import gave it.
    pub fn attributes(&self, name: &str) -> impl Iterator<Item = Node<'a>> {
        let attribute_named_by = |name_node: Node<'a>| {
            name_node.enclosing(ATTR).filter(|attribute| attribute.name_node() == Some(name_node))
        };
        let words = self.roots.iter().flat_map(move |root| root.file.identifiers(name));
        let by_own_name = words.filter_map(move |word| attribute_named_by(word.parent()));
        let references = self.references.iter().filter(move |(_, api)| api.name == name && api.module.is_empty());
        let by_import = references.filter_map(move |(path, _)| attribute_named_by(path.name_node()?));
        let by_other_name = by_import.filter(move |attribute| attribute.name() != name);
        by_own_name.filter(|&attribute| !self.is_of_other_crate(attribute)).chain(by_other_name)
    }

    /// Macros have a namespace of their own, so a module of the project named `tool` does not hide `#[tool]`.
    fn is_of_other_crate(&self, attribute: Node<'a>) -> bool {
        let meaning = attribute.descendants_of(PATH).next().and_then(|path| self.resolve(path));
        meaning.is_some_and(|found| found.api().is_none() && matches!(found.meaning, Meaning::Foreign(_)))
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
