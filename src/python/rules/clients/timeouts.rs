//! `timedelta-timeout`: the SDK's timeouts are numbers of seconds.

use super::options::unpacked;
use crate::finding::Finding;
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

/// No other library has these keywords.
const KEYWORDS: [&str; 2] = ["read_timeout_seconds", "request_read_timeout_seconds"];

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    if model.named("timedelta").next().is_none() {
        return;
    }
    let keywords = KEYWORDS.into_iter().flat_map(|name| model.named(name)).filter(|node| node.is(Kind::Keyword));
    let is_for_sdk = |keyword: &Node<'a>| {
        let call = keyword.parent();
        model.constructed(call).is_some()
            || call.receiver().is_some_and(|receiver| model.has_type(receiver, Type::ClientSession))
            || call.receiver().is_some() && model.run_by(call).is_empty() && !call.callee_name().starts_with("assert")
    };
    let mut given: Vec<_> = keywords.filter(is_for_sdk).filter_map(Node::value).collect();
    let methods = [Type::ClientSession, Type::ClientSessionGroup, Type::ServerSession, Type::Client]
        .into_iter()
        .flat_map(|of| ["call_tool", "send_request"].map(|name| model.method_calls(of, name)));
    given.extend(
        methods.flatten().chain(model.constructions(Type::ClientSession)).filter_map(|call| call.positional(2)),
    );
    given.extend(model.constructions(Type::ClientSessionParameters).into_iter().filter_map(|call| call.positional(0)));
    for call in model.constructions(Type::StreamableHttpParameters) {
        given.extend(["timeout", "sse_read_timeout"].into_iter().filter_map(|name| call.keyword(name)?.value()));
    }
    let is_foreign = |call: &Node<'a>| {
        model.constructed(*call).is_some()
            || ["call_tool", "send_request"].contains(&call.callee_name()) && model.run_by(*call).is_empty()
    };
    let unpacking = model.all(Kind::Call).filter(|call| call.has_unpacked_arguments()).filter(is_foreign);
    given.extend(unpacking.flat_map(|call| unpacked(model, call, &KEYWORDS)));
    given.into_iter().for_each(|value| check_value(context, value, false));
}

/// A branch of a conditional, or the end of an `or`, has been tested for `None` or stands in for it.
fn check_value<'a>(context: &Context<'a, '_>, value: Node<'a>, is_tested: bool) {
    let model = context.model;
    if value.is(Kind::Conditional) {
        return value
            .children()
            .filter(|part| part.role() != Role::Test)
            .for_each(|branch| check_value(context, branch, true));
    }
    if !is_timedelta(model, value) {
        return;
    }
    let is_made = |node: Node<'a>| node.callee_name() == "timedelta";
    let is_surely_set = is_tested
        || matches!(value.kind(), Kind::Call | Kind::BooleanOperation | Kind::Binary)
        || model.sole_value(value).is_some_and(is_made);
    let (mut patch, seconds) = (context.patch(), in_seconds(value));
    patch.replace(
        value,
        if is_surely_set { seconds } else { format!("{seconds} if {} is not None else None", value.text()) },
    );
    let message = "mcp 2 takes this timeout in seconds, and fails on a `timedelta`";
    let finding = Finding::error(Rule::TimedeltaTimeout, value.location(), message);
    context.report(finding.help("pass a number, or `.total_seconds()`").fix(patch.safe()));
}

pub fn is_timedelta<'a>(model: &Model<'a>, value: Node<'a>) -> bool {
    let is_sum = value.is(Kind::Binary)
        && value.operator() != "/"
        && value.children().any(|operand| is_timedelta(model, operand));
    is_sum || model.has_type(value, Type::External("datetime.timedelta"))
}

pub fn in_seconds(timedelta: Node) -> String {
    let is_of_one_unit = timedelta.callee_name() == "timedelta" && timedelta.children_as(Role::Argument).count() == 1;
    match timedelta.keyword("seconds").and_then(Node::value).filter(|_| is_of_one_unit) {
        Some(seconds) if !seconds.is(Kind::Walrus) && !seconds.text().contains('\n') => seconds.text().to_owned(),
        _ if timedelta.is_atom() => format!("{}.total_seconds()", timedelta.text()),
        _ => format!("({}).total_seconds()", timedelta.text()),
    }
}
