//! `dump-by-alias`: a dump of a protocol model has snake_case keys unless it asks for the aliases.

use super::fields::is_read_as_model;
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{Access, Holder, Model, Value};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::{self, snake_case};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    let methods = ["model_dump", "model_dump_json", "dict", "json"].into_iter().flat_map(|name| model.named(name));
    for method in methods.filter_map(Access::of) {
        let Some(call) = method.node.call() else { continue };
        let by_alias = call.keyword("by_alias").and_then(Node::value);
        let may_ask_for_aliases =
            by_alias.is_some_and(|value| value.text() != "False") || call.has_unpacked_arguments();
        if !may_ask_for_aliases && !is_read_back(model, call) {
            check_dump(context, method, call);
        }
    }
    let functions = ["vars", "dict"].into_iter().flat_map(|name| model.named(name));
    for call in functions.filter_map(|function| function.only(Kind::Name)?.call()) {
        call.positional(0).into_iter().for_each(|object| check_raw_fields(context, call, object));
    }
    for view in model.named("__dict__") {
        view.object().into_iter().for_each(|object| check_raw_fields(context, view, object));
    }
}

fn check_dump<'a>(context: &Context<'a, '_>, method: Access<'a>, call: Node<'a>) {
    let (model, is_migrating) = (context.model, context.origin.is_migrating());
    let of_type = model.types(method.object).iter().find_map(|instance| sdk::camel_field_within(instance.of));
    let is_unknown = method.name.starts_with("model_") && model.holder(method.object, "") == Holder::Unknown;
    if of_type.is_none() && !is_unknown {
        return;
    }
    let uses = Uses::of(model, call);
    let is_own_field = |name: &str| model.named(name).any(|node| node.is_stored() && !model.is_test(node));
    let old_key = uses.key_names().find(|key| sdk::is_camel_field(key) && (of_type.is_some() || !is_own_field(key)));
    let by_use = || is_read_as_model(method).filter(|field| is_migrating && !is_own_field(field));
    let Some(field) = old_key.or(of_type).or_else(by_use) else { return };
    let reads_new_key = uses.key_names().any(|key| key == "meta" || is_new_spelling(key));
    let location = method.node.name_location();
    let finding = if is_migrating || old_key.is_some() && !uses.reads(&snake_case(field)) {
        let message = format!("on mcp 2 this dump has `{}` where it had `{field}`", snake_case(field));
        Finding::error(Rule::DumpByAlias, location, message).help("pass `by_alias=True`")
    } else if uses.is_sent && !reads_new_key && call.keyword("by_alias").is_none() && !model.is_test(call) {
        let message = format!("this dump has `{}` where the protocol has `{field}`", snake_case(field));
        let help = "pass `by_alias=True`, or `by_alias=False` if its reader wants Python's names";
        Finding::warning(Rule::DumpByAlias, location, message).help(help)
    } else {
        return;
    };
    // The project's own models may have aliases that were never meant to be dumped.
    let may_be_own = |value: &Value| matches!(value, Value::Object { class, .. } if !model.is_test(*class));
    let is_wanted = is_migrating || old_key.is_some();
    let is_safe = is_wanted && !reads_new_key && !model.values(method.object).iter().any(may_be_own);
    context.report(finding.fix(ask_for_aliases(call, if is_safe { Safety::Safe } else { Safety::Unsafe })));
}

fn ask_for_aliases(call: Node, safety: Safety) -> Fix {
    let mut list = List::of(call);
    match call.keyword("by_alias") {
        Some(keyword) => list.set(keyword, "by_alias=True"),
        None => list.push("by_alias=True"),
    };
    // A list of one short item is not worth breaking over lines.
    let is_short = list.len() == 1 && !call.name_location().text().contains('\n');
    Fix::new(safety, [if is_short { call.name_location().replace("(by_alias=True)") } else { list.edit() }])
}

/// Is this a field's name in 2.x, and not on the wire?
fn is_new_spelling(key: &str) -> bool {
    let mut words = key.split('_');
    let mut camel_case = words.next().unwrap_or_default().to_owned();
    for word in words {
        camel_case.extend(word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)));
    }
    camel_case != key && sdk::is_camel_field(&camel_case)
}

/// `vars(tool)`, `dict(tool)` and `tool.__dict__` have the fields' own names, and take no `by_alias`.
fn check_raw_fields<'a>(context: &Context<'a, '_>, view: Node<'a>, object: Node<'a>) {
    let model = context.model;
    let fields = model.types(object).into_iter().flat_map(|instance| sdk::fields(instance.of));
    let fields: Vec<_> = fields.filter(|field| sdk::is_camel_field(field)).collect();
    let Some(first) = fields.iter().min().filter(|_| !is_read_back(model, view)) else { return };
    let message = |field: &str| format!("on mcp 2 this has the key `{}` where it had `{field}`", snake_case(field));
    let uses = Uses::of(model, view);
    for &key in &uses.keys {
        let Some(field) = key.string().filter(|key| fields.contains(key) && !uses.reads(&snake_case(key))) else {
            continue;
        };
        // Elsewhere the same lookup may be given other dictionaries too.
        let is_only_source = key.owner() == view.owner() && model.holder(object, field) == Holder::Sdk;
        let fix = Fix::safe([key.name_location().replace(snake_case(field))]);
        let finding = Finding::error(Rule::DumpByAlias, key.location(), message(field));
        context.report(finding.help(format!("read `{}`", snake_case(field))).fix(is_only_source.then_some(fix)));
    }
    if context.origin.is_migrating() && (uses.is_sent || uses.keys.is_empty()) {
        let is_certain = uses.is_sent && !model.is_test(view);
        let report = if is_certain { Finding::error } else { Finding::warning };
        let finding = report(Rule::DumpByAlias, view.location(), message(first));
        context.report(finding.help("if the keys matter, call `model_dump(by_alias=True)`"));
    }
}

/// The SDK's models accept either spelling.
pub fn is_read_back<'a>(model: &Model<'a>, dump: Node<'a>) -> bool {
    let taker = if dump.parent().is(Kind::Keyword) { dump.parent().parent() } else { dump.parent() };
    let is_whole = dump.parent().name().is_empty();
    is_whole
        && taker.is(Kind::Call)
        && model.types(taker).iter().any(|made| made.origin == Some(taker) && sdk::is_model(made.of))
}

/// What the project does with a dump.
struct Uses<'a> {
    /// The strings that are looked up in it, or in a part of it.
    keys: Vec<Node<'a>>,
    /// It leaves the process as JSON, or as the result of a handler.
    is_sent: bool,
}

impl<'a> Uses<'a> {
    fn of(model: &Model<'a>, dump: Node<'a>) -> Self {
        // The flow analysis leaves tests out, so there only a variable is followed.
        let parts = if model.is_test(dump) {
            let variable = dump.assigned_to().and_then(|target| target.only(Kind::Name));
            variable.into_iter().flat_map(Node::reads).chain([dump]).collect()
        } else {
            model.spread([dump], |part| lookup_in(part).map(|(lookup, _)| lookup))
        };
        let keys = parts.iter().filter_map(|&part| key_tested_in(part).or(lookup_in(part).map(|(_, key)| key)));
        let is_text = dump.callee_name().ends_with("json");
        let wholes = model.spread([dump], container_of);
        let is_sent = wholes.into_iter().any(|whole| is_sent(model, whole, is_text));
        Self { keys: keys.filter(|key| key.is(Kind::String)).collect(), is_sent }
    }

    fn key_names(&self) -> impl Iterator<Item = &'a str> {
        self.keys.iter().filter_map(|key| key.string())
    }

    fn reads(&self, name: &str) -> bool {
        self.key_names().any(|key| key == name)
    }
}

/// The subscript or the call of `get` or `pop` that reads from a mapping, and its key.
fn lookup_in(mapping: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let user = mapping.parent_as(Role::Object)?;
    match user.call().filter(|_| ["get", "pop"].contains(&user.name())) {
        Some(call) => Some((call, call.positional(0)?)),
        None => Some((user, user.child(Role::Key).filter(|_| !user.is_stored())?)),
    }
}

/// For `key in mapping`, the key.
fn key_tested_in(mapping: Node<'_>) -> Option<Node<'_>> {
    mapping.parent().only(Kind::Compare).filter(|test| test.operator().ends_with("in"))?;
    mapping.previous_sibling()
}

/// The display or comprehension that holds a value.
fn container_of(value: Node<'_>) -> Option<Node<'_>> {
    Some(value.parent()).filter(|outer| matches!(outer.kind(), Kind::Dict | Kind::List | Kind::Comprehension))
}

fn is_sent<'a>(model: &Model<'a>, value: Node<'a>, is_text: bool) -> bool {
    let parent = value.parent();
    match parent.kind() {
        Kind::Return => !model.handlers_of(value.owner()).is_empty(),
        Kind::Keyword => parent.name() == "json" || is_text && ["content", "data", "text"].contains(&parent.name()),
        Kind::Call => {
            let name = parent.callee_name();
            ["JSONResponse", "jsonify", "send_json"].contains(&name)
                || model.is_call_of(parent, &["json.dump", "json.dumps"])
                || is_text && ["Response", "send", "send_text", "write", "write_text"].contains(&name)
        }
        _ => false,
    }
}
