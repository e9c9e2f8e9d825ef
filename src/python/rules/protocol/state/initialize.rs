//! `initialize-hook`: code that waits for a handshake which 2026-07-28 clients never make.

use super::labelled;
use super::stores::is_mutation;
use crate::finding::Severity;
use crate::protocol::{findings, method};
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::rules::protocol::members;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

const HELP: &str = "make checks on every request, in a middleware, and do one-time work in the lifespan;\n\
each request carries the client's capabilities, and usually its name";

pub fn check(context: &Context) {
    let model = context.model;
    for hook in members::overrides(model, &["Middleware"], "on_initialize") {
        let has_counterpart =
            |class| ["on_discover", "on_request", "on_message"].iter().any(|name| model.method(class, name).is_some());
        let severity = if hook.class().is_some_and(has_counterpart) { Severity::Warning } else { Severity::Error };
        if let Some(work) = hook.executed().find(|&node| is_work(node)) {
            let finding =
                findings::initialize_hook(severity, hook.name_location(), "`on_initialize`", method::INITIALIZE)
                    .help(HELP);
            context.report(labelled(finding, [(work, "skipped for that client")]));
        }
    }
    for site in initialized_handlers(model) {
        let severity = context.severity_of_change();
        context.report(
            findings::initialize_hook(severity, site.location(), "this handler", method::INITIALIZED).help(HELP),
        );
    }
}

/// A refusal, or a change that outlasts the call.
fn is_work(node: Node) -> bool {
    let changed = node.receiver().unwrap_or(node);
    node.is(Kind::Raise) && node.value().is_some()
        || node.callee_name() == "set_state"
        || is_mutation(node) && !changed.is_local()
}

fn initialized_handlers<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let tables = members::uses(model, &[Type::Server], &["notification_handlers"])
        .into_iter()
        .map(|access| access.node.parent());
    let entries = tables.filter(|entry| {
        entry.is_stored()
            && entry.child(Role::Key).is_some_and(|key| model.names_sdk(key, Type::InitializedNotification))
    });
    let calls = members::uses(model, &[Type::Server], &["add_notification_handler"]).into_iter();
    let calls = calls.filter_map(|access| access.node.call());
    let added = calls.filter(|call| call.argument("method", 0).and_then(Node::string) == Some(method::INITIALIZED));
    entries.chain(added).collect()
}
