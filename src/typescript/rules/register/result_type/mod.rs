//! `ts-result-type`: v2 types what a low-level handler returns, so a literal that TypeScript widens no longer compiles.

mod tool_lists;

use std::collections::BTreeSet;

use crate::finding::Finding;
use crate::protocol::method;
use crate::rule::Rule;
use crate::typescript::model::{Model, Registration, Value, closure};
use crate::typescript::patch::Patch;
use crate::typescript::syntax::{Kind, Node};

/// The path from a tool's result to a property whose type is one of a few strings.
const CONTENT_TYPE: &str = "content.*.type";
/// Such paths in the results of other methods.
const OTHER_NARROW_PROPERTIES: [(&str, &str); 4] = [
    (method::TOOLS.method, "tools.*.inputSchema.type"),
    (method::TOOLS.method, "tools.*.outputSchema.type"),
    (method::GET_PROMPT, "messages.*.role"),
    (method::GET_PROMPT, "messages.*.content.type"),
];

pub fn check<'a>(model: &Model<'a>) -> Vec<Finding> {
    let registrations = Vec::from_iter(model.registrations().iter().filter(|found| is_typed(model, found)));
    let handlers_of = |method| {
        let of_method = registrations.iter().filter(|registration| registration.method == Some(method));
        Vec::from_iter(of_method.flat_map(|registration| model.functions(registration.handler)))
    };
    let (mut findings, typed_tools) = tool_lists::check(model, &handlers_of(method::TOOLS.method));
    let mut literals = BTreeSet::from_iter(literals_at(model, &handlers_of(method::CALL_TOOL), CONTENT_TYPE));
    let content_types = BTreeSet::from_iter(literals.iter().copied().filter_map(Node::string));
    for (method, path) in OTHER_NARROW_PROPERTIES {
        literals.extend(literals_at(model, &handlers_of(method), path));
    }
    let signatures =
        model.files().filter(|_| !content_types.is_empty()).flat_map(|file| file.all(Kind::TSPropertySignature));
    for signature in signatures.filter(|signature| signature.name() == "content") {
        let Some(written) = wide_content_type(signature) else { continue };
        let mut patch = Patch::new(model);
        let quoted = Vec::from_iter(content_types.iter().map(|name| written.file.style().quoted(name)));
        patch.replace(written, quoted.join(" | "));
        let finding = too_wide(written);
        if quoted.len() == 1 {
            findings.push(finding.fix(patch.safe()));
            literals.extend(literals_at(model, &functions_that_promise(model, signature), CONTENT_TYPE));
        } else {
            findings.push(finding.help("use the SDK's `CallToolResult`"));
        }
    }
    let is_widened = |literal: &Node<'a>| {
        literal.file.is_typescript
            && !has_expected_type(model, *literal)
            && !literal.ancestors().any(|outer| typed_tools.contains(&outer))
    };
    for literal in literals.into_iter().filter(is_widened) {
        let mut patch = Patch::new(model);
        patch.insert_after(literal, " as const");
        findings.push(too_wide(literal).fix(patch.safe()));
    }
    findings
}

/// The strings that the results of these functions may hold at a path such as `content.*.type`.
fn literals_at<'a>(model: &Model<'a>, functions: &[Node<'a>], path: &'static str) -> Vec<Node<'a>> {
    let Some((path, key)) = path.rsplit_once('.') else { return Vec::new() };
    let holders = objects_at(model, functions, path);
    holders.into_iter().filter_map(|object| object.property(key)?.value()?.only(Kind::StringLiteral)).collect()
}

/// The functions whose return type holds this property, itself or by the name of its type.
fn functions_that_promise<'a>(model: &Model<'a>, signature: Node<'a>) -> Vec<Node<'a>> {
    let is_declaration =
        |node: &Node| matches!(node.kind(), Kind::TSInterfaceDeclaration | Kind::TSTypeAliasDeclaration);
    let name = signature.ancestors().find(is_declaration).and_then(Node::first_child).map(Node::text);
    let holds_it = |written: Node<'a>| {
        written.contains(signature) || name.is_some_and(|name| written.descendants().any(|part| part.text() == name))
    };
    let files = model
        .files()
        .filter(|file| name.map_or(file.root() == signature.file.root(), |name| file.text().contains(name)));
    let functions = files.flat_map(|file| file.all(Kind::Function).chain(file.all(Kind::ArrowFunctionExpression)));
    functions.filter(|function| function.annotation().is_some_and(holds_it)).collect()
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

/// The objects and lists that the results of these functions may hold at a path such as `tools.*`.
fn objects_at<'a>(model: &Model<'a>, functions: &[Node<'a>], path: &'static str) -> Vec<Node<'a>> {
    let results = functions.iter().flat_map(|&function| model.results(function));
    let mut holders = Vec::from_iter(results.filter_map(|value| value.holder()));
    for step in path.split('.') {
        let values = holders.iter().flat_map(|&holder| model.property_values(holder, step));
        holders = closure(values.filter_map(|value| value.holder()), |_| None);
    }
    holders
}
