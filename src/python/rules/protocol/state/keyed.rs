//! `session-state`: a store whose key is the session or its id.

use super::stores::{self, Action, Lookup};
use super::{HANDLE, labelled};
use crate::finding::Severity;
use crate::protocol::findings::{self, SessionKey};
use crate::protocol::header;
use crate::python::manifest::Code;
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::rules::protocol::{era, header_lists, literals, members};
use crate::python::sdk::Type;
use crate::python::syntax::{Node, Role};

/// Gives the lookups that were reported.
pub fn check<'a>(context: &Context<'a, '_>, sessions: &[Node<'a>]) -> Vec<Lookup<'a>> {
    let model = context.model;
    let ids = members::uses(model, &[Type::FastmcpContext], &["session_id"]).into_iter().map(|access| access.node);
    // Code for 2.x that reads the header may be keeping it for old clients only.
    let of_header = if context.origin.code == Code::Absent { Severity::Error } else { context.severity_of_change() };
    let kinds = [
        (sessions.to_vec(), Severity::Error, SessionKey::Object),
        (ids.collect(), Severity::Error, SessionKey::GeneratedId),
        (ids_from_request(model), of_header, SessionKey::SentId),
    ];
    let mut reported = Vec::new();
    for (sources, severity, key) in kinds {
        for mut lookups in stores::grouped(model, &model.spread(sources.clone(), stores::derived_key)) {
            lookups.retain(|lookup| !era::is_for_old_clients(context, lookup.node));
            let Some(&write) = lookups.iter().find(|lookup| lookup.action == Action::Write) else { continue };
            if is_for_one_request(&lookups) || is_registry(model, &lookups) {
                continue;
            }
            let store = stores::shown(write.store);
            let finding = findings::session_state(severity, write.node.location(), store, key).help(HANDLE);
            let reaches = |source: &Node<'a>| model.spread([*source], stores::derived_key).contains(&write.key);
            let source = sources.iter().copied().find(reaches).filter(|&source| !write.node.contains(source));
            let uses = lookups.iter().map(|lookup| (lookup.node, lookup.action.label()));
            let source = source.map(|source| (source, "the key comes from here"));
            context.report(labelled(finding, source.into_iter().chain(uses)));
            context.uses("session state");
            reported.extend(lookups);
        }
    }
    reported
}

/// Written, then removed by the same function whatever happens.
fn is_for_one_request(lookups: &[Lookup]) -> bool {
    let is_undone = |write: &Lookup| {
        let removals = lookups.iter().filter(|lookup| lookup.action == Action::Remove);
        let mut removals = removals.filter(|removal| removal.node.owner() == write.node.owner());
        removals.any(|removal| removal.node.ancestors().any(|outer| outer.role() == Role::Finally))
    };
    lookups.iter().filter(|lookup| lookup.action == Action::Write).all(is_undone)
}

/// A set of sessions in which nothing is looked up is a list of clients to call later, which `kept` reports.
fn is_registry<'a>(model: &Model<'a>, lookups: &[Lookup<'a>]) -> bool {
    let is_enrolment =
        |lookup: &Lookup<'a>| lookup.node.callee_name() == "add" && members::is_session(model, lookup.key);
    lookups.iter().all(|lookup| lookup.action == Action::Remove || is_enrolment(lookup))
}

/// Reads of the `Mcp-Session-Id` header of a request, and of the query parameter that HTTP+SSE used.
fn ids_from_request<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    if model.handlers().is_empty() {
        return Vec::new();
    }
    let constants = model.named("MCP_SESSION_ID_HEADER").filter(|node| node.kind().is_expression());
    let headers = literals::mentions(model, header::SESSION).into_iter().chain(constants);
    let is_of_response = |read: &Node<'a>| {
        let mut messages = read.named_within("headers").filter_map(Node::object);
        messages.any(|message| header_lists::is_response(model, message))
    };
    let queries = members::uses(model, &[Type::HttpRequest], &["query_params"]).into_iter().filter_map(|access| {
        let read = access.node.attribute().and_then(Node::call).unwrap_or(access.node.parent());
        (read.positional(0).or(read.child(Role::Key))?.string()? == "session_id").then_some(read)
    });
    headers.filter_map(literals::read_with).filter(|read| !is_of_response(read)).chain(queries).collect()
}
