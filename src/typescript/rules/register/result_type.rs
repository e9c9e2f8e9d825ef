//! `ts-result-type`: v2 types what a low-level handler returns, so a literal that TypeScript widens no longer compiles.

use std::collections::BTreeSet;

use crate::finding::Finding;
use crate::protocol::method;
use crate::rule::Rule;
use crate::typescript::model::{Model, Registration, Value, closure};
use crate::typescript::patch::Patch;
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

/// For each method, the paths from its result to the properties whose type is one of a few strings.
const NARROW_PROPERTIES: [(&str, &str); 5] = [
    (method::CALL_TOOL, "content.*.type"),
    (method::TOOLS.method, "tools.*.inputSchema.type"),
    (method::TOOLS.method, "tools.*.outputSchema.type"),
    (method::GET_PROMPT, "messages.*.role"),
    (method::GET_PROMPT, "messages.*.content.type"),
];
const TOOL_KEYS: [&str; 8] =
    ["name", "title", "description", "inputSchema", "outputSchema", "annotations", "icons", "_meta"];

pub fn check<'a>(model: &Model<'a>) -> Vec<Finding> {
    let (mut literals, mut content_types) = (BTreeSet::new(), BTreeSet::new());
    let mut findings = Vec::new();
    let registrations = model.registrations().iter().filter(|found| is_typed(model, found));
    for registration in registrations {
        for (_, path) in NARROW_PROPERTIES.iter().filter(|(method, _)| Some(*method) == registration.method) {
            let Some((path, key)) = path.rsplit_once('.') else { continue };
            let holders = objects_at(model, registration.handler, path);
            let found = Vec::from_iter(
                holders.iter().filter_map(|object| object.property(key)?.value()?.only(Kind::StringLiteral)),
            );
            content_types.extend(found.iter().filter(|_| path == "content.*").filter_map(|literal| literal.string()));
            literals.extend(found.into_iter().filter(|literal| literal.file.is_typescript));
        }
    }
    let list_handlers = model
        .registrations()
        .iter()
        .filter(|found| is_typed(model, found) && found.method == Some(method::TOOLS.method));
    let (mut lists, mut tools) = (BTreeSet::new(), BTreeSet::new());
    for registration in list_handlers {
        lists.extend(objects_at(model, registration.handler, "tools"));
        tools.extend(objects_at(model, registration.handler, "tools.*"));
    }
    lists.retain(|&list| list.file.is_typescript && is_inferred_list(list));
    findings.extend(lists.iter().map(|&list| typed_list(model, list)));
    let schemas =
        tools.iter().filter(|tool| tool.file.is_typescript).filter_map(|tool| tool.property("inputSchema")?.value());
    for converted in schemas.filter(|schema| matches!(schema.callee_name(), "zodToJsonSchema" | "toJSONSchema")) {
        let mut patch = Patch::new(model);
        let tool = patch.import_type(converted, sdk::SERVER, "Tool");
        patch.insert_after(converted, format!(" as {tool}[{}]", converted.file.style().quoted("inputSchema")));
        findings.push(too_wide(converted).fix(patch.safe()));
    }
    literals.retain(|&literal| {
        !has_expected_type(model, literal) && !literal.ancestors().any(|outer| lists.contains(&outer))
    });
    for literal in literals {
        let mut patch = Patch::new(model);
        patch.insert_after(literal, " as const");
        findings.push(too_wide(literal).fix(patch.safe()));
    }
    let signatures =
        model.files().filter(|_| !content_types.is_empty()).flat_map(|file| file.all(Kind::TSPropertySignature));
    for written in signatures.filter(|signature| signature.name() == "content").filter_map(wide_content_type) {
        let mut patch = Patch::new(model);
        let quoted = Vec::from_iter(content_types.iter().map(|name| written.file.style().quoted(name)));
        patch.replace(written, quoted.join(" | "));
        let finding = too_wide(written);
        findings.push(if quoted.len() == 1 {
            finding.fix(patch.safe())
        } else {
            finding.help("use the SDK's `CallToolResult`")
        });
    }
    findings
}

/// The `string` in `content: { type: string; text: string }[]`.
fn wide_content_type(content: Node) -> Option<Node> {
    let named = content
        .descendants()
        .filter(|node| node.is(Kind::IdentifierReference))
        .filter_map(|name| Some(name.binding()?.parent()));
    let mut signatures = std::iter::once(content).chain(named).flat_map(Node::descendants);
    let is_of_text = |node: &Node| {
        node.is(Kind::TSPropertySignature) && node.name() == "type" && node.parent().property("text").is_some()
    };
    signatures.find(is_of_text)?.annotation()?.only(Kind::TSStringKeyword)
}

/// The expression that a literal is a part of, up to where it is stored, returned or passed on.
fn whole_value(literal: Node) -> Node {
    use Kind::*;
    let is_part = |node: &Node| {
        matches!(
            node.parent().kind(),
            ObjectProperty | ObjectExpression | ArrayExpression | ConditionalExpression | SpreadElement
        )
    };
    literal.ancestors().find(|node| !is_part(node)).unwrap_or(literal)
}

fn has_expected_type<'a>(model: &Model<'a>, literal: Node<'a>) -> bool {
    let whole = whole_value(literal);
    let parent = whole.parent();
    match parent.kind() {
        Kind::TSAsExpression | Kind::TSSatisfiesExpression => true,
        Kind::VariableDeclarator | Kind::PropertyDefinition => parent.annotation().is_some(),
        Kind::ReturnStatement | Kind::ArrowFunctionExpression => {
            let function = whole.owner();
            let is_inline_handler =
                model.registrations_of(function).any(|registration| registration.handler == function);
            is_inline_handler
                || function.annotation().is_some()
                || function.stored_as().is_some_and(|name| name.parent().annotation().is_some())
        }
        Kind::CallExpression => {
            let list = parent.receiver().and_then(Node::binding).map(Node::parent);
            list.is_some_and(|list| list.annotation().is_some())
                || model
                    .values(parent.first_child().unwrap_or(parent))
                    .iter()
                    .any(|value| matches!(value, Value::Function(_)))
        }
        _ => false,
    }
}

fn is_typed(model: &Model, registration: &Registration) -> bool {
    model.is_moving && registration.call.file.is_typescript
}

fn too_wide(place: Node) -> Finding {
    Finding::error(
        Rule::TsResultType,
        place.location(),
        "v2 checks the type of a handler's result, and this does not fit it",
    )
}

/// The objects and lists that a handler's result may hold at a path such as `tools.*`.
fn objects_at<'a>(model: &Model<'a>, handler: Node<'a>, path: &'static str) -> Vec<Node<'a>> {
    let results = model.functions(handler).flat_map(|function| model.results(function));
    let mut holders = Vec::from_iter(results.filter_map(|value| value.holder()));
    for step in path.split('.') {
        let values = holders.iter().flat_map(|&holder| model.property_values(holder, step));
        holders = closure(values.filter_map(|value| value.holder()), |_| None);
    }
    holders
}

/// A list of tools whose type TypeScript infers. It gives each tool's schema the other tools' arguments as
/// `undefined`, which v2 refuses, and `as const` makes the list read-only.
fn is_inferred_list(list: Node) -> bool {
    let whole = whole_value(list);
    let is_declared = match whole.parent().kind() {
        Kind::TSAsExpression => const_assertion(list).is_none(),
        Kind::VariableDeclarator | Kind::PropertyDefinition => whole.parent().annotation().is_some(),
        _ => whole.owner().annotation().is_some(),
    };
    let has_schemas = list.children().any(|tool| tool.property("inputSchema").is_some());
    list.is(Kind::ArrayExpression) && has_schemas && !is_declared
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
