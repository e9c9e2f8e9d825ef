//! `in-memory-user-state`: what one replica remembers of a user, the next one does not.

use super::labelled;
use super::stores::{self, Action};
use crate::finding::Finding;
use crate::python::model::{HandlerKind, Model, Value, is_container_type};
use crate::python::rules::Context;
use crate::python::rules::protocol::members;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const USER_PARAMETERS: [&str; 7] =
    ["account_id", "conversation_id", "session_id", "tenant_id", "user", "user_id", "username"];

pub fn check(context: &Context) {
    let model = context.model;
    if !model.serves_http() {
        return;
    }
    let part_of = |node: Node<'_>| node.role() == Role::Object || node.role() == Role::Callee;
    let keys = model.spread(users(model), |it| stores::derived_key(it).or(part_of(it).then(|| it.parent())));
    for lookups in stores::grouped(model, &keys) {
        let Some(write) = lookups.iter().find(|it| it.action == Action::Write && is_in_memory(model, it.store)) else {
            continue;
        };
        let name = stores::shown(write.store);
        if ["cache", "client", "lock", "pool"].iter().any(|remade| name.to_lowercase().contains(remade)) {
            continue;
        }
        let message = format!(
            "`{name}` keeps each user's state in this process, and with no session the next request may reach another replica"
        );
        let help = "run one replica, or move the state to a store that all of them share";
        let finding = Finding::warning(Rule::InMemoryUserState, write.node.location(), message).help(help);
        context.report(labelled(finding, lookups.iter().map(|lookup| (lookup.node, lookup.action.label()))));
    }
}

/// Expressions that say whose request this is.
fn users<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let tokens = model.named("get_access_token").filter(|&it| model.paths(it).any(|path| path.contains("mcp.")));
    let ids = members::uses(model, &members::CONTEXTS, &["client_id"]).into_iter().map(|access| access.node);
    let tools = model.handlers().iter().filter(|handler| handler.kind == HandlerKind::Tool);
    let parameters =
        tools.flat_map(|tool| tool.function.parameters()).filter(|it| USER_PARAMETERS.contains(&it.name()));
    tokens.filter_map(Node::call).chain(ids).chain(parameters.flat_map(Node::reads)).collect()
}

fn is_in_memory<'a>(model: &Model<'a>, store: Node<'a>) -> bool {
    model.values(store).iter().any(|value| match value {
        Value::Literal(display) => display.is(Kind::Dict),
        Value::Instance(instance) => instance.origin.is_some() && is_container_type(instance.of),
        _ => false,
    })
}
