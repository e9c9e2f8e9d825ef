//! `unawaited-result`: 1.x awaited a coroutine that a plain resource or prompt returned, and 2.x does not.

use super::keep_on_loop;
use crate::finding::{Finding, Fix};
use crate::python::model::{Handler, HandlerKind, Link, Model};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub fn check<'a>(context: &Context<'a, '_>) {
    for handler in context.model.handlers().iter().filter(|handler| !handler.is_kept_on_loop) {
        let coroutines = unawaited(context.model, handler);
        let Some(first) = coroutines.first() else { continue };
        let message = format!("this {} now gives the client a coroutine, which 1.x awaited", handler.kind.noun());
        let finding = Finding::error(Rule::UnawaitedResult, handler.site.location(), message)
            .label(first.location(), "not awaited")
            .help("register an `async def` that awaits it");
        context.report(finding.fix(await_results(context, handler, &coroutines)));
    }
}

/// The calls whose coroutine 1.x awaited for this handler.
pub fn unawaited<'a>(model: &Model<'a>, handler: &Handler<'a>) -> Vec<Node<'a>> {
    if handler.server.of != Type::MCPServer || !matches!(handler.kind, HandlerKind::Resource | HandlerKind::Prompt) {
        return Vec::new();
    }
    let function = registered_function(model, handler);
    // A decorator that asks what it is given wraps only plain functions in a plain one.
    let tells_apart = |outer: Node| outer.named_within("iscoroutinefunction").next().is_some();
    if function.is_async() || function.function().is_some_and(tells_apart) {
        return Vec::new();
    }
    returned_coroutines(model, handler, function)
}

/// What the server calls: the wrapper that a decorator of the project made, or else the handler itself.
fn registered_function<'a>(model: &Model<'a>, handler: &Handler<'a>) -> Node<'a> {
    let wrappers = super::outermost_wrappers(model, handler);
    match wrappers[..] {
        [wrapper] => wrapper,
        _ => handler.function,
    }
}

/// The calls of an `async def` whose result a function returns as it is.
fn returned_coroutines<'a>(model: &Model<'a>, handler: &Handler<'a>, function: Node<'a>) -> Vec<Node<'a>> {
    let is_returned = |call: Node| call.parent().is(Kind::Return) || call.parent_as(Role::Body) == Some(function);
    let is_coroutine = |callee: Node| callee.is_async() && !callee.is_generator();
    // A wrapper calls every function that its decorator is given, and only this handler counts.
    let is_of_handler = |callee: Node<'a>| function == handler.function || callee == handler.function;
    let calls = model.edges(function).iter().filter(|edge| edge.link == Link::Call && is_returned(edge.site));
    calls.filter(|edge| is_coroutine(edge.function) && is_of_handler(edge.function)).map(|edge| edge.site).collect()
}

fn await_results<'a>(context: &Context<'a, '_>, handler: &Handler<'a>, coroutines: &[Node<'a>]) -> Option<Fix> {
    let mut patch = context.patch();
    keep_on_loop::make_async(&mut patch, handler.function);
    coroutines.iter().for_each(|call| patch.add(call.location().insert_before("await ")));
    keep_on_loop::can_be_async(context.model, handler).then(|| patch.safe())
}
