//! `rmcp-changed-member`, for `Meta`: what was one type is three, so a value may no longer suit its place.

use super::place::declared_at;
use super::renamed::successor_of_meta;
use super::value;
use crate::finding::{Finding, Fix};
use crate::rule::Rule;
use crate::rust::model::{Model, Type};
use crate::rust::patch::layout;
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const PLAIN: &str = "MetaObject";
/// Each wraps a `MetaObject`, and converts from one.
const WRAPPING: [&str; 2] = ["RequestMetaObject", "NotificationMetaObject"];

pub fn check(context: &Context) {
    let model = context.model;
    context.report_all(model.all(FIELD_EXPR).filter_map(|access| inner_map(model, access)));
    // Until a `Meta` is renamed, it is not known which of the three it will be.
    if model.references.iter().any(|(_, api)| api.written == "Meta") {
        return;
    }
    let mentions = ["meta", "_meta", "Meta", PLAIN].into_iter().flat_map(|name| model.named(name));
    let mut seen = rustc_hash::FxHashSet::default();
    let places = mentions.filter_map(place_of).filter(|&(value, _)| seen.insert(value));
    context.report_all(places.filter_map(|(value, place)| mismatch(model, value, place)));
}

/// `meta.0` was the map, and in the two wrapping types is a `MetaObject`, which only dereferences to it.
fn inner_map<'a>(model: &Model<'a>, access: Node<'a>) -> Option<Finding> {
    let meta = access.expression().filter(|_| access.name() == "0" && model.is_leaving(access, 3, 0))?;
    let declared =
        || meta.variable()?.parent().declared_type()?.descendants_of(PATH).find(|&path| model.is(path, PLAIN));
    let is_wrapping =
        model.holds(meta, &WRAPPING) || declared().is_some_and(|path| successor_of_meta(model, path) != PLAIN);
    let is_taken = access.next_in_chain().is_none_or(|next| next.calls(&["clone", "into", "into_iter", "to_owned"]));
    (is_wrapping && is_taken).then(|| {
        let finding =
            Finding::error(Rule::RmcpChangedMember, access.location(), "this is now a `MetaObject`, and no map");
        finding.help("add another `.0`").fix(Fix::safe([access.location().insert_after(".0")]))
    })
}

/// The whole value that a mention is part of or is given, and the field, argument list or statement that takes it.
fn place_of(mention: Node) -> Option<(Node, Node)> {
    let is_call_of_own = |list: &Node| !["Some", "Meta", PLAIN].contains(&list.parent().name());
    let takes = |node: &Node| match node.kind() {
        ARG_LIST => is_call_of_own(node),
        BIN_EXPR => node.child(EQ).is_some(),
        kind => matches!(kind, RECORD_EXPR_FIELD | LET_STMT | STMT_LIST),
    };
    let place = mention.ancestors().find(takes)?;
    let value =
        if place.is(ARG_LIST) { place.expressions().find(|argument| argument.contains(mention)) } else { place.body() };
    Some((value?, place))
}

/// The kind of metadata that a place wants, and whether as an `Option`.
fn wanted<'a>(model: &Model<'a>, value: Node<'a>, place: Node<'a>) -> Option<(Type<'a>, bool)> {
    if let Some(declared) = declared_at(model, value, place) {
        let owned = declared.only(PATH_TYPE).filter(|_| !declared.text().contains('&'))?;
        return Some((model.type_of(owned)?, declared.name() == "Option"));
    }
    // Otherwise it is the field `meta` of one of rmcp's types, or a method that sets that.
    let (owner, is_optional) = if place.is(BIN_EXPR) {
        let field = place.expression()?.only(FIELD_EXPR).filter(|field| field.name() == "meta")?;
        let owner = field.expression()?;
        (owner, !model.holds(owner, &["RequestContext"]))
    } else {
        let setter = Some(place.only(ARG_LIST)?.parent()).filter(|call| call.calls(&["with_meta", "set_meta"]))?;
        let owner = setter.expression()?;
        (owner, model.holds(owner, &["CallToolResult"]))
    };
    Some((model.type_of_member(model.type_of(owner)?, "meta")?, is_optional))
}

fn mismatch<'a>(model: &Model<'a>, value: Node<'a>, place: Node<'a>) -> Option<Finding> {
    let Type::Rmcp(given) = model.type_of(value).filter(|_| model.origin(value).may_precede(3, 0))? else {
        return None;
    };
    let is_meta = |name| name == PLAIN || WRAPPING.contains(&name);
    let (Type::Rmcp(wanted), is_optional) = wanted(model, value, place).filter(|_| is_meta(given))? else {
        return None;
    };
    if !is_meta(wanted) || wanted == given {
        return None;
    }
    let conversion = match (given == PLAIN, wanted == PLAIN) {
        (true, _) => ".into()",
        (_, true) => ".0",
        _ => ".0.into()",
    };
    let edits = match value.wrapped_in("Some") {
        Some(inner) => layout::suffixed(inner, conversion),
        None if is_optional && given == PLAIN => layout::suffixed(value, ".map(Into::into)"),
        None if is_optional => layout::suffixed(value, &format!(".map(|meta| meta{conversion})")),
        None => layout::suffixed(value, conversion),
    };
    let finding = Finding::error(
        Rule::RmcpChangedMember,
        value.location(),
        format!("this is now a `{given}`, and its place takes a `{wanted}`"),
    );
    Some(
        finding
            .help(format!("convert it with `{conversion}`"))
            .fix(value::has_own_type(value).then(|| Fix::safe(edits))),
    )
}
