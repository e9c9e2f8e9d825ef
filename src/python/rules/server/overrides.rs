//! `handler-override`: the server now passes a context to `call_tool`, `read_resource` and `get_prompt`.

use super::direct_calls::{takes_a_sequence, uses_of};
use crate::finding::Finding;
use crate::python::model::{Model, Value};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Passing};
use crate::rule::Rule;

/// With the number of arguments that each is given.
const METHODS: [(&str, usize); 3] = [("call_tool", 3), ("read_resource", 2), ("get_prompt", 3)];

pub fn check(context: &Context) {
    let model = context.model;
    for (name, arguments) in METHODS {
        for method in model.named(name).filter(|&method| is_override(model, method)) {
            if !accepts(method, arguments) {
                add_context(context, method);
            }
            if name == "call_tool" {
                check_results(context, method);
            }
        }
        let stores = model.accesses_of(Type::MCPServer, name).into_iter().map(|it| it.node).filter(|it| it.is_stored());
        for store in stores.filter(|&store| context.origin.is_migrating() && !model.is_test(store)) {
            let message =
                format!("a replaced `{name}` now answers clients too, and is given a context as its last argument");
            let finding = Finding::error(Rule::HandlerOverride, store.location(), message);
            context
                .report(finding.help("1.x kept calling the original; accept `context` and pass it on, or remove this"));
        }
    }
}

pub fn is_override<'a>(model: &Model<'a>, method: Node<'a>) -> bool {
    let bases = method.class().map(|class| model.instances(Value::Object { class, origin: None }));
    bases.is_some_and(|bases| bases.iter().any(|base| base.of == Type::MCPServer))
}

fn accepts(method: Node, arguments: usize) -> bool {
    let count = |passing| method.parameters().filter(|parameter| parameter.passing() == passing).count();
    count(Passing::Args) > 0 || count(Passing::Positional) > arguments
}

fn calls_of_base(method: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let calls = method.named_within(method.name()).filter_map(Node::call);
    calls.filter(|call| call.receiver().is_some_and(|it| it.callee_name() == "super"))
}

fn add_context<'a>(context: &Context<'a, '_>, method: Node<'a>) {
    let mut patch = context.patch();
    let is_taken = method.named_within("context").any(|it| matches!(it.kind(), Kind::Name | Kind::Parameter));
    let name = if is_taken { "mcp_context" } else { "context" };
    let class = patch.import(method, "mcp.server.mcpserver", "Context");
    let mut list = List::of(method);
    let position = list.codes().position(|code| code.starts_with('*')).unwrap_or(list.len());
    patch.add(list.insert(position, format!("{name}: {class} | None = None")).edit());
    calls_of_base(method).for_each(|call| patch.add(List::of(call).push(format!("context={name}")).edit()));
    let message = format!("`{}` is now given a context too, so every request to it fails", method.name());
    let finding = Finding::error(Rule::HandlerOverride, method.name_location(), message);
    context.report(finding.help("accept `context`, and pass it on").fix(patch.safe()));
}

/// 1.x made a result of a list or a mapping.
fn check_results<'a>(context: &Context<'a, '_>, method: Node<'a>) {
    let model = context.model;
    let inherited = calls_of_base(method).flat_map(|call| uses_of(call.with_await()));
    let is_tested = |used: &Node| used.parent().callee_name() == "isinstance" && context.origin.is_migrating();
    for used in inherited.filter(|used| takes_a_sequence(*used) || is_tested(used)) {
        let message = "`call_tool()` now gives a `CallToolResult`, where 1.x gave a list or a pair";
        let finding = Finding::error(Rule::CallToolResult, used.location(), message);
        context.report(finding.help("read its `content` and `structured_content`, and return a `CallToolResult`"));
    }
    for value in method.executed().filter_map(|node| node.only(Kind::Return)?.value()) {
        let shapes: Vec<_> =
            model.values(value).iter().filter(|it| matches!(it, Value::Literal(_) | Value::Many(_))).collect();
        if shapes.is_empty() || model.has_type(value, Type::CallToolResult) && !value.is(Kind::List) {
            continue;
        }
        let is_list = shapes
            .iter()
            .all(|shape| shape.literal().is_none_or(|it| matches!(it.kind(), Kind::List | Kind::Comprehension)));
        let mut patch = context.patch();
        let class = patch.import(value, "mcp.types", "CallToolResult");
        patch.wrap(value, format!("{class}(content="), ")");
        let finding =
            Finding::error(Rule::HandlerOverride, value.location(), "`call_tool` must now return a `CallToolResult`");
        context.report(finding.help("return `CallToolResult(content=[...])`").fix(is_list.then(|| patch.safe())));
    }
}
