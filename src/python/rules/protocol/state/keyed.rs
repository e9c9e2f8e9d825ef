//! `session-state`: a store whose key is the session or its id.

use super::stores::{self, Action, Lookup};
use super::{HANDLE, labelled};
use crate::finding::{Finding, Severity};
use crate::python::manifest::Code;
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::rules::protocol::{era, literals, members};
use crate::python::sdk::Type;
use crate::python::syntax::{Node, Role};
use crate::rule::Rule;

/// Gives the lookups that were reported.
pub fn check<'a>(context: &Context<'a, '_>, sessions: &[Node<'a>]) -> Vec<Lookup<'a>> {
    let model = context.model;
    let ids = members::uses(model, &[Type::FastmcpContext], &["session_id"]).into_iter().map(|access| access.node);
    // Code for 2.x that reads the header may be keeping it for old clients only.
    let of_header = if context.origin.code == Code::Absent { Severity::Error } else { context.severity_of_change() };
    let kinds = [
        (sessions.to_vec(), Severity::Error, "the session, which is a new object on each request, for old clients too"),
        (ids.collect(), Severity::Error, "the session id, which is new on each request of a 2026-07-28 client"),
        (ids_from_request(model), of_header, "the session id, which a 2026-07-28 client never sends"),
    ];
    let mut reported = Vec::new();
    for (sources, severity, key) in kinds {
        for mut lookups in stores::grouped(model, &model.spread(sources.clone(), stores::derived_key)) {
            lookups.retain(|lookup| !era::is_for_old_clients(context, lookup.node));
            let Some(&write) = lookups.iter().find(|it| it.action == Action::Write) else { continue };
            if is_for_one_request(&lookups) || is_registry(model, &lookups) {
                continue;
            }
            let message = format!("`{}` is keyed by {key}", stores::shown(write.store));
            let finding = Finding::new(Rule::SessionState, severity, write.node.location(), message).help(HANDLE);
            let reaches = |source: &Node<'a>| model.spread([*source], stores::derived_key).contains(&write.key);
            let source = sources.iter().copied().find(reaches).filter(|&source| !write.node.contains(source));
            let uses = lookups.iter().map(|lookup| (lookup.node, lookup.action.label()));
            context.report(labelled(finding, source.map(|it| (it, "the key comes from here")).into_iter().chain(uses)));
            context.uses("session state");
            reported.extend(lookups);
        }
    }
    reported
}

/// Written, then removed by the same function whatever happens.
fn is_for_one_request(lookups: &[Lookup]) -> bool {
    let is_undone = |write: &Lookup| {
        let mut removals = lookups.iter().filter(|it| it.action == Action::Remove);
        removals
            .any(|it| it.node.owner() == write.node.owner() && it.node.ancestors().any(|it| it.role() == Role::Finally))
    };
    lookups.iter().filter(|lookup| lookup.action == Action::Write).all(is_undone)
}

/// A set of sessions in which nothing is looked up is a list of clients to call later, which `kept` reports.
fn is_registry<'a>(model: &Model<'a>, lookups: &[Lookup<'a>]) -> bool {
    let is_enrolment = |it: &Lookup<'a>| it.node.callee_name() == "add" && members::is_session(model, it.key);
    lookups.iter().all(|lookup| lookup.action == Action::Remove || is_enrolment(lookup))
}

/// Reads of the `Mcp-Session-Id` header of a request, and of the query parameter that HTTP+SSE used.
fn ids_from_request<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    if model.handlers().is_empty() {
        return Vec::new();
    }
    let constants = model.named("MCP_SESSION_ID_HEADER").filter(|node| node.kind().is_expression());
    let headers = literals::mentions(model, "mcp-session-id").into_iter().chain(constants);
    let is_of_response = |read: &Node| read.descendants().any(|part| part.name().to_lowercase().contains("resp"));
    let queries = members::uses(model, &[Type::HttpRequest], &["query_params"]).into_iter().filter_map(|access| {
        let read = access.node.attribute().and_then(Node::call).unwrap_or(access.node.parent());
        (read.positional(0).or(read.child(Role::Key))?.string()? == "session_id").then_some(read)
    });
    headers.filter_map(literals::read_with).filter(|read| !is_of_response(read)).chain(queries).collect()
}
