//! `get-context`: the server no longer knows which request is being answered.

use std::collections::BTreeMap;

use super::{has_part, report_unless_supported};
use crate::finding::{Finding, Fix};
use crate::python::model::{Handler, HandlerKind, Model};
use crate::python::patch::{List, Patch};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::support::Part;
use crate::python::syntax::{Kind, Node, Passing};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    let accesses = model.accesses_of(Type::MCPServer, "get_context");
    let is_replaced = accesses.iter().any(|access| access.node.call().is_none());
    for access in accesses {
        let Some(server) = model.types(access.object).into_iter().find(|it| it.of == Type::MCPServer) else { continue };
        let finding = Finding::error(Rule::GetContext, access.node.location(), "`get_context()` is gone in mcp 2")
            .help("give the handler a parameter `ctx: Context`, and pass that down");
        let call = access.node.call().filter(|_| !is_replaced && !has_part(context, server, Part::GetContext));
        match call.and_then(|call| pass_down(context, call)) {
            Some(fix) => context.report(finding.fix(fix)),
            None => report_unless_supported(context, server, Part::GetContext, finding),
        }
    }
}

/// Adds a parameter to each function between the handlers and the call, if all of their callers are known.
fn pass_down<'a>(context: &Context<'a, '_>, call: Node<'a>) -> Option<Fix> {
    let (model, mut patch) = (context.model, context.patch());
    let start = call.function()?;
    let (mut lacking, mut pending) = (BTreeMap::new(), vec![start]);
    while let Some(function) = pending.pop() {
        if context_parameter(model, function).is_none() && !lacking.contains_key(&function) {
            let callers = known_callers(model, function)?;
            pending.extend(callers.iter().map(|caller| caller.owner()));
            lacking.insert(function, callers);
        }
    }
    let all_calls = || lacking.values().flatten().copied().chain([call]);
    if all_calls().any(|inner| {
        inner.ancestors().skip(1).any(|outer| outer.is(Kind::Call) && lacking.values().any(|it| it.contains(&outer)))
    }) {
        return None;
    }
    for (&function, callers) in &lacking {
        let position = add_parameter(&mut patch, function);
        for &caller in callers {
            let (name, given) = (name_in(model, function), name_in(model, caller.owner()));
            let is_next = !caller.has_unpacked_arguments()
                && caller.keywords().next().is_none()
                && Some(caller.arguments().count()) == position;
            patch.add(List::of(caller).push(if is_next { given } else { format!("{name}={given}") }).edit());
        }
    }
    let name = name_in(model, start);
    if call.assigned_to().is_some_and(|target| target.text() == name) {
        patch.remove_statement(call.statement());
    } else {
        patch.replace(call, name);
    }
    Some(patch.safe())
}

/// A parameter that may be `None` does not do.
fn context_parameter<'a>(model: &Model<'a>, function: Node<'a>) -> Option<Node<'a>> {
    let is_context = |parameter: &Node<'a>| {
        parameter.annotation().is_some_and(|it| {
            model.annotated(it).iter().any(|&it| model.instances(it).iter().any(|it| it.of == Type::Context))
        })
    };
    let is_given = |parameter: &Node<'a>| parameter.value().is_none() || model.callers(function).is_empty();
    function.parameters().filter(is_context).find(is_given)
}

fn known_callers<'a>(model: &Model<'a>, function: Node<'a>) -> Option<Vec<Node<'a>>> {
    let (handlers, references) = (model.handlers_of(function), model.references(function));
    let is_registration = |node: Node<'a>| handlers.iter().any(|handler| handler.site == node);
    let takes_context = |handler: &Handler| match handler.kind {
        HandlerKind::Tool | HandlerKind::Prompt => true,
        HandlerKind::Resource => {
            handler.registration.argument("uri", 0).is_some_and(|uri| uri.string().is_some_and(|it| it.contains('{')))
        }
        _ => false,
    };
    let calls: Vec<_> =
        references.iter().filter(|&&it| !is_registration(it)).map(|it| it.call()).collect::<Option<_>>()?;
    let is_plain = function.is(Kind::Function)
        && function.decorators().all(|it| is_registration(it) || ["staticmethod", "classmethod"].contains(&it.name()))
        && !function.parameters().any(|it| it.annotation().is_some_and(|it| it.text().contains("Context")))
        && !function.name().starts_with("__");
    // A method may be called on an object whose class is not known, or be overridden.
    let has_namesake = function.class().is_some() && model.named(function.name()).count() > references.len() + 1;
    let is_reached = !handlers.is_empty() || !calls.is_empty();
    let are_known = calls.iter().all(|&call| call.function().is_some() && !model.is_test(call));
    (is_plain && !has_namesake && is_reached && are_known && handlers.iter().all(takes_context)).then_some(calls)
}

/// What a function calls its context, or will.
fn name_in<'a>(model: &Model<'a>, function: Node<'a>) -> String {
    let fetched = function.named_within("get_context").filter_map(|it| it.call()?.assigned_to()?.only(Kind::Name));
    let mut fetched =
        fetched.filter(|target| target.scope_of(target.name()) == Some(function) && target.variable().count() == 1);
    let is_free =
        |name: &&str| !function.named_within(name).any(|it| matches!(it.kind(), Kind::Name | Kind::Parameter));
    let known = context_parameter(model, function).or_else(|| fetched.next()).map(Node::name);
    known.or(["ctx", "context"].into_iter().find(is_free)).unwrap_or("mcp_context").to_owned()
}

/// Gives its position among the arguments, if it can be passed by position.
fn add_parameter<'a>(patch: &mut Patch<'a, '_>, function: Node<'a>) -> Option<usize> {
    let mut list = List::of(function);
    let has_star = list.codes().any(|code| code.starts_with('*') && !code.starts_with("**"));
    let has_default = function.parameters().any(|parameter| parameter.value().is_some());
    if has_default && !has_star {
        list.push("*");
    }
    let class = patch.import(function, "mcp.server.mcpserver", "Context");
    patch.add(list.push(format!("{}: {class}", name_in(patch.model, function))).edit());
    let before = function.parameters().filter(|it| it.passing() == Passing::Positional).count();
    (!has_star && !has_default).then(|| before.saturating_sub(usize::from(function.takes_self())))
}
