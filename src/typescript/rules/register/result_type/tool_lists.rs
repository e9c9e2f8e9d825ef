//! Gives the lists of tools that handlers return the type `Tool[]`.

use std::collections::BTreeSet;

use super::{objects_at, too_wide, whole_value};
use crate::finding::Finding;
use crate::typescript::model::{Model, closure};
use crate::typescript::patch::Patch;
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

const TOOL_KEYS: [&str; 8] =
    ["name", "title", "description", "inputSchema", "outputSchema", "annotations", "icons", "_meta"];

/// Also gives the lists and tools whose literals need no `as const` once the fixes are in.
pub fn check<'a>(model: &Model<'a>, handlers: &[Node<'a>]) -> (Vec<Finding>, BTreeSet<Node<'a>>) {
    let mut typed = BTreeSet::from_iter(objects_at(model, handlers, "tools"));
    typed.retain(|&list| list.file.is_typescript && is_inferred_list(list));
    let mut findings = Vec::from_iter(typed.iter().map(|&list| typed_list(model, list)));
    let mut read_only = BTreeSet::new();
    for &handler in handlers.iter().filter(|handler| handler.file.is_typescript) {
        let tools = objects_at(model, &[handler], "tools.*");
        let is_loose = |tool: &Node<'a>| !tool.ancestors().any(|outer| typed.contains(&outer) || is_declared(outer));
        let (loose, declared): (Vec<_>, Vec<_>) = tools.iter().copied().partition(is_loose);
        read_only.extend(declared.into_iter().flat_map(|tool| read_only_lists(model, tool)));
        let has_read_only_part = loose.into_iter().any(|tool| !read_only_lists(model, tool).is_empty());
        let returned = handler.returned().filter_map(|result| result.only(Kind::ObjectExpression)?.property("tools"));
        for property in returned {
            let Some(list) = property.value() else { continue };
            let is_cast = list.is(Kind::TSAsExpression);
            if has_read_only_part || tools.is_empty() && is_mapped(list) {
                findings.extend((!is_cast).then(|| cast_list(model, property, list, has_read_only_part)));
                typed.extend(&tools);
            }
        }
    }
    findings.extend(read_only.into_iter().filter_map(|list| made_mutable(model, list)));
    let tools = BTreeSet::from_iter(objects_at(model, handlers, "tools.*"));
    let typed_in_code = tools.iter().filter(|tool| tool.file.is_typescript);
    let schemas = typed_in_code.filter_map(|tool| tool.property("inputSchema")?.value());
    for converted in schemas.filter(|schema| matches!(schema.callee_name(), "zodToJsonSchema" | "toJSONSchema")) {
        let mut patch = Patch::new(model);
        let tool = patch.import_type(converted, sdk::SERVER, "Tool");
        patch.insert_after(converted, format!(" as {tool}[{}]", converted.file.style().quoted("inputSchema")));
        findings.push(too_wide(converted).fix(patch.safe()));
    }
    (findings, typed)
}

/// Does the variable that this is given to, or a cast around it, name its type?
fn is_declared(value: Node) -> bool {
    match value.parent().kind() {
        Kind::TSAsExpression => const_assertion(value).is_none(),
        Kind::VariableDeclarator | Kind::PropertyDefinition => value.parent().annotation().is_some(),
        _ => false,
    }
}

/// The values in a tool's schemas that are read-only lists by an `as const`. v2 takes only plain JSON there.
fn read_only_lists<'a>(model: &Model<'a>, tool: Node<'a>) -> Vec<Node<'a>> {
    let schemas = ["inputSchema", "outputSchema"].into_iter().filter_map(|key| tool.property(key)?.value());
    let parts_of =
        |value: Node<'a>| Vec::from_iter(model.objects(value).flat_map(Node::children).filter_map(Node::value));
    let is_read_only = |value: &Node<'a>| {
        let mut lists = model.values(*value).iter().filter_map(|value| value.holder()?.only(Kind::ArrayExpression));
        lists.any(|list| const_assertion(list).or_else(|| const_assertion(whole_value(list))).is_some())
    };
    closure(schemas, parts_of).into_iter().filter(is_read_only).collect()
}

/// `None` for a list that is read-only as a part of something larger.
fn made_mutable<'a>(model: &Model<'a>, list: Node<'a>) -> Option<Finding> {
    let mut patch = Patch::new(model);
    match list.kind() {
        Kind::TSAsExpression if const_assertion(list.first_child()?).is_some() => {
            patch.replace_range(list.file, list.first_child()?.end()..list.end(), "");
        }
        Kind::IdentifierReference if list.parent().is_shorthand() => {
            patch.insert_after(list, format!(": [...{}]", list.text()))
        }
        _ if list.is(Kind::IdentifierReference) || list.is_member() => patch.wrap(list, "[...", "]"),
        _ => return None,
    }
    Some(too_wide(list).fix(patch.safe()))
}

/// The type of what `map` gives is inferred, from tools that the source does not show.
fn is_mapped(list: Node) -> bool {
    let call = list.definition().filter(|&value| !is_declared(value)).unwrap_or(list);
    call.callee_name() == "map" && call.argument(0).is_some_and(|callback| callback.annotation().is_none())
}

fn cast_list<'a>(model: &Model<'a>, property: Node<'a>, list: Node<'a>, is_read_only: bool) -> Finding {
    let mut patch = Patch::new(model);
    // TypeScript refuses to cast a read-only list to a plain one in a single step.
    let step = if is_read_only { " as unknown" } else { "" };
    let cast = format!("{step} as {}[]", patch.import_type(list, sdk::SERVER, "Tool"));
    if property.is_shorthand() {
        patch.insert_after(list, format!(": {}{cast}", list.text()));
    } else if matches!(list.kind(), Kind::ConditionalExpression | Kind::LogicalExpression) {
        patch.wrap(list, "(", &format!("){cast}"));
    } else {
        patch.insert_after(list, cast);
    }
    too_wide(list).fix(patch.safe())
}

/// A list of tools whose type TypeScript infers. It gives each tool's schema the other tools' arguments as
/// `undefined`, which v2 refuses, and `as const` makes the list read-only.
fn is_inferred_list(list: Node) -> bool {
    let whole = whole_value(list);
    let has_type = match whole.parent().kind() {
        Kind::TSAsExpression => const_assertion(list).is_none(),
        Kind::VariableDeclarator | Kind::PropertyDefinition => is_declared(whole),
        _ => whole.owner().annotation().is_some(),
    };
    let has_schemas = list.children().any(|tool| tool.property("inputSchema").is_some());
    list.is(Kind::ArrayExpression) && has_schemas && !has_type
}

/// The `const` of `list as const`.
fn const_assertion(list: Node) -> Option<Node> {
    list.parent().only(Kind::TSAsExpression)?.children().last().filter(|written| written.text() == "const")
}

/// Only a cast allows properties beyond a tool's.
fn typed_list<'a>(model: &Model<'a>, list: Node<'a>) -> Finding {
    let mut patch = Patch::new(model);
    let tools = patch.import_type(list, sdk::SERVER, "Tool") + "[]";
    let has_only_tool_keys =
        list.children().flat_map(Node::children).all(|property| TOOL_KEYS.contains(&property.name()));
    match (const_assertion(list), list.stored_as().filter(|_| has_only_tool_keys)) {
        (Some(assertion), _) => patch.replace(assertion, tools),
        (None, Some(name)) => patch.insert_after(name, format!(": {tools}")),
        (None, None) => patch.insert_after(list, format!(" as {tools}")),
    }
    too_wide(list).fix(patch.safe())
}
