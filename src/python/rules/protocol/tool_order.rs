//! `unordered-tools`: tools that are registered or listed by a loop over a set.

use crate::protocol::findings;
use crate::python::model::{HandlerKind, Model};
use crate::python::rules::Context;
use crate::python::rules::protocol::members;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

/// How many variables or calls away a set may be.
const DEPTH: usize = 4;

pub fn check(context: &Context) {
    let model = context.model;
    let listers = model.handlers().iter().filter(|handler| handler.kind == HandlerKind::LowLevel("list_tools"));
    let listers: Vec<_> =
        listers.filter(|handler| !model.is_test(handler.site)).map(|handler| handler.function).collect();
    let registrations = members::uses(model, &[Type::MCPServer, Type::FastmcpServer], &["add_tool", "tool"]);
    let built = members::constructions(model, &[Type::Tool]).into_iter().filter(|_| !listers.is_empty());
    let around_tools = registrations.iter().map(|access| access.node).chain(built).flat_map(Node::local_ancestors);
    let listed = listers.iter().flat_map(|&lister| lister.returned_values()).map(|result| {
        let tools = result.argument("tools", usize::MAX).unwrap_or(result);
        model.sole_value(tools).unwrap_or(tools)
    });
    let is_sorted_later = |set: Node| {
        let sorts = |call: Node| call.start() > set.end() && ["sort", "sorted"].contains(&call.callee_name());
        !listers.is_empty() && set.function().is_some_and(|function| function.executed().any(sorts))
            || set.parent().callee_name() == "sorted"
    };
    let sources = around_tools.chain(listed).flat_map(iterated);
    let mut sets: Vec<_> = sources.filter(|&source| is_set(model, source, DEPTH) && !is_sorted_later(source)).collect();
    sets.sort_unstable();
    sets.dedup();
    for set in sets {
        context
            .report(findings::unordered_tools(set.location(), "a set").help("loop over `sorted(...)`, or use a list"));
    }
}

/// What a loop, a comprehension or `list()` goes through.
fn iterated(node: Node) -> Vec<Node> {
    match node.kind() {
        Kind::For => node.value().into_iter().collect(),
        Kind::Comprehension if node.parent().callee_name() != "sorted" => {
            node.children().filter_map(|clause| clause.only(Kind::ForClause)?.child(Role::Value)).collect()
        }
        Kind::Call if node.callee_name() == "list" => node.positional(0).into_iter().collect(),
        _ => Vec::new(),
    }
}

fn is_set<'a>(model: &Model<'a>, node: Node<'a>, depth: usize) -> bool {
    let Some(depth) = depth.checked_sub(1) else { return false };
    match node.kind() {
        Kind::Set => true,
        Kind::Comprehension => node.text().starts_with('{') && node.child(Role::Key).is_none(),
        Kind::Binary => node.children().any(|operand| is_set(model, operand, depth)),
        Kind::Call if model.is_call_of(node, &["builtins.set", "builtins.frozenset"]) => true,
        Kind::Call => {
            model.run_by(node).into_iter().flat_map(Node::returned_values).any(|result| is_set(model, result, depth))
        }
        _ => model.sole_value(node).is_some_and(|value| is_set(model, value, depth)),
    }
}
