//! The keys and values that a mapping or a call holds, as far as the source shows them.

use crate::python::model::{Model, Value};
use crate::python::syntax::{Kind, Node, Passing, Role};

/// The name of a keyword, or the text of a key. Empty if the key is computed.
pub fn key_name(key: Node<'_>) -> &str {
    if key.is(Kind::Keyword) { key.name() } else { key.string().unwrap_or_default() }
}

/// The keys and values of a display or of `dict(...)`, with those that are stored in it later.
pub fn entries_of<'a>(model: &Model<'a>, mapping: Value<'a>) -> Vec<(Node<'a>, Node<'a>)> {
    let is_mapping = |made: &Node<'a>| made.is(Kind::Dict) || model.is_call_of(*made, &["builtins.dict"]);
    let Some(made) = mapping.origin().filter(is_mapping) else { return Vec::new() };
    let stores = model.aliases_of(made).into_iter().map(Node::parent);
    let stored = stores.filter_map(|store| store.child(Role::Key).zip(store.assigned()));
    let removed: Vec<_> = removed_keys(model, made).collect();
    let entries = made.items().chain(named_arguments(made)).chain(stored);
    entries.filter(|&(key, _)| !removed.contains(&key_name(key))).collect()
}

/// The keys that are popped from a mapping, or deleted, under any of its names.
fn removed_keys<'a>(model: &Model<'a>, made: Node<'a>) -> impl Iterator<Item = &'a str> {
    let popped = model.named("pop").filter_map(|method| method.object().zip(method.call()?.positional(0)));
    let targets = model.all(Kind::Delete).flat_map(Node::children);
    let deleted = targets.filter_map(|target| target.object().zip(target.child(Role::Key)));
    let is_made = move |mapping: Node<'a>| model.values(mapping).iter().any(|value| value.origin() == Some(made));
    popped.chain(deleted).filter_map(move |(mapping, key)| key.string().filter(|_| is_made(mapping)))
}

fn named_arguments(call: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    call.keywords().filter(|keyword| !keyword.name().is_empty()).filter_map(|keyword| Some((keyword, keyword.value()?)))
}

pub fn unpacked_mappings(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.keywords().filter(|keyword| keyword.name().is_empty()).filter_map(Node::value)
}

/// The keywords of a call, with those that `**mapping` and a forwarded `**kwargs` give.
pub fn entries_of_call<'a>(model: &Model<'a>, call: Node<'a>) -> Vec<(Node<'a>, Node<'a>)> {
    let mut entries: Vec<_> = named_arguments(call).collect();
    for mapping in unpacked_mappings(call) {
        entries.extend(model.values(mapping).iter().flat_map(|&value| entries_of(model, value)));
        let Some(function) = forwarding_function(mapping) else { continue };
        let is_forwarded = |(key, _): &(Node, Node)| function.parameters().all(|named| named.name() != key.name());
        entries.extend(model.callers(function).into_iter().flat_map(named_arguments).filter(is_forwarded));
    }
    entries
}

/// The function whose `**kwargs` this is, if it does nothing else with them.
pub fn forwarding_function(mapping: Node<'_>) -> Option<Node<'_>> {
    let parameter = mapping.only(Kind::Name)?.variable().next()?.only(Kind::Parameter)?;
    (parameter.passing() == Passing::Kwargs && parameter.reads().count() == 1).then(|| parameter.scope())
}
