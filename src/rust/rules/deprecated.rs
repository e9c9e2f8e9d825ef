//! `rmcp-deprecated`: sampling, roots and logging, which the protocol is retiring.

use super::{Context, under_rule};
use crate::finding::{Finding, Location, Severity};
use crate::protocol::deprecation::Deprecation;
use crate::rule::Rule;
use crate::rust::model::{Model, Type};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const METHODS: [(&str, Deprecation); 6] = [
    ("enable_logging", Deprecation::Logging),
    ("notify_logging_message", Deprecation::Logging),
    ("enable_sampling", Deprecation::Sampling),
    ("create_message", Deprecation::Sampling),
    ("enable_roots", Deprecation::Roots),
    ("list_roots", Deprecation::Roots),
];

pub fn check(context: &Context) {
    let model = context.model;
    for (method, deprecation) in METHODS {
        context.report_all(model.method_calls(method).filter_map(|call| finding(model, call, deprecation)));
    }
}

fn finding<'a>(model: &Model<'a>, call: Node<'a>, deprecation: Deprecation) -> Option<Finding> {
    let Type::Rmcp(_) = model.type_of(call.expression()?)? else { return None };
    let finding = under_rule(Rule::RmcpDeprecated, deprecation.warning(call.name_node()?.location()));
    let Some(denial) = denial(model, call) else { return Some(finding) };
    Some(Finding { severity: Severity::Error, ..finding }.label(denial, "this makes it a compile error"))
}

/// The attribute or the setting that refuses deprecated code here, unless a nearer one allows it.
fn denial<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Location> {
    let outer = model.ancestors_in_crate(call);
    let mut levels =
        outer.flat_map(|item| item.children_of(ATTR)).filter(|level| level.mentions(&["warnings", "deprecated"]));
    match levels.find(|level| ["allow", "expect", "deny", "forbid"].contains(&level.name())) {
        Some(level) => ["deny", "forbid"].contains(&level.name()).then(|| level.location()),
        None => model.cargo.denial_of_deprecated(model.package(call)?),
    }
}
