//! `serverless-listen`: a response that never ends, under an adapter that waits for the end of each.

use std::collections::BTreeSet;

use super::libraries::{LIBRARIES, calls_of};
use super::mocks;
use super::unpacked::Unpacked;
use crate::finding::{Finding, Safety};
use crate::protocol::method::LISTEN;
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const SWITCH: &str = "subscriptions";
const FIRST_MINOR_WITH_SWITCH: u64 = 3;

pub fn check(context: &Context) {
    let model = context.model;
    let Some(adapter) = calls_of(model, &LIBRARIES.serverless_adapters).pop() else { return };
    let servers = model.app_builds().filter_map(|build| build.server);
    let constructions: BTreeSet<_> = servers.flat_map(|server| model.server_constructions(server)).collect();
    for construction in constructions.into_iter().filter(|&call| !model.is_test(call)) {
        let given = construction.keyword(SWITCH).and_then(Node::value);
        if given.is_some_and(|value| value.is(Kind::Boolean)) {
            context.needs_minor(FIRST_MINOR_WITH_SWITCH);
        }
        let is_unpacked = Unpacked::by(model, construction).names.iter().any(|&(name, _)| name == SWITCH);
        if given.is_none() && !is_unpacked {
            report(context, construction, adapter);
        }
    }
}

fn report<'a>(context: &Context<'a, '_>, construction: Node<'a>, adapter: Node<'a>) {
    let mut patch = context.patch();
    patch.add(List::of(construction).push(format!("{SWITCH}=False")).edit());
    let safety = if context.origin.is_migrating() { Safety::Safe } else { Safety::Unsafe };
    let fix = (!mocks::watches_construction(context.model, construction)).then(|| patch.fix(safety));
    let message = format!("the server now answers `{LISTEN}`, which holds a serverless call until it times out");
    let place = construction.callee().unwrap_or(construction).location();
    let finding = Finding::new(Rule::ServerlessListen, context.severity_of_change(), place, message)
        .label(adapter.location(), "this waits for the end of each response")
        .help("pass `subscriptions=False`, which mcp 2.3 added");
    context.report(finding.fix(fix));
}
