//! `lowlevel-internals`: code that reaches into `Server`, or takes a name that it now has.

use crate::finding::Finding;
use crate::python::model::{Model, Value};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const MIDDLEWARE: &str =
    "append `async def middleware(ctx, call_next)` to `server.middleware`, which sees every message";
const GONE: [(&str, &str); 5] = [
    ("_handle_message", MIDDLEWARE),
    ("_handle_request", MIDDLEWARE),
    ("_handle_notification", MIDDLEWARE),
    ("_get_cached_tool_definition", "look the tool up in your own list"),
    ("_make_error_result", "build `CallToolResult(content=[TextContent(text=...)], is_error=True)`"),
];

/// Free for a project's own use in 1.x. Now each is read-only, or is read by the SDK.
const TAKEN: [&str; 8] = [
    "_notification_handlers",
    "_request_handlers",
    "cache_hints",
    "extensions",
    "get_request_handler",
    "middleware",
    "server_info",
    "session_manager",
];

pub fn check(context: &Context) {
    let model = context.model;
    for (name, help) in GONE {
        let overrides = definitions(model, name)
            .filter(|definition| definition.is(Kind::Function))
            .map(|method| (method.name_location(), format!("mcp 2 never calls `{name}`, so this override is skipped")));
        let uses =
            model.accesses_of(Type::Server, name).into_iter().filter(|access| access.node.callee_name() != "hasattr");
        let uses =
            uses.map(|access| (access.name_location(), format!("the low-level `Server` has no `{name}` in mcp 2")));
        // A method of that name which the project itself calls, and which never calls the SDK's, is its own.
        let is_own = || {
            let callers = |method| model.references(method).len();
            definitions(model, name).all(|method| callers(method) > 0 && method.named_within(name).count() == 1)
        };
        for (location, message) in overrides.filter(|_| context.origin.is_migrating() && !is_own()).chain(uses) {
            context.report(Finding::error(Rule::LowlevelInternals, location, message).help(help));
        }
    }
}

pub fn check_clashes(context: &Context) {
    let model = context.model;
    for name in TAKEN.into_iter().filter(|_| context.origin.is_migrating()) {
        let stores =
            model.accesses_of(Type::Server, name).into_iter().map(|access| access.node).filter(|node| node.is_stored());
        let is_read_only = ["server_info", "session_manager"].contains(&name);
        // An attribute of the class hides a property of the SDK's, which only `server_info` minds.
        let definitions: Vec<_> = definitions(model, name).collect();
        if name == "session_manager" && !definitions.is_empty() {
            continue;
        }
        if let Some(first) = definitions.into_iter().chain(stores).next() {
            let outcome = if is_read_only { "a read-only property of" } else { "used by" };
            let message = format!("`{name}` is {outcome} the low-level `Server` in mcp 2");
            let finding = Finding::error(Rule::LowlevelInternals, first.name_location(), message);
            context.report(finding.help("give your attribute another name"));
        }
    }
}

/// Where the body of a subclass of `Server` defines a name.
fn definitions<'a>(model: &Model<'a>, name: &'a str) -> impl Iterator<Item = Node<'a>> {
    let is_definition =
        |node: &Node| node.scope().is(Kind::Class) && (node.is(Kind::Function) || node.assigned().is_some());
    model.named(name).filter(is_definition).filter(|member| {
        model
            .instances(Value::Object { class: member.scope(), origin: None })
            .iter()
            .any(|base| base.of == Type::Server)
    })
}
