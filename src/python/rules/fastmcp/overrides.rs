//! `handler-override`: methods of a server's subclass that fastmcp 4 never calls, or calls in another way.

use super::tables::TABLES;
use super::{Break, members};
use crate::finding::{Finding, Fix};
use crate::python::model::{Model, Value};
use crate::python::patch::Patch;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Passing, Role};
use crate::rule::Rule;

/// Private listings that are still called, but without the `context` of 2.x, and before mounted servers are filtered.
const LISTINGS: [&str; 4] = ["_list_prompts", "_list_resource_templates", "_list_resources", "_list_tools"];

const FILTER_CODE: &str = r#"async def list_tools(self, *, run_middleware: bool = True) -> @{collections.abc.Sequence}[@{fastmcp.tools.Tool}]:
    tools = await super().list_tools(run_middleware=run_middleware)
    if not run_middleware:
        return tools
    shown = {tool.name for tool in await self.OLD_NAME()}
    return [tool for tool in tools if tool.name in shown]"#;

pub fn breaks(model: &Model) -> Vec<Break> {
    let mut breaks = Vec::new();
    for row in &TABLES.members {
        for method in overrides(model, &row.name).filter(|&method| !is_called_by_an_override(model, method)) {
            let message = format!(
                "fastmcp 4 never calls `{}`, so whatever this hides or refuses is open to every client",
                row.name
            );
            let finding =
                Finding::error(Rule::HandlerOverride, method.name_location(), message).help(members::advice(row));
            // A public method of the old name may be the project's own by now.
            breaks.push(Break {
                gone_in: row.gone_in,
                is_guarded: row.to.is_some(),
                finding: finding.fix(filter_in_list_tools(model, method)),
            });
        }
    }
    for method in LISTINGS.iter().flat_map(|name| overrides(model, name)) {
        if method
            .parameters()
            .skip(1)
            .any(|parameter| parameter.passing() == Passing::Positional && parameter.value().is_none())
        {
            let message = format!("fastmcp 4 calls `{}` with no arguments, so every listing fails", method.name());
            let help = format!("override `{}`, or add a `Middleware`", &method.name()[1..]);
            breaks
                .push(Break::new(3, Finding::error(Rule::HandlerOverride, method.name_location(), message).help(help)));
        }
    }
    for method in overrides(model, "http_app") {
        if !method
            .parameters()
            .any(|parameter| parameter.passing() == Passing::Kwargs || parameter.name() == "allowed_hosts")
        {
            let message =
                "fastmcp 4 passes keywords that this `http_app` does not take, so the server does not start over HTTP";
            let finding = Finding::error(Rule::HandlerOverride, method.name_location(), message);
            breaks.push(Break::new(4, finding.help("take `**kwargs`, and pass them on to `super().http_app()`")));
        }
    }
    breaks
}

fn overrides<'a>(model: &Model<'a>, name: &str) -> impl Iterator<Item = Node<'a>> {
    let is_server = |class: Node<'a>| {
        model.instances(Value::Object { class, origin: None }).iter().any(|base| base.of == Type::FastmcpServer)
    };
    model.named(name).filter(move |method| method.is(Kind::Function) && method.class().is_some_and(is_server))
}

fn is_called_by_an_override<'a>(model: &Model<'a>, method: Node<'a>) -> bool {
    let is_in_other_method = |call: &Node<'a>| call.owner() != method && call.owner().class() == method.class();
    model.callers(method).iter().any(is_in_other_method)
}

/// Calls the old method from the public one, if all that it does is to leave tools out.
fn filter_in_list_tools<'a>(model: &Model<'a>, method: Node<'a>) -> Option<Fix> {
    method.class().filter(|&class| model.method(class, "list_tools").is_none())?;
    let is_listing = ["_list_tools_mcp", "_mcp_list_tools"].contains(&method.name());
    if !is_listing || method.parameters().count() != 1 || method.executed().any(may_change_a_tool) {
        return None;
    }
    let mut patch = Patch::new(model);
    for inherited in method
        .named_within(method.name())
        .filter(|mention| mention.object().is_some_and(|base| base.callee_name() == "super"))
    {
        let listing = inherited.call()?.parent().only(Kind::Await)?;
        patch.replace(listing, "[tool.to_mcp_tool() for tool in await self.list_tools(run_middleware=False)]");
    }
    let code = patch.code(method, &FILTER_CODE.replace("OLD_NAME", method.name()));
    patch.define_before(method, &[code])?;
    Some(patch.safe())
}

/// Anything but tests, local variables, and tools that are converted and collected as they are.
fn may_change_a_tool(node: Node) -> bool {
    let is_converted_as_is =
        |call: Node| call.keywords().all(|keyword| ["include_fastmcp_meta", "name"].contains(&keyword.name()));
    let is_kept =
        |made: Node| made.role() == Role::Body || made.call_given().is_some_and(|call| call.callee_name() == "append");
    match node.callee_name() {
        "to_mcp_tool" => !is_converted_as_is(node) || !is_kept(node),
        "append" => {
            node.positional(0).is_some_and(|added| added.is(Kind::Call) && added.callee_name() != "to_mcp_tool")
        }
        "copy" | "extend" | "insert" | "model_copy" | "pop" | "reverse" | "setattr" | "sort" | "sorted" | "update" => {
            true
        }
        _ => node.is_stored() && !node.is(Kind::Name) || is_built_in_comprehension(node),
    }
}

fn is_built_in_comprehension(node: Node) -> bool {
    node.is(Kind::Call) && node.parent_as(Role::Body).is_some_and(|parent| parent.is(Kind::Comprehension))
}
