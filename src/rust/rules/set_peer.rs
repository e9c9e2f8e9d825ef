//! `rmcp-changed-member`, for `get_peer` and `set_peer`, by which rmcp 0.1 gave a handler its peer.

use super::member::error;
use crate::rust::model::Model;
use crate::rust::patch::item_removal;
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const METHODS: [&str; 2] = ["get_peer", "set_peer"];

pub fn check(context: &Context) {
    let model = context.model;
    let blocks = ["ServerHandler", "ClientHandler", "Service"].into_iter().flat_map(|name| model.impls_of(name));
    let check_block = |block| {
        let methods: Vec<_> = Node::methods(block).filter(|method| METHODS.contains(&method.name())).collect();
        let is_unused = is_unused(model, block, &methods);
        methods.into_iter().map(move |method| {
            let message = format!("`{}` is gone from rmcp 3", method.name());
            let edits = is_unused.then(|| vec![item_removal(method)]);
            error(method, &message, "take the peer from the request: `context.peer`", edits)
        })
    };
    context.report_all(blocks.flat_map(check_block));
}

/// Whether the methods only keep a peer that no other code asks for.
fn is_unused<'a>(model: &Model<'a>, block: Node<'a>, methods: &[Node<'a>]) -> bool {
    let inside = || methods.iter().flat_map(|method| method.descendants());
    let only_keeps = inside().all(|node| !node.is(METHOD_CALL_EXPR) || node.calls(&["clone", "replace"]))
        && inside().all(|node| !node.is(CALL_EXPR) || ["Some", "drop"].contains(&node.name()));
    let is_read = |field: Node<'a>| {
        let mut accesses = model.accesses(model.own_type(block), field.name());
        accesses.any(|access| !methods.iter().any(|method| method.contains(access)))
    };
    only_keeps
        && !inside().filter(|node| node.is(FIELD_EXPR)).any(is_read)
        && !model.named_anywhere("get_peer").any(|node| node.is(METHOD_CALL_EXPR))
}
