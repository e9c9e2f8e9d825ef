//! `client-question`: a request from the server to its client, for which 2026-07-28 has no channel.

mod effects;
mod find;
mod help;
mod home;
mod library;
mod paths;
mod plan;
mod prefix;
mod replay;
mod resolver;
mod rewrite;
mod spelling;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::{era, members};
use crate::finding::{Finding, Fix, Location, Safety, Severity};
use crate::protocol::deprecation::REMOVAL;
use crate::protocol::{VERSION, findings};
use crate::python::model::{Handler, HandlerKind, Model};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role, leaves};
use find::{Question, Receiver, Topic};
use plan::Askers;

static REPLICA_NOTE: LazyLock<String> = LazyLock::new(|| {
    format!(
        "A {VERSION} client sends its answer in a second request. If that may reach another process, give every \
        replica the same `request_state_security=RequestStateSecurity(keys=[...])`."
    )
});

/// Why a question cannot be rewritten.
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

/// Fails if there is a node, which is then the obstacle.
fn refuse<'a>(node: Option<Node<'a>>, text: &'static str) -> Result<(), Obstacle<'a>> {
    node.map_or(Ok(()), |node| Err(Obstacle::new(node, text)))
}

type Outcome<'a> = Result<Fix, Obstacle<'a>>;

pub fn check(context: &Context) {
    let model = context.model;
    let mut questions = find::questions(model);
    questions.iter().filter_map(|question| question.topic.feature()).for_each(|feature| context.uses(feature));
    questions.retain(|question| !era::is_for_old_clients(context, question.method.node));
    if !questions.is_empty() {
        report_questions(context, &questions);
    }
    for error in members::constructions(model, &[Type::UrlElicitationRequiredError]) {
        context.uses("elicitation");
        if !era::is_for_old_clients(context, error) {
            let finding = findings::url_elicitation_error(context.severity_of_change(), error.location());
            context.report(finding.help(help::for_url_error(error)));
        }
    }
}

fn report_questions<'a>(context: &Context<'a, '_>, questions: &[Question<'a>]) {
    let model = context.model;
    let (askers, served) = (Askers::of(model, questions), members::served(model));
    let mut resolvers: BTreeMap<Node, Outcome> = BTreeMap::new();
    for question in questions {
        let function = question.method.node.owner();
        let (start, way) = served.way_to(function);
        let handler = model.handlers_of(start).first();
        let mut finding = described(context, question, handler);
        if let Some(first) = way.first() {
            finding = finding.label(first.site.location(), format!("`{}` asks through this call", start.name()));
        }
        let calls = way.iter().rev().map(|edge| edge.site);
        let clause = std::iter::once(question.method.node).chain(calls).find_map(hiding_clause);
        finding = clause.into_iter().fold(finding, hidden);

        let by_resolver = (clause.is_none() && is_of_resolvable_tool(handler))
            .then(|| resolvers.entry(function).or_insert_with(|| rewrite::fix(context, &askers, function)).clone());
        let by_replay = || replay::applies_to(question).then(|| replay::fix(context, &askers, questions, question));
        let effect = || effects::first_before(model, &askers, question.method.node).map(Err);
        context.report(match best_of(by_resolver, by_replay).or_else(effect) {
            Some(Ok(fix)) => finding.fix(fix),
            Some(Err(obstacle)) => blocked(finding, &obstacle),
            None => finding,
        });
    }
}

/// A resolver is the shorter form, so a replay is taken only where it is safer or the only one. If there is neither,
/// what stops a replay is what has to change.
fn best_of<'a>(by_resolver: Option<Outcome<'a>>, by_replay: impl Fn() -> Option<Outcome<'a>>) -> Option<Outcome<'a>> {
    let is_safe = |outcome: &Outcome| outcome.as_ref().is_ok_and(|fix| fix.safety == Safety::Safe);
    match by_resolver {
        Some(outcome) if is_safe(&outcome) => Some(outcome),
        Some(Ok(fix)) => by_replay().filter(is_safe).or(Some(Ok(fix))),
        blocked => by_replay().or(blocked),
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
    let with_resolver =
        help::with_resolver(question, handler.map(|handler| handler.function)).filter(|_| has_resolvers);
    let mut help = with_resolver
        .unwrap_or_else(|| help::with_result(context.model, question, if is_low_level { "params" } else { "ctx" }));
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
        clause.child(Role::Caught).is_none_or(is_broad)
            && !clause.body().last().is_some_and(|last| last.is(Kind::Raise))
    };
    let items = node
        .local_ancestors()
        .filter_map(|inner| inner.parent_as(Role::Body)?.only(Kind::With))
        .flat_map(Node::children);
    let mut suppressions = items.filter_map(|item| item.only(Kind::WithItem)?.value());
    era::except_clauses(node)
        .find(swallows)
        .or_else(|| suppressions.find(|manager| manager.callee_name() == "suppress" && is_broad(*manager)))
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
