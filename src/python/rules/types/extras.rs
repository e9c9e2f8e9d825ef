//! `dropped-field`: 1.x kept and sent the fields that a model does not declare; 2.x drops them.

use std::collections::BTreeMap;

use super::entries::{entries_of, entries_of_call, forwarding_function, key_name, unpacked_mappings};
use crate::finding::{Finding, Safety};
use crate::python::model::{Access, Model, Value};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::{self, Given, Type, snake_case};
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

/// These still keep what they do not know.
const OPEN: [Type; 2] = [Type::ClientCapabilities, Type::ServerCapabilities];

/// The methods of servers that take `annotations`, and the model that they make of a dictionary.
const REGISTRATIONS: [(Type, &str, Type); 4] = [
    (Type::FastmcpServer, "tool", Type::ToolAnnotations),
    (Type::MCPServer, "add_tool", Type::ToolAnnotations),
    (Type::MCPServer, "resource", Type::Annotations),
    (Type::MCPServer, "tool", Type::ToolAnnotations),
];

const HELP: &str = "if a client reads it, send it in `_meta={...}`; otherwise remove it";

pub fn check(context: &Context) {
    let model = context.model;
    let mut search = Search { model, dropped: BTreeMap::new() };
    for call in model.all(Kind::Call).filter(|call| call.keywords().next().is_some()) {
        let Some(made) = model.constructed(call).filter(|&made| is_closed(made)) else { continue };
        let mut entries = entries_of_call(model, call);
        entries.retain(|&(key, _)| !is_taken_by_subclass(model, call, key_name(key)));
        search.entries(&[made], entries);
        check_unseen_data(context, made, unpacked_mappings(call));
    }
    for method in model.named("model_validate") {
        let Some((made, call)) = named_class(model, method).zip(method.call()) else { continue };
        call.positional(0).into_iter().for_each(|data| search.data(&[made], data));
        check_unseen_data(context, made, call.positional(0).into_iter());
    }
    for method in model.named("model_construct") {
        if let Some((made, call)) = named_class(model, method).filter(|&made| is_closed(made)).zip(method.call()) {
            search.entries(&[made], entries_of_call(model, call));
        }
    }
    for method in model.named("model_copy") {
        let update = method.call().and_then(|call| call.keyword("update"));
        let copied = method.object().map(|object| closed_models(model, object)).unwrap_or_default();
        update.into_iter().for_each(|update| search.data(&copied, update));
    }
    for (server, method, made) in REGISTRATIONS {
        for keyword in model.method_calls(server, method).iter().filter_map(|call| call.keyword("annotations")) {
            search.data(&[made], keyword);
        }
    }
    search.dropped.into_iter().for_each(|(key, made)| report_key(context, key, made));
    check_stores(context);
    check_reads(context);
}

/// For `Tool.method`, the model.
fn named_class<'a>(model: &Model<'a>, method: Node<'a>) -> Option<Type<'a>> {
    model.paths(method.object()?).find(|path| sdk::is_sdk_path(path)).map(sdk::type_of)
}

/// A subclass of the project's may declare the field, or allow any.
fn is_taken_by_subclass<'a>(model: &Model<'a>, call: Node<'a>, name: &str) -> bool {
    let takes_it = |class: Node<'a>| {
        let has_alias = class.descendants().any(|part| part.string() == Some(name));
        has_alias
            || class.keyword("extra").is_some()
            || [name, "model_config", "Config"].iter().any(|bound| class.bindings(bound).next().is_some())
    };
    model.values_of(call.callee()).into_iter().any(|callee| match callee {
        Value::Class(class) => model.own_lineage(class).any(takes_it),
        other => other.path().is_none(),
    })
}

/// The models that an expression may be, if it can be nothing else and all of them drop what they do not declare.
fn closed_models<'a>(model: &Model<'a>, object: Node<'a>) -> Vec<Type<'a>> {
    let closed = |value: &Value<'a>| match value {
        Value::Instance(instance) if is_closed(instance.of) => Some(instance.of),
        _ => None,
    };
    model.values(object).iter().map(closed).collect::<Option<_>>().unwrap_or_default()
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

/// A server that builds what it lists from data that the source does not show, such as a JSON file.
fn check_unseen_data<'a>(context: &Context<'a, '_>, made: Type<'a>, mappings: impl Iterator<Item = Node<'a>>) {
    let model = context.model;
    let is_listed = matches!(made, Type::Prompt | Type::Resource | Type::Tool | Type::ToolAnnotations);
    if !is_listed || !context.origin.is_migrating() || model.handlers().is_empty() {
        return;
    }
    let is_seen = |mapping: Node<'a>| {
        let written = model.sole_value(mapping).unwrap_or(mapping);
        let is_display = |value: &Value<'a>| !entries_of(model, *value).is_empty();
        written.callee_name() == "model_dump"
            || forwarding_function(mapping).is_some()
            || model.values(mapping).iter().any(is_display)
    };
    for mapping in mappings.filter(|&mapping| !model.is_test(mapping) && !is_seen(mapping)) {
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
    let is_store = |access: &Access| access.node.is_stored() || access.node.callee_name() == "setattr";
    for store in model.accesses().filter(is_store).filter(|store| !store.name.starts_with('_')) {
        let holders = closed_models(model, store.object);
        if !holders.is_empty() && !holders.iter().any(|&holder| is_known(holder, store.name)) {
            let message = format!("mcp 2 refuses `{}`, which is no field of this model", store.name);
            context.report(Finding::error(Rule::DroppedField, store.name_location(), message).help(HELP));
        }
    }
}

fn check_reads(context: &Context) {
    let model = context.model;
    let reads =
        ["model_extra", "__pydantic_extra__"].into_iter().flat_map(|name| model.named(name)).filter_map(Access::of);
    for read in reads.filter(|read| !closed_models(model, read.object).is_empty()) {
        let message =
            format!("`{}` is always `None` in mcp 2, whose models drop the fields that they do not declare", read.name);
        let finding = Finding::error(Rule::DroppedField, read.name_location(), message);
        context.report(finding.help("have the other side send the values in `_meta`, and read `meta`"));
    }
}

fn is_closed(model: Type) -> bool {
    sdk::is_model(model) && !OPEN.contains(&model) && !sdk::is_wrapper(model)
}

fn is_known(model: Type, name: &str) -> bool {
    let name = snake_case(name.trim_start_matches('_'));
    sdk::fields(model).any(|field| snake_case(field) == name) || sdk::added_fields(model).any(|field| field == name)
}
