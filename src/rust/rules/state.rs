//! Values that can change behind a shared reference, which is the only way a handler can keep state.

use crate::rust::api::STD;
use crate::rust::model::{Model, Type};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub fn is_cell(name: &str) -> bool {
    name.starts_with("Atomic") || STD.cells.has(name)
}

/// Whether a type is a cell, holds one, or is an alias of such a type.
pub fn has_cell<'a>(model: &Model<'a>, declared: Node<'a>) -> bool {
    let aliased = |inner: Node<'a>| model.alias_target(inner.path()?);
    let is_direct = |declared: Node| declared.descendants_of(PATH_TYPE).any(|inner| is_cell(inner.name()));
    is_direct(declared) || declared.descendants_of(PATH_TYPE).filter_map(aliased).any(is_direct)
}

/// A field with a cell in a struct of the project, or in the structs that it holds.
pub fn cell_within<'a>(model: &Model<'a>, item: Node<'a>, depth: usize) -> Option<Node<'a>> {
    let nested = |field: Node<'a>| match model.type_of(field.declared_type()?)? {
        Type::Own(inner) => cell_within(model, inner, depth.checked_sub(1)?),
        _ => None,
    };
    item.fields()
        .find(|field| field.declared_type().is_some_and(|declared| has_cell(model, declared)))
        .or_else(|| item.fields().find_map(nested))
}

/// The name of a field, or of its struct if it has none.
pub fn name_of(field: Node<'_>) -> &str {
    field.enclosing(STRUCT).filter(|_| field.is(TUPLE_FIELD)).unwrap_or(field).name()
}

/// The first place where code changes something that outlives it.
pub fn first_write(code: Node) -> Option<Node> {
    // `let notes = self.notes.clone()` without `mut` can only be changed if it shares what `self` has.
    let is_handle = |own: Node| {
        own.pattern().is_some_and(|binding| binding.child(MUT_KW).is_none()) && own.text().contains("self.")
    };
    let is_lasting = |call: &Node| {
        let start = call.chain().last().filter(|start| start.is(PATH_EXPR));
        start.is_some_and(|start| start.variable().is_none() || start.definition().is_some_and(is_handle))
    };
    let is_write = |call: &Node| match call.name() {
        // With two arguments, it is `str::replace`.
        "replace" => call.arguments().len() == 1,
        "lock" => !call.expression().is_some_and(is_only_read),
        _ => true,
    };
    code.descendants_of(METHOD_CALL_EXPR)
        .find(|call| STD.writing_methods.has(call.name()) && is_write(call) && is_lasting(call))
}

/// A statement that calls something unknown on a field of `self`, for its effect alone.
pub fn first_possible_write<'a>(model: &Model<'a>, code: Node<'a>) -> Option<Node<'a>> {
    let is_on_field = |value: &Node| {
        let field = value.chain().filter(|link| link.is(FIELD_EXPR)).last();
        field.and_then(Node::expression).is_some_and(|owner| owner.text() == "self")
    };
    let has_unknown_call =
        |value: &Node<'a>| value.chain().any(|link| link.is(METHOD_CALL_EXPR) && model.callee(link).is_none());
    code.descendants_of(EXPR_STMT).filter_map(Node::expression).filter(is_on_field).find(has_unknown_call)
}

/// Whether a field is only filled on first use, so that a new one costs time and loses nothing.
pub fn is_only_initialized<'a>(model: &Model<'a>, field: Node<'a>) -> bool {
    let initializes =
        |access: Node| access.next_in_chain().is_some_and(|call| call.calls(&["get_or_init", "get_or_try_init"]));
    !field.is(TUPLE_FIELD) && model.accesses(field.enclosing(STRUCT), field.name()).all(initializes)
}

/// Whether code may change what this field of a struct holds.
pub fn is_changed<'a>(model: &Model<'a>, field: Node<'a>) -> bool {
    field.is(TUPLE_FIELD) || !model.accesses(field.enclosing(STRUCT), field.name()).all(is_only_read)
}

/// A lock that is taken only to read is no state.
fn is_only_read(access: Node) -> bool {
    let end = access.chain_end().unwrap_or(access);
    let links: Vec<_> =
        end.chain().take_while(|&link| link != access).filter(|link| link.is(METHOD_CALL_EXPR)).collect();
    let is_guard = |links: &[Node]| {
        !links.is_empty() && links.iter().all(|link| link.calls(&["lock", "unwrap", "expect", "map_err"]))
    };
    let is_looked_at =
        links.split_first().is_some_and(|(last, rest)| last.calls(&["clone", "len", "is_empty"]) && is_guard(rest));
    let binding = end.parent().only(LET_STMT).and_then(Node::pattern);
    links.iter().any(|link| link.calls(&["read", "load"]))
        || is_looked_at
        || (is_guard(&links) && binding.is_some_and(|binding| binding.child(MUT_KW).is_none()))
}
