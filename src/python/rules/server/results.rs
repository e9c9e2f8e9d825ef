//! `unwrapped-result`: 1.x sent the result of a `typing.Dict` tool under the key `result`, and 2.4 sends it bare.

use crate::finding::{Finding, Severity};
use crate::python::model::{Handler, HandlerKind, Model};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const FIRST_MINOR_WITH_STRUCTURED_CONTENT: u64 = 10;

pub fn check(context: &Context) {
    let model = context.model;
    if !context.origin.is_migrating() || context.origin.ran_before(FIRST_MINOR_WITH_STRUCTURED_CONTENT) {
        return;
    }
    let is_tool = |handler: &&Handler| handler.kind == HandlerKind::Tool && handler.server.of == Type::MCPServer;
    let tools = model.handlers().iter().filter(is_tool).filter(|tool| is_structured(tool) && !model.is_test(tool.site));
    let mut functions: Vec<_> = tools.map(|tool| tool.function).collect();
    functions.dedup();
    for function in functions {
        let Some(annotation) = function.annotation() else { continue };
        let written = annotation.only(Kind::String).and_then(Node::value).unwrap_or(annotation);
        let Some(class) = dict_with_text_keys(model, model.sole_value(written).unwrap_or(written)) else { continue };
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
}

fn is_structured(tool: &Handler) -> bool {
    let switch = tool.registration.keyword("structured_output").and_then(Node::value);
    switch.is_none_or(|switch| switch.text() != "False")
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
