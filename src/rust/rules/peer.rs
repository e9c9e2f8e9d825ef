//! `rmcp-peer-info` and `rmcp-stored-peer`: a peer no longer stands for a session.

use super::{Context, state, undecided};
use crate::finding::{Finding, Fix, Severity};
use crate::protocol::VERSION;
use crate::rule::Rule;
use crate::rust::api::STD;
use crate::rust::model::{Model, Type};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

/// The methods of a request's context that serve both kinds of client.
pub const PER_REQUEST: [&str; 3] = ["client_info", "client_capabilities", "protocol_version"];
pub const IF_SERVER_PEER: &str = "if this is the peer of a server";
pub const USE_LISTEN: &str =
    "keep it for older clients; add `accepted_subscription_filter` and `listen`, and send through `context.sink()`";

pub fn check(context: &Context) {
    let model = context.model;
    context.report_all(model.method_calls("peer_info").filter_map(|call| peer_info(model, call)));
    if model.handler_methods("listen").next().is_none() {
        let holders = model.all(RECORD_FIELD).chain(model.all(STATIC));
        context.report_all(holders.filter_map(|holder| stored_peer(model, holder)));
    }
}

/// What a method is called on.
#[derive(Clone, Copy, PartialEq)]
pub enum Receiver {
    ServerPeer,
    Other,
    Unknown,
}

pub fn receiver_of<'a>(model: &Model<'a>, call: Node<'a>) -> Receiver {
    let Some(receiver) = call.expression().filter(|_| !model.is_test(call)) else { return Receiver::Other };
    if model.holds(receiver, &["ServerPeer"]) {
        return Receiver::ServerPeer;
    }
    if !model.is_of_unknown_type(receiver) {
        return Receiver::Other;
    }
    let has_rmcp_argument =
        call.arguments().into_iter().any(|value| matches!(model.type_of(value), Some(Type::Rmcp(_))));
    let is_only_in_rmcp = call.name().contains("elicit") || has_rmcp_argument;
    let is_own_method = !model.declared(FN, call.name()).is_empty();
    if is_only_in_rmcp && !is_own_method { Receiver::ServerPeer } else { Receiver::Unknown }
}

fn peer_info<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let function = call.enclosing(FN)?;
    let has_other_way = function.descendants().any(|other| other.calls(&PER_REQUEST));
    if has_other_way || ["initialize", "on_initialized"].contains(&function.name()) {
        return None;
    }
    let severity = if is_only_logged(call) { Severity::Warning } else { Severity::Error };
    let message = format!("`peer_info()` is `None` for a {VERSION} client on stdio, which never shakes hands");
    let help = "use `context.client_info()`, `context.client_capabilities()` or `context.protocol_version()`, which \
        serve both kinds of client";
    let finding = Finding::new(Rule::RmcpPeerInfo, severity, call.name_node()?.location(), message).help(help);
    // A client has this method too, so a value of unknown type counts only where a server runs the code.
    let is_run_by_server = || model.possible_reach(model.request_handlers()).contains(&function);
    match receiver_of(model, call) {
        Receiver::ServerPeer => Some(finding.fix(from_context(model, call))),
        Receiver::Unknown if is_run_by_server() => Some(undecided(finding, IF_SERVER_PEER)),
        _ => None,
    }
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
        |node: &Node| node.outer_nodes().any(|outer| outer.is(MACRO_CALL) && STD.logging_macros.has(outer.name()));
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
    let message = format!("`{}` keeps a peer beyond its request; for a {VERSION} client, {consequence}", holder.name());
    let finding = Finding::new(Rule::RmcpStoredPeer, severity, holder.name_node()?.location(), message);
    Some(finding.help(USE_LISTEN))
}
