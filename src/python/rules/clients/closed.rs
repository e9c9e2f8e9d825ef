//! `closed-connection`: a request on a closed session raises an `MCPError`, and none of anyio's exceptions.

use super::calls;
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::Model;
use crate::python::patch::{free_name, indent_unit};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const OLD: [&str; 2] = ["anyio.BrokenResourceError", "anyio.ClosedResourceError"];
/// The SDK has this subclass of `MCPError` from 2.4.
const NEW: &str = "ConnectionClosedError";
const WIDER: [&str; 4] = ["BaseException", "Exception", "MCPError", "McpError"];

pub fn check(context: &Context) {
    let model = context.model;
    if OLD.iter().all(|path| model.named(path.trim_start_matches("anyio.")).next().is_none()) {
        return;
    }
    for attempt in model.all(Kind::Try) {
        let clauses = || attempt.children().filter(|part| part.is(Kind::Except));
        let in_helpers = calls::made_by(model, clauses().flat_map(Node::body));
        let tests =
            in_helpers.iter().filter(|call| call.callee_name() == "isinstance").filter_map(|call| call.positional(1));
        let mut class_lists = clauses().filter_map(|clause| clause.child(Role::Caught)).chain(tests);
        let Some((classes, old)) = class_lists.find_map(|classes| Some((classes, old_class(model, classes)?))) else {
            continue;
        };
        if catches_new(model, classes)
            || knows_new_error(attempt)
            || knows_new_error(classes.owner()) && classes.owner() != attempt.owner()
        {
            continue;
        }
        let Some(request) = request_in(model, attempt) else { continue };
        let message = format!("mcp 2 raises an `MCPError` when the connection is closed, not `{}`", old.name());
        let finding = Finding::new(Rule::ClosedConnection, context.severity_of_change(), old.location(), message);
        let help =
            format!("catch `MCPError` and test its `code` for `CONNECTION_CLOSED`, or from mcp 2.4 catch `{NEW}`");
        let fix = test_code(context, classes).unwrap_or_else(|| add_new_class(context, classes));
        context.report(finding.label(request.location(), "raised by this request").help(help).fix(fix));
    }
}

/// The classes of a clause or a test, also where a constant holds them.
fn members<'a>(model: &Model<'a>, classes: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    classes.descendants().flat_map(|part| model.sole_value(part).unwrap_or(part).descendants())
}

fn old_class<'a>(model: &Model<'a>, classes: Node<'a>) -> Option<Node<'a>> {
    members(model, classes)
        .find(|&class| class.kind().is_expression() && model.paths(class).any(|path| OLD.contains(&path)))
}

fn catches_new<'a>(model: &Model<'a>, classes: Node<'a>) -> bool {
    members(model, classes).any(|class| class.name() == NEW || WIDER.contains(&class.name()))
}

fn knows_new_error(code: Node) -> bool {
    code.descendants().any(|part| ["CONNECTION_CLOSED", NEW].contains(&part.name()) || part.text() == "-32000")
}

/// A failure inside the `with` of a session leaves it in an exception group, which the clause never caught.
fn request_in<'a>(model: &Model<'a>, attempt: Node<'a>) -> Option<Node<'a>> {
    let made = calls::made_by(model, attempt.body());
    let opens_session =
        |call: &Node<'a>| call.parent().is(Kind::WithItem) && model.constructed(*call) == Some(Type::ClientSession);
    let is_request = |call: &Node<'a>| {
        let is_session = |receiver| {
            [Type::Client, Type::ClientSession, Type::ClientSessionGroup].iter().any(|&of| model.has_type(receiver, of))
        };
        call.receiver().is_some_and(is_session) && !call.callee_name().starts_with("__")
            || model.is_presumed_session_call(*call)
    };
    made.iter().copied().find(is_request).filter(|_| !made.iter().any(opens_session))
}

/// Catches `MCPError` too, and raises it again if it has another code. No other clause may be waiting for it.
fn test_code<'a>(context: &Context<'a, '_>, classes: Node<'a>) -> Option<Fix> {
    let (model, mut patch) = (context.model, context.patch());
    let clause = classes.parent_as(Role::Caught)?;
    let mut clauses = clause.parent().children().filter(|part| part.is(Kind::Except));
    let is_for_groups = clause.text().trim_start_matches("except").trim_start().starts_with('*');
    if is_for_groups || clauses.any(|other| other.child(Role::Caught).is_none_or(|caught| catches_new(model, caught))) {
        return None;
    }
    let (class, closed) =
        (patch.import(clause, "mcp", "MCPError"), patch.import(clause, "mcp.types", "CONNECTION_CLOSED"));
    let is_named = !clause.name().is_empty();
    let error = if is_named { clause.name().to_owned() } else { free_name(clause, "error") };
    let binding = if is_named { String::new() } else { format!(" as {error}") };
    patch.replace(classes, with_class(classes, &class) + &binding);
    let guard = format!("if isinstance({error}, {class}) and {error}.code != {closed}:\n{}raise", indent_unit(clause));
    patch.insert_before(clause.body().next()?, &guard)?;
    Some(patch.fix(if context.origin.is_migrating() { Safety::Safe } else { Safety::Unsafe }))
}

/// Unsafe, since mcp 2.4 needs Python 3.11.
fn add_new_class<'a>(context: &Context<'a, '_>, classes: Node<'a>) -> Fix {
    let mut patch = context.patch();
    let class = patch.import(classes, "mcp", NEW);
    patch.replace(classes, with_class(classes, &class));
    patch.fix(Safety::Unsafe)
}

fn with_class(classes: Node, added: &str) -> String {
    match classes.children().last().filter(|_| classes.is(Kind::Tuple)) {
        Some(last) => {
            let (head, tail) = classes.text().split_at(last.end() - classes.start());
            format!("{head}, {added}{tail}")
        }
        None if classes.name().ends_with("Error") || classes.is(Kind::Binary) => {
            format!("({}, {added})", classes.text())
        }
        None => format!("(*{}, {added})", classes.text()),
    }
}
