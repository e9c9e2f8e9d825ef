//! `unordered-tools`: tools that are registered or listed by a loop over a set.

use crate::finding::Finding;
use crate::python::model::{HandlerKind, Model};
use crate::python::rules::Context;
use crate::python::rules::protocol::members;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    let registrations = members::uses(model, &[Type::MCPServer, Type::FastmcpServer], &["add_tool", "tool"]);
    let listers =
        model.handlers().iter().filter(|it| it.kind == HandlerKind::LowLevel("list_tools") && !model.is_test(it.site));
    let listers: Vec<_> = listers.map(|handler| handler.function).collect();
    let results = listers.iter().flat_map(|it| it.executed()).filter_map(|it| it.only(Kind::Return)?.value());
    let returned =
        results.map(|it| it.argument("tools", usize::MAX).unwrap_or(it)).map(|it| model.sole_value(it).unwrap_or(it));
    let built = members::constructions(model, &[Type::Tool]).into_iter().filter(|_| !listers.is_empty());
    let made =
        registrations.iter().map(|access| access.node).chain(built).flat_map(Node::local_ancestors).chain(returned);
    let is_sorted_later = |node: Node| {
        let sorts = |it: Node| it.start() > node.end() && ["sort", "sorted"].contains(&it.callee_name());
        !listers.is_empty() && node.function().is_some_and(|it| it.executed().any(sorts))
            || node.parent().callee_name() == "sorted"
    };
    let mut sets: Vec<_> = made.flat_map(iterated).filter(|&it| is_set(model, it, 4) && !is_sorted_later(it)).collect();
    sets.sort_unstable();
    sets.dedup();
    for set in sets {
        let message =
            "the tools come in the order of a set, which changes with each process and defeats the clients' caches";
        context.report(
            Finding::warning(Rule::UnorderedTools, set.location(), message)
                .help("loop over `sorted(...)`, or use a list"),
        );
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
            let mut results =
                model.run_by(node).into_iter().flat_map(Node::executed).filter_map(|it| it.only(Kind::Return)?.value());
            results.any(|result| is_set(model, result, depth))
        }
        _ => model.sole_value(node).is_some_and(|value| is_set(model, value, depth)),
    }
}
