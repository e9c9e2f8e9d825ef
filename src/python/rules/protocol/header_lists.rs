//! `header-allowlist`: a CORS or forwarding list that lacks the headers of 2026-07-28.

use super::{lists, literals};
use crate::finding::Severity;
use crate::protocol::findings::{self, HeaderList};
use crate::protocol::header;
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node, Role, leaves};

/// What one use of a list does with the headers that it names.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    ForwardsRequest,
    /// It drops or hides them, or is about a response.
    Other,
}

pub fn check(context: &Context) {
    let model = context.model;
    let cors = cors_lists(model);
    for &list in &cors {
        let Some(names) = lists::names(model, list) else { continue };
        if names.iter().any(|name| header::is_of_mcp(name)) {
            report(context, list, HeaderList::Cors, Severity::Error, false);
        } else if model.serves_http() {
            report(context, list, HeaderList::Cors, Severity::Warning, false);
        }
    }
    let mut others = [header::SESSION, header::VERSION].map(|name| lists::holding(model, name)).concat();
    others.sort_unstable();
    others.dedup();
    for list in others.into_iter().filter(|list| !cors.contains(list)) {
        let effects: Vec<_> = lists::uses(model, list).into_iter().filter_map(|user| effect(model, user)).collect();
        // Only a request has this header, and no list of secrets names it.
        let has_accept =
            || lists::names(model, list).into_iter().flatten().any(|name| name.eq_ignore_ascii_case("accept"));
        if effects.contains(&Effect::ForwardsRequest) || effects.is_empty() && has_accept() {
            report(context, list, HeaderList::Forwarding, Severity::Warning, effects.is_empty());
        }
    }
    check_single_copies(context);
}

/// A relay with no list, which copies the session's header from the request that it got to the one that it sends.
fn check_single_copies<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let keys = literals::mentions(model, header::SESSION);
    let is_of_request = |read: &Node<'a>| {
        let mut messages = read.named_within("headers").filter_map(Node::object);
        messages
            .any(|message| message.variable().any(|binding| !binding.is(Kind::Name)) && !is_response(model, message))
    };
    for read in keys.iter().copied().filter_map(literals::read_with).filter(is_of_request) {
        let (function, copies) = (read.owner(), model.spread([read], |_| None));
        let is_copied = |key: &&Node<'a>| {
            key.owner() == function && literals::written_under(**key).is_some_and(|value| copies.contains(&value))
        };
        let Some(key) = keys.iter().find(is_copied) else { continue };
        let sends = |call: Node| {
            ["post", "request", "stream"].contains(&call.callee_name()) && call.keyword("headers").is_some()
        };
        let spelled = header::REQUIRED.into_iter().filter(|name| !literals::spellings(model, name).is_empty());
        let missing = header::missing_from(&Vec::from_iter(spelled));
        if function.executed().any(sends) && missing.contains(&header::METHOD) {
            let mut finding =
                findings::header_list(Severity::Warning, key.location(), HeaderList::Forwarding, &missing);
            finding.message = finding.message.replacen("this list", "this choice of headers", 1);
            context.report(finding);
        }
    }
}

fn cors_lists<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let given = model.named("allow_headers").filter_map(|keyword| keyword.only(Kind::Keyword)?.value());
    let keys = literals::spellings(model, "access-control-allow-headers");
    let sent = keys.into_iter().filter_map(literals::written_under);
    given.chain(sent).map(|list| lists::written(model, list)).filter(|&list| !model.is_test(list)).collect()
}

fn effect<'a>(model: &Model<'a>, list: Node<'a>) -> Option<Effect> {
    if list.parent().name() == "expose_headers" {
        return Some(Effect::Other);
    }
    let test = lists::membership_test(list);
    let repeats = |outer: &Node| matches!(outer.kind(), Kind::For | Kind::Comprehension);
    let repeat = list.local_ancestors().find(repeats);
    let keeps = match test {
        Some(test) => keeps_if_true(test) == (test.operator() == "in"),
        None if matches!(list.parent().kind(), Kind::For | Kind::ForClause) => !removes(repeat?),
        None => return None,
    };
    let mut tables =
        repeat.into_iter().flat_map(|repeat| repeat.named_within("headers")).filter(|table| !is_filled(*table));
    let reads_response = tables.any(|table| table.object().is_some_and(|message| is_response(model, message)));
    Some(if keeps && !reads_response { Effect::ForwardsRequest } else { Effect::Other })
}

/// Does a header get through as it is, when this test of its name holds?
fn keeps_if_true(test: Node) -> bool {
    let Some(choice) = test.local_ancestors().find_map(|part| part.parent_as(Role::Test)) else { return true };
    let is_masked =
        |result: Node| result.kind().is_constant() || result.value().is_some_and(|value| value.kind().is_constant());
    let drops = |result: Node| leaves(result) || removes(result) || is_masked(result);
    !choice.body().any(drops)
}

fn removes(code: Node) -> bool {
    code.descendants().any(|part| part.is(Kind::Delete) || part.callee_name() == "pop")
}

fn is_filled(table: Node) -> bool {
    table.parent().is(Kind::Subscript) && table.parent().is_stored()
}

/// Is this the result of a call of another library, and so no request that a handler was given?
pub fn is_response<'a>(model: &Model<'a>, message: Node<'a>) -> bool {
    let made = model.types(message).into_iter().filter(|instance| instance.origin.is_some());
    let paths = made.filter_map(|instance| instance.of.external_path());
    let is_awaited = |binding: Node| binding.assigned().is_some_and(|value| value.is(Kind::Await));
    paths.into_iter().any(|path| !path.ends_with("Request"))
        || model.types(message).iter().any(|instance| instance.of.name().ends_with("Response"))
        || message.is(Kind::Name) && message.variable().any(is_awaited)
}

fn report<'a>(context: &Context<'a, '_>, list: Node<'a>, purpose: HeaderList, severity: Severity, is_undecided: bool) {
    let missing = lists::names(context.model, list).map(|names| header::missing_from(&names)).unwrap_or_default();
    if !missing.is_empty() {
        let mut finding = findings::header_list(severity, list.location(), purpose, &missing);
        finding.is_undecided = is_undecided;
        context.report(finding.fix(lists::extended(list, &missing)));
    }
}
