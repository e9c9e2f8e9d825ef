//! Which branches of a program lie on its way to serving stdio, and on the way out again.

use std::iter::successors;

use crate::python::model::Transport;
use crate::python::syntax::{Kind, Node, Role, conditions, leaves};

/// False in a branch that excludes the goal, that ends the program or the way to the goal, or that is for HTTP.
pub fn may_lead_to(node: Node, goal: Option<Node>) -> bool {
    !node.local_ancestors().any(|outer| is_in_dead_end(outer, goal)) && !conditions(node).into_iter().any(is_for_http)
}

/// Is this a statement of a block after which the goal is not reached?
fn is_in_dead_end(statement: Node, goal: Option<Node>) -> bool {
    let holder = statement.parent();
    let holds_goal = |outer: Node| goal.is_some_and(|goal| outer.contains(goal));
    let block = holder.children_as(statement.role());
    if !statement.kind().is_statement() || holder.is(Kind::Module) || block.clone().any(holds_goal) {
        return false;
    }
    let ends_the_way = |last: Node| match last.kind() {
        Kind::Break | Kind::Continue => false,
        // With no goal in this function, its caller goes on.
        Kind::Return => goal.is_some(),
        _ => leaves(last),
    };
    let is_alternative =
        matches!(holder.kind(), Kind::If | Kind::Branch | Kind::Case) && statement.role() == Role::Body;
    let choice = if holder.is(Kind::If) { holder } else { holder.parent() };
    block.last().is_some_and(ends_the_way) || is_alternative && holds_goal(choice)
}

/// Does this outcome of a comparison with the names of transports rule stdio out?
fn is_for_http((test, holds): (Node, bool)) -> bool {
    let named: Vec<_> = test.descendants().filter_map(Node::string).filter_map(Transport::named).collect();
    if !test.is(Kind::Compare) || named.is_empty() {
        return false;
    }
    let is_one_of_named = ["==", "in"].contains(&test.operator()) == holds;
    if is_one_of_named { !named.contains(&Transport::Stdio) } else { named == [Transport::Stdio] }
}

/// What runs when the goal returns. Outside a branch that other commands pass by, only a `finally` counts.
pub fn statements_after(goal: Node) -> Vec<Node> {
    let (mut after, mut goes_on) = (Vec::new(), true);
    for outer in goal.local_ancestors().filter(|outer| outer.kind().is_statement()) {
        goes_on &= !matches!(outer.kind(), Kind::Return | Kind::Match) && !chooses_a_command(outer);
        after.extend(outer.children_as(Role::Finally).filter(|statement| statement.start() > goal.start()));
        let later = successors(outer.next_sibling(), |node| node.next_sibling());
        for statement in later.filter(|node| node.role() == outer.role() && node.kind().is_statement()) {
            after.extend(goes_on.then_some(statement));
            goes_on &= !leaves(statement);
        }
    }
    after
}

/// An `if` that is neither the main guard nor a choice of transport.
fn chooses_a_command(statement: Node) -> bool {
    let is_about_serving = |name: &str| name == "__main__" || Transport::named(name).is_some();
    let test = statement.only(Kind::If).and_then(|choice| choice.child(Role::Test));
    test.is_some_and(|test| !test.descendants().filter_map(Node::string).any(is_about_serving))
}
