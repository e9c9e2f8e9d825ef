//! `rmcp-changed-member`, for the members whose old and new types convert into each other.

use super::member::{assigned_value, error};
use super::place::declared_at;
use super::value;
use crate::finding::{Edit, Finding};
use crate::protocol::VERSION;
use crate::rust::model::Model;
use crate::rust::patch::layout;
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const MESSAGES: [&str; 3] = ["JsonRpcMessage", "ClientJsonRpcMessage", "ServerJsonRpcMessage"];
#[rustfmt::skip]
const OPTION_METHODS: [&str; 11] = [
    "and_then", "is_none", "is_none_or", "is_some", "is_some_and", "map", "map_or", "map_or_else", "ok_or", "ok_or_else",
    "unwrap_or",
];

pub fn check(context: &Context) {
    let model = context.model;
    let accesses = |name| model.named(name).filter(|node| node.is(FIELD_EXPR));
    context.report_all(model.method_calls("peer_info").filter_map(|call| shared_peer_info(model, call)));
    context.report_all(accesses("server_info").filter_map(|access| optional_server_info(model, access)));
    context.report_all(accesses("content").filter_map(|access| optional_content(model, access)));
    context.report_all(accesses("size").filter_map(|access| wider_size(model, access)));
    context.report_all(model.method_calls("peer_info").filter_map(|call| kept_peer_info(model, call)));
    context.report_all(model.method_calls("with_size").filter_map(|call| wider_size(model, call)));
    context.report_all(optional_ids(model));
}

/// `peer_info()` gave a reference, and gives an `Arc`.
fn shared_peer_info<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let next = call.next_in_chain().filter(|next| next.calls(&["cloned"]) && model.callee(call).is_none())?;
    let message = "`peer_info()` now gives an `Option<Arc<_>>`, which has no `cloned`";
    Some(error(next, message, "write `.as_deref().cloned()`", Some(layout::suffixed(call, ".as_deref()"))))
}

/// What a client knows of its server is no longer the result of `initialize`.
fn kept_peer_info<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let old_place = |start: Node<'a>| {
        let whole = start.chain_end().unwrap_or(start);
        let wrappers = std::iter::successors(Some(whole), |value| {
            Some(value.parent().parent())
                .filter(|outer| ["Some", "Ok"].iter().any(|name| outer.wrapped_in(name).is_some()))
        });
        let value = wrappers.last().filter(|_| model.holds(whole, &["ServerPeerInfo"]))?;
        declared_at(model, value, value.parent()).filter(|&declared| model.holds(declared, &["ServerConfig"]))
    };
    let binding = call.chain_end().unwrap_or(call).parent().only(LET_STMT).and_then(Node::pattern);
    let declared = std::iter::once(call).chain(binding.into_iter().flat_map(Node::uses)).find_map(old_place)?;
    let message = "a client's `peer_info()` now gives an `Arc<ServerPeerInfo>`";
    let finding = error(call, message, "keep that type; its `server_info` is an `Option`", None);
    Some(finding.label(declared.location(), "this is the old type"))
}

fn optional_server_info<'a>(model: &Model<'a>, access: Node<'a>) -> Option<Finding> {
    let is_old = model.holds(access.expression()?, &["ServerPeerInfo"]) && model.origin(access).may_precede(3, 0);
    let user = is_old.then(|| access.parent())?;
    let is_bound = |value: Node| {
        let binding = value.bound_variable();
        binding.is_some_and(|binding| binding.uses().iter().any(|used| used.parent().is(FIELD_EXPR)))
    };
    let is_declared = |value: Node<'a>| {
        declared_at(model, value, value.parent()).is_some_and(|declared| !declared.mentions(&["Option"]))
    };
    let is_read = match user.kind() {
        FIELD_EXPR => {
            user.next_in_chain().is_some()
                || user.outer_nodes().take(2).any(|outer| matches!(outer.kind(), TOKEN_TREE | REF_EXPR | BIN_EXPR))
        }
        _ if (user.is(REF_EXPR) || user.calls(&["clone"])) && (is_bound(user) || is_declared(user)) => true,
        _ => return None,
    };
    // A client that shakes hands, as all old code does, is always told the server's name.
    let mut edits = layout::suffixed(access, ".as_ref().expect(\"the handshake names the server\")");
    edits.extend(user.child(AMP).map(|borrow| borrow.location().delete()));
    let help = format!("a {VERSION} server need not say who it is; write `server_info.as_ref()` and handle `None`");
    Some(error(access, "a peer's `server_info` is now an `Option`", &help, is_read.then_some(edits)))
}

/// In 0.4 and 0.5, the content of a result was an `Option`.
fn optional_content<'a>(model: &Model<'a>, access: Node<'a>) -> Option<Finding> {
    let origin = model.origin(access);
    let is_old =
        origin.precedes(0, 6) && !origin.may_precede(0, 4) && model.holds(access.expression()?, &["CallToolResult"]);
    let links = std::iter::successors(access.next_in_chain(), |link| link.next_in_chain());
    let link = links.take(2).find(|link| !link.calls(&["as_ref", "as_deref", "clone"]));
    let unwrapping = link.filter(|link| link.calls(&["unwrap", "expect", "unwrap_or_default"]));
    let whole = access.chain_end().unwrap_or(access);
    let matcher = whole.outer_nodes().find(|outer| !outer.is(REF_EXPR));
    let pattern =
        matcher.and_then(|outer| outer.pattern().or_else(|| outer.child(MATCH_ARM_LIST)?.child(MATCH_ARM)?.pattern()));
    let is_matched = link.is_none() && pattern.is_some_and(|pattern| ["Some", "None"].contains(&pattern.name()));
    let is_optional = link.is_some_and(|link| link.calls(&OPTION_METHODS));
    let edits = match unwrapping {
        Some(link) => {
            let kept = link.expression().filter(|receiver| receiver.calls(&["clone"])).unwrap_or(access);
            let borrow = if link.expression() == Some(kept) { "" } else { ".as_slice()" };
            vec![link.at(kept.end()..link.end()).replace(borrow)]
        }
        None if is_matched || is_optional => vec![as_option(access)],
        None => return None,
    };
    is_old
        .then(|| error(access, "`content` is a `Vec` again, and no `Option`", "use it without unwrapping", Some(edits)))
}

/// Wraps a field in `Some`, and borrows it if the `Option` was borrowed or only looked at.
fn as_option(access: Node) -> Edit {
    let user = access.parent();
    let (whole, inner) = match user.kind() {
        REF_EXPR => (user, layout::code(user)),
        _ if user.calls(&["as_ref", "as_deref"]) => (user, format!("&{}", layout::code(access))),
        _ if user.calls(&["clone"]) => (user, layout::code(user)),
        _ if user.calls(&["is_some", "is_none"]) => (access, format!("&{}", layout::code(access))),
        // `Some(ref blocks)` leaves the field where it is.
        _ if user.descendants_of(REF_KW).next().is_some() => (access, format!("{}.clone()", layout::code(access))),
        _ => (access, layout::code(access)),
    };
    layout::replacement(whole, &format!("Some({inner})"))
}

/// `resource.size = Some(length as u32)`, and `resource.with_size(length as u32)`.
fn wider_size<'a>(model: &Model<'a>, access: Node<'a>) -> Option<Finding> {
    let value = assigned_value(access).filter(|_| access.is(FIELD_EXPR)).or(access.arguments().pop())?;
    let is_old = model.origin(access).precedes(2, 0) && model.holds(access.expression()?, &["Resource"]);
    let widened = if access.is(FIELD_EXPR) { value::widened } else { value::widened_number };
    let new = widened(value, "u64").filter(|_| is_old)?;
    Some(error(
        access,
        "`size` is now a `u64`, and was a `u32`",
        "convert the value",
        Some(vec![layout::replacement(value, &new)]),
    ))
}

/// Since 1.7, an error need not say which request it answers.
fn optional_ids(model: &Model) -> Vec<Finding> {
    let calls = |name, member| model.uses_of(name, Some(member)).filter_map(Node::call).map(Node::arguments);
    let last =
        MESSAGES.into_iter().flat_map(|name| calls(name, "error")).filter_map(|arguments| arguments.last().copied());
    let first = calls("JsonRpcError", "new").filter_map(|arguments| arguments.first().copied());
    let literals = model.uses_of("JsonRpcError", None).filter_map(|path| path.parent().only(RECORD_EXPR));
    let ids = last.chain(first).chain(literals.filter_map(|literal| literal.field("id")?.expression()));
    let is_bare = |id: &Node| id.wrapped_in("Some").is_none() && id.text() != "None";
    let finding = |id: Node| {
        let is_shorthand = id.parent().is_shorthand_field();
        let opening = if is_shorthand { "id: Some(" } else { "Some(" };
        let edits = vec![id.location().insert_before(opening), id.location().insert_after(")")];
        error(id, "the id of an error is now an `Option`", "wrap it in `Some`", Some(edits))
    };
    ids.filter(is_bare).filter(|&id| model.origin(id).precedes(1, 7)).map(finding).collect()
}
