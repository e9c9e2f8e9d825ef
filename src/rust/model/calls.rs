//! Which of the project's functions a piece of code calls.

use rustc_hash::FxHashSet;

use super::{Meaning, Model, Type};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

impl<'a> Model<'a> {
    /// The function that a call or a path certainly means.
    pub fn callee(&self, call: Node<'a>) -> Option<Node<'a>> {
        let (owner, name) = match call.kind() {
            METHOD_CALL_EXPR => match self.type_of(call.expression()?)? {
                Type::Own(owner) => (owner, call.name()),
                _ => return None,
            },
            _ => match self.resolve(call.path()?)?.meaning {
                Meaning::Own(item) => return item.only(FN),
                Meaning::Member(owner, name) => (owner, name),
                _ => return None,
            },
        };
        self.associated(owner, name)
    }

    /// The calls outside tests that certainly mean this function.
    pub fn callers(&self, function: Node<'a>) -> Vec<Node<'a>> {
        let mentions = self.named_anywhere(function.name());
        let calls = mentions.filter_map(|node| node.only(METHOD_CALL_EXPR).or_else(|| node.parent().call()));
        calls.filter(|&call| self.callee(call) == Some(function) && !self.is_test(call)).collect()
    }

    /// The function of this name in an impl block of a struct or enum. One of the type's own comes before a trait's.
    pub fn associated(&self, owner: Node<'a>, name: &'a str) -> Option<Node<'a>> {
        if let Some(&known) = self.associated.borrow().get(&(owner, name)) {
            return known;
        }
        let block = |function: Node<'a>| function.parent().parent().only(IMPL);
        let is_owned = |&function: &Node<'a>| {
            block(function).is_some_and(|block| block.mentions(&[owner.name()]) && self.own_type(block) == Some(owner))
        };
        let functions = self.declared(FN, name).into_iter().filter(is_owned);
        let found = functions.min_by_key(|&function| block(function).and_then(Node::implemented).is_some());
        self.associated.borrow_mut().insert((owner, name), found);
        found
    }

    /// The code itself, and each function that it can reach by calls that are certain.
    pub fn reach(&self, starts: impl IntoIterator<Item = Node<'a>>) -> Vec<Node<'a>> {
        self.reach_by(starts, |call| self.callee(call))
    }

    /// The same, also through trait objects, generic values and values of unknown type.
    pub fn possible_reach(&self, starts: impl IntoIterator<Item = Node<'a>>) -> Vec<Node<'a>> {
        self.reach_by(starts, |call| self.callee(call).map_or_else(|| self.possible_callees(call), |known| vec![known]))
    }

    /// `callees` says which functions a method call or a path leads to.
    pub fn reach_by<Functions: IntoIterator<Item = Node<'a>>>(
        &self,
        starts: impl IntoIterator<Item = Node<'a>>,
        callees: impl Fn(Node<'a>) -> Functions,
    ) -> Vec<Node<'a>> {
        let mut reached = Vec::from_iter(starts);
        let mut seen: FxHashSet<_> = reached.iter().copied().collect();
        let mut next = 0;
        while let Some(&code) = reached.get(next) {
            let calls = code.descendants().filter(|node| matches!(node.kind(), METHOD_CALL_EXPR | PATH_EXPR));
            reached.extend(calls.flat_map(&callees).filter(|&function| seen.insert(function)));
            next += 1;
        }
        reached
    }

    /// For a call on a value of unknown type, the methods of the project's own traits that have its name.
    fn possible_callees(&self, call: Node<'a>) -> Vec<Node<'a>> {
        let receiver = call.only(METHOD_CALL_EXPR).and_then(Node::expression);
        if !receiver.is_some_and(|receiver| self.is_of_unknown_type(receiver)) {
            return Vec::new();
        }
        let is_of_own_trait = |&function: &Node<'a>| {
            let block = function.parent().parent();
            block.is(TRAIT) || block.implemented().is_some_and(|path| self.own(path).is_some())
        };
        self.declared(FN, call.name()).into_iter().filter(is_of_own_trait).collect()
    }
}
