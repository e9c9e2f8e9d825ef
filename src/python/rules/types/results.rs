//! `dumped-result`: the dump of a result has keys in 2.x that it lacked, and lacks one that it had.

use super::dumps::is_read_back;
use crate::finding::{Finding, Fix, Safety, Severity};
use crate::python::patch::{List, quoted};
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

/// The added fields whose default is not `None`.
const ALWAYS_SET: [&str; 3] = ["result_type", "ttl_ms", "cache_scope"];

pub fn check(context: &Context) {
    let model = context.model;
    for call in
        ["model_dump", "model_dump_json"].into_iter().flat_map(|method| model.named(method)).filter_map(Node::call)
    {
        let filters = ["include", "exclude", "exclude_unset", "exclude_defaults"].map(|name| call.keyword(name));
        if filters.iter().all(Option::is_none)
            && !call.has_unpacked_arguments()
            && is_used_whole(call)
            && !is_read_back(model, call)
        {
            check_dump(context, call);
        }
    }
    model
        .all(Kind::Dict)
        .filter(|&display| model.is_test(display))
        .for_each(|expected| check_capabilities(context, expected));
}

fn is_used_whole(dump: Node) -> bool {
    let is_whole = |read: Node| {
        let user = read.parent_as(Role::Object);
        user.is_none_or(|user| user.is(Kind::Attribute) && user.name() != "get")
            && read.parent().callee_name() != "print"
    };
    match dump.assigned_to().and_then(|target| target.only(Kind::Name)) {
        Some(variable) => variable.reads().any(is_whole),
        None => is_whole(dump),
    }
}

fn check_dump<'a>(context: &Context<'a, '_>, call: Node<'a>) {
    let types = call.receiver().map(|dumped| context.model.types(dumped)).unwrap_or_default();
    let is_added =
        |field: &&str| types.iter().any(|instance| sdk::added_fields(instance.of).any(|added| added == *field));
    let added: Vec<_> = ALWAYS_SET.into_iter().filter(is_added).map(|field| quoted(call, field)).collect();
    if added.is_empty() {
        return;
    }
    let exclude = format!("exclude={{{}}}", added.join(", "));
    // A test compares the dump; elsewhere it may go to a client that needs the new keys.
    let (severity, safety) =
        if context.model.is_test(call) { (Severity::Error, Safety::Safe) } else { (Severity::Warning, Safety::Unsafe) };
    let message = "on mcp 2 this dump has more keys, such as `resultType`";
    let finding = Finding::new(Rule::DumpedResult, severity, call.callee().unwrap_or(call).name_location(), message);
    let help = format!("for the keys that it had, pass `{exclude}`");
    context.report(finding.help(help).fix(Fix::new(safety, [List::of(call).push(exclude).edit()])));
}

/// A client declares none of `prompts`, `resources` and `tools`, so these are a server's capabilities.
fn check_capabilities<'a>(context: &Context<'a, '_>, expected: Node<'a>) {
    let is_of_server = ["prompts", "resources", "tools"].iter().any(|key| expected.item(key).is_some());
    let is_compared = expected.local_ancestors().any(|outer| outer.is(Kind::Compare));
    if let Some(empty) =
        expected.item("experimental").filter(|value| value.text() == "{}" && is_of_server && is_compared)
    {
        let message = "a server on mcp 2 leaves `experimental` out of its capabilities when it is empty";
        context.report(Finding::warning(Rule::DumpedResult, empty.location(), message).help("expect no such key"));
    }
}
