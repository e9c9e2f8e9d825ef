//! `rmcp-peer-info` and `rmcp-stored-peer`: a peer no longer stands for a session.

use super::state;
use crate::finding::{Finding, Fix, Severity};
use crate::rule::Rule;
use crate::rust::model::{Model, Type};
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const LOGGING: [&str; 7] = ["trace", "debug", "info", "warn", "error", "eprintln", "log"];

pub fn check(context: &Context) {
    let model = context.model;
    context.report_all(model.method_calls("peer_info").filter_map(|call| peer_info(model, call)));
    if model.handler_methods("listen").next().is_none() {
        context.report_all(
            model.all(RECORD_FIELD).chain(model.all(STATIC)).filter_map(|holder| stored_peer(model, holder)),
        );
    }
}

/// Whether a method is called on the peer of a server.
pub fn is_on_server_peer<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    let Some(receiver) = call.expression().filter(|_| !model.is_test(call)) else { return false };
    match model.type_of(receiver) {
        Some(found) => found == Type::Rmcp("ServerPeer"),
        None => {
            receiver.name().ends_with("peer")
                && call.file.root().mentions(&["RoleServer"])
                && !call.file.root().mentions(&["RoleClient"])
        }
    }
}

fn peer_info<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let function = call.enclosing(FN).filter(|_| is_on_server_peer(model, call))?;
    let has_other_way =
        function.descendants().any(|other| other.calls(&["client_info", "client_capabilities", "protocol_version"]));
    if has_other_way || ["initialize", "on_initialized"].contains(&function.name()) {
        return None;
    }
    let severity = if is_only_logged(call) { Severity::Warning } else { Severity::Error };
    let finding = Finding::new(
        Rule::RmcpPeerInfo,
        severity,
        call.name_node()?.location(),
        "`peer_info()` is `None` for a 2026-07-28 client on stdio, which never shakes hands",
    );
    Some(finding.help("use `context.client_info()`, `context.client_capabilities()` or `context.protocol_version()`, which serve both kinds of client").fix(from_context(model, call)))
}

/// `context.peer.peer_info().map(|info| info.client_info.name.clone())`, and its like for other parts of the handshake.
fn from_context<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Fix> {
    let context = call
        .expression()?
        .only(FIELD_EXPR)?
        .expression()
        .filter(|&context| model.holds(context, &["RequestContext"]))?;
    let user =
        call.next_in_chain().filter(|user| user.calls(&["map", "and_then", "is_some_and", "is_none_or", "map_or"]))?;
    let closure = user.arguments().pop()?.only(CLOSURE_EXPR)?;
    let uses = closure.parameters().first()?.pattern()?.uses();
    let reads: Vec<_> = uses.iter().map(|used| used.parent().only(FIELD_EXPR)).collect::<Option<_>>()?;
    let method = match reads.first()?.name() {
        "capabilities" => "client_capabilities",
        name @ ("client_info" | "protocol_version") => name,
        _ => return None,
    };
    // The new methods give a value, so nothing that is borrowed from it may leave the closure.
    let is_owned = user.calls(&["is_some_and", "is_none_or"])
        || closure.body()?.calls(&["clone", "to_string", "to_owned", "is_some", "is_none"]);
    let edits = reads.iter().zip(&uses).map(|(read, used)| read.at(used.end()..read.end()).delete());
    let edits = edits.chain([call.at(context.end()..call.end()).replace(format!(".{method}()"))]);
    (is_owned && reads.iter().all(|read| read.name() == reads[0].name())).then(|| Fix::safe(edits))
}

pub fn is_only_logged(value: Node) -> bool {
    let is_logged =
        |node: &Node| node.outer_nodes().any(|outer| outer.is(MACRO_CALL) && LOGGING.contains(&outer.name()));
    let binder =
        value.outer_nodes().find(|node| matches!(node.kind(), LET_STMT | LET_EXPR | STMT_LIST)).and_then(Node::pattern);
    is_logged(&value)
        || binder
            .is_some_and(|pattern| pattern.descendants_of(IDENT_PAT).flat_map(Node::uses).all(|used| is_logged(&used)))
}

fn stored_peer<'a>(model: &Model<'a>, holder: Node<'a>) -> Option<Finding> {
    let declared = holder.declared_type()?;
    let is_peer = |node: Node<'a>| model.holds(node, &["ServerPeer"]);
    let holds_peer = || match model.type_of(declared) {
        Some(Type::Own(item)) => {
            item.fields().filter_map(Node::declared_type).any(|inner| is_peer(inner) && !state::has_cell(model, inner))
        }
        _ => is_peer(declared) || declared.descendants_of(PATH_TYPE).any(is_peer),
    };
    if !state::has_cell(model, declared) || !holds_peer() || model.is_test(holder) {
        return None;
    }
    let is_http = model.uses_of("StreamableHttpService", None).next().is_some();
    let (severity, consequence) = match is_http {
        true => (Severity::Error, "over HTTP it is closed once its request ends"),
        false => (Severity::Warning, "what it sends later reaches a client that did not subscribe"),
    };
    let message =
        format!("`{}` keeps a peer beyond its request; for a 2026-07-28 client, {consequence}", holder.name());
    let finding = Finding::new(Rule::RmcpStoredPeer, severity, holder.name_node()?.location(), message);
    Some(finding.help(
        "keep it for older clients; add `accepted_subscription_filter` and `listen`, and send through `context.sink()`",
    ))
}
