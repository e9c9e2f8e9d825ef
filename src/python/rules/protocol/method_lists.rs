//! `method-allowlist`: a list of methods that lets an old client begin, and not a new one.

use super::{handwritten, lists, literals};
use crate::finding::Severity;
use crate::protocol::{findings, method};
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};

const REFUSALS: [&str; 6] = ["401", "403", "FORBIDDEN", "HTTP_401_UNAUTHORIZED", "HTTP_403_FORBIDDEN", "UNAUTHORIZED"];

pub fn check(context: &Context) {
    let model = context.model;
    let handshakes = literals::mentions(model, method::INITIALIZE);
    // `handwritten-server` says all that such a server lacks.
    if handshakes.is_empty() || !handwritten::outdated_servers(model).is_empty() {
        return;
    }
    let discoveries = literals::mentions(model, method::DISCOVER);
    for list in handshakes.into_iter().filter_map(list_around) {
        let names: Vec<_> = list.descendants().filter_map(|part| model.constant(part)?.string()).collect();
        let uses = lists::uses(model, list);
        let is_handled_apart = |user: &Node| {
            let place = user.function().unwrap_or(user.statement());
            discoveries.iter().any(|&discovery| place.contains(discovery))
        };
        if !method::lacks_discover(&names) || uses.iter().any(is_handled_apart) || is_only_iterated(&uses) {
            continue;
        }
        let refusal = uses.iter().find_map(|&user| refusal_near(model, user));
        let severity = if refusal.is_some() { context.severity_of_change() } else { Severity::Warning };
        let is_display = matches!(list.kind(), Kind::List | Kind::Set | Kind::Tuple);
        let fix = lists::extended(list, &[method::DISCOVER]).filter(|_| is_display);
        let finding = findings::method_list(severity, list.location()).fix(fix);
        context.report(super::labelled(finding, refusal.map(|status| (status, "a request is refused here"))));
    }
}

/// The display, the alternatives of a pattern, or the chain of comparisons that a name is part of.
fn list_around(name: Node<'_>) -> Option<Node<'_>> {
    let holder = name.parent();
    match holder.kind() {
        Kind::List | Kind::Set | Kind::Tuple => Some(holder),
        Kind::Compare => holder.parent().only(Kind::BooleanOperation),
        Kind::Pattern => holder.ancestors().take_while(|outer| outer.is(Kind::Pattern)).last(),
        _ => None,
    }
}

/// A script that sends each method in turn lets nothing through.
fn is_only_iterated(uses: &[Node]) -> bool {
    let is_iterated = |list: &Node| matches!(list.parent().kind(), Kind::For | Kind::ForClause);
    uses.iter().any(is_iterated) && uses.iter().all(|&list| lists::membership_test(list).is_none())
}

/// An HTTP status of refusal, in the function that consults the list or in one that calls it.
fn refusal_near<'a>(model: &Model<'a>, user: Node<'a>) -> Option<Node<'a>> {
    let function = user.function()?;
    let callers = model.callers(function).into_iter().filter_map(Node::function);
    let mut parts = std::iter::once(function).chain(callers).flat_map(Node::executed);
    parts.find(|part| REFUSALS.contains(&if part.is(Kind::Number) { part.text() } else { part.name() }))
}
