//! `removed-member` and `renamed-member`, for the sessions, contexts and streams that tests build by hand.

use crate::finding::{Finding, Fix};
use crate::protocol::{LATEST_LEGACY_VERSION, method};
use crate::python::model::Access;
use crate::python::patch::{List, quoted};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    let has_streams = |call: &Node| call.argument("init_options", 2).is_some();
    for call in model.constructions(Type::ServerSession).into_iter().filter(has_streams) {
        let message = "in mcp 2, a `ServerSession` belongs to one request and is not built on streams";
        let finding = Finding::error(Rule::RemovedMember, call.location(), message);
        context.report(finding.help("serve the streams with `Server.run`, or connect with `Client(server)`"));
    }
    model.constructions(Type::RequestContext).into_iter().for_each(|call| check_context(context, call));
    let methods = ["receive_nowait", "send_nowait", "statistics"].into_iter().flat_map(|name| model.named(name));
    for access in methods.filter_map(Access::of).filter(|access| is_memory_stream(context, access.object)) {
        let message = format!("in mcp 2, the SDK's memory streams no longer have `{}`", access.name);
        let finding = Finding::error(Rule::RemovedMember, access.name_location(), message);
        context.report(finding.help("await `send()` or `receive()`"));
    }
}

/// The context of 2.x takes keywords only, and two more of them.
fn check_context<'a>(context: &Context<'a, '_>, call: Node<'a>) {
    let is_of_server = |class: Node<'a>| context.model.paths(class).any(|path| path.ends_with(".ServerRequestContext"));
    if !call.callee().is_some_and(is_of_server) || call.keyword("method").is_some() || call.has_unpacked_arguments() {
        return;
    }
    let mut list = List::of(call);
    for (argument, name) in call.arguments().zip(["request_id", "meta", "session", "lifespan_context"]) {
        list.set(argument, format!("{name}={}", argument.text()));
    }
    list.push(format!("protocol_version={}", quoted(call, LATEST_LEGACY_VERSION)));
    list.push(format!("method={}", quoted(call, method::CALL_TOOL)));
    // The fifth was `request` in some releases, and `experimental` in others.
    let fix = (call.arguments().count() <= 4).then(|| Fix::safe([list.edit()]));
    let message = "in mcp 2, a request's context needs `protocol_version` and `method`";
    let finding = Finding::error(Rule::RenamedMember, call.callee().unwrap_or(call).location(), message);
    context.report(finding.help("pass them, and the other arguments too, as keywords").fix(fix));
}

/// Is this unpacked, in one or more steps, from the SDK's pairs of streams?
fn is_memory_stream<'a>(context: &Context<'a, '_>, name: Node<'a>) -> bool {
    let source = |name: &Node<'a>| {
        let binding = name.only(Kind::Name)?.variable().next()?;
        let mut targets = binding.ancestors().take_while(|outer| outer.kind().is_expression());
        targets.find_map(|target| target.parent_as(Role::Target))?.value()
    };
    let mut sources = std::iter::successors(Some(name), source).take(4);
    sources.any(|source| context.model.constructed(source) == Some(Type::CreateClientServerMemoryStreams))
}
