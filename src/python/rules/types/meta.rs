//! `request-meta`: the `meta` of a request or notification is a dictionary.

use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{Access, Holder, Model};
use crate::python::patch::quoted;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{File, Kind, Node};
use crate::rule::Rule;

const DICTIONARY_METHODS: [&str; 8] = ["copy", "get", "items", "keys", "pop", "setdefault", "update", "values"];
const TOKEN: &str = "progressToken";

pub fn check(context: &Context) {
    let model = context.model;
    let has_telling_name = |file: &File| file.names().any(|(name, _)| is_like_meta(name));
    let files = model.files.iter().filter(|file| has_telling_name(file) || file.text().contains(TOKEN));
    let accesses = files.flat_map(|file| file.all(Kind::Attribute).chain(file.all(Kind::Call))).filter_map(Access::of);
    let may_be_meta = |access: &Access| access.name == TOKEN || speaks_of_meta(access.object);
    for access in accesses.filter(may_be_meta).filter(|access| !DICTIONARY_METHODS.contains(&access.name)) {
        let is_meta = is_typed(model, access) || context.origin.is_migrating() && is_of_request_meta(model, access);
        if is_meta && !is_also_read_as_dictionary(access) {
            let message = format!("`meta` is a dictionary in mcp 2, with no attribute `{}`", access.name);
            let finding = Finding::error(Rule::RequestMeta, access.name_location(), message);
            let help = format!("read it by key, as in `meta.get(\"{}\")`", key_of(access.name));
            context.report(finding.help(help).fix(fix(context, access)));
        }
    }
    for keyword in model.constructions(Type::RequestMeta).into_iter().filter_map(|call| call.keyword(TOKEN)) {
        let fix = Fix::safe([keyword.name_location().replace(key_of(TOKEN))]);
        let finding =
            Finding::error(Rule::RequestMeta, keyword.name_location(), "this key is `progress_token` in mcp 2");
        context.report(finding.help("write `progress_token=`").fix(fix));
    }
}

/// Spares the model a question about every attribute in the project.
fn speaks_of_meta(object: Node) -> bool {
    let bindings = object.only(Kind::Name).into_iter().flat_map(Node::variable);
    let sources =
        bindings.filter_map(|binding| binding.assigned().or(binding.annotation())).flat_map(Node::descendants);
    sources.chain([object]).any(|source| is_like_meta(source.name()))
}

fn is_like_meta(name: &str) -> bool {
    name.as_bytes().windows(4).any(|part| part == b"meta") || name.ends_with("Meta")
}

fn is_typed<'a>(model: &Model<'a>, access: Access<'a>) -> bool {
    model.types(access.object).iter().any(|instance| matches!(instance.of, Type::RequestMeta | Type::NotificationMeta))
}

pub fn is_of_request_meta<'a>(model: &Model<'a>, access: Access<'a>) -> bool {
    is_typed(model, access)
        || access.name == TOKEN
            && access.object.name().ends_with("meta")
            && model.holder(access.object, TOKEN) != Holder::Other
}

/// Code that asks whether it has a dictionary suits both generations.
fn is_also_read_as_dictionary(access: Access) -> bool {
    let mut tests = access.node.owner().named_within("isinstance").filter_map(Node::call);
    tests.any(|test| test.positional(0).is_some_and(|tested| tested.text() == access.object.text()))
}

fn key_of(name: &str) -> &str {
    if name == TOKEN { "progress_token" } else { name }
}

fn fix<'a>(context: &Context<'a, '_>, access: Access<'a>) -> Option<Fix> {
    let Access { node, object, name } = access;
    let (meta, key, mut patch) = (object.text(), quoted(node, key_of(name)), context.patch());
    let tail = node.file.source.at(object.end()..node.end());
    let is_double = context.model.holder(object, TOKEN) == Holder::Double && object.is(Kind::Attribute);
    match (node.callee_name(), name) {
        _ if !object.is_atom() => return None,
        ("", "model_dump" | "dict") => patch.replace(node.call()?, format!("dict({meta})")),
        ("", "model_extra") => patch.add(tail.delete()),
        ("getattr", "model_extra") => patch.replace(node, meta),
        (_, _) if name.starts_with("model_") || name.starts_with("__") => return None,
        ("", _) if node.is_stored() && is_double => {
            patch.add(tail.delete());
            patch.wrap(node.assigned()?, format!("{{{key}: "), "}");
        }
        ("", TOKEN) if !node.is_stored() => patch.add(tail.replace(format!(".get({key})"))),
        ("", _) => patch.add(tail.replace(format!("[{key}]"))),
        // These two also took the `None` of a request without metadata.
        ("getattr", _) => {
            let default = node
                .positional(2)
                .filter(|default| !default.is(Kind::None))
                .map(|default| format!(", {}", default.text()));
            patch.replace(node, format!("({meta} or {{}}).get({key}{})", default.unwrap_or_default()));
        }
        ("hasattr", _) => patch.replace(node, format!("({key} in ({meta} or {{}}))")),
        _ => return None,
    }
    // The whole of it now holds the token too, under its new key.
    let is_whole = name.starts_with("model_") || name == "dict";
    Some(patch.fix(if is_whole || !is_traced(context.model, access) { Safety::Unsafe } else { Safety::Safe }))
}

/// A variable's name suggests the fix. Only its type, or an attribute that it was read from, proves it right.
fn is_traced<'a>(model: &Model<'a>, access: Access<'a>) -> bool {
    let mut sources = model.sole_value(access.object).unwrap_or(access.object).descendants().filter_map(Access::of);
    is_typed(model, access) || sources.any(|source| source.name.ends_with("meta"))
}
