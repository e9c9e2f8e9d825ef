//! `httpx-exception`: a connection of the SDK raises the exceptions of `httpx2`.

use std::collections::BTreeSet;

use super::calls;
use super::httpx::{SENDING, httpx_name, is_httpx, to_httpx2};
use crate::finding::{Finding, Safety, Severity};
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, caught_by};
use crate::rule::Rule;

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    if !model.files.iter().any(|file| file.text().contains("httpx")) {
        return;
    }
    let transports = calls::http_transports(model);
    let has_own_clients = model.named("httpx2").chain(model.named("create_mcp_http_client")).next().is_some();
    if transports.is_empty() && !has_own_clients {
        return;
    }
    let mut seen = BTreeSet::new();
    for block in model.all(Kind::Try).chain(model.all(Kind::With)) {
        let caught = caught_by(block);
        if caught.is_empty() {
            continue;
        }
        let made = calls::made_by(model, block.body());
        let transport = made.iter().find(|call| transports.contains(call));
        let is_new_request = |call: &&Node<'a>| is_request_with(model, **call, &["httpx2", "create_mcp_http_client"]);
        let Some(&source) = transport.or_else(|| made.iter().find(is_new_request)) else { continue };
        report(context, &caught, source, made.iter().any(|&call| is_request_with(model, call, &["httpx"])));
        // A transport's failure comes in an exception group, which handlers search, often in a helper.
        let handlers = block.children().filter(|part| part.is(Kind::Except)).flat_map(Node::body);
        let tests = calls::made_by(model, handlers).into_iter().filter(|call| call.callee_name() == "isinstance");
        for classes in tests.filter_map(|test| test.positional(1)).filter(|&classes| seen.insert(classes)) {
            report(context, &[classes], source, true);
        }
    }
}

/// Does this call send a request, or check its status, with an object that comes from one of these?
fn is_request_with<'a>(model: &Model<'a>, call: Node<'a>, makers: &[&str]) -> bool {
    let may_raise = SENDING.contains(&call.callee_name()) || call.callee_name() == "raise_for_status";
    let is_from_maker =
        |path: &str| makers.iter().any(|maker| sdk::is_within(path, maker)) && !path.contains(".headers");
    may_raise && model.types(call).iter().any(|result| is_from_maker(result.of.name()))
}

/// `source` is a transport of the SDK, or a request with `httpx2`.
fn report<'a>(context: &Context<'a, '_>, caught: &[Node<'a>], source: Node<'a>, may_see_httpx: bool) {
    let model = context.model;
    let classes = || caught.iter().flat_map(|classes| classes.descendants());
    let old: Vec<_> = classes().filter(|&class| is_httpx(model, class)).collect();
    if old.is_empty() || classes().flat_map(|class| model.paths(class)).any(|path| sdk::is_within(path, "httpx2")) {
        return;
    }
    // A test may raise one in the transport's place.
    let is_exception = |name: &str| name.ends_with("Error") || name.contains("Timeout") && name != "Timeout";
    let is_made = |callee: Node<'a>| httpx_name(model, callee).is_some_and(is_exception);
    let keeps_old = may_see_httpx || model.all(Kind::Call).filter_map(Node::callee).any(is_made);
    let mut patch = context.patch();
    for &class in &old {
        let new = to_httpx2(&mut patch, class);
        let both = match class.parent().kind() {
            Kind::Tuple => format!("{}, {new}", class.text()),
            Kind::Binary => format!("{} | {new}", class.text()),
            _ => format!("({}, {new})", class.text()),
        };
        patch.replace(class, if keeps_old { both } else { new });
    }
    let is_transport = source.callee().is_some_and(|callee| model.paths(callee).any(sdk::is_sdk_path));
    let status = old.iter().find(|&&class| httpx_name(model, class) == Some("HTTPStatusError"));
    let (place, message, help, safety) = match status.filter(|_| is_transport && source.callee_name() != "sse_client") {
        Some(&status) => (
            status,
            "on mcp 2 an HTTP error status fails its own request, with an `MCPError`",
            "catch `MCPError` around the calls of the session",
            Safety::Unsafe,
        ),
        None => (
            old[0],
            "mcp 2 raises the exceptions of `httpx2`, which this does not catch",
            "catch `httpx2`'s",
            Safety::Safe,
        ),
    };
    // With no request of `httpx` in the block, the clause can never match.
    let severity = if may_see_httpx { context.severity_of_change() } else { Severity::Error };
    let label = if is_transport { "the SDK connects here" } else { "this uses `httpx2`" };
    let finding = Finding::new(Rule::HttpxException, severity, place.location(), message);
    let fix = patch.fix(if context.origin.is_migrating() { safety } else { Safety::Unsafe });
    context.report(finding.label(source.location(), label).help(help).fix(fix));
}
