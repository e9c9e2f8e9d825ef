//! The calls, of functions and of macros, that are sure to run before a server serves.

use crate::rust::model::Model;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const MAX_CALLERS: usize = 3;

/// Those in the blocks around the place that starts the server, and around the calls that lead there.
pub fn calls<'a>(model: &Model<'a>, start: Node<'a>) -> Vec<Node<'a>> {
    on_the_way(model, start, MAX_CALLERS)
}

/// Those in the functions that these call, up to an early return.
pub fn within<'a>(model: &Model<'a>, calls: &[Node<'a>]) -> Vec<Node<'a>> {
    let bodies = calls.iter().filter(|call| !call.is(MACRO_CALL)).filter_map(|&call| model.callee(call)?.body());
    let until_return = |body: Node<'a>| {
        let end = body.descendants_of(RETURN_EXPR).next().map_or(body.end(), Node::start);
        unconditional(body).filter(move |call| call.end() <= end)
    };
    bodies.flat_map(until_return).collect()
}

fn on_the_way<'a>(model: &Model<'a>, start: Node<'a>, callers: usize) -> Vec<Node<'a>> {
    let blocks = start.outer_nodes().take_while(|node| !node.is(FN)).filter(|node| node.is(STMT_LIST));
    let before = blocks.enumerate().flat_map(|(level, block)| {
        // What follows `serve` in its own block runs while the server does.
        let serves_here = level == 0 && callers == MAX_CALLERS;
        unconditional(block).filter(move |call| serves_here || call.end() <= start.start())
    });
    let mut found: Vec<_> = before.collect();
    if let Some(function) = start.enclosing(FN).filter(|function| callers > 0 && function.name() != "main") {
        found.extend(model.callers(function).into_iter().flat_map(|call| on_the_way(model, call, callers - 1)));
    }
    found
}

fn unconditional(block: Node) -> impl Iterator<Item = Node> {
    let is_branch = |node: Node| match node.kind() {
        BLOCK_EXPR => matches!(node.parent().kind(), IF_EXPR | FOR_EXPR | WHILE_EXPR),
        kind => matches!(kind, MATCH_ARM | LET_ELSE | CLOSURE_EXPR | FN | MACRO_RULES),
    };
    let calls = block.descendants().filter(|node| matches!(node.kind(), CALL_EXPR | METHOD_CALL_EXPR | MACRO_CALL));
    calls.filter(move |call| !call.outer_nodes().take_while(|&outer| outer != block).any(is_branch))
}
