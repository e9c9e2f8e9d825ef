//! Which code of one function runs together with which.

use crate::typescript::syntax::{Kind, Node};

/// Whether this statement, or the last one of this block, ends the process.
pub fn ends_process(statement: Node) -> bool {
    let is_exit = |call: Node| call.calls_global("process", "exit");
    last_statement(statement).first_child().is_some_and(|expression| is_exit(expression.unwrapped()))
        || (statement.is_block()
            && statement.children().any(|inner| inner.is(Kind::ExpressionStatement) && ends_process(inner)))
}

/// Whether the function goes no further after this statement or block.
pub fn leaves_function(statement: Node) -> bool {
    matches!(last_statement(statement).kind(), Kind::ReturnStatement | Kind::ThrowStatement) || ends_process(statement)
}

fn last_statement(statement: Node) -> Node {
    let has_statements = |block: &Node<'_>| block.is_block() && block.first_child().is_some();
    let mut last = statement;
    while has_statements(&last) {
        last = last.children().last().unwrap_or(last);
    }
    last
}

/// Whether this node is one of the ways that an `if`, `switch`, `try`, `?:`, `&&` or `||` may go.
pub fn is_branch(node: Node) -> bool {
    use Kind::*;
    let is_choice =
        matches!(node.parent().kind(), IfStatement | SwitchStatement | ConditionalExpression | LogicalExpression);
    (is_choice && node.previous_sibling().is_some()) || node.is(CatchClause)
}

/// The branches around a node, within its function.
pub fn branches_around(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.local_ancestors().filter(|&outer| is_branch(outer))
}

/// Whether one call of their function can run both nodes.
pub fn may_run_together(first: Node, second: Node) -> bool {
    let (earlier, later) = (first.min(second), first.max(second));
    let excludes_later = |branch: Node| {
        let holder = later.statement_in(branch.parent());
        let is_alternative = match branch.parent().kind() {
            Kind::SwitchStatement => holder.is_some() && last_statement(branch).is(Kind::BreakStatement),
            Kind::IfStatement | Kind::ConditionalExpression => holder.is_some(),
            _ => false,
        };
        let body = if branch.is(Kind::CatchClause) { branch.children().last().unwrap_or(branch) } else { branch };
        is_alternative || leaves_function(body)
    };
    let is_returned = earlier.local_ancestors().any(|outer| outer.is(Kind::ReturnStatement) && !outer.contains(later));
    !is_returned && !branches_around(earlier).filter(|branch| !branch.contains(later)).any(excludes_later)
}
