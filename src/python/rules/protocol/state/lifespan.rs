//! `shared-lifespan`: over Streamable HTTP, 1.x ran the lifespan for each session, and 2.x runs it once.

use super::stores::is_mutation;
use super::{HANDLE, labelled};
use crate::finding::{Finding, Severity};
use crate::python::model::{Model, Transport, Value, is_container_type};
use crate::python::rules::Context;
use crate::python::rules::protocol::members;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role, conditions};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    let servings = || model.servings().iter().filter(|serving| !model.is_test(serving.site));
    let over_http = servings().filter(|serving| serving.transports.contains(&Transport::StreamableHttp));
    let Some(serving) = over_http.min_by_key(|serving| serving.transports.len()) else { return };
    let Some(yielded) = fresh_state(model).filter(|_| context.origin.is_migrating()) else { return };
    let starts = members::reads(model, &["lifespan_context"]).into_iter().map(|access| access.node);
    let parts = model.spread(starts, |node| node.parent_as(Role::Object).filter(|part| part.call().is_none()));
    let writes: Vec<_> = parts.into_iter().filter_map(|part| write_to(model, part)).collect();
    let Some(&first) = writes.first() else { return };
    // A stateless server ran the lifespan on each request, and one that also serves stdio may have a single user.
    let is_only_http = servings().all(|serving| !serving.transports.contains(&Transport::Stdio));
    let severity = if is_only_http { Severity::Error } else { Severity::Warning };
    let message = "over Streamable HTTP each session had its own lifespan state; on 2.x all clients share this one";
    let help = format!("if it belongs to one client, {HANDLE}");
    let finding = Finding::new(Rule::SharedLifespan, severity, first.location(), message).help(help);
    let causes = [(yielded, "now made once for the process"), (serving.site, "served over HTTP here")];
    context.report(labelled(
        finding,
        causes.into_iter().chain(writes.into_iter().map(|write| (write, "also written here"))),
    ));
}

/// What a server's lifespan makes and yields.
fn fresh_state<'a>(model: &Model<'a>) -> Option<Node<'a>> {
    let is_of_server = |keyword: &Node<'a>| {
        keyword.is(Kind::Keyword) && matches!(model.constructed(keyword.parent()), Some(Type::MCPServer | Type::Server))
    };
    let given =
        model.values_of(model.named("lifespan").filter(|&keyword| !model.is_test(keyword)).filter(is_of_server));
    let yields = given.into_iter().filter_map(Value::function).flat_map(Node::executed);
    let is_fresh = |&state: &Node<'a>| {
        model
            .values(state)
            .iter()
            .filter_map(|value| value.origin())
            .any(|made| made.owner() == state.owner() && !made.is(Kind::None))
    };
    yields.filter_map(|node| node.only(Kind::Yield)?.value()).find(is_fresh)
}

/// The change that is made to a part of the state, unless it only fills in what is missing.
fn write_to<'a>(model: &Model<'a>, part: Node<'a>) -> Option<Node<'a>> {
    let call = part.attribute().and_then(Node::call).filter(|&call| is_mutation(call) && is_collection(model, part));
    let write = call.or(Some(part).filter(|part| part.is_stored()))?;
    let is_lazy =
        conditions(write).into_iter().any(|(test, _)| test.descendants().any(|tested| tested.text() == part.text()));
    (call.is_some() || !is_lazy).then_some(write)
}

/// The state has no known type, so a field counts as a collection if one of its name is made as one.
fn is_collection<'a>(model: &Model<'a>, part: Node<'a>) -> bool {
    let field = std::iter::successors(Some(part), |&name| model.sole_value(name.only(Kind::Name)?)).take(5).last();
    let field = field.unwrap_or(part);
    let is_made_as_one = |made: Node<'a>| {
        model.values(made).iter().any(|value| match value {
            Value::Literal(display) => !display.kind().is_constant(),
            Value::Instance(instance) => is_container_type(instance.of),
            other => matches!(other, Value::Many(_)),
        })
    };
    match field.child(Role::Key).and_then(Node::string) {
        Some(key) => model.all(Kind::Dict).filter_map(|display| display.item(key)).any(is_made_as_one),
        None => model.named(field.name()).filter(|node| node.is_stored() || node.is(Kind::Keyword)).any(is_made_as_one),
    }
}
