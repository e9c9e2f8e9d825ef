//! `rmcp-session-id`: a handler that tells its clients apart by the `Mcp-Session-Id` header.

use super::peer::is_only_logged;
use super::state;
use crate::finding::{Finding, Severity};
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    if !model.files().any(|file| ["ession-id", "ession-Id", "SESSION_ID"].iter().any(|part| file.contains(part))) {
        return;
    }
    let is_lookup =
        |call: &Node<'a>| call.calls(&["get"]) && call.arguments().pop().is_some_and(|key| is_header(model, key));
    let reached = model.reach(model.request_handlers());
    let lookups =
        reached.into_iter().flat_map(Node::descendants).filter(is_lookup).filter(|&call| !is_only_logged(call));
    context.report_all(lookups.filter_map(|call| finding(model, call)));
}

fn is_header<'a>(model: &Model<'a>, key: Node<'a>) -> bool {
    let constant = key.path().and_then(|path| model.own(path)?.only(CONST)?.expression());
    constant.unwrap_or(key).string().is_some_and(|text| text.eq_ignore_ascii_case("mcp-session-id"))
        || key.path().is_some_and(|path| model.is(path, "HEADER_SESSION_ID"))
}

fn finding<'a>(model: &Model<'a>, lookup: Node<'a>) -> Option<Finding> {
    let function = lookup.enclosing(FN)?;
    let users =
        model.callers(function).into_iter().filter(|&call| !is_only_logged(call)).filter_map(|call| call.enclosing(FN));
    let write = [function].into_iter().chain(users).find_map(state::first_write);
    let severity = if write.is_some() { Severity::Error } else { Severity::Warning };
    let message = "a 2026-07-28 client sends no `Mcp-Session-Id`, so what is kept under it is lost or shared by all";
    let mut finding = Finding::new(Rule::RmcpSessionId, severity, lookup.arguments().pop()?.location(), message);
    if let Some(write) = write {
        finding = finding.label(write.location(), "state is changed here");
    }
    Some(
        finding.help(
            "give the client a handle that it passes as a tool argument, or use the identity that it signed in with",
        ),
    )
}
