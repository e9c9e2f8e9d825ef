//! `short-timeout`: an HTTP client of the project's own waits 5 seconds, where the SDK's waits 300.

use super::calls;
use super::httpx::import_httpx2;
use crate::finding::{Finding, Safety};
use crate::python::model::Model;
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::Node;
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    // A client that code for 1.x made had the same default there.
    if context.origin.is_migrating() {
        return;
    }
    let mut reported = Vec::new();
    for transport in calls::http_transports(model).into_iter().filter(|&call| !model.is_test(call)) {
        let clients = calls::given(model, transport, &["http_client"]).into_iter().flat_map(|given| model.types(given));
        let constructions = clients
            .filter(|client| client.of == Type::External("httpx2.AsyncClient"))
            .filter_map(|client| client.origin);
        for made in constructions.filter(|&made| !model.is_test(made) && !may_have_timeout(model, made)) {
            if !reported.contains(&made) {
                reported.push(made);
                report(context, made, transport);
            }
        }
    }
}

fn may_have_timeout<'a>(model: &Model<'a>, made: Node<'a>) -> bool {
    let is_set_on_client = |store: Node<'a>| {
        store.is_stored() && model.values_of(store.object()).iter().any(|client| client.origin() == Some(made))
    };
    made.keyword("timeout").is_some() || made.has_unpacked_arguments() || model.named("timeout").any(is_set_on_client)
}

fn report<'a>(context: &Context<'a, '_>, made: Node<'a>, transport: Node<'a>) {
    let mut patch = context.patch();
    let timeout = format!("timeout={}.Timeout(30, read=300)", import_httpx2(&mut patch, made));
    patch.add(List::of(made).push(&timeout).edit());
    let message = "this client gives up on a call after 5 seconds of silence, where the SDK's own waits 300";
    let finding = Finding::warning(Rule::ShortTimeout, made.callee().unwrap_or(made).location(), message);
    let finding = finding.label(transport.callee().unwrap_or(transport).location(), "given to the SDK here");
    context.report(finding.help(format!("pass `{timeout}`")).fix(patch.fix(Safety::Unsafe)));
}
