//! What must be so for a place to be reached.

use super::{Kind, Node, Role};

/// The tests of the `if` statements around a node, and of earlier ones that leave, with the outcome that leads to it.
pub fn conditions(node: Node) -> Vec<(Node, bool)> {
    let mut conditions = Vec::new();
    for inner in node.local_ancestors() {
        let holder = inner.parent();
        let is_choice = matches!(holder.kind(), Kind::If | Kind::Branch | Kind::Conditional);
        if is_choice && inner.role() != Role::Test {
            conditions.extend(holder.child(Role::Test).map(|test| (test, inner.role() == Role::Body)));
        }
        let earlier = std::iter::successors(inner.previous_sibling(), |node| node.previous_sibling());
        if inner.is(Kind::Branch) {
            let tests = earlier.filter_map(|branch| branch.only(Kind::Branch)?.child(Role::Test));
            conditions.extend(tests.map(|test| (test, false)));
        } else if inner.kind().is_statement() && !holder.is(Kind::Module) {
            let exits = earlier.filter(|other| {
                other.is(Kind::If) && other.role() == inner.role() && other.body().last().is_some_and(leaves)
            });
            conditions.extend(exits.filter_map(|exit| Some((exit.child(Role::Test)?, false))));
        }
    }
    conditions
}

/// Does this statement never go on to the next?
pub fn leaves(statement: Node) -> bool {
    let is_exit = |call: Node| ["exit", "_exit", "quit"].contains(&call.callee_name());
    matches!(statement.kind(), Kind::Return | Kind::Raise | Kind::Continue | Kind::Break)
        || statement.is(Kind::ExpressionStatement) && statement.value().is_some_and(is_exit)
}

/// The classes of a `try` statement's clauses, or of `with pytest.raises(...)` and `with suppress(...)`.
pub fn caught_by(block: Node<'_>) -> Vec<Node<'_>> {
    let managers = block.children().filter_map(|item| item.only(Kind::WithItem)?.value());
    let catchers = managers.filter(|manager| ["assertRaises", "raises", "suppress"].contains(&manager.callee_name()));
    block.children().filter_map(|clause| clause.child(Role::Caught)).chain(catchers.flat_map(Node::arguments)).collect()
}
