//! How a tool's return annotation shapes its structured content: `unwrapped-result` and `unstructured-result`.

use crate::finding::{Finding, Severity};
use crate::python::model::{Handler, HandlerKind, Model, Value};
use crate::python::rules::Context;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const FIRST_MINOR_WITH_STRUCTURED_CONTENT: u64 = 10;
const CONTENT_BLOCKS: [&str; 7] =
    ["AudioContent", "Content", "ContentBlock", "EmbeddedResource", "ImageContent", "ResourceLink", "TextContent"];
/// The SDK looks inside these for content blocks.
const SEARCHED_TYPES: [&str; 7] = ["List", "Optional", "Sequence", "Tuple", "Union", "list", "tuple"];
const MAX_ALIASES: usize = 8;

pub fn check(context: &Context) {
    let model = context.model;
    if !context.origin.is_migrating() || context.origin.ran_before(FIRST_MINOR_WITH_STRUCTURED_CONTENT) {
        return;
    }
    let is_tool = |handler: &&Handler| handler.kind == HandlerKind::Tool && handler.server.of == Type::MCPServer;
    let mut tools = Vec::from_iter(model.handlers().iter().filter(is_tool).filter(|tool| !model.is_test(tool.site)));
    for tool in tools.iter().filter(|tool| structured_output(tool).is_none()) {
        keep_structured(context, tool);
    }
    tools.retain(|tool| structured_output(tool) != Some("False"));
    tools.dedup_by_key(|tool| tool.function);
    for tool in tools {
        keep_wrapped(context, tool.function);
    }
}

fn structured_output<'a>(tool: &Handler<'a>) -> Option<&'a str> {
    tool.registration.keyword("structured_output")?.value().map(Node::text)
}

/// 2.x sends no structured content at all for a tool that may return a content block.
fn keep_structured<'a>(context: &Context<'a, '_>, tool: &Handler<'a>) {
    let model = context.model;
    let Some(annotation) = tool.function.annotation() else { return };
    let parts = parts_of(model, annotation, MAX_ALIASES);
    let is_one_of = |part: Node<'a>, classes: &[&str]| {
        let with_bases = |value: &Value<'a>| match *value {
            Value::Class(class) => model.lineage(class).to_vec(),
            other => vec![other],
        };
        let mut paths = model.values(part).iter().flat_map(with_bases).filter_map(Value::path);
        paths.any(|path| sdk::is_sdk_path(path) && path.rsplit('.').next().is_some_and(|name| classes.contains(&name)))
    };
    let (blocks, data): (Vec<_>, Vec<_>) = parts.into_iter().partition(|&part| is_one_of(part, &CONTENT_BLOCKS));
    // The helpers for media have no schema, so 1.x sent no structured content for them either.
    if blocks.is_empty() || data.is_empty() || data.iter().any(|&part| is_one_of(part, &["Audio", "Image"])) {
        return;
    }
    let mut patch = context.patch();
    let fix = patch.add_keyword(tool, "structured_output=True").map(|()| patch.safe());
    let message =
        format!("mcp 2 sends no structured content for this tool, since it may return `{}`", blocks[0].text());
    let finding = Finding::error(Rule::UnstructuredResult, annotation.location(), message);
    context.report(finding.help("register the tool with `structured_output=True`").fix(fix));
}

/// The members of a union and the items of a sequence, at any depth, without `None`.
fn parts_of<'a>(model: &Model<'a>, annotation: Node<'a>, aliases_left: usize) -> Vec<Node<'a>> {
    let within =
        |parts: Vec<Node<'a>>| parts.into_iter().flat_map(|part| parts_of(model, part, aliases_left)).collect();
    let (head, key) = (annotation.object().map_or("", Node::name), annotation.child(Role::Key));
    match annotation.kind() {
        Kind::String | Kind::Binary | Kind::Tuple => within(annotation.children().collect()),
        Kind::Subscript if head == "Annotated" => within(Vec::from_iter(key.and_then(|key| key.children().next()))),
        Kind::Subscript if SEARCHED_TYPES.contains(&head) => within(Vec::from_iter(key)),
        Kind::Name | Kind::Attribute
            if let Some(aliased) = model.sole_value(annotation).filter(|_| aliases_left > 0) =>
        {
            parts_of(model, aliased, aliases_left - 1)
        }
        kind if kind.is_constant() => Vec::new(),
        _ => vec![annotation],
    }
}

/// 1.x sent the result of a `typing.Dict` tool under the key `result`, and 2.4 sends it bare.
fn keep_wrapped<'a>(context: &Context<'a, '_>, function: Node<'a>) {
    let model = context.model;
    let Some(annotation) = function.annotation() else { return };
    let written = annotation.only(Kind::String).and_then(Node::value).unwrap_or(annotation);
    let Some(class) = dict_with_text_keys(model, model.sole_value(written).unwrap_or(written)) else { return };
    let mut patch = context.patch();
    // Every 2.x wraps a `Mapping`, as 1.x did.
    let mapping = patch.import(function, "typing", "Mapping");
    patch.replace(class, mapping);
    let can_fix = annotation.contains(class) && !is_used_as_dict(model, function);
    let severity = if can_fix { Severity::Error } else { Severity::Warning };
    let message = "from mcp 2.4, this tool's structured content is no longer wrapped in `{\"result\": ...}`";
    let finding = Finding::new(Rule::UnwrappedResult, severity, annotation.location(), message);
    let help = "write `Mapping[str, ...]` to keep the wrapper, or `dict[str, ...]` to do without it";
    context.report(finding.help(help).fix(can_fix.then(|| patch.safe())));
}

/// For `Dict[str, ...]`, alone or in `Annotated`, the `Dict`.
fn dict_with_text_keys<'a>(model: &Model<'a>, annotation: Node<'a>) -> Option<Node<'a>> {
    let class = annotation.only(Kind::Subscript)?.object()?;
    let key = annotation.child(Role::Key)?.only(Kind::Tuple)?.children().next()?;
    if class.name() == "Annotated" {
        return dict_with_text_keys(model, key);
    }
    let is_old_dict = model.paths(class).any(|path| ["typing.Dict", "typing_extensions.Dict"].contains(&path));
    (is_old_dict && model.paths(key).any(|path| path == "builtins.str")).then_some(class)
}

/// Would a type checker refuse what a caller does with the result, once that is a `Mapping`?
fn is_used_as_dict<'a>(model: &Model<'a>, function: Node<'a>) -> bool {
    let only_reads = |used: Node<'a>| match used.parent().kind() {
        Kind::Subscript => !used.parent().is_stored(),
        Kind::Attribute => ["get", "items", "keys", "values"].contains(&used.parent().name()),
        Kind::Call => model.run_by(used.parent()).is_empty(),
        Kind::Return | Kind::Assign | Kind::Keyword => false,
        _ => true,
    };
    let results = model.callers(function).into_iter().map(Node::with_await);
    !results.flat_map(super::direct_calls::uses_of).all(only_reads)
}
