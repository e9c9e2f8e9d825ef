//! `rmcp-changed-member`: fields, methods and variants that were renamed, removed or given another type.

use crate::finding::{Edit, Finding, Fix};
use crate::rule::Rule;
use crate::rust::api::{Changed, MEMBERS};
use crate::rust::model::{Model, Type};
use crate::rust::patch::removal;
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub fn check(context: &Context) {
    let model = context.model;
    for changed in &MEMBERS.changed {
        let places = changed.names.0.iter().flat_map(|name| model.named(name)).filter_map(as_member);
        context.report_all(
            places.filter(|&place| applies(model, changed, place)).filter_map(|place| finding(changed, place)),
        );
    }
}

/// The node that selects or declares a member, for a name that may be one.
fn as_member(node: Node) -> Option<Node> {
    let shorthand =
        |kind| node.outer_nodes().take(2).find(|parent| parent.is(kind)).filter(|field| field.child(COLON).is_none());
    match node.kind() {
        PATH_SEGMENT => as_member(node.parent()),
        PATH if node.path().is_none() => shorthand(RECORD_EXPR_FIELD),
        IDENT_PAT => shorthand(RECORD_PAT_FIELD),
        PATH | FIELD_EXPR | METHOD_CALL_EXPR | FN | RECORD_EXPR_FIELD | RECORD_PAT_FIELD => Some(node),
        _ => None,
    }
}

fn applies<'a>(model: &Model<'a>, changed: &Changed, place: Node<'a>) -> bool {
    let named_by = |path: Option<Node<'a>>| model.type_named_by(path?);
    let owner = match place.kind() {
        PATH => named_by(place.path()),
        FN => named_by(place.enclosing(IMPL).and_then(Node::implemented)),
        // `rmcp-struct-literal` knows how to write or drop the other fields.
        RECORD_EXPR_FIELD if changed.new.is_none() => return false,
        FIELD_EXPR if changed.advice.is_some() && is_handed_on(model, place) => return false,
        FIELD_EXPR if copying(place).is_some_and(|statement| statement.start() < place.start()) => return false,
        RECORD_EXPR_FIELD | RECORD_PAT_FIELD => {
            let record = place.parent().parent().path();
            named_by(record.filter(|&path| model.api(path).is_none_or(|api| api.member.is_none())))
        }
        _ => place.expression().and_then(|receiver| model.type_of(receiver)),
    };
    let is_own = || match place.kind() {
        METHOD_CALL_EXPR => !model.declared(FN, place.name()).is_empty(),
        FIELD_EXPR => model.declares_field(place.name()),
        _ => true,
    };
    let is_ours = match owner {
        Some(Type::Rmcp(name)) => changed.owners.has(name),
        Some(_) => false,
        None => changed.is_distinct && !is_own(),
    };
    is_ours
        && !keeps_working(place)
        && changed.until.is_none_or(|(major, minor)| model.origin(place).precedes(major, minor))
}

/// `task: request.task`, in a literal of one of rmcp's types.
fn is_handed_on<'a>(model: &Model<'a>, access: Node<'a>) -> bool {
    let field = Some(access.chain_end().unwrap_or(access).parent())
        .filter(|field| field.is(RECORD_EXPR_FIELD) && field.name() == access.name());
    let owner = field.and_then(|field| model.api(field.enclosing(RECORD_EXPR)?.path()?));
    owner.is_some_and(|owner| {
        Some(Type::Rmcp(owner.name)) == access.expression().and_then(|receiver| model.type_of(receiver))
    })
}

/// The statement `copy.task = request.task;`, for either of its sides.
fn copying(access: Node) -> Option<Node> {
    let assignment = access.parent();
    let (target, name) = (assignment.expression()?, access.name());
    let is_copy =
        target.is(FIELD_EXPR) && target.name() == name && assigned_value(target)?.only(FIELD_EXPR)?.name() == name;
    assignment.parent().only(EXPR_STMT).filter(|_| is_copy)
}

/// A use of a field that does not depend on its type, or that is converted.
fn keeps_working(place: Node) -> bool {
    let is_printed = || place.parent().is(TOKEN_TREE);
    let is_tested = || place.next_in_chain().is_some_and(|next| next.calls(&["is_some", "is_none"]));
    let is_retyped = ["size", "last_modified", "progress", "total"].contains(&place.name());
    let is_converted =
        || assigned_value(place).is_some_and(|value| place.name() == "size" || value.mentions(&["to_rfc3339"]));
    is_retyped && (is_printed() || is_tested() || is_converted())
}

pub fn assigned_value(place: Node) -> Option<Node> {
    let assignment = place.parent().only(BIN_EXPR).filter(|assignment| assignment.child(EQ).is_some())?;
    assignment.expressions().nth(1).filter(|&value| value != place)
}

pub fn error(place: Node, message: &str, help: &str, edits: Option<Vec<Edit>>) -> Finding {
    Finding::error(Rule::RmcpChangedMember, place.name_node().unwrap_or(place).location(), message)
        .help(help)
        .fix(edits.map(Fix::safe))
}

fn finding(changed: &Changed, place: Node) -> Option<Finding> {
    let name = place.name_node()?;
    let Some(new) = &changed.new else {
        let state = if changed.until.is_some() { "has changed in" } else { "is gone from" };
        let edits = copying(place).filter(|_| place.name() == "task").map(|statement| vec![removal(statement)]);
        return Some(error(place, &format!("`{}` {state} rmcp 3", name.text()), changed.advice.as_deref()?, edits));
    };
    let is_shorthand = place.is_shorthand_field();
    let edit = if is_shorthand { place.replace(format!("{new}: {}", place.text())) } else { name.replace(new) };
    Some(error(place, &format!("`{}` is now `{new}`", name.text()), &format!("write `{new}`"), Some(vec![edit])))
}
