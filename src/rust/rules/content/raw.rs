//! The ways from an `Annotated` wrapper to what it held: the field `raw`, and dereferencing.

use super::{WRAPPED, unwrapped};
use crate::finding::{Edit, Finding, Fix};
use crate::rule::Rule;
use crate::rust::model::{Model, Type, is_shared_reference};
use crate::rust::rules::exits::exits;
use crate::rust::rules::member::IF_OF_RMCP;
use crate::rust::rules::{Context, undecided};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub fn check(context: &Context) {
    let model = context.model;
    context.report_all(model.named("raw").filter_map(|access| raw_field(model, access)));
    let variants = model.references.iter().filter(|(_, api)| api.written == "RawContent" && api.member.is_some());
    let mut subjects: Vec<_> = variants.filter_map(|&(path, _)| subject_of(path)).collect();
    subjects.dedup();
    context.report_all(subjects.into_iter().filter_map(dereference));
}

fn raw_field<'a>(model: &Model<'a>, access: Node<'a>) -> Option<Finding> {
    let receiver = access.only(FIELD_EXPR)?.expression()?;
    let is_wrapper = match model.type_of(receiver) {
        Some(Type::Rmcp(name)) => WRAPPED.contains(&name),
        Some(_) => false,
        None => is_used_as_block(model, access),
    };
    if is_wrapper {
        return Some(unwrapped(access, Some(without_raw(access, receiver))));
    }
    let is_suspect =
        model.is_of_unknown_type(receiver) && model.origin(access).may_precede(2, 0) && !model.declares_field("raw");
    is_suspect.then(|| undecided(unwrapped(access, None), IF_OF_RMCP))
}

fn without_raw(access: Node, receiver: Node) -> Vec<Edit> {
    let borrow = access.parent().only(REF_EXPR);
    if let Some((items, map)) = mapping_to(borrow.unwrap_or(access), receiver) {
        return vec![map.at(items.end()..map.end()).delete()];
    }
    let mut edits = vec![access.at(receiver.end()..access.end()).delete()];
    // `.raw` looked through a reference, so `&block` would be one reference too many.
    match borrow {
        Some(borrow) if borrow.child(MUT_KW).is_none() && is_shared_reference(receiver) => {
            edits.push(borrow.at(borrow.start()..receiver.start()).delete());
        }
        Some(borrow) if outlives_variable(borrow, receiver) => edits.push(receiver.location().insert_before("*")),
        None if is_matched_by_ref(access) && is_shared_reference(receiver) => {
            edits.push(receiver.location().insert_before("*"));
        }
        _ => {}
    }
    edits
}

/// For the value of the closure in `items.map(|block| block.raw)`, `items` and the call. Nothing is left of that call.
fn mapping_to<'a>(value: Node<'a>, block: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
    let closure = value.parent().only(CLOSURE_EXPR)?;
    let is_parameter = closure.parameters().first()?.pattern() == block.variable();
    let map = Some(closure.parent().parent()).filter(|call| call.calls(&["map"]))?;
    // After `iter_mut`, the closure also turned a mutable reference into a shared one.
    let keeps_type = !value.is(REF_EXPR) || value.child(MUT_KW).is_some() || is_shared_reference(block);
    (is_parameter && keeps_type).then_some((map.expression()?, map))
}

/// Whether a borrow is the result of the function or closure that has the variable, which must then be a reference.
fn outlives_variable(borrow: Node, variable: Node) -> bool {
    let binding = variable.variable().or(Some(variable).filter(|variable| variable.text() == "self"));
    let owner = binding.and_then(|binding| binding.outer_nodes().find(|node| matches!(node.kind(), FN | CLOSURE_EXPR)));
    let is_held_by = |result: Node| {
        let mut wrappers = borrow.outer_nodes().take_while(|&outer| result.contains(outer));
        result.contains(borrow)
            && wrappers
                .all(|outer| matches!(outer.kind(), TUPLE_EXPR | ARG_LIST) || ["Some", "Ok"].contains(&outer.name()))
    };
    owner.and_then(Node::body).is_some_and(|body| exits(body, false).iter().any(|exit| is_held_by(exit.value)))
}

/// `match block.raw { RawContent::Text(ref text) => … }`.
fn is_matched_by_ref(access: Node) -> bool {
    let matcher = access.parent();
    matches!(matcher.kind(), MATCH_EXPR | LET_EXPR | LET_STMT) && matcher.descendants_of(REF_KW).next().is_some()
}

/// The value that is matched against a pattern with this path.
fn subject_of(path: Node) -> Option<Node> {
    let pattern = Some(path.parent()).filter(|pattern| matches!(pattern.kind(), TUPLE_STRUCT_PAT | RECORD_PAT))?;
    let matcher = pattern.outer_nodes().find(|outer| !matches!(outer.kind(), OR_PAT | MATCH_ARM | MATCH_ARM_LIST))?;
    matcher.expression().filter(|_| matches!(matcher.kind(), MATCH_EXPR | LET_EXPR | LET_STMT | TOKEN_TREE))
}

/// `&**block` and `block.deref()`, whose last step led from the wrapper to what it held.
fn dereference(subject: Node) -> Option<Finding> {
    let step = subject.only(REF_EXPR).and_then(Node::expression).unwrap_or(subject);
    let inner =
        step.expression().filter(|_| step.calls(&["deref"]) || (step.is(PREFIX_EXPR) && step.child(STAR).is_some()))?;
    let origin = inner.chain().last()?.variable().map(Node::parent);
    let is_raw = |code: Node| code.mentions(&["raw", "RawContent"]);
    if is_raw(subject) || origin.is_some_and(|binder| matches!(binder.kind(), PARAM | LET_STMT) && is_raw(binder)) {
        return None;
    }
    let edit = match inner.only(PREFIX_EXPR).and_then(Node::expression) {
        _ if step.is(METHOD_CALL_EXPR) => step.replace(format!("&{}", inner.text())),
        Some(reference) if subject.is(REF_EXPR) && subject.child(MUT_KW).is_none() => subject.replace(reference.text()),
        _ => step.child(STAR)?.location().delete(),
    };
    let finding = Finding::error(Rule::RmcpAnnotated, step.location(), "a block no longer dereferences to its content");
    Some(finding.help("match on the block itself").fix(Fix::safe([edit])))
}

/// Whether what is done with an untyped `x.raw` shows that it is rmcp's.
fn is_used_as_block<'a>(model: &Model<'a>, access: Node<'a>) -> bool {
    let is_block = |path: Node<'a>| model.api(path).is_some_and(|api| WRAPPED.contains(&api.name));
    let user =
        access.outer_nodes().find(|user| !matches!(user.kind(), REF_EXPR | PREFIX_EXPR) && !user.calls(&["clone"]));
    let is_matched = user.is_some_and(|user| {
        matches!(user.kind(), MATCH_EXPR | LET_EXPR | LET_STMT | TOKEN_TREE) && user.descendants_of(PATH).any(is_block)
    });
    let is_read = access.next_in_chain().is_some_and(|next| next.calls(&["as_text", "as_image", "as_resource"]));
    let has_known_field = access
        .next_in_chain()
        .is_some_and(|next| ["uri", "uri_template", "name", "text", "mime_type", "description"].contains(&next.name()));
    is_matched || is_read || (has_known_field && model.origin(access).precedes(2, 0) && !model.declares_field("raw"))
}
