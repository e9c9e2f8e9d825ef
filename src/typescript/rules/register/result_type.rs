//! `ts-result-type`: v2 types what a low-level handler returns, so a literal that TypeScript widens no longer compiles.

use std::collections::BTreeSet;

use crate::finding::Finding;
use crate::rule::Rule;
use crate::typescript::model::{Model, Value, closure};
use crate::typescript::patch::Patch;
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

/// For each method, the paths from its result to the properties whose type is one of a few strings.
const NARROW_PROPERTIES: [(&str, &str); 5] = [
    ("tools/call", "content.*.type"),
    ("tools/list", "tools.*.inputSchema.type"),
    ("tools/list", "tools.*.outputSchema.type"),
    ("prompts/get", "messages.*.role"),
    ("prompts/get", "messages.*.content.type"),
];
const MESSAGE: &str = "v2 checks the type of a handler's result, and this is too wide for it";

pub fn check<'a>(model: &Model<'a>) -> Vec<Finding> {
    let (mut literals, mut content_types) = (BTreeSet::new(), BTreeSet::new());
    let mut findings = Vec::new();
    let registrations = model.registrations().iter().filter(|found| model.is_moving && found.call.file.is_typescript);
    for registration in registrations {
        for (_, path) in NARROW_PROPERTIES.iter().filter(|(method, _)| Some(*method) == registration.method) {
            let Some((path, key)) = path.rsplit_once('.') else { continue };
            let results = model.functions(registration.handler).flat_map(|handler| model.results(handler));
            let mut holders = Vec::from_iter(results.filter_map(|value| value.holder()));
            for step in path.split('.') {
                let values = holders.iter().flat_map(|&holder| model.property_values(holder, step));
                holders = closure(values.filter_map(|value| value.holder()), |_| None);
            }
            let found = Vec::from_iter(
                holders.iter().filter_map(|object| object.property(key)?.value()?.only(Kind::StringLiteral)),
            );
            content_types.extend(found.iter().filter(|_| path == "content.*").filter_map(|literal| literal.string()));
            literals.extend(found.into_iter().filter(|literal| literal.file.is_typescript));
        }
    }
    let mut annotated = Vec::new();
    for literal in literals.into_iter().filter(|&literal| !has_expected_type(model, literal)) {
        let mut patch = Patch::new(model);
        let place = match tool_variable(literal) {
            Some((name, _)) if annotated.contains(&name) => continue,
            Some((name, suffix)) => {
                annotated.push(name);
                let tool = patch.import_type(name, sdk::SERVER, "Tool");
                patch.insert_after(name, format!(": {tool}{suffix}"));
                name
            }
            None => {
                patch.insert_after(literal, " as const");
                literal
            }
        };
        findings.push(Finding::error(Rule::TsResultType, place.location(), MESSAGE).fix(patch.safe()));
    }
    let signatures =
        model.files().filter(|_| !content_types.is_empty()).flat_map(|file| file.all(Kind::TSPropertySignature));
    for written in signatures.filter(|signature| signature.name() == "content").filter_map(wide_content_type) {
        let mut patch = Patch::new(model);
        let quoted = Vec::from_iter(content_types.iter().map(|name| written.file.style().quoted(name)));
        patch.replace(written, quoted.join(" | "));
        let finding = Finding::error(Rule::TsResultType, written.location(), MESSAGE);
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

/// The variable that holds the tool, or the list of tools, of which this is a schema's `type`. With it comes what
/// follows `Tool` in its type. One that has properties beyond a tool's cannot have that type.
fn tool_variable(literal: Node<'_>) -> Option<(Node<'_>, &'static str)> {
    const TOOL_KEYS: [&str; 8] =
        ["name", "title", "description", "inputSchema", "outputSchema", "annotations", "icons", "_meta"];
    let whole = whole_value(literal);
    let is_tool = |object: Node| {
        object.is(Kind::SpreadElement)
            || (object.property("inputSchema").is_some()
                && object.children().all(|property| TOOL_KEYS.contains(&property.name())))
    };
    let is_list = whole.is(Kind::ArrayExpression) && whole.children().all(is_tool);
    let name = whole
        .stored_as()
        .filter(|name| name.reads().all(|read| read.accessed().is_none_or(|member| member.called().is_some())))?;
    (is_list || is_tool(whole)).then_some((name, if is_list { "[]" } else { "" }))
}
