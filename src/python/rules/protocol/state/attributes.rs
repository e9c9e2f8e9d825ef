//! `session-state`: values that are put on the session itself, or in the session state of `fastmcp`.

use std::collections::BTreeSet;

use super::{HANDLE, labelled};
use crate::finding::Finding;
use crate::protocol::VERSION;
use crate::python::model::{Access, Model, Reach};
use crate::python::rules::Context;
use crate::python::rules::protocol::{era, members};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const FASTMCP_HANDLE: &str = "take a `session: UserSession` parameter, or a `session_id: SessionId` with \
`mcp.add_provider(SessionProvider())`,\nboth from `fastmcp.server.sessions`, and call `get` and `set` on that session";

struct Use<'a> {
    node: Node<'a>,
    name: &'a str,
    is_write: bool,
}

pub fn check<'a>(context: &Context<'a, '_>, sessions: &[Node<'a>]) {
    let model = context.model;
    let holders = model.spread(sessions.iter().copied(), |_| None);
    let attributes: Vec<_> = holders.into_iter().filter_map(|session| attribute_use(model, session)).collect();
    report(
        context,
        &attributes,
        "is set on the session, which is a new object on each request, for old clients too",
        HANDLE,
    );

    let accesses = members::uses(model, &[Type::FastmcpContext], &["get_state", "set_state"]);
    let entries: Vec<_> = accesses.into_iter().filter_map(|access| state_use(model, access)).collect();
    report(
        context,
        &entries,
        &format!("is kept in session state, which a {VERSION} client loses after each request"),
        FASTMCP_HANDLE,
    );
}

fn attribute_use<'a>(model: &Model<'a>, session: Node<'a>) -> Option<Use<'a>> {
    let node = session.parent();
    let is_by_name = ["getattr", "hasattr", "setattr"].contains(&node.callee_name());
    let name = match node.positional(1).filter(|_| is_by_name && node.positional(0) == Some(session)) {
        Some(name) => model.constant(name)?.string()?,
        // A method that is replaced holds no state.
        None => session.attribute().filter(|attribute| attribute.call().is_none())?.name(),
    };
    Some(Use { node, name, is_write: node.is_stored() || node.callee_name() == "setattr" })
}

fn state_use<'a>(model: &Model<'a>, access: Access<'a>) -> Option<Use<'a>> {
    let node = access.node.call()?;
    let key = node.argument("key", 0)?;
    let name = model.constant(key).and_then(Node::string).unwrap_or(key.text());
    // Middleware that runs on each request sets the value afresh, and what is not serializable never lasted.
    let is_unserializable =
        node.keyword("serializable").and_then(Node::value).is_some_and(|flag| flag.text() == "False");
    let function = node.owner();
    let is_hook = function.class().is_some() && function.name().starts_with("on_");
    let is_per_request = is_unserializable || is_hook && function.name() != "on_initialize";
    let is_write = access.name == "set_state";
    // In fastmcp 2, where it was not awaited, it lasted one request.
    let is_of_version_2 = is_write && !node.parent().is(Kind::Await);
    (!is_per_request && !is_of_version_2).then_some(Use { node, name, is_write })
}

fn report<'a>(context: &Context<'a, '_>, uses: &[Use<'a>], what: &str, help: &str) {
    let mut reported = BTreeSet::new();
    for write in uses.iter().filter(|write| write.is_write && !era::is_for_old_clients(context, write.node)) {
        let others = || uses.iter().filter(|other| other.name == write.name);
        let is_read_later =
            others().any(|read| !read.is_write && may_be_another_request(context.model, write.node, read.node));
        if is_read_later && reported.insert(write.name) {
            let message = format!("`{}` {what}", write.name.lines().next().unwrap_or_default());
            let finding = Finding::error(Rule::SessionState, write.node.location(), message).help(help);
            let labels = others().map(|other| (other.node, if other.is_write { "written here" } else { "read here" }));
            context.report(labelled(finding, labels));
            context.uses("session state");
        }
    }
}

/// Can the read be meant to see what an earlier request wrote?
fn may_be_another_request<'a>(model: &Model<'a>, write: Node<'a>, read: Node<'a>) -> bool {
    if write.owner() == read.owner() {
        return read.start() < write.start() || write.statement().contains(read);
    }
    let reaches = model.handlers().iter().map(|handler| model.reach([handler.function], |_| true));
    let readers: Vec<_> = reaches.filter(|reach| reach.contains(read.owner())).collect();
    let is_dispatched = |reach: &Reach<'a>| {
        model.handlers_of(reach.functions[0]).iter().any(|handler| handler.server.of == Type::Server)
    };
    readers.is_empty() || readers.iter().any(|reach| !reach.contains(write.owner()) || is_dispatched(reach))
}
