//! `rmcp-changed-member`: fields, methods and variants that were renamed, removed or given another type.

use crate::finding::{Edit, Finding, Fix};
use crate::rule::Rule;
use crate::rust::api::{Changed, MEMBERS};
use crate::rust::model::{Model, Type};
use crate::rust::patch::removal;
use crate::rust::rules::{Context, undecided};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub const IF_OF_RMCP: &str = "if this value is one of rmcp's";

pub fn check(context: &Context) {
    let model = context.model;
    for changed in &MEMBERS.changed {
        let places = changed.names.iter().flat_map(|name| model.named(name)).filter_map(as_member);
        context.report_all(places.filter_map(|place| check_place(model, changed, place)));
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

fn check_place<'a>(model: &Model<'a>, changed: &Changed, place: Node<'a>) -> Option<Finding> {
    let is_old = changed.until.is_none_or(|(major, minor)| model.origin(place).precedes(major, minor));
    if !is_old || is_left_to_others(model, changed, place) || keeps_working(changed, place) {
        return None;
    }
    let may_be_own = || match place.kind() {
        METHOD_CALL_EXPR => !model.declared(FN, place.name()).is_empty(),
        FIELD_EXPR => model.declares_field(place.name()),
        _ => true,
    };
    // A name of one word, such as `task`, is too common to mean anything.
    let is_suspect = || {
        place.name().contains('_')
            && model.origin(place).may_precede(3, 0)
            && place.expression().is_some_and(|receiver| model.is_of_unknown_type(receiver))
    };
    match owner_of(model, place) {
        Some(Type::Rmcp(name)) if changed.owners.has(name) => finding(changed, place),
        None if changed.is_distinct && !may_be_own() => finding(changed, place),
        None if is_suspect() && !may_be_own() => Some(undecided(finding(changed, place)?, IF_OF_RMCP)),
        _ => None,
    }
}

fn owner_of<'a>(model: &Model<'a>, place: Node<'a>) -> Option<Type<'a>> {
    match place.kind() {
        PATH => model.type_named_by(place.path().filter(|&owner| may_name_rmcp(model, owner))?),
        FN => model.type_named_by(place.enclosing(IMPL)?.implemented()?),
        RECORD_EXPR_FIELD | RECORD_PAT_FIELD => {
            let record = place.parent().parent().path()?;
            let is_variant = model.api(record).is_some_and(|api| api.member.is_some());
            model.type_named_by(record).filter(|_| !is_variant)
        }
        _ => model.type_of(place.expression()?),
    }
}

/// An alias of that name is left out of the known words, since nearly every file has a `Result`.
fn may_name_rmcp(model: &Model, path: Node) -> bool {
    model.has_known_word(path) || path.name() == "Result"
}

/// `rmcp-struct-literal` writes or drops the fields of a literal, and a copy is reported at its left side.
fn is_left_to_others<'a>(model: &Model<'a>, changed: &Changed, place: Node<'a>) -> bool {
    let is_source_of_copy = || copying(place).is_some_and(|statement| statement.start() < place.start());
    match place.kind() {
        RECORD_EXPR_FIELD => changed.new.is_none(),
        FIELD_EXPR => (changed.advice.is_some() && is_handed_on(model, place)) || is_source_of_copy(),
        _ => false,
    }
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
fn keeps_working(changed: &Changed, place: Node) -> bool {
    let is_retyped = !changed.converted_by.0.is_empty();
    let is_printed = place.parent().is(TOKEN_TREE);
    let is_tested = place.next_in_chain().is_some_and(|next| next.calls(&["is_some", "is_none"]));
    // `retyped` converts the value.
    let is_new_size = place.name() == "size" && assigned_value(place).is_some();
    let statement = place.ancestors().find(|node| matches!(node.parent().kind(), STMT_LIST | RECORD_EXPR_FIELD_LIST));
    let is_converted =
        statement.is_some_and(|statement| changed.converted_by.iter().any(|word| statement.mentions(&[word])));
    is_retyped && (is_printed || is_tested || is_new_size || is_converted)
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
        let mut help = changed.advice.clone()?;
        if changed.until.is_some() {
            help += "\nif this is still reported once the code compiles, ignore it with a comment";
        }
        return Some(error(place, &format!("`{}` {state} rmcp 3", name.text()), &help, edits));
    };
    let is_shorthand = place.is_shorthand_field();
    let edit = if is_shorthand { place.replace(format!("{new}: {}", place.text())) } else { name.replace(new) };
    Some(error(place, &format!("`{}` is now `{new}`", name.text()), &format!("write `{new}`"), Some(vec![edit])))
}
