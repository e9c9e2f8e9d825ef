//! `dump-by-alias`: a dump of a protocol model has snake_case keys unless it asks for the aliases.

use crate::finding::{Finding, Safety};
use crate::python::model::{Holder, Model, Value};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    for method in ["model_dump", "model_dump_json", "dict", "json"].into_iter().flat_map(|name| model.named(name)) {
        let Some((call, object)) = method.call().zip(method.object()) else { continue };
        let by_alias = call.keyword("by_alias").and_then(Node::value);
        if by_alias.is_some_and(|it| it.text() != "False") || call.has_unpacked_arguments() || is_read_back(model, call)
        {
            continue;
        }
        let of_type = || model.types(object).iter().find_map(|it| sdk::camel_field_within(it.of));
        let Some(field) = of_type().or_else(|| key_read_from(model, method, object)) else { continue };
        let mut list = List::of(call);
        match by_alias {
            Some(value) => list.set(value.parent(), "by_alias=True"),
            None => list.push("by_alias=True"),
        };
        let mut patch = context.patch();
        // A list of one short item is not worth breaking over lines.
        patch.add(if list.len() == 1 && !call.name_location().text().contains('\n') {
            call.name_location().replace("(by_alias=True)")
        } else {
            list.edit()
        });
        // The project's own models may have aliases that were never meant to be dumped.
        let may_be_own = |value: &Value| matches!(value, Value::Object { class, .. } if !model.is_test(*class));
        let safety = if model.values(object).iter().any(may_be_own) { Safety::Unsafe } else { Safety::Safe };
        let message = format!("on mcp 2 this dump has `{}` where it had `{field}`", sdk::snake_case(field));
        let finding = Finding::error(Rule::DumpByAlias, method.name_location(), message);
        context.report(finding.help("pass `by_alias=True`").fix(patch.fix(safety)));
    }
    check_raw_fields(context);
}

/// `vars(tool)`, `dict(tool)` and `tool.__dict__` have the fields' own names, and take no `by_alias`.
fn check_raw_fields(context: &Context) {
    let model = context.model;
    let calls =
        ["vars", "dict"].into_iter().flat_map(|it| model.named(it)).filter_map(|it| it.only(Kind::Name)?.call());
    let calls = calls.filter_map(|call| Some((call, call.positional(0)?)));
    for (view, object) in calls.chain(model.named("__dict__").filter_map(|it| Some((it, it.object()?)))) {
        let fields = model.types(object).into_iter().flat_map(|it| sdk::fields(it.of));
        if let Some(field) = fields.filter(|field| sdk::is_camel_field(field)).min() {
            let message = format!("on mcp 2 this has the key `{}` where it had `{field}`", sdk::snake_case(field));
            let finding = Finding::warning(Rule::DumpByAlias, view.location(), message);
            context.report(finding.help("if the keys matter, call `model_dump(by_alias=True)`"));
        }
    }
}

/// The SDK's models accept either spelling.
pub fn is_read_back<'a>(model: &Model<'a>, dump: Node<'a>) -> bool {
    let taker = if dump.parent().is(Kind::Keyword) { dump.parent().parent() } else { dump.parent() };
    let is_whole = dump.parent().name().is_empty();
    is_whole
        && taker.is(Kind::Call)
        && model.types(taker).iter().any(|it| it.origin == Some(taker) && sdk::is_model(it.of))
}

/// For an object of unknown type: a field of the protocol that is looked up in its dump.
fn key_read_from<'a>(model: &Model<'a>, method: Node<'a>, object: Node<'a>) -> Option<&'a str> {
    let dump = method.call().filter(|_| method.name() == "model_dump")?;
    let reads = dump.assigned_to().and_then(|it| it.only(Kind::Name)).into_iter().flat_map(Node::reads);
    let key_of = |read: Node<'a>| {
        let user = read.parent_as(Role::Object)?;
        user.child(Role::Key).or_else(|| user.call()?.positional(0))?.string()
    };
    let mut keys = reads.chain([dump]).filter_map(key_of).filter(|key| sdk::is_camel_field(key));
    keys.find(|key| model.holder(object, key) == Holder::Unknown && model.named(key).all(|it| !it.is_stored()))
}
