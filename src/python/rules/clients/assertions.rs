//! `outdated-assertion`: a test expects what 1.x said, in a place where the SDK chooses the words.

use crate::finding::Finding;
use crate::protocol::code::{INVALID_PARAMS, METHOD_NOT_FOUND};
use crate::python::model::{Access, HandlerKind, Instance, Model, Value};
use crate::python::rules::Context;
use crate::python::rules::exceptions::explains_tool_errors;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, caught_by};
use crate::rule::Rule;

const SCHEMAS: [&str; 4] = ["inputSchema", "input_schema", "outputSchema", "output_schema"];
const AREAS: [&str; 9] =
    ["completion", "initialize", "logging", "notifications", "ping", "prompts", "resources", "tasks", "tools"];

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let tools = || {
        model
            .handlers()
            .iter()
            .filter(|handler| handler.kind == HandlerKind::Tool && handler.server.of == Type::MCPServer)
    };
    let (has_tools, has_json_tools) = (tools().next().is_some(), tools().any(|tool| gives_json(model, tool.function)));
    let report = |node: Node, message, help| {
        context.report(Finding::warning(Rule::OutdatedAssertion, node.location(), message).help(help));
    };
    for assertion in model.all(Kind::Assert).filter(|&assertion| model.is_test(assertion)) {
        let Some(test) = assertion.children().next() else { continue };
        let strings = || test.descendants().filter(|node| node.is(Kind::String));
        let reads =
            |names: &[&str]| test.descendants().filter_map(Access::of).any(|access| names.contains(&access.name));
        let has_own_tools = || assertion.owner().named_within("_tool_manager").next().is_some();
        let reads_schema = || reads(&SCHEMAS) || reads(&["parameters"]) && has_own_tools();
        if let Some(cap) = strings().find(|&string| is_cap_on_sdk(string)) {
            report(cap, "this test holds `mcp` below 2", "expect the new requirement, or delete the test");
        } else if let Some(json) =
            strings().find(|string| has_json_tools && string.text().contains("\": ") && reads(&["text"]))
        {
            let message = "from mcp 2.4, the JSON text of a tool's result has no spaces or line breaks";
            report(json, message, "compare `json.loads(text)`, or the structured content");
        } else if let Some(title) = strings().find(|&key| has_tools && is_generated_title(key) && reads_schema()) {
            report(title, "from mcp 2.4, a generated schema has no titles", "expect none");
        } else if let Some(code) = test.descendants().find(|node| ["-32602", "INVALID_PARAMS"].contains(&node.text()))
            && follows_unknown_method(assertion)
        {
            report_unknown_method(context, code);
        }
    }
    let below_server = [(Type::ToolManager, "call_tool"), (Type::ServerTool, "run")];
    for call in below_server.into_iter().flat_map(|(of, name)| model.method_calls(of, name)) {
        let types = call.receiver().map(|receiver| model.types(receiver)).unwrap_or_default();
        let shows_all =
            |holder: &Instance<'a>| explains_tool_errors(context, Instance { of: Type::MCPServer, ..*holder });
        if model.is_test(call) && call.local_ancestors().any(reads_exception) && types.iter().any(shows_all) {
            let message = "mcp 2 hides the text of a tool's exception here, unless it is a `ToolError`";
            report(call, message, "go through the server's `call_tool()`, or read the exception's `__cause__`");
        }
    }
}

fn report_unknown_method<'a>(context: &Context<'a, '_>, code: Node<'a>) {
    let mut patch = context.patch();
    let new = match code.kind() {
        Kind::Unary => METHOD_NOT_FOUND.to_string(),
        _ => patch.import(code, "mcp.types", "METHOD_NOT_FOUND"),
    };
    patch.replace(code, new);
    let message = format!("mcp 2 answers an unknown method with {METHOD_NOT_FOUND}, not {INVALID_PARAMS}");
    let finding = Finding::error(Rule::OutdatedAssertion, code.location(), message);
    context.report(finding.help(format!("expect {METHOD_NOT_FOUND}")).fix(patch.safe()));
}

/// Does the SDK write this tool's result as JSON?
fn gives_json<'a>(model: &Model<'a>, tool: Node<'a>) -> bool {
    let is_data = |value: &Value| {
        matches!(value, Value::Object { .. }) || value.literal().is_some_and(|display| display.is(Kind::Dict))
    };
    tool.annotation().is_some_and(|annotation| annotation.text().to_lowercase().contains("dict"))
        || model.returned(tool).iter().any(is_data)
}

fn is_cap_on_sdk(string: Node) -> bool {
    let has_cap = |text: &str| {
        text.split_once("<2").is_some_and(|(_, rest)| rest.trim_matches(['.', '0']).is_empty() || rest.starts_with(','))
    };
    let is_sdk = |text: &str| {
        let rest = text.trim_start_matches('^').strip_prefix("mcp");
        rest.is_some_and(|rest| !rest.starts_with(|letter: char| letter.is_alphanumeric() || "-_.".contains(letter)))
    };
    string.string().is_some_and(has_cap) && string.owner().descendants().filter_map(Node::string).any(is_sdk)
}

/// Is the last request that the test spells out, before this place, for a method that the protocol lacks?
fn follows_unknown_method(assertion: Node) -> bool {
    let earlier = assertion.owner().descendants().filter(|node| node.is(Kind::Dict) && node.end() < assertion.start());
    let last =
        earlier.filter(|body| body.item("jsonrpc").is_some()).filter_map(|request| request.item("method")).next_back();
    let area = last.and_then(Node::string).and_then(|method| method.split('/').next());
    area.is_some_and(|area| !AREAS.contains(&area))
}

/// `schema["title"]`, or `"title": "..."` in an expected schema; not a property of that name.
fn is_generated_title(key: Node) -> bool {
    let holder = key.parent();
    key.string() == Some("title")
        && match holder.kind() {
            Kind::Dict => {
                holder.item("title").is_some_and(|title| title.is(Kind::String)) && holder.item("type").is_some()
            }
            Kind::Subscript => {
                holder.parent().is(Kind::Compare)
                    && holder.parent().children().any(|side| side.is(Kind::String))
                    && holder.parent().operator() == "=="
            }
            _ => false,
        }
}

/// `with pytest.raises(..., match=...)`, or with a name for the exception.
fn reads_exception(block: Node) -> bool {
    let is_read = |raises: Node| raises.keyword("match").is_some() || raises.parent().children().count() > 1;
    block.is(Kind::With) && caught_by(block).into_iter().map(Node::parent).any(is_read)
}
