//! `stored-session`: a session that is put away to be used after its request.

use std::collections::BTreeSet;

use super::labelled;
use super::stores::{self, Lookup};
use crate::finding::Severity;
use crate::protocol::findings;
use crate::python::model::{Model, Value};
use crate::python::rules::Context;
use crate::python::rules::protocol::{era, members};
use crate::python::syntax::{Kind, Node, Role, conditions};

const HELP: &str = "publish changes with `ctx.notify_resource_updated(uri)` and its kin, or on the server's \
`SubscriptionBus`;\nfor the result of long work, return a job id and let the client poll another tool with it";

pub fn check<'a>(context: &Context<'a, '_>, sessions: &[Node<'a>], keyed: &[Lookup<'a>]) {
    let model = context.model;
    let mut reported: BTreeSet<_> = keyed.iter().map(|lookup| stores::identity(model, lookup.store)).collect();
    for holder in model.spread(sessions.iter().copied(), |node| wrapper(model, node)) {
        let Some((site, store)) = storing(model, holder) else { continue };
        if era::is_for_old_clients(context, site) || !reported.insert(stores::identity(model, store)) {
            continue;
        }
        let definitions = model.definitions(store);
        let mut readers: Vec<_> = definitions.into_iter().flat_map(|definition| model.readers(definition)).collect();
        readers.retain(|&reader| !site.contains(reader) && !reader.parent().is(Kind::Global) && !model.is_test(reader));
        let is_slot = store.is_stored();
        if is_slot && readers.is_empty() {
            continue;
        }
        let is_used_later = !is_slot || is_set_once(store) || has_reader_outside_requests(model, &readers);
        let severity = if is_used_later { context.severity_of_change() } else { Severity::Warning };
        let finding = findings::stored_session(severity, site.location(), stores::shown(store)).help(HELP);
        context.report(labelled(finding, readers.into_iter().map(|reader| (reader, "used here"))));
        context.uses("session state");
    }
}

/// The tuple, dictionary or object that is built around a value.
fn wrapper<'a>(model: &Model<'a>, node: Node<'a>) -> Option<Node<'a>> {
    let is_object = |&call: &Node<'a>| {
        call.callee_name() == "ref"
            || model.values_of(call.callee()).iter().any(|callee| matches!(callee, Value::Class(_)))
    };
    let display = Some(node.parent()).filter(|outer| matches!(outer.kind(), Kind::Tuple | Kind::Dict | Kind::List));
    display.filter(|display| !display.parent().is(Kind::Return)).or(node.call_given().filter(is_object))
}

/// The statement or call that puts a value away, and the collection or variable that gets it.
fn storing<'a>(model: &Model<'a>, value: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
    let (site, store) = match value.assigned_to() {
        Some(target) if target.is(Kind::Subscript) => (value.parent(), target.object()?),
        Some(target) => return is_lasting_slot(model, target).then_some((value.parent(), target)),
        None => {
            let call = value.call_given().filter(|&call| model.run_by(call).is_empty())?;
            let position = if call.callee_name() == "setdefault" { 1 } else { 0 };
            let adds = ["add", "append", "setdefault"].contains(&call.callee_name());
            (call, call.receiver().filter(|_| adds && call.positional(position) == Some(value))?)
        }
    };
    let container = |part: &Node<'a>| part.only(Kind::Subscript).and_then(Node::object).or(part.receiver());
    let store = std::iter::successors(Some(store), container).last()?;
    let mut cleanup =
        site.owner().executed().filter(|statement| statement.role() == Role::Finally).flat_map(Node::descendants);
    let is_released = cleanup.any(|part| part.text() == store.text());
    (stores::outlives_request(model, store) && !is_released).then_some((site, store))
}

/// A global, or an attribute of an object that is made once.
fn is_lasting_slot<'a>(model: &Model<'a>, target: Node<'a>) -> bool {
    let Some(object) = target.object() else { return target.is(Kind::Name) && !target.is_local() };
    let is_lasting = |value: &Value<'a>| match *value {
        Value::Object { class, .. } => {
            let has_handlers = model.handlers().iter().any(|handler| class.contains(handler.function));
            has_handlers
                || model.references(class).into_iter().filter_map(Node::call).any(|call| call.function().is_none())
        }
        Value::Module(_) | Value::Class(_) => true,
        _ => false,
    };
    target.owner().name() != "__init__" && model.values(object).iter().any(is_lasting)
}

fn is_set_once(slot: Node) -> bool {
    conditions(slot).into_iter().any(|(test, _)| test.named_within(slot.name()).next().is_some())
}

fn has_reader_outside_requests<'a>(model: &Model<'a>, readers: &[Node<'a>]) -> bool {
    let served = members::served(model);
    readers.iter().any(|reader| !served.contains(reader.owner()))
}
