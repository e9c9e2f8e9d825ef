//! The calls that now give a response, and the code that reads one as a result.

use super::{Kind, PROMPT, RESOURCE, TOOL};
use crate::finding::Finding;
use crate::rule::Rule;
use crate::rust::model::{Model, Type};
use crate::rust::patch::{Patch, layout};
use crate::rust::rules::Context;
use crate::rust::rules::exits::exits;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

/// `answering` holds the functions and closures that may hand a response on as it is.
pub fn check<'a>(context: &Context<'a, '_>, answering: &[Node<'a>]) {
    let model = context.model;
    let calls = ["call", "invoke", "call_tool", "get_prompt", "read_resource", "into_call_tool_result"].into_iter();
    let calls = calls.flat_map(|name| model.named(name)).filter_map(|node| {
        if node.is(PATH_SEGMENT) {
            node.parent().call()
        } else {
            node.only(METHOD_CALL_EXPR).or_else(|| field_call(node))
        }
    });
    context.report_all(calls.filter_map(|call| read_response(model, call, answering)));
}

/// `(route.call)(context)`.
fn field_call(access: Node) -> Option<Node> {
    access.only(FIELD_EXPR).filter(|_| access.name() == "call")?.parent().only(PAREN_EXPR)?.parent().only(CALL_EXPR)
}

/// The kind of response that a call of one of rmcp's own methods gives.
fn response_of<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Kind> {
    let is_inherent = model.callee(call).is_some_and(|function| !is_handler_method(model, function));
    let count = call.arguments().len() - usize::from(call.is(CALL_EXPR) && !call.arguments().is_empty());
    let is_context = |name| call.arguments().first().is_some_and(|&context| model.holds(context, &[name]));
    let is_on =
        |name| call.is(METHOD_CALL_EXPR) && call.expression().is_some_and(|receiver| model.holds(receiver, &[name]));
    match (call.name(), count) {
        _ if is_inherent => None,
        ("call", 1) => (is_on("ToolRouter") || is_context("ToolCallContext")).then_some(TOOL),
        ("", 0) => {
            let route = call.expression()?.expression().filter(|&access| field_call(access).is_some())?.expression()?;
            (is_context("ToolCallContext") && !matches!(model.type_of(route), Some(Type::Own(_)))).then_some(TOOL)
        }
        ("invoke", 1) => is_on("ToolCallContext").then_some(TOOL),
        ("into_call_tool_result", 0) => (call.mentions(&["IntoCallToolResult"])
            || model.lookup(call, "IntoCallToolResult").is_some())
        .then_some(TOOL),
        ("get_prompt", 1) => (is_on("PromptRouter") || is_context("PromptContext")).then_some(PROMPT),
        (name, 2) => {
            [TOOL, PROMPT, RESOURCE].into_iter().find(|kind| kind.method == name && calls_handler(model, call))
        }
        _ => None,
    }
}

fn is_handler_method<'a>(model: &Model<'a>, function: Node<'a>) -> bool {
    let implemented = function.enclosing(IMPL).and_then(Node::implemented);
    implemented.is_some_and(|path| model.is(path, "ServerHandler"))
}

/// For a call that is named like a method of `ServerHandler`: it is known to be one, or it passes a request's context
/// and the project has no other method that it could mean.
fn calls_handler<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    let is_context = |node: Node<'a>| model.holds(node, &["RequestContext"]);
    let is_look_alike = |function: Node<'a>| {
        let second_type = function.parameters().get(1).and_then(|parameter| parameter.declared_type());
        !is_handler_method(model, function) && second_type.is_some_and(is_context)
    };
    let may_mean_other = || call.is(METHOD_CALL_EXPR) && model.declared(FN, call.name()).into_iter().any(is_look_alike);
    model.callee(call).is_some() || (call.arguments().pop().is_some_and(is_context) && !may_mean_other())
}

/// The call behind an expression that hands on a response without looking into it.
fn source_of(value: Node) -> Node {
    let is_neutral = |link: &Node| {
        matches!(link.kind(), AWAIT_EXPR | PAREN_EXPR) || link.calls(&["map_err", "inspect_err", "instrument"])
    };
    let source = value.chain().find(|link| !is_neutral(link)).unwrap_or(value);
    let only_tests_success = |used: Node| {
        let is_err_pattern =
            |user: Node| user.is(LET_EXPR) && user.pattern().is_some_and(|pattern| pattern.name() == "Err");
        let is_tested = used.next_in_chain().is_some_and(|next| next.calls(&["is_ok", "is_err"]));
        is_tested || used.outer_nodes().take(2).any(is_err_pattern)
    };
    let is_untouched =
        |binding: Node| binding.uses().into_iter().all(|used| used == source || only_tests_success(used));
    let definition =
        source.definition().filter(|own| own.declared_type().is_none() && own.pattern().is_some_and(is_untouched));
    definition.and_then(Node::expression).map_or(source, source_of)
}

pub fn is_passed_on<'a>(model: &Model<'a>, value: Node<'a>) -> bool {
    let source = source_of(value);
    matches!(source.kind(), METHOD_CALL_EXPR | CALL_EXPR) && response_of(model, source).is_some()
}

/// A call whose response is used as the result that it used to be.
fn read_response<'a>(model: &Model<'a>, call: Node<'a>, answering: &[Node<'a>]) -> Option<Finding> {
    let kind = response_of(model, call)?;
    let function = call.enclosing(FN)?;
    let answerer = answering.iter().find(|answerer| answerer.contains(call));
    let is_handed_on = answerer.is_some_and(|answerer| {
        let is_future = answerer.child(ASYNC_KW).is_none() && !answerer.name().starts_with("into_");
        answerer.body().is_some_and(|body| exits(body, is_future).iter().any(|exit| source_of(exit.value) == call))
    });
    let is_aware =
        function.body()?.mentions(&[kind.response]) || (answerer.is_none() && function.mentions(&[kind.response]));
    if is_handed_on || is_aware || !model.origin(call).may_precede(3, 0) {
        return None;
    }
    let mut patch = Patch::at(model, call);
    let (response, error) = (patch.model_name(kind.response), patch.name("ErrorData"));
    let arms = [
        format!("{response}::Complete(result) => Ok(result),"),
        format!("_ => Err({error}::internal_error(\"incomplete result\", None)),"),
    ];
    let completion = layout::block(".and_then(|response| match response {", &arms, "})");
    let edits = match call.next_in_chain().filter(|next| next.is(AWAIT_EXPR)) {
        Some(awaited) => layout::suffixed(awaited, &completion),
        None if call.name().starts_with("into_") => layout::suffixed(call, &completion),
        None => vec![
            call.location().insert_before("async { "),
            call.location().insert_after(layout::rendered(call, &format!(".await{completion} }}"))),
        ],
    };
    let message = format!("this now gives a `{}`, and the code expects a `{}`", kind.response, kind.result);
    let finding = Finding::error(Rule::RmcpResponseType, call.name_node().unwrap_or(call).location(), message);
    Some(finding.help(format!("match on `{}::Complete(result)`", kind.response)).fix(patch.safe(edits)))
}
