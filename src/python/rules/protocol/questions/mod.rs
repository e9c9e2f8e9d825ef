//! `client-question`: a request from the server to its client, for which 2026-07-28 has no channel.

mod effects;
mod find;
mod help;
mod library;
mod plan;
mod prefix;
mod resolver;
mod rewrite;
mod spelling;

use std::collections::BTreeMap;

use super::{era, members};
use crate::finding::{Finding, Fix, Location, Severity};
use crate::protocol::deprecation::REMOVAL;
use crate::protocol::{VERSION, findings};
use crate::python::model::{Handler, HandlerKind, Model};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role, leaves};
use find::{Question, Receiver, Topic};
use plan::Askers;

/// Why a question cannot move into a resolver.
#[derive(Clone)]
struct Obstacle<'a> {
    node: Node<'a>,
    text: &'static str,
    /// The effect itself, where `node` is a call that leads to it.
    cause: Option<Node<'a>>,
}

impl<'a> Obstacle<'a> {
    fn new(node: Node<'a>, text: &'static str) -> Self {
        Self { node, text, cause: None }
    }
}

pub fn check(context: &Context) {
    let model = context.model;
    let mut questions = find::questions(model);
    questions.iter().filter_map(|it| it.topic.feature()).for_each(|feature| context.uses(feature));
    questions.retain(|question| !era::is_for_old_clients(context, question.method.node));
    if !questions.is_empty() {
        let (askers, served) = (Askers::of(model, &questions), members::served(model));
        let mut outcomes: BTreeMap<Node, Result<Fix, Obstacle>> = BTreeMap::new();
        for question in &questions {
            let function = question.method.node.owner();
            let (start, way) = served.way_to(function);
            let handler = model.handlers_of(start).first();
            let mut finding = described(context, question, handler);
            if let Some(first) = way.first() {
                finding = finding.label(first.site.location(), format!("`{}` asks through this call", start.name()));
            }
            let calls = way.iter().rev().map(|edge| edge.site);
            if let Some(clause) = std::iter::once(question.method.node).chain(calls).find_map(hiding_clause) {
                finding = hidden(finding, clause);
            } else if is_of_resolvable_tool(handler) {
                match outcomes.entry(function).or_insert_with(|| rewrite::fix(context, &askers, function)) {
                    Ok(fix) => finding = finding.fix(fix.clone()),
                    Err(obstacle) => finding = blocked(finding, obstacle),
                }
            } else if let Some(effect) = effects::first_before(model, &askers, question.method.node) {
                finding = blocked(finding, &effect);
            }
            context.report(finding);
        }
    }
    for error in members::constructions(model, &[Type::UrlElicitationRequiredError]) {
        context.uses("elicitation");
        if !era::is_for_old_clients(context, error) {
            let finding = findings::url_elicitation_error(context.severity_of_change(), error.location());
            context.report(finding.help(help::with_result(Topic::Url, "ctx")));
        }
    }
}

fn is_of_resolvable_tool(handler: Option<&Handler>) -> bool {
    handler.is_some_and(|handler| handler.kind == HandlerKind::Tool && handler.server.of == Type::MCPServer)
}

fn described<'a>(context: &Context<'a, '_>, question: &Question<'a>, handler: Option<&Handler<'a>>) -> Finding {
    let Question { method, topic, receiver } = *question;
    let is_gone = receiver == Receiver::Fastmcp && topic != Topic::Form;
    let is_low_level = handler.is_some_and(|handler| handler.server.of == Type::Server);
    let has_resolvers = is_of_resolvable_tool(handler) || handler.is_none() && !uses_fastmcp(context.model, receiver);
    let mut help = help::with_resolver(topic)
        .filter(|_| has_resolvers)
        .unwrap_or_else(|| help::with_result(topic, if is_low_level { "params" } else { "ctx" }));
    if matches!(topic, Topic::Sampling | Topic::Roots) {
        help += &format!("\nthe {} capability is deprecated too, and {REMOVAL}", topic.feature().unwrap_or_default());
    }
    match topic {
        Topic::Sampling if is_gone => help = help.replace("this code", "`ctx.session.create_message`"),
        Topic::Roots if is_gone => help = help.replace("this code", "`ctx.session.list_roots`"),
        _ => {}
    }
    let severity = if receiver == Receiver::Guessed { context.severity_of_change() } else { Severity::Error };
    let location = if method.is_by_string() { method.node.location() } else { method.node.name_location() };
    let mut finding = findings::client_question(severity, location, method.name).help(help);
    if is_gone {
        finding.message = format!("`{}` is gone in fastmcp 4, the first version that speaks {VERSION}", method.name);
    }
    finding
}

fn uses_fastmcp(model: &Model, receiver: Receiver) -> bool {
    receiver == Receiver::Fastmcp || model.handlers().iter().any(|handler| handler.server.of == Type::FastmcpServer)
}

/// The `except` clause or the `suppress` that swallows the failure of a question.
fn hiding_clause(node: Node) -> Option<Node> {
    const BROAD: [&str; 5] = ["BaseException", "Exception", "MCPError", "McpError", "ToolError"];
    let is_broad = |caught: Node| caught.descendants().any(|name| BROAD.contains(&name.name()));
    let swallows = |clause: &Node| {
        clause.child(Role::Caught).is_none_or(is_broad) && !clause.body().last().is_some_and(|it| it.is(Kind::Raise))
    };
    let items =
        node.local_ancestors().filter_map(|it| it.parent_as(Role::Body)?.only(Kind::With)).flat_map(Node::children);
    let mut suppressions = items.filter_map(|item| item.only(Kind::WithItem)?.value());
    era::except_clauses(node)
        .find(swallows)
        .or_else(|| suppressions.find(|it| it.callee_name() == "suppress" && is_broad(*it)))
}

fn hidden(finding: Finding, clause: Node) -> Finding {
    let goes_on = !clause.body().last().is_some_and(leaves);
    let text = if goes_on {
        "hides the failure, and goes on with no answer"
    } else {
        "hides the failure, so the user is never asked"
    };
    finding.label(first_line(clause), text)
}

fn blocked(finding: Finding, obstacle: &Obstacle) -> Finding {
    let finding = finding.label(first_line(obstacle.node), obstacle.text);
    obstacle.cause.into_iter().fold(finding, |finding, cause| finding.label(first_line(cause), "because of this"))
}

fn first_line(node: Node) -> Location {
    if matches!(node.kind(), Kind::Function | Kind::Class) {
        return node.name_location();
    }
    node.file.source.at(node.start()..node.end().min(node.file.source.line_at(node.start()).end))
}
