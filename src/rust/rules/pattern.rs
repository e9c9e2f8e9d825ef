//! `rmcp-pattern`: patterns and matches that listed all of a type that can now have more.

use crate::finding::{Finding, Fix};
use crate::rule::Rule;
use crate::rust::api::{NAMES, STRUCTS};
use crate::rust::model::Model;
use crate::rust::patch::appended;
use crate::rust::rules::Context;
use crate::rust::rules::literal::LIST_RESULTS;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub fn check(context: &Context) {
    let model = context.model;
    let structs = model.all(RECORD_PAT).filter_map(|pattern| closed_struct(model, pattern));
    let matches = model.all(MATCH_ARM_LIST).filter_map(|arms| closed_match(model, arms));
    context.report_all(
        structs.chain(matches).chain(model.all(LET_STMT).filter_map(|statement| closed_let(model, statement))),
    );
}

fn closed_struct<'a>(model: &Model<'a>, pattern: Node<'a>) -> Option<Finding> {
    let api = model.api_behind(pattern.path()?).filter(|_| !pattern.has_rest() && pattern.field("raw").is_none())?;
    let has_more = match api.member {
        None => {
            STRUCTS.contains_key(api.name) || (LIST_RESULTS.contains(&api.name) && pattern.field("ttl_ms").is_none())
        }
        Some(_) => api.name == "ResourceContents" && pattern.field("meta").is_none(),
    };
    let message = format!("`{}` has more fields than this pattern lists", pattern.name());
    let fix = Fix::safe(appended(pattern.field_list()?, ".."));
    has_more.then(|| Finding::error(Rule::RmcpPattern, pattern.location(), message).help("add `..`").fix(fix))
}

/// A variant of an enum that is now open, within a pattern.
struct Variant<'a> {
    owner: &'a str,
    name: &'a str,
    /// The steps from the whole pattern down to it: each is the name of a pattern or field, and a position in that.
    steps: Vec<(&'a str, usize)>,
}

fn variants<'a>(model: &Model<'a>, whole: Node<'a>) -> Vec<Variant<'a>> {
    let named = whole.descendants().filter(|node| matches!(node.kind(), PATH_PAT | TUPLE_STRUCT_PAT | RECORD_PAT));
    let variant = |pattern: Node<'a>| {
        let api = model.api_behind(pattern.path()?).filter(|api| NAMES.open_enums.contains_key(api.name))?;
        Some(Variant { owner: api.name, name: api.member?, steps: steps_to(pattern, whole) })
    };
    named.filter_map(variant).collect()
}

fn steps_to<'a>(pattern: Node<'a>, whole: Node<'a>) -> Vec<(&'a str, usize)> {
    let inner = pattern.ancestors().take_while(|&node| node != whole);
    let step = |node: Node<'a>| {
        let parent = node.parent();
        match parent.kind() {
            TUPLE_STRUCT_PAT | TUPLE_PAT | SLICE_PAT => {
                Some((parent.name(), parent.patterns().position(|other| other == node)?))
            }
            RECORD_PAT_FIELD => Some((parent.name(), 0)),
            _ => None,
        }
    };
    let mut steps: Vec<_> = inner.filter_map(step).collect();
    steps.reverse();
    steps
}

/// Whether a pattern accepts any value at the place that these steps lead to.
fn is_open(whole: Node, steps: &[(&str, usize)]) -> bool {
    let is_anything = |node: &Node| match node.kind() {
        IDENT_PAT => node.pattern().is_none() && !node.name().starts_with(char::is_uppercase),
        kind => kind == WILDCARD_PAT || kind == REST_PAT,
    };
    whole.descendants().filter(is_anything).any(|node| {
        let mut own = steps_to(node, whole);
        // The `..` of a struct pattern stands for the fields that it does not list.
        if let Some(record) = node.only(REST_PAT).and_then(|rest| rest.parent().parent().only(RECORD_PAT)) {
            let is_variant = record
                .path()
                .is_some_and(|path| path.path().is_some_and(|owner| owner.name().starts_with(char::is_uppercase)));
            return steps.starts_with(&own)
                && steps.get(own.len()).is_some_and(|(field, _)| {
                    record.field(field).is_none() && (!is_variant || field.starts_with(char::is_lowercase))
                });
        }
        if node.is(REST_PAT) && steps.len() >= own.len() && !own.is_empty() {
            let last = own.len() - 1;
            own[last].1 = steps[last].1;
        }
        steps.starts_with(&own)
    })
}

fn closed_match<'a>(model: &Model<'a>, arms: Node<'a>) -> Option<Finding> {
    let patterns: Vec<_> =
        arms.children_of(MATCH_ARM).filter(|arm| arm.child(MATCH_GUARD).is_none()).filter_map(Node::pattern).collect();
    let listed: Vec<_> = patterns.iter().flat_map(|&pattern| variants(model, pattern)).collect();
    let closed = listed.iter().find(|variant| !patterns.iter().any(|&pattern| is_open(pattern, &variant.steps)))?;
    let known = &NAMES.open_enums[closed.owner].0;
    let mut missing: Vec<_> = known
        .iter()
        .filter(|name| !listed.iter().any(|variant| variant.owner == closed.owner && variant.name == *name))
        .collect();
    missing.sort();
    let subject = arms.parent().expression()?;
    let finding = Finding::error(
        Rule::RmcpPattern,
        subject.location(),
        format!("`{}` can have more variants than this `match` lists", closed.owner),
    );
    if known.is_empty() || !missing.is_empty() {
        let names: String = missing.iter().map(|name| format!(", `{name}` among them")).take(1).collect();
        return Some(finding.help(format!("add a `_` arm that says what to do with the others{names}")));
    }
    let arm = format!("_ => unreachable!(\"rmcp 3.16 has no other `{}`\")", closed.owner);
    let note = "A `match` that lists every variant of an rmcp enum got an `unreachable!` arm. Give it a meaning before a later rmcp adds one.";
    Some(finding.help("add a `_` arm").fix(Fix::safe(appended(arms, &arm)).note(note)))
}

fn closed_let<'a>(model: &Model<'a>, statement: Node<'a>) -> Option<Finding> {
    let pattern = statement.pattern().filter(|_| statement.child(LET_ELSE).is_none())?;
    let owner = variants(model, pattern).first()?.owner;
    let finding = Finding::error(
        Rule::RmcpPattern,
        pattern.location(),
        format!("`{owner}` can have more variants than this pattern lists"),
    );
    Some(finding.help("add an `else` block that says what to do with the others"))
}
