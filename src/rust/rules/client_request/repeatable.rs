//! Which code a tool may run twice. A tool that returns a question is called again from the top with the answer.

use crate::rust::api::STD;
use crate::rust::model::{Model, Type};
use crate::rust::rules::state;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const MAX_CALL_DEPTH: usize = 3;

/// The first step of `tool`, up to the question's arguments, that is not known to give the same again with no effect.
pub fn first_effect<'a>(model: &Model<'a>, tool: Node<'a>, question: Node<'a>) -> Option<Node<'a>> {
    let mut steps = tool.body()?.descendants().filter(|&step| step != question && step.end() <= question.end());
    steps.find(|&step| !is_repeatable(model, step, MAX_CALL_DEPTH))
}

/// Judges one node. The nodes within it are judged by themselves.
fn is_repeatable<'a>(model: &Model<'a>, step: Node<'a>, depth: usize) -> bool {
    let own_function = || model.callee(step);
    match step.kind() {
        AWAIT_EXPR | UNSAFE_KW => false,
        MACRO_CALL => STD.pure_macros.has(step.name()) || STD.logging_macros.has(step.name()),
        METHOD_CALL_EXPR => match own_function() {
            Some(function) => has_repeatable_body(model, function, depth),
            None => {
                STD.pure_methods.has(step.name()) && !step.expression().is_some_and(|value| may_change(model, value))
            }
        },
        // A function is judged where it is named, which covers `.map(function)` too.
        PATH_EXPR => match own_function() {
            Some(function) => has_repeatable_body(model, function, depth),
            None => is_plain_value(model, step),
        },
        CALL_EXPR => step.expression().is_some_and(|callee| callee.is(PATH_EXPR) && callee.variable().is_none()),
        _ => true,
    }
}

fn has_repeatable_body<'a>(model: &Model<'a>, function: Node<'a>, depth: usize) -> bool {
    let (Some(body), Some(depth)) = (function.body(), depth.checked_sub(1)) else { return false };
    body.descendants().all(|step| is_repeatable(model, step, depth))
}

/// A variable, a constant, a variant, or a function that only builds a value.
fn is_plain_value<'a>(model: &Model<'a>, value: Node<'a>) -> bool {
    let Some(path) = value.path() else { return false };
    let is_static = model.own(path).is_some_and(|item| item.is(STATIC));
    let is_constructor = path.name().starts_with(char::is_uppercase);
    let is_called = value.parent().is(CALL_EXPR);
    let is_of_pure_type = path.path().is_some_and(|owner| {
        STD.pure_types.has(owner.name())
            || model.api(owner).is_some_and(|api| ["", "model"].contains(&api.module.as_str()))
    });
    !is_static && (is_constructor || is_of_pure_type || (!is_called && path.path().is_none()))
}

/// Whether a value is a field that can hold something else by the second call.
fn may_change<'a>(model: &Model<'a>, value: Node<'a>) -> bool {
    let owner = value.only(FIELD_EXPR).and_then(Node::expression).and_then(|owner| model.type_of(owner));
    let Some(Type::Own(owner)) = owner else { return false };
    owner.field(value.name()).and_then(Node::declared_type).is_some_and(|declared| state::has_cell(model, declared))
}
