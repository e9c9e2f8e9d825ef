//! Questions about `fastmcp` servers that several rules ask, and the edits that they share.

use super::tables::{Member, TABLES};
use crate::python::model::{Access, Handler, HandlerKind, Model, Value};
use crate::python::patch::Patch;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role, caught_by};

/// Calls that run a coroutine to its end and give its result.
const RUNNERS: [&str; 2] = ["run", "run_until_complete"];

/// The calls whose keywords reach a server's constructor, those of `from_openapi()` and its like included.
pub fn constructions<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let factories = ["as_proxy", "create_proxy", "from_fastapi", "from_openapi"];
    let mut calls = model.constructions(Type::FastmcpServer);
    calls.extend(factories.iter().flat_map(|factory| calls_of(model, factory)));
    calls.sort_unstable();
    calls.dedup();
    calls
}

/// Is this a call of a function or class of the package?
pub fn is_of_fastmcp<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    call.callee().is_some_and(|callee| model.paths(callee).any(|path| sdk::is_within(path, "fastmcp")))
}

/// The calls of a class or a function of the package, by its name.
pub fn calls_of<'a>(model: &Model<'a>, name: &str) -> Vec<Node<'a>> {
    model.named(name).filter_map(Node::call).filter(|&call| is_of_fastmcp(model, call)).collect()
}

pub fn uses<'a>(model: &Model<'a>, name: &str) -> Vec<Access<'a>> {
    model.accesses_of(Type::FastmcpServer, name)
}

/// The uses of an attribute on objects that cannot be traced, unless the project has an attribute of that name itself.
pub fn untraced_uses<'a>(model: &Model<'a>, name: &str) -> Vec<Access<'a>> {
    let is_own = |mention: Node| mention.is_stored() || mention.is(Kind::Function);
    if model.named(name).any(|mention| is_own(mention) && !model.is_test(mention)) {
        return Vec::new();
    }
    let accesses = model.accesses_named(name);
    accesses.filter(|access| !model.is_test(access.node) && model.values(access.object).is_empty()).collect()
}

/// Does the code go on if the attribute is missing?
pub fn is_guarded(access: Access) -> bool {
    let is_probe =
        |node: Node| node.callee_name() == "hasattr" || node.callee_name() == "getattr" && node.positional(2).is_some();
    let tells_versions_apart = |name: &str| {
        let is_changed = |row: &Member| row.name == name || row.to.as_deref() == Some(name);
        name == access.name
            || TABLES.members.iter().any(is_changed)
            || TABLES.managers.iter().any(|manager| manager.name == name)
            || TABLES.members_since_3.iter().any(|member| member == name)
    };
    let probes_it = |node: Node| {
        let probe = Access::of(node).filter(|_| is_probe(node));
        probe.is_some_and(|probe| probe.object.text() == access.object.text() && tells_versions_apart(probe.name))
    };
    let catches_it = |block: Node| caught_by(block).iter().any(|class| class.name() == "AttributeError");
    is_probe(access.node)
        || access.node.owner().executed().any(probes_it)
        || access.node.local_ancestors().any(catches_it)
}

/// For a wrapper that was made with `functools.wraps`, the handler is the function whose name and docstring it has.
pub fn handlers<'a>(model: &Model<'a>, kind: HandlerKind<'a>) -> impl Iterator<Item = Handler<'a>> {
    let of_kind =
        model.handlers().iter().filter(move |handler| handler.server.of == Type::FastmcpServer && handler.kind == kind);
    let mut unwrapped = Vec::from_iter(
        of_kind.map(|&handler| Handler { function: wrapped(model, &handler).unwrap_or(handler.function), ..handler }),
    );
    unwrapped.sort_by_key(|handler| (handler.site, handler.function));
    unwrapped.dedup_by_key(|handler| (handler.site, handler.function));
    unwrapped.into_iter()
}

fn wrapped<'a>(model: &Model<'a>, handler: &Handler<'a>) -> Option<Node<'a>> {
    let wraps = handler.function.decorators().find(|&decorator| model.is_call_of(decorator, &["functools.wraps"]))?;
    let is_wrapped_on_the_spot = handler.site.role() != Role::Decorator && handler.site.is(Kind::Call);
    let given = if is_wrapped_on_the_spot { handler.site.positional(0) } else { wraps.positional(0) };
    model.values_of(given).into_iter().find_map(Value::function)
}

/// The name under which clients see a tool, prompt or resource.
pub fn registered_name<'a>(model: &Model<'a>, handler: &Handler<'a>) -> Option<&'a str> {
    let is_named_first = handler.kind != HandlerKind::Resource;
    let first = handler.registration.positional(0).filter(|&first| is_named_first && first != handler.site);
    match handler.registration.keyword("name").and_then(Node::value).or(first) {
        Some(name) => model.constant(name)?.string(),
        None => (!handler.registration.has_unpacked_arguments()).then(|| handler.function.name()),
    }
}

/// Adds statements for a server right after it is built. `$` in them stands for the server.
pub fn configure<'a>(patch: &mut Patch<'a, '_>, construction: Node<'a>, code: &str) -> Option<()> {
    let is_in_subclass = construction.callee_name() == "__init__";
    let own_instance = construction.function().filter(|_| is_in_subclass).and_then(|method| method.parameters().next());
    let server = own_instance.map(Node::name).or_else(|| construction.assigned_to().map(Node::text))?;
    let lines = code.lines().map(|line| line.replacen('$', server, 1));
    patch.insert_after(construction.statement(), &Vec::from_iter(lines).join("\n"))
}

/// The expression that waits for a call of a coroutine function: its `await`, or `asyncio.run(...)` around it.
pub fn waiting_for(call: Node) -> Option<Node> {
    let runner = call.parent_as(Role::Argument).filter(|outer| RUNNERS.contains(&outer.callee_name()));
    call.parent().only(Kind::Await).or(runner)
}

/// The text before and after a collection that makes a dictionary of it.
pub fn keyed(at: Node, item: &str, key: &str, condition: &str) -> (String, String) {
    // In an f-string, a brace after a brace is text.
    let (open, close) = if at.parent().is(Kind::FString) { ("(", ")") } else { ("", "") };
    (format!("{open}{{{key}: {item} for {item} in "), format!("{condition}}}{close}"))
}
