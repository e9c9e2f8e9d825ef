//! `rmcp-session-id`: a handler that tells its clients apart by the `Mcp-Session-Id` header.

use super::peer::is_only_logged;
use super::{Context, state, under_rule, value};
use crate::finding::{Finding, Severity};
use crate::protocol::{findings, header};
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub fn check(context: &Context) {
    let model = context.model;
    let endings = ["ession-id", "ession-Id", "ession-ID", "SESSION-ID", "SESSION_ID"];
    if !model.files().any(|file| endings.iter().any(|ending| file.contains(ending))) {
        return;
    }
    for node in model.possible_reach(model.request_handlers()).into_iter().flat_map(Node::descendants) {
        if let Some(key) = looked_up_key(node).filter(|&key| is_header(model, key) && !is_only_logged(node)) {
            context.report_all(finding(model, key));
        }
    }
}

/// The key of `headers.get(key)` or `headers[key]`.
fn looked_up_key(lookup: Node) -> Option<Node> {
    match lookup.kind() {
        METHOD_CALL_EXPR if lookup.calls(&["get", "get_all", "remove"]) => lookup.arguments().pop(),
        INDEX_EXPR => lookup.expressions().nth(1),
        _ => None,
    }
}

fn is_header<'a>(model: &Model<'a>, key: Node<'a>) -> bool {
    value::text_of(model, key).is_some_and(|text| text.eq_ignore_ascii_case(header::SESSION))
}

fn finding<'a>(model: &Model<'a>, key: Node<'a>) -> Option<Finding> {
    let function = key.enclosing(FN)?;
    let calls = model.callers(function).into_iter().filter(|&call| !is_only_logged(call));
    let users = [function].into_iter().chain(calls.filter_map(|call| call.enclosing(FN)));
    let finding = match model.reach(users).into_iter().find_map(state::first_write) {
        Some(write) => {
            findings::session_id(Severity::Error, key.location()).label(write.location(), "state is changed here")
        }
        None => Finding { is_undecided: true, ..findings::session_id(Severity::Warning, key.location()) },
    };
    Some(under_rule(Rule::RmcpSessionId, finding))
}
