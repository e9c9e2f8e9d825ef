//! Which code runs which.

use super::{Model, Registration, closure};
use crate::typescript::syntax::Node;

impl<'a> Model<'a> {
    /// The project's functions that a call runs. A handler does not run when it is registered.
    pub fn callees(&self, call: Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'_, 'a> {
        let callees = self.graph.callees.get(&call).filter(|_| !self.registered_by.contains_key(&call));
        callees.into_iter().flatten().copied()
    }

    /// The calls in the project that run a function.
    pub fn callers(&self, function: Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'_, 'a> {
        let sites = self.graph.callers.get(&function).into_iter().flatten().copied();
        sites.filter(|site| !self.registered_by.contains_key(site))
    }

    /// The registrations that make a function a handler.
    pub fn registrations_of(&self, function: Node<'a>) -> impl Iterator<Item = &Registration<'a>> {
        let sites = self.graph.callers.get(&function).into_iter().flatten();
        sites.filter_map(|site| Some(&self.registrations[*self.registered_by.get(site)?]))
    }

    /// This code, and the functions that it calls at any depth.
    pub fn reached_from(&self, code: impl IntoIterator<Item = Node<'a>>) -> Vec<Node<'a>> {
        closure(code, |code| code.executed().filter(|node| node.is_call()).flat_map(|call| self.callees(call)))
    }

    /// The function or program that runs a node, and those that lead to it at any depth. A function with no known
    /// caller, such as a timer's, counts as run by the code around it.
    pub fn leading_to(&self, node: Node<'a>) -> Vec<Node<'a>> {
        closure([node.owner()], |function| {
            let is_callback = !self.graph.callers.contains_key(&function) && function.passed_to().is_some();
            self.callers(function).chain(is_callback.then_some(function)).map(Node::owner)
        })
    }
}
