//! `dropped-field`: 1.x kept and sent the fields that a model does not declare; 2.x drops them.

use std::collections::BTreeMap;

use crate::finding::{Finding, Safety};
use crate::python::model::{Model, Value};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::{self, Given, Type, snake_case};
use crate::python::syntax::{Kind, Node, Passing, Role};
use crate::rule::Rule;

/// These still keep what they do not know.
const OPEN: [Type; 2] = [Type::ClientCapabilities, Type::ServerCapabilities];

/// The methods of the high-level server that take `annotations`, and the model that they make of a dictionary.
const REGISTRATIONS: [(&str, Type); 3] =
    [("add_tool", Type::ToolAnnotations), ("resource", Type::Annotations), ("tool", Type::ToolAnnotations)];

const HELP: &str = "if a client reads it, send it in `_meta={...}`; otherwise remove it";

pub fn check(context: &Context) {
    let model = context.model;
    let mut search = Search { model, dropped: BTreeMap::new() };
    for call in model.all(Kind::Call).filter(|call| call.keywords().next().is_some()) {
        let is_subclass = || model.values_of(call.callee()).iter().any(|callee| !matches!(callee, Value::External(_)));
        if let Some(made) = model.constructed(call).filter(|&made| is_closed(made) && !is_subclass()) {
            search.entries(&[made], entries_of_call(model, call));
            check_unseen_mapping(context, call, made);
        }
    }
    for method in model.named("model_validate") {
        let class =
            method.object().into_iter().flat_map(|class| model.paths(class)).find(|path| sdk::is_sdk_path(path));
        if let Some((class, data)) = class.zip(method.call().and_then(|call| call.positional(0))) {
            search.data(&[sdk::type_of(class)], data);
        }
    }
    for (method, made) in REGISTRATIONS {
        for keyword in model.method_calls(Type::MCPServer, method).iter().filter_map(|call| call.keyword("annotations"))
        {
            search.data(&[made], keyword);
        }
    }
    search.dropped.into_iter().for_each(|(key, made)| report_key(context, key, made));
    check_stores(context);
}

/// Finds the keys that no model takes, in the data that models are made of.
struct Search<'a, 'm> {
    model: &'m Model<'a>,
    dropped: BTreeMap<Node<'a>, Type<'a>>,
}

impl<'a> Search<'a, '_> {
    /// `data` becomes one of the `candidates`, or a list of them.
    fn data(&mut self, candidates: &[Type<'a>], data: Node<'a>) {
        if candidates.is_empty() || !candidates.iter().all(|&made| is_closed(made)) {
            return;
        }
        let model = self.model;
        for &value in model.values(data) {
            let is_list = value.literal().is_some_and(|display| display.is(Kind::List));
            let mappings = if is_list { model.held(value) } else { vec![value] };
            mappings.into_iter().for_each(|mapping| self.entries(candidates, entries_of(model, mapping)));
        }
    }

    fn entries(&mut self, candidates: &[Type<'a>], entries: Vec<(Node<'a>, Node<'a>)>) {
        for (key, value) in entries {
            let name = key_name(key);
            if !name.is_empty() && !candidates.iter().any(|&made| is_known(made, name)) {
                self.dropped.insert(key, candidates[0]);
            }
            let held = candidates.iter().filter_map(|&made| sdk::member_types(made, name)).flatten();
            let held: Vec<_> = held.map(|&(Given::One(of) | Given::Many(of))| of).collect();
            self.data(&held, value);
        }
    }
}

/// The name of a keyword, or the text of a key. Empty if the key is computed.
fn key_name(key: Node<'_>) -> &str {
    if key.is(Kind::Keyword) { key.name() } else { key.string().unwrap_or_default() }
}

/// The keys and values of a display or of `dict(...)`, with those that are stored in it later.
fn entries_of<'a>(model: &Model<'a>, mapping: Value<'a>) -> Vec<(Node<'a>, Node<'a>)> {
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

fn unpacked_mappings(call: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    call.keywords().filter(|keyword| keyword.name().is_empty()).filter_map(Node::value)
}

/// The keywords of a call, with those that `**mapping` and a forwarded `**kwargs` give.
fn entries_of_call<'a>(model: &Model<'a>, call: Node<'a>) -> Vec<(Node<'a>, Node<'a>)> {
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
fn forwarding_function(mapping: Node<'_>) -> Option<Node<'_>> {
    let parameter = mapping.only(Kind::Name)?.variable().next()?.only(Kind::Parameter)?;
    (parameter.passing() == Passing::Kwargs && parameter.reads().count() == 1).then(|| parameter.scope())
}

/// A server that builds what it lists from data that the source does not show, such as a JSON file.
fn check_unseen_mapping<'a>(context: &Context<'a, '_>, call: Node<'a>, made: Type<'a>) {
    let model = context.model;
    let is_listed = matches!(made, Type::Prompt | Type::Resource | Type::Tool | Type::ToolAnnotations);
    if !is_listed || !context.origin.is_migrating() || model.is_test(call) || model.handlers().is_empty() {
        return;
    }
    let is_seen = |mapping: Node<'a>| {
        let written = model.sole_value(mapping).unwrap_or(mapping);
        let is_display = |value: &Value<'a>| !entries_of(model, *value).is_empty();
        written.callee_name() == "model_dump"
            || forwarding_function(mapping).is_some()
            || model.values(mapping).iter().any(is_display)
    };
    if let Some(mapping) = unpacked_mappings(call).find(|&mapping| !is_seen(mapping)) {
        let message = format!("cannot tell whether this has keys that `{made}` lacks, which mcp 2 no longer sends");
        let finding = Finding::undecided(Rule::DroppedField, mapping.location(), message);
        context.report(finding.help("if a client reads such a key, send it in `_meta={...}`"));
    }
}

fn report_key<'a>(context: &Context<'a, '_>, key: Node<'a>, made: Type<'a>) {
    let message = format!("`{made}` has no field `{}`, and mcp 2 no longer sends it", key_name(key));
    let finding = Finding::new(Rule::DroppedField, context.severity_of_change(), key.name_location(), message);
    // A dictionary may have other readers.
    let is_given_directly = key.is(Kind::Keyword) && context.model.constructed(key.parent()).is_some();
    let fix = is_given_directly.then(|| {
        let mut patch = context.patch();
        patch.add(List::of(key.parent()).remove(key).edit());
        patch.fix(Safety::Unsafe)
    });
    context.report(finding.help(HELP).fix(fix));
}

fn check_stores(context: &Context) {
    let model = context.model;
    for store in model.all(Kind::Attribute).filter(|node| node.is_stored() && !node.name().starts_with('_')) {
        let lacks_field = |value: &Value| match value {
            Value::Instance(instance) => is_closed(instance.of) && !is_known(instance.of, store.name()),
            _ => false,
        };
        let values = model.values_of(store.object());
        if !values.is_empty() && values.iter().all(lacks_field) {
            let message = format!("mcp 2 refuses `{}`, which is no field of this model", store.name());
            context.report(Finding::error(Rule::DroppedField, store.name_location(), message).help(HELP));
        }
    }
}

fn is_closed(model: Type) -> bool {
    sdk::is_model(model) && !OPEN.contains(&model) && !sdk::is_wrapper(model)
}

fn is_known(model: Type, name: &str) -> bool {
    let name = snake_case(name.trim_start_matches('_'));
    sdk::fields(model).any(|field| snake_case(field) == name) || sdk::added_fields(model).any(|field| field == name)
}
