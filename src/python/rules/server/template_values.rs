//! `resource-template`: 1.x passed a template's values on as the client wrote them, and 2.x decodes them first.

use rustc_hash::FxHashSet;

use super::direct_calls::uses_of;
use super::libraries::LIBRARIES;
use crate::finding::{Finding, Fix, Severity};
use crate::python::model::{Handler, Instance, Model};
use crate::python::patch::quoted;
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const DECODERS: [&str; 2] = ["urllib.parse.unquote", "urllib.parse.unquote_plus"];
/// How many calls a text is followed through, on its way to an HTTP client.
const MAX_CALLS: usize = 2;

pub fn check<'a>(context: &Context<'a, '_>, handler: &Handler<'a>, template: Node<'a>) {
    let model = context.model;
    for value in text_values(model, handler.function) {
        let user = value.parent();
        if model.is_call_of(user, &DECODERS) {
            let message = "the SDK now decodes this value, and refuses one that is an absolute path or holds `..`";
            let finding = Finding::new(Rule::ResourceTemplate, context.severity_of_change(), user.location(), message);
            context.report(finding.label(template.location(), "the template").help(
                "remove the call; for a path, pass `security=ResourceSecurity(exempt_params={...})` to `resource()`",
            ));
        } else if context.origin.is_migrating() && is_put_in_url(model, value) {
            let fix = encode_again(context, handler, value);
            let severity = if fix.is_some() { Severity::Error } else { Severity::Warning };
            let message = "the SDK now decodes this value, so a `%2F` in it becomes a `/` in the URL";
            let finding = Finding::new(Rule::ResourceTemplate, severity, value.location(), message);
            let finding = finding.label(template.location(), "the template");
            context.report(finding.help("encode it again, with `urllib.parse.quote(value, safe=\"\")`").fix(fix));
        }
    }
}

/// The reads of a handler's text parameters, also in the functions to which they are passed as they are.
fn text_values<'a>(model: &Model<'a>, handler: Node<'a>) -> Vec<Node<'a>> {
    let is_text = |parameter: &Node| parameter.annotation().is_none_or(|annotation| annotation.name() == "str");
    let mut pending: Vec<_> = handler.parameters().skip(usize::from(handler.takes_self())).filter(is_text).collect();
    let (mut seen, mut values) = (FxHashSet::default(), Vec::new());
    while let Some(parameter) = pending.pop() {
        if !seen.insert(parameter) {
            continue;
        }
        for read in parameter.reads().filter(|read| read.reaching().contains(&parameter)) {
            pending.extend(model.receiving_parameters(read));
            values.push(read);
        }
    }
    values
}

/// The largest expression that formats this value into a text.
fn text_around(value: Node<'_>) -> Option<Node<'_>> {
    let is_formatting = |node: &Node| match node.kind() {
        Kind::Binary => ["+", "%"].contains(&node.operator()),
        Kind::Call => ["format", "join", "urljoin"].contains(&node.callee_name()),
        kind => matches!(kind, Kind::FString | Kind::Keyword | Kind::List | Kind::Tuple),
    };
    let around = value.ancestors().skip(1).take_while(is_formatting);
    around.filter(|node| matches!(node.kind(), Kind::Binary | Kind::Call | Kind::FString)).last()
}

fn is_put_in_url<'a>(model: &Model<'a>, value: Node<'a>) -> bool {
    let Some(text) = text_around(value) else { return false };
    let is_web_address = |part: Node| {
        let content = part.text().trim_start_matches(['f', 'F', '"', '\'']);
        content.starts_with("http://") || content.starts_with("https://")
    };
    let earlier_parts = text.descendants().take_while(|&part| part < value);
    let sources = earlier_parts.clone().filter_map(|part| model.sole_value(part)).flat_map(Node::descendants);
    earlier_parts.chain(sources).any(is_web_address) || is_requested(model, text, MAX_CALLS)
}

/// Is this the address that an HTTP client is given, here or in a function up to `depth` calls away?
fn is_requested<'a>(model: &Model<'a>, text: Node<'a>, depth: usize) -> bool {
    let is_client =
        |instance: &Instance| LIBRARIES.http_clients.iter().any(|client| sdk::is_within(instance.of.name(), client));
    uses_of(text).into_iter().any(|argument| {
        if argument.call_given().is_some_and(|call| model.types(call).iter().any(is_client)) {
            return !argument.parent().is(Kind::Keyword) || argument.parent().name() == "url";
        }
        let mut reads = model.receiving_parameters(argument).into_iter().flat_map(Node::reads);
        depth > 0 && reads.any(|read| is_requested(model, text_around(read).unwrap_or(read), depth - 1))
    })
}

/// Only in the handler itself, and only if no other caller gives it values that are still encoded.
fn encode_again<'a>(context: &Context<'a, '_>, handler: &Handler<'a>, value: Node<'a>) -> Option<Fix> {
    let (model, mut patch) = (context.model, context.patch());
    let is_only_a_resource =
        model.callers(handler.function).is_empty() && model.handlers_of(handler.function).len() == 1;
    let quote = patch.import(value, "urllib.parse", "quote");
    patch.wrap(value, format!("{quote}("), format!(", safe={})", quoted(value, "")));
    (is_only_a_resource && value.owner() == handler.function && value.variable().count() == 1).then(|| patch.safe())
}
