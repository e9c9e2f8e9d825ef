//! `fastmcp-result`: results of tools that fastmcp 4 sends in another shape.

use super::servers;
use crate::finding::Finding;
use crate::python::model::HandlerKind;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let (model, origin) = (context.model, context.origin);
    for handler in servers::handlers(model, HandlerKind::Tool).filter(|_| origin.ran_fastmcp_before(4)) {
        if let Some(keyword) = handler.registration.keyword("output_schema") {
            if keyword.value().is_some_and(|schema| !schema.is(Kind::None)) {
                let message = "fastmcp 4 sends a result that breaks this schema, where it sent an error before";
                let help = "check the result in the tool, or give the tool a return annotation instead";
                context.report(Finding::warning(Rule::FastmcpResult, keyword.name_location(), message).help(help));
            }
            continue;
        }
        let Some(annotation) = handler.function.annotation() else { continue };
        if let Some(replacement) = with_item_type(annotation) {
            let mut patch = context.patch();
            let replacement = patch.code(annotation, replacement);
            patch.replace(annotation, replacement);
            let message = "fastmcp 4 sends no structured content for a list whose items may be anything";
            let finding = Finding::error(Rule::FastmcpResult, annotation.location(), message);
            context.report(finding.help("give the type of the items").fix(patch.safe()));
        } else if annotation.name() == "bytes" && origin.ran_fastmcp_before(3) {
            let message =
                "fastmcp 4 sends `bytes` as bare text with no structured content, where 2.x sent a JSON string";
            let help = "return a `str`, or a `File` from `fastmcp.utilities.types`";
            context.report(Finding::error(Rule::FastmcpResult, annotation.location(), message).help(help));
        }
    }
}

/// For `list`, `list[Any]` and their like: an annotation that allows as much, and that fastmcp makes a schema of.
fn with_item_type(annotation: Node) -> Option<&'static str> {
    let subscript = annotation.only(Kind::Subscript);
    let items = subscript.and_then(|subscript| subscript.child(Role::Key));
    let is_any = |items: Node| items.name() == "Any" || items.text().replace(' ', "") == "Any,...";
    match subscript.and_then(Node::object).unwrap_or(annotation).name() {
        _ if !items.is_none_or(is_any) => None,
        // A `list[str]` is no `list[object]` to a type checker.
        "list" | "List" | "Sequence" => Some("@{collections.abc.Sequence}[object]"),
        "tuple" | "Tuple" => Some("tuple[object, ...]"),
        _ => None,
    }
}
