//! `in-memory-client`: `Client(server)` takes the place of the helper that tests connected with.

use super::helpers::{self, Entry, Helper, StandIn, entry};
use crate::finding::Finding;
use crate::python::patch::{List, Patch, free_name, quoted};
use crate::python::planner::Behaviour;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

/// A `Client` has these as a `ClientSession` had them, and the `list_` methods too when they are given nothing.
const SHARED: [&str; 6] =
    ["call_tool", "complete", "get_prompt", "read_resource", "set_logging_level", "subscribe_resource"];

const FUNCTION: &str = r#"@@{contextlib.asynccontextmanager}
async def NAME(server: @{typing.Any}, read_timeout_seconds: float | None = None, **options: @{typing.Any}) -> @{collections.abc.AsyncIterator}[@{mcp.ClientSession}]:  # unless ANN401
async def NAME(server: @{mcp.server.Server}[@{typing.Any}] | @{mcp.server.mcpserver.MCPServer}[@{typing.Any}], read_timeout_seconds: float | None = None, **options: object) -> @{collections.abc.AsyncIterator}[@{mcp.ClientSession}]:  # if ANN401
    """Connect to a server in this process, with the `initialize` handshake."""
    async with @{mcp.Client}(server, mode="legacy", read_timeout_seconds=read_timeout_seconds, **options) as client:  # unless ANN401
    async with @{mcp.Client}(server, mode="legacy", read_timeout_seconds=read_timeout_seconds, **@{typing.cast}("dict[str, @{typing.Any}]", options)) as client:  # if ANN401
        yield client.session"#;

pub fn check(context: &Context) {
    let finding = |location| {
        Finding::error(Rule::InMemoryClient, location, "mcp 2 has no `create_connected_server_and_client_session`")
            .help("use `Client(server, mode=\"legacy\")`, whose `session` is the `ClientSession`")
    };
    helpers::replace(
        context,
        &Helper {
            name: "create_connected_server_and_client_session",
            behaviour: Behaviour::ConnectedSession,
            finding,
            rewrite,
            define,
        },
    );
}

fn define<'a>(patch: &mut Patch<'a, '_>, stand_in: &StandIn<'a>) -> String {
    patch.code(stand_in.scope(), &FUNCTION.replace("NAME", &stand_in.name))
}

fn rewrite<'a>(patch: &mut Patch<'a, '_>, call: Node<'a>) -> Option<()> {
    let server = call.argument("server", 0).filter(|_| call.arguments().count() <= 1)?;
    match entry(call)? {
        Entry::Stack(enter) => patch.append(enter.with_await(), ".session"),
        Entry::With(item) => {
            if let Some(target) = item.child(Role::Target).filter(|&target| !is_used_as_client(target)) {
                let (client, statement) = (free_name(call, "client"), item.parent());
                if item.next_sibling().is_some_and(|next| next.is(Kind::WithItem)) {
                    return None;
                }
                patch.insert_before(statement.body().next()?, &format!("{} = {client}.session", target.text()))?;
                patch.replace(target, client);
            }
        }
    }
    let mut list = List::of(call);
    let is_own = || patch.model.named(server.name()).any(Node::is_stored);
    let is_inner = |outer: &Node<'a>| {
        ["_mcp_server", "_lowlevel_server"].contains(&server.name())
            && (patch.model.has_type(*outer, Type::MCPServer) || !is_own())
    };
    if let Some(outer) = server.object().filter(is_inner) {
        list.set(server.parent().only(Kind::Keyword).unwrap_or(server), outer.text());
    }
    let class = patch.import(call, "mcp", "Client");
    patch.replace(call.callee()?, class);
    patch.add(list.push(format!("mode={}", quoted(call, "legacy"))).edit());
    Some(())
}

fn is_used_as_client(target: Node) -> bool {
    let is_shared = |call: Node| {
        let is_bare_listing = call.callee_name().starts_with("list_") && call.child(Role::Argument).is_none();
        SHARED.contains(&call.callee_name()) || is_bare_listing
    };
    target.is(Kind::Name) && target.reads().all(|read| read.attribute().and_then(Node::call).is_some_and(is_shared))
}
