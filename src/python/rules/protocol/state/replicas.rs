//! `in-memory-user-state`: what one replica remembers of a user, the next one does not.

use super::labelled;
use super::stores::{self, Action, Lookup};
use crate::finding::Finding;
use crate::python::model::{HandlerKind, Model, Value, is_container_type};
use crate::python::rules::Context;
use crate::python::rules::protocol::members;
use crate::python::syntax::{Kind, Node, Role, conditions};
use crate::rule::Rule;

const USER_PARAMETERS: [&str; 7] =
    ["account_id", "conversation_id", "session_id", "tenant_id", "user", "user_id", "username"];

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    if !model.serves_http() {
        return;
    }
    let part_of = |node: Node<'_>| node.role() == Role::Object || node.role() == Role::Callee;
    let keys = model.spread(users(model), |key| stores::derived_key(key).or(part_of(key).then(|| key.parent())));
    for lookups in stores::grouped(model, &keys) {
        let mut writes = lookups.iter().filter(|lookup| lookup.action == Action::Write);
        let is_state = |write: &&Lookup<'a>| is_in_memory(model, write.store) && !can_be_remade(model, write, &lookups);
        let Some(write) = writes.find(is_state) else { continue };
        let name = stores::shown(write.store);
        let message = format!(
            "`{name}` keeps each user's state in this process, \
            and with no session the next request may reach another replica"
        );
        let help = "run one replica, or move the state to a store that all of them share";
        let finding = Finding::warning(Rule::InMemoryUserState, write.node.location(), message).help(help);
        context.report(labelled(finding, lookups.iter().map(|lookup| (lookup.node, lookup.action.label()))));
    }
}

/// Expressions that say whose request this is.
fn users<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let tokens =
        model.named("get_access_token").filter(|&function| model.paths(function).any(|path| path.contains("mcp.")));
    let ids = members::uses(model, &members::CONTEXTS, &["client_id"]).into_iter().map(|access| access.node);
    let tools = model.handlers().iter().filter(|handler| handler.kind == HandlerKind::Tool);
    let parameters = tools
        .flat_map(|tool| tool.function.parameters())
        .filter(|parameter| USER_PARAMETERS.contains(&parameter.name()));
    tokens.filter_map(Node::call).chain(ids).chain(parameters.flat_map(Node::reads)).collect()
}

/// A lock, a client or a cached result: what a call gave, stored when a lookup found nothing. Any replica can do that.
fn can_be_remade<'a>(model: &Model<'a>, write: &Lookup<'a>, lookups: &[Lookup<'a>]) -> bool {
    let is_default = write.node.callee_name() == "setdefault";
    let Some(stored) = (if is_default { write.node.positional(1) } else { write.node.assigned() }) else {
        return false;
    };
    let is_filled_in_later = |value: &Value| match value {
        Value::Instance(instance) => is_container_type(instance.of),
        other => matches!(other, Value::Literal(_) | Value::Object { .. }),
    };
    let is_computed = |node: Node| node.without_await().is(Kind::Call);
    let is_result =
        is_computed(stored) || stored.is(Kind::Name) && stored.variable().filter_map(Node::assigned).any(is_computed);
    let is_read = |node: Node<'a>| lookups.iter().any(|lookup| lookup.action == Action::Read && lookup.node == node);
    let holds_read = |node: Node<'a>| {
        is_read(node) || node.is(Kind::Name) && node.variable().filter_map(Node::assigned).any(is_read)
    };
    let follows_miss =
        is_default || conditions(write.node).into_iter().any(|(test, _)| test.descendants().any(holds_read));
    is_result && follows_miss && !model.values(stored).iter().any(is_filled_in_later)
}

fn is_in_memory<'a>(model: &Model<'a>, store: Node<'a>) -> bool {
    model.values(store).iter().any(|value| match value {
        Value::Literal(display) => display.is(Kind::Dict),
        Value::Instance(instance) => instance.origin.is_some() && is_container_type(instance.of),
        _ => false,
    })
}
