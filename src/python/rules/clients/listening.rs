//! `dropped-notification`, for a client that waits for news of a change and never asks for it.

use crate::finding::Finding;
use crate::protocol::{VERSION, method};
use crate::python::model::{Model, Value};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::Node;
use crate::rule::Rule;

/// The class and the method of each notification, and the argument of `listen` that asks for it.
const CHANGES: [(Type, &str, &str); 4] = [
    (Type::PromptListChangedNotification, "notifications/prompts/list_changed", "prompts_list_changed=True"),
    (Type::ResourceListChangedNotification, "notifications/resources/list_changed", "resources_list_changed=True"),
    (Type::ResourceUpdatedNotification, "notifications/resources/updated", "resource_subscriptions=[uri]"),
    (Type::ToolListChangedNotification, "notifications/tools/list_changed", "tools_list_changed=True"),
];

pub fn check(context: &Context) {
    let model = context.model;
    let handlers =
        model.named("message_handler").filter(|&keyword| model.constructed(keyword.parent()) == Some(Type::Client));
    for keyword in handlers.filter(|&keyword| !is_legacy(model, keyword.parent()) && !listens(model)) {
        let functions = model.values(keyword).iter().copied().filter_map(Value::function);
        let reach = model.reach(functions, |_| true);
        let mut parts = reach.functions.iter().flat_map(|function| function.executed());
        let Some((awaited, argument)) = parts.find_map(|part| Some((part, argument_for(model, part)?))) else {
            continue;
        };
        let message =
            format!("a {VERSION} server sends changes only on `{}`, which this client never opens", method::LISTEN);
        let finding = Finding::warning(Rule::DroppedNotification, keyword.location(), message);
        let help = format!("keep `async with client.listen({argument})` open, or pass `mode=\"legacy\"`");
        context.report(finding.label(awaited.location(), "the handler waits for this").help(help));
    }
}

fn is_legacy<'a>(model: &Model<'a>, client: Node<'a>) -> bool {
    let mode = client.keyword("mode").and_then(|keyword| model.constant(keyword.value()?)?.string());
    mode.is_some_and(|mode| mode == "legacy")
}

/// A socket's `listen` takes no keyword.
fn listens(model: &Model) -> bool {
    let mut calls = model.named("listen").filter_map(Node::call);
    calls.any(|call| !model.is_test(call) && call.keywords().next().is_some())
}

fn argument_for<'a>(model: &Model<'a>, part: Node<'a>) -> Option<&'static str> {
    let is_named = |&&(class, method, _): &&(Type, &str, &str)| {
        part.string() == Some(method) || part.name() == class.name() && model.names_sdk(part, class)
    };
    CHANGES.iter().find(is_named).map(|&(.., argument)| argument)
}
