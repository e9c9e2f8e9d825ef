//! `rmcp-deprecated`: sampling, roots and logging, which the protocol is retiring.

use crate::finding::{Finding, Location, Severity};
use crate::rule::Rule;
use crate::rust::model::{Model, Type};
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const LOGGING: (&str, &str) = ("logging to the client", "log to stderr, or through `tracing`");
const SAMPLING: (&str, &str) = ("sampling", "call a model's API from the server");
const ROOTS: (&str, &str) = ("roots", "take the paths as tool arguments or configuration");
const METHODS: [(&str, (&str, &str)); 6] = [
    ("enable_logging", LOGGING),
    ("notify_logging_message", LOGGING),
    ("enable_sampling", SAMPLING),
    ("create_message", SAMPLING),
    ("enable_roots", ROOTS),
    ("list_roots", ROOTS),
];

pub fn check(context: &Context) {
    let model = context.model;
    for (method, (feature, advice)) in METHODS {
        let calls = model.method_calls(method).filter(|call| {
            call.expression().is_some_and(|receiver| matches!(model.type_of(receiver), Some(Type::Rmcp(_))))
        });
        context.report_all(calls.filter_map(|call| {
            let message = format!("`{method}` is deprecated with {feature}, and the compiler warns of it");
            let finding = Finding::warning(Rule::RmcpDeprecated, call.name_node()?.location(), message).help(advice);
            Some(match denial(model, call) {
                Some(place) => {
                    Finding { severity: Severity::Error, ..finding }.label(place, "this makes it a compile error")
                }
                None => finding,
            })
        }));
    }
}

/// The attribute or the setting that refuses deprecated code here, unless a nearer one allows it.
fn denial<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Location> {
    let places = std::iter::successors(Some(call), |place| model.declaration_of(place.file.root())).take(32);
    let outer = places.flat_map(|place| place.ancestors());
    let mut levels =
        outer.flat_map(|item| item.children_of(ATTR)).filter(|level| level.mentions(&["warnings", "deprecated"]));
    match levels.find(|level| ["allow", "expect", "deny", "forbid"].contains(&level.name())) {
        Some(level) => ["deny", "forbid"].contains(&level.name()).then(|| level.location()),
        None => model.cargo.denial_of_deprecated(model.package(call)?),
    }
}
