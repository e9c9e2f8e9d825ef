//! `httpx-exception`: a connection of the SDK raises the exceptions of `httpx2`.

use std::collections::BTreeSet;

use super::httpx::{SENDING, httpx_name, is_httpx, to_httpx2};
use crate::finding::{Finding, Safety};
use crate::python::model::{Link, Model};
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, caught_by};
use crate::rule::Rule;

pub fn check<'a>(context: &Context<'a, '_>, transports: &[Node<'a>]) {
    let model = context.model;
    let mut seen = BTreeSet::new();
    for block in model.all(Kind::Try).chain(model.all(Kind::With)) {
        let caught = caught_by(block);
        if caught.is_empty() {
            continue;
        }
        let run = run_by(model, block.body());
        let Some(&transport) = run.iter().find(|it| transports.contains(it)) else { continue };
        let is_own_request = |it: &Node<'a>| {
            SENDING.contains(&it.callee_name()) && model.types(*it).iter().any(|it| it.of.name().starts_with("httpx."))
        };
        report(context, &caught, transport, run.iter().any(is_own_request));
        // A transport's failure comes in an exception group, which handlers search, often in a helper.
        let handlers = block.children().filter(|it| it.is(Kind::Except)).flat_map(Node::body);
        let tests = run_by(model, handlers).into_iter().filter(|it| it.callee_name() == "isinstance");
        for classes in
            tests.filter_map(|test| test.positional(1)).filter(|it| seen.insert((it.file.path(), it.start())))
        {
            report(context, &[classes], transport, true);
        }
    }
}

/// The calls that these statements make, in the project's functions too.
fn run_by<'a>(model: &Model<'a>, statements: impl Iterator<Item = Node<'a>>) -> Vec<Node<'a>> {
    let mut calls: Vec<_> = statements.flat_map(Node::executed).filter(|it| it.is(Kind::Call)).collect();
    let called = model.reach(calls.iter().flat_map(|&it| model.run_by(it)), |it| it.link == Link::Call);
    calls.extend(called.functions.iter().flat_map(|function| function.executed()).filter(|it| it.is(Kind::Call)));
    calls
}

fn report<'a>(context: &Context<'a, '_>, caught: &[Node<'a>], transport: Node<'a>, may_see_httpx: bool) {
    let model = context.model;
    let classes = || caught.iter().flat_map(|it| it.descendants());
    let old: Vec<_> = classes().filter(|&it| is_httpx(model, it)).collect();
    if old.is_empty() || classes().flat_map(|it| model.paths(it)).any(|path| sdk::is_within(path, "httpx2")) {
        return;
    }
    // A test may raise one in the transport's place.
    let is_made = |it: Node<'a>| {
        httpx_name(model, it).is_some_and(|it| it.ends_with("Error") || it.contains("Timeout") && it != "Timeout")
    };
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
    let status = old.iter().find(|it| httpx_name(model, **it) == Some("HTTPStatusError"));
    let (place, message, help, safety) = match status.filter(|_| transport.callee_name() != "sse_client") {
        Some(status) => (
            *status,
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
    let safety = if context.origin.is_migrating() { safety } else { Safety::Unsafe };
    let finding = Finding::new(Rule::HttpxException, context.severity_of_change(), place.location(), message);
    context.report(finding.label(transport.location(), "the SDK connects here").help(help).fix(patch.fix(safety)));
}
