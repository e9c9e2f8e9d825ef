//! The expressions that give a function or closure its result.

use crate::rust::api::STD;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

#[derive(Clone, Copy)]
pub struct Exit<'a> {
    pub value: Node<'a>,
    /// The value is a future of the result.
    pub is_future: bool,
}

/// The exits of a body, followed into the `async` block or ready future of one that returns a future.
pub fn exits(body: Node, is_future: bool) -> Vec<Exit> {
    let mut found = Vec::new();
    leave(body, is_future, &mut found);
    found
}

fn leave<'a>(body: Node<'a>, is_future: bool, found: &mut Vec<Exit<'a>>) {
    let is_boundary = |node: &Node| matches!(node.kind(), FN | CLOSURE_EXPR) || is_async_block(*node);
    let is_own =
        |early: &Node<'a>| !early.outer_nodes().take_while(|&node| node != body).any(|node| is_boundary(&node));
    if is_async_block(body) && is_future {
        return leave(body, false, found);
    }
    for value in body.descendants_of(RETURN_EXPR).filter(is_own).filter_map(Node::expression) {
        branches(value, is_future, found);
    }
    branches(body, is_future, found);
}

pub fn is_async_block(node: Node) -> bool {
    node.is(BLOCK_EXPR) && node.child(ASYNC_KW).is_some()
}

fn branches<'a>(value: Node<'a>, is_future: bool, found: &mut Vec<Exit<'a>>) {
    let inner: Vec<_> = match value.kind() {
        BLOCK_EXPR if is_future && is_async_block(value) => return leave(value, false, found),
        BLOCK_EXPR if value.child(LABEL).is_none() => value.tail().into_iter().collect(),
        PAREN_EXPR => value.expression().into_iter().collect(),
        IF_EXPR => value.expressions().skip(1).collect(),
        MATCH_EXPR => value.child(MATCH_ARM_LIST).into_iter().flat_map(Node::children).filter_map(Node::body).collect(),
        RETURN_EXPR | CONTINUE_EXPR => Vec::new(),
        TRY_EXPR if value.expression().is_some_and(|tried| tried.wrapped_in("Err").is_some()) => Vec::new(),
        LOOP_EXPR if value.descendants_of(BREAK_EXPR).all(|stop| stop.expression().is_none()) => Vec::new(),
        MACRO_EXPR if STD.diverging_macros.has(value.name()) => Vec::new(),
        CALL_EXPR if is_future && value.name() == "pin" => value.arguments(),
        METHOD_CALL_EXPR if is_future && value.calls(&["boxed", "instrument", "in_current_span"]) => {
            value.expression().into_iter().collect()
        }
        CALL_EXPR if is_future && value.name() == "ready" => {
            return value.arguments().into_iter().for_each(|ready| branches(ready, false, found));
        }
        _ => return found.push(Exit { value, is_future }),
    };
    inner.into_iter().for_each(|inner| branches(inner, is_future, found));
}
