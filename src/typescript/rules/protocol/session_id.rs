//! `session-state`, for state that is kept under the session's id.

use super::effects::is_only_logged;
use super::server::Server;
use crate::finding::{Finding, Severity};
use crate::protocol::findings::{self, SessionKey};
use crate::protocol::header;
use crate::typescript::model::{Model, Sdk, closure};
use crate::typescript::syntax::{Kind, Node};

const LOOKUPS: [&str; 5] = ["add", "delete", "get", "has", "set"];

pub fn check<'a>(server: &Server<'_, 'a>, findings: &mut Vec<Finding>) {
    // Without sessions, 1.x gave no id either.
    if !server.serves_http || (server.model.is_moving && !server.has_sessions) {
        return;
    }
    let steps = server.request_code.iter().flat_map(|function| function.executed());
    let mut reads = Vec::from_iter(steps.filter(|&step| is_session_id(server.model, step)));
    reads.sort();
    for read in reads.into_iter().filter(|&read| !server.is_for_old_clients(read)) {
        let uses = uses(server.model, read);
        let is_passed_on = |&value: &Node<'a>| !next_places(server.model, value).is_empty();
        if let Some((key, store)) = uses.iter().find_map(|&key| Some((key, store_keyed_by(key)?))) {
            let name = store.key().unwrap_or(store).name();
            let finding = findings::session_state(Severity::Error, read.location(), name, SessionKey::SentId);
            findings.push(finding.label(key.location(), "it is the key here"));
        } else if uses.iter().any(|value| !is_passed_on(value) && !is_only_logged(*value)) && !is_only_logged(read) {
            findings.push(Finding { is_undecided: true, ..findings::session_id(Severity::Warning, read.location()) });
        }
    }
}

/// `ctx.sessionId`, `{ sessionId }` as a pattern, `transport.sessionId`, or a read of the header.
fn is_session_id<'a>(model: &Model<'a>, node: Node<'a>) -> bool {
    let has_id = |holder: Node<'a>| {
        [Sdk::Context, Sdk::NodeTransport, Sdk::WebTransport].into_iter().any(|kind| model.is(holder, kind))
            || holder.object().is_some_and(|server| holder.name() == "transport" && model.is_server(server))
    };
    let is_header = |name: &str| name.eq_ignore_ascii_case(header::SESSION);
    match node.kind() {
        Kind::BindingProperty => node.name() == "sessionId" && has_id(node.parent()),
        Kind::CallExpression => {
            node.receiver().is_some_and(|headers| model.is(headers, Sdk::Headers))
                && node.argument(0).and_then(Node::string).is_some_and(is_header)
        }
        _ => node.object().is_some_and(|holder| {
            (node.name() == "sessionId" && has_id(holder)) || (is_header(node.name()) && model.is(holder, Sdk::Headers))
        }),
    }
}

/// The expressions that hold the id, or are made from it.
fn uses<'a>(model: &Model<'a>, read: Node<'a>) -> Vec<Node<'a>> {
    closure([read], |value| next_places(model, value))
}

fn next_places<'a>(model: &Model<'a>, value: Node<'a>) -> Vec<Node<'a>> {
    let reads_of =
        |pattern: Node<'a>| pattern.descendants().filter(|name| name.is(Kind::BindingIdentifier)).flat_map(Node::reads);
    if value.is(Kind::BindingProperty) {
        return reads_of(value).collect();
    }
    let (outer, user) = (value.wrapped(), value.wrapped().parent());
    match user.kind() {
        Kind::LogicalExpression | Kind::TemplateLiteral | Kind::ConditionalExpression => vec![user],
        Kind::BinaryExpression if user.operator() == "+" => vec![user],
        Kind::VariableDeclarator => user.pattern().into_iter().flat_map(reads_of).collect(),
        Kind::ReturnStatement => model.callers(user.owner()).collect(),
        Kind::ArrowFunctionExpression => model.callers(user).collect(),
        Kind::CallExpression if user.callee_name() == "String" => vec![user],
        Kind::CallExpression | Kind::NewExpression => {
            let position = user.arguments().position(|argument| argument == outer);
            let parameters = model.callees(user).filter_map(|function| function.parameters().nth(position?)?.pattern());
            parameters.flat_map(reads_of).collect()
        }
        _ => Vec::new(),
    }
}

/// The `store` of `store[key]` or `store.get(key)`.
fn store_keyed_by(key: Node) -> Option<Node> {
    let (outer, user) = (key.wrapped(), key.wrapped().parent());
    match user.kind() {
        Kind::ComputedMemberExpression => user.object().filter(|&store| store != outer),
        Kind::CallExpression if LOOKUPS.contains(&user.callee_name()) && user.argument(0) == Some(outer) => {
            user.receiver()
        }
        _ => None,
    }
}
