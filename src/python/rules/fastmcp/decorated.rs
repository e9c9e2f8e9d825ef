//! `removed-member`: `@mcp.tool` gave a `FunctionTool` in 2.x, and now gives the function itself.

use super::{Break, servers};
use crate::finding::{Finding, Fix};
use crate::python::model::{Access, Model, Value};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const ATTRIBUTES: [&str; 15] = [
    "annotations",
    "description",
    "disable",
    "enable",
    "enabled",
    "fn",
    "key",
    "name",
    "output_schema",
    "parameters",
    "read",
    "render",
    "run",
    "tags",
    "uri",
];

pub fn breaks(model: &Model) -> Vec<Break> {
    let mentions = ATTRIBUTES.iter().flat_map(|name| model.named(name));
    let attributes = mentions.filter(|mention| mention.is(Kind::Attribute)).filter_map(Access::of);
    let of_decorated = attributes.filter(|access| is_decorated_handler(model, access.object));
    of_decorated
        .map(|access| Break { gone_in: 3, is_guarded: servers::is_guarded(access), finding: finding(access) })
        .collect()
}

fn is_decorated_handler<'a>(model: &Model<'a>, object: Node<'a>) -> bool {
    let is_decorated = |value: &Value<'a>| {
        let Value::Function(function) = *value else { return false };
        let mut handlers = model.handlers_of(function).iter();
        handlers.any(|handler| handler.server.of == Type::FastmcpServer && handler.site.role() == Role::Decorator)
    };
    let values = model.values(object);
    !values.is_empty() && values.iter().all(is_decorated)
}

fn finding(access: Access) -> Finding {
    let message = format!("in fastmcp 4, the decorator gives the plain function, which has no `{}`", access.name);
    let finding = Finding::error(Rule::RemovedMember, access.name_location(), message);
    match access.name {
        "fn" if !access.node.is_stored() => {
            let fix = Fix::safe([access.node.location().replace(access.object.text())]);
            finding.help("use the function itself").fix(access.object.is_atom().then_some(fix))
        }
        "disable" | "enable" | "enabled" => {
            finding.help("call the server's `disable(names={...})` or `enable(names={...})`")
        }
        _ => finding
            .help("get the object with the server's `await get_tool(name)`, `get_prompt(name)` or `get_resource(uri)`"),
    }
}
