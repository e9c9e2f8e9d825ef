//! `outdated-assertion`, for a test that expects a handler to be given a model's `uri`. That is now a `str`, and the
//! handler still gets an `AnyUrl`.

use crate::finding::Finding;
use crate::python::model::{Handler, HandlerKind};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Node, Role};
use crate::rule::Rule;

const TAKE_A_URI: [&str; 3] = ["read_resource", "subscribe_resource", "unsubscribe_resource"];

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let takes_a_uri =
        |handler: &&Handler| matches!(handler.kind, HandlerKind::LowLevel(name) if TAKE_A_URI.contains(&name));
    let handlers = model.handlers().iter().chain(model.unknown_handlers()).filter(takes_a_uri);
    let sites: Vec<_> = handlers.map(|handler| handler.site).collect();
    if sites.is_empty() || !context.origin.is_migrating() {
        return;
    }
    let is_expected = |uri: &Node<'a>| {
        let is_asserted = uri.role() == Role::Argument && uri.parent().callee_name().starts_with("assert_");
        is_asserted && model.has_type(*uri, Type::Uri)
    };
    for uri in model.named("uri").filter(is_expected) {
        let message = "this is a `str` in mcp 2, and a low-level handler is still given an `AnyUrl`";
        // pytest gives a test and a fixture the same mock for parameters of the same name.
        let is_handler = |mock: Node| sites.iter().any(|site| site.text() == mock.text());
        let finding = if uri.parent().receiver().is_some_and(is_handler) {
            let mut patch = context.patch();
            let class = patch.import(uri, "pydantic", "AnyUrl");
            patch.wrap(uri, format!("{class}("), ")");
            Finding::error(Rule::OutdatedAssertion, uri.location(), message).fix(patch.safe())
        } else {
            Finding::warning(Rule::OutdatedAssertion, uri.location(), message)
        };
        context.report(finding.help("if the handler's argument is meant, expect `AnyUrl(...)`"));
    }
}
