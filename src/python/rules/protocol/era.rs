//! Code that serves old clients on purpose, beside other code for new ones.

use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node, Role, conditions};

const PROBES: [&str; 6] = [
    "HANDSHAKE_PROTOCOL_VERSIONS",
    "MODERN_PROTOCOL_VERSIONS",
    "_is_modern_protocol",
    "can_send_request",
    "has_standalone_channel",
    "protocol_version",
];
/// How many calls or assignments away the test may be.
const DEPTH: usize = 3;

/// Does this run only after a test of the client's protocol version? Code for 1.x had no new client to test for,
/// so there only a test that a fix wrote counts.
pub fn is_for_old_clients<'a>(context: &Context<'a, '_>, node: Node<'a>) -> bool {
    let has_new_test = || node.owner().named_within("MODERN_PROTOCOL_VERSIONS").next().is_some();
    (!context.origin.is_migrating() || has_new_test()) && is_guarded(context.model, node, DEPTH)
}

fn is_guarded<'a>(model: &Model<'a>, node: Node<'a>, depth: usize) -> bool {
    let expects_refusal = |clause: Node| {
        clause.child(Role::Caught).is_some_and(|caught| caught.named_within("NoBackChannelError").next().is_some())
    };
    let are_callers_guarded = |function: Node<'a>| {
        let callers: Vec<_> = model.callers(function).into_iter().filter(|&call| !model.is_test(call)).collect();
        !callers.is_empty() && callers.into_iter().all(|call| is_guarded(model, call, depth - 1))
    };
    conditions(node).into_iter().any(|(test, _)| tests_era(model, test, DEPTH))
        || except_clauses(node).any(expects_refusal)
        || depth > 0 && node.function().is_some_and(are_callers_guarded)
}

fn tests_era<'a>(model: &Model<'a>, test: Node<'a>, depth: usize) -> bool {
    test.descendants().any(|node| {
        let sources = || match node.kind() {
            Kind::Call => model.run_by(node),
            Kind::Name => node.variable().filter_map(Node::assigned).collect(),
            _ => Vec::new(),
        };
        PROBES.contains(&node.string().unwrap_or(node.name()))
            || depth > 0 && sources().into_iter().any(|source| tests_era(model, source, depth - 1))
    })
}

/// The `except` clauses of the same function that guard a node, innermost first.
pub fn except_clauses(node: Node) -> impl Iterator<Item = Node> {
    let attempts = node.local_ancestors().filter_map(|inner| inner.parent_as(Role::Body)?.only(Kind::Try));
    attempts.flat_map(Node::children).filter(|part| part.is(Kind::Except))
}
