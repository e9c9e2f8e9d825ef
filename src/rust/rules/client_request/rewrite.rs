//! Rewrites an `elicit` at the head of a tool, so that a new client gets the question as the tool's result.

use super::helper::{ASK_USER, OUTCOME};
use super::repeatable::first_effect;
use super::result_type::ResultType;
use crate::finding::Fix;
use crate::rust::model::Model;
use crate::rust::patch::{Patch, appended, layout};
use crate::rust::rules::exits::is_async_block;
use crate::rust::rules::{manifest, value};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub struct Rewrite<'a> {
    pub tool: Node<'a>,
    /// The call of `elicit`. It is awaited at once.
    call: Node<'a>,
    /// The tool's parameter from which the peer comes: a `RequestContext` or a `Peer`.
    parameter: Node<'a>,
    /// The statement that holds the call.
    statement: Node<'a>,
    result: ResultType<'a>,
}

/// What keeps a question in a tool from being rewritten.
pub struct Obstacle<'a> {
    pub place: Node<'a>,
    pub reason: &'static str,
}

impl<'a> Rewrite<'a> {
    /// `questions` holds every call that asks the client.
    pub fn plan(model: &Model<'a>, call: Node<'a>, questions: &[Node<'a>]) -> Result<Self, Option<Obstacle<'a>>> {
        let tool = call.enclosing(FN).filter(|function| function.attribute("tool").is_some()).ok_or(None)?;
        if call.name() != "elicit" {
            return Err(None);
        }
        if let Some(obstacle) = obstacle(model, tool, call, questions) {
            return Err(Some(obstacle));
        }
        let is_plain_call = call.parent().is(AWAIT_EXPR) && !call.has_comments();
        let rewrite = || {
            let parameter = source_of_peer(model, call.expression()?)?;
            Some(Self {
                tool,
                call,
                parameter,
                statement: statement_led_by(call)?,
                result: ResultType::of(model, tool)?,
            })
        };
        rewrite().filter(|_| is_plain_call).ok_or(None)
    }

    /// `all_tools` are the tools that are rewritten in this pass.
    pub fn fix(&self, model: &Model<'a>, all_tools: &[Node<'a>]) -> Option<Fix> {
        let mut patch = Patch::at(model, self.tool);
        let helper = ASK_USER.provide(model, &mut patch, self.tool, all_tools)?;
        let outcome = match self.result.has_response_type {
            true => patch.model_name("CallToolResponse"),
            false => OUTCOME.provide(model, &mut patch, self.tool, all_tools)?,
        };
        let (context, responses) = self.add_parameters(model, &mut patch)?;
        let answer_type = self.call.child(GENERIC_ARG_LIST).map_or("", Node::text);
        let message = layout::code(*self.call.arguments().first()?);
        let asking = format!("{helper}{answer_type}(&{context}, {responses}, {message}).await");
        let arms = [
            "std::ops::ControlFlow::Continue(answer) => answer,".to_owned(),
            format!("std::ops::ControlFlow::Break(question) => return {},", self.result.returned_question(&outcome)),
        ];
        self.replace_call(&mut patch, &layout::block(&format!("match {asking} {{"), &arms, "}"));
        self.result.change(&mut patch, &outcome)?;
        // The helper needs the target release.
        let raised = manifest::raised(model)?;
        Some(Fix { notes: raised.notes, ..patch.safe(raised.edits)? })
    }

    /// Returns the names of the request's context and of the client's answers.
    fn add_parameters(&self, model: &Model<'a>, patch: &mut Patch<'_, 'a>) -> Option<(String, String)> {
        let responses = value::free_name("responses", self.tool);
        // `rmcp::model` has an `InputResponses` too, which a glob import may have brought in.
        let responses_type = match model.lookup(self.tool, "InputResponses").and_then(|found| found.api()) {
            Some(api) if api.module == "model" => patch.path("handler::server::tool::InputResponses"),
            _ => patch.name("handler::server::tool::InputResponses"),
        };
        let mut added = vec![format!("{responses}: {responses_type}")];
        let binding = self.parameter.pattern()?;
        let mut context = binding.name().to_owned();
        if model.holds(self.parameter.declared_type()?, &["ServerPeer"]) {
            context = value::free_name("context", self.tool);
            let parameter =
                format!("{context}: {}<{}>", patch.name("service::RequestContext"), patch.name("RoleServer"));
            match binding.uses().len() {
                1 => patch.add([self.parameter.replace(parameter)]),
                _ => added.insert(0, parameter),
            }
        }
        patch.add(appended(self.tool.child(PARAM_LIST)?, &added.join(", ")));
        Some((context, responses))
    }

    fn replace_call(&self, patch: &mut Patch<'_, 'a>, asking: &str) {
        let awaited = self.call.parent();
        if awaited.parent().is(LET_STMT) && awaited.parent().child(LET_ELSE).is_none() {
            return patch.add([layout::replacement(awaited, asking)]);
        }
        let answer = value::free_name("answer", self.tool);
        let statement = self.statement;
        let definition = layout::rendered(statement, &format!("let {answer} = {asking};"));
        let before = statement.location().insert_before(format!("{definition}\n{}", statement.indentation()));
        patch.add([before, awaited.replace(answer)]);
    }
}

fn obstacle<'a>(model: &Model<'a>, tool: Node<'a>, call: Node<'a>, questions: &[Node<'a>]) -> Option<Obstacle<'a>> {
    let found = |place: Option<Node<'a>>, reason| place.map(|place| Obstacle { place, reason });
    let may_repeat_or_wait = |node: &Node| {
        matches!(node.kind(), LOOP_EXPR | WHILE_EXPR | FOR_EXPR | CLOSURE_EXPR | TOKEN_TREE) || is_async_block(*node)
    };
    let enclosing = call.outer_nodes().take_while(|&node| node != tool).find(may_repeat_or_wait);
    let code = model.reach([tool]);
    let other_question = questions.iter().find(|&&other| other != call && code.iter().any(|code| code.contains(other)));
    found(enclosing.and_then(|node| node.children().next()), "the tool cannot return the question from in here")
        .or_else(|| found(first_effect(model, tool, call), "this would run again when the answer comes"))
        .or_else(|| found(other_question.and_then(|other| other.name_node()), "the tool asks here too"))
        .or_else(|| found(direct_use(model, tool), "this use of the tool needs its present signature"))
}

/// A call that may mean the tool's function, or a path that names it.
fn direct_use<'a>(model: &Model<'a>, tool: Node<'a>) -> Option<Node<'a>> {
    let may_mean_tool = |&mention: &Node<'a>| match mention.kind() {
        METHOD_CALL_EXPR => {
            let has_unknown_receiver = mention.expression().is_some_and(|receiver| model.is_of_unknown_type(receiver));
            let takes_the_same = mention.arguments().len() == tool.parameters().len();
            model.callee(mention) == Some(tool) || (has_unknown_receiver && takes_the_same)
        }
        PATH_SEGMENT => model.callee(mention.parent().parent()) == Some(tool),
        _ => false,
    };
    model.named_anywhere(tool.name()).find(may_mean_tool)
}

/// The parameter behind `peer` or `context.peer`.
fn source_of_peer<'a>(model: &Model<'a>, peer: Node<'a>) -> Option<Node<'a>> {
    let variable = match peer.kind() {
        FIELD_EXPR => peer.expression().filter(|&context| model.holds(context, &["RequestContext"]))?,
        _ => peer,
    };
    let binding = variable.variable()?;
    // Moving a field out of the context would leave it unfit to lend.
    let is_moved_from = |used: &Node| used.start() < peer.start() && used.parent().bound_variable().is_some();
    binding.parent().only(PARAM).filter(|_| !binding.uses().iter().any(is_moved_from))
}

/// The statement that holds the call, if the call runs whenever that does.
fn statement_led_by(call: Node) -> Option<Node> {
    let is_always_run = |node: Node| {
        let parent = node.parent();
        match parent.kind() {
            IF_EXPR | MATCH_EXPR | BIN_EXPR => parent.expression() == Some(node),
            BLOCK_EXPR | MATCH_ARM | MATCH_GUARD | LET_ELSE => false,
            _ => true,
        }
    };
    let statement = call.ancestors().find(|node| node.parent().is(STMT_LIST))?;
    call.ancestors().take_while(|&node| node != statement).all(is_always_run).then_some(statement)
}
