//! `lowlevel-argument`: what `Server(...)`, `run(...)` and `call_tool(...)` take.

use std::collections::BTreeSet;

use super::servers_of;
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{HandlerKind, Instance, Model, Transport};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

/// The constructor's parameters in 1.x.
const PARAMETERS: [&str; 6] = ["name", "version", "instructions", "website_url", "icons", "lifespan"];
/// The first 1.x that checked a tool's arguments against its schema.
pub const FIRST_VALIDATING_MINOR: u64 = 10;
pub const STAYS_UNCHECKED: &str = "Tool arguments are still not checked against their schemas, as on your old SDK.";

pub fn check(context: &Context) {
    let model = context.model;
    let by_class = model
        .named("__init__")
        .filter(|method| method.object().is_some_and(|class| model.names_sdk(class, Type::Server)));
    let calls: BTreeSet<_> = by_class.filter_map(Node::call).chain(model.constructions(Type::Server)).collect();
    calls.into_iter().for_each(|call| check_constructor(context, call));
    model.method_calls(Type::Server, "run").into_iter().for_each(|call| check_run(context, call));
    if context.origin.ran_before(FIRST_VALIDATING_MINOR) {
        let tools = model.handlers().iter().filter(|handler| handler.kind == HandlerKind::LowLevel("call_tool"));
        tools.for_each(|handler| check_validation(context, handler.registration));
    }
}

/// What a call of the constructor passes for a parameter, in either generation's way.
pub fn constructor_argument<'a>(call: Node<'a>, name: &str) -> Option<Node<'a>> {
    call.argument(name, PARAMETERS.iter().position(|&parameter| parameter == name)? + skipped(call))
}

/// `Server.__init__(self, ...)` passes the object too.
fn skipped(call: Node) -> usize {
    usize::from(call.callee_name() == "__init__" && call.receiver().is_some_and(|receiver| !receiver.is(Kind::Call)))
}

fn check_constructor<'a>(context: &Context<'a, '_>, call: Node<'a>) {
    let positional: Vec<_> = call.arguments().skip(skipped(call) + 1).collect();
    let no_version = constructor_argument(call, "version").filter(|version| version.is(Kind::None));
    let Some(first) = positional.first().copied().or(no_version) else { return };
    let is_supported = context.planner.has_support_class(Instance { of: Type::Server, origin: Some(call) });
    let is_starred = call.arguments().any(|argument| argument.is(Kind::Starred));
    if is_supported && (positional.len() <= 2 || is_starred) {
        return;
    }
    let mut list = List::of(call);
    for (&argument, name) in positional.iter().zip(&PARAMETERS[1..]) {
        // Before 1.15 the lifespan came fourth.
        let is_lifespan = context.model.values(argument).iter().any(|value| value.function().is_some());
        let code = list.position(argument).and_then(|position| list.codes().nth(position)).unwrap_or_default();
        let code = format!("{}={code}", if is_lifespan { "lifespan" } else { name });
        if argument.is(Kind::None) {
            list.remove(argument)
        } else {
            list.set(argument, code)
        };
    }
    if let Some(keyword) = no_version.and_then(|version| version.parent().only(Kind::Keyword)) {
        list.remove(keyword);
    }
    let (message, help) = match positional.is_empty() {
        true => ("a version of `None` stops the server from starting on mcp 2", "leave `version` out"),
        false => ("`Server` takes only its name by position in mcp 2", "pass the others by keyword"),
    };
    let fix = (!is_starred).then(|| Fix::safe([list.edit()]));
    context.report(Finding::error(Rule::LowlevelArgument, first.location(), message).help(help).fix(fix));
}

fn check_run<'a>(context: &Context<'a, '_>, call: Node<'a>) {
    let Some(value) = call.argument("stateless", 4) else { return };
    let argument = value.parent().only(Kind::Keyword).unwrap_or(value);
    let fix = |safety| Fix::new(safety, [List::of(call).remove(argument).edit()]);
    let (help, fix) = match context.model.constant(value).map(Node::text) {
        Some("False") => ("leave it out", Some(fix(Safety::Safe))),
        _ if serves_stdio(context.model, call) => (
            "leave it out; a client that is older than 2026-07-28 must then send `initialize` first",
            Some(fix(Safety::Unsafe)),
        ),
        _ => ("serve through `StreamableHTTPSessionManager(server, stateless=True)`", None),
    };
    let message = "`Server.run` has no `stateless` parameter in mcp 2";
    context.report(Finding::error(Rule::LowlevelArgument, argument.location(), message).help(help).fix(fix));
}

fn serves_stdio(model: &Model, run: Node) -> bool {
    model
        .servings()
        .iter()
        .any(|serving| serving.transports == [Transport::Stdio] && serving.site.owner() == run.owner())
}

fn check_validation<'a>(context: &Context<'a, '_>, call: Node<'a>) {
    let servers = call.receiver().map(|server| servers_of(context.model, server)).unwrap_or_default();
    // A native handler is written without the check.
    let keeps_decorator = servers.into_iter().any(|server| context.planner.has_support_class(server));
    if keeps_decorator && call.callee_name() == "call_tool" && call.keywords().next().is_none() {
        let message = "the SDK that this project is held to did not check tool arguments, and later ones do";
        let fix = Fix::safe([List::of(call).push("validate_input=False").edit()]).note(STAYS_UNCHECKED);
        let finding = Finding::error(Rule::LowlevelArgument, call.location(), message);
        context.report(finding.help("pass `validate_input=False`").fix(fix));
    }
}
