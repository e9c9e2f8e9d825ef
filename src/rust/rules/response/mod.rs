//! `rmcp-response-type`: calls, prompts and reads now answer with a `…Response`, of which the old result is one case.

mod calls;

use super::exits::{Exit, exits};
use super::router::own_router;
use super::{Context, value};
use crate::finding::{Edit, Finding};
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::patch::{Patch, layout};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;
use calls::is_passed_on;

#[derive(Clone, Copy)]
struct Kind {
    method: &'static str,
    result: &'static str,
    response: &'static str,
}

const TOOL: Kind = Kind { method: "call_tool", result: "CallToolResult", response: "CallToolResponse" };
const PROMPT: Kind = Kind { method: "get_prompt", result: "GetPromptResult", response: "GetPromptResponse" };
const RESOURCE: Kind = Kind { method: "read_resource", result: "ReadResourceResult", response: "ReadResourceResponse" };

pub fn check(context: &Context) {
    let model = context.model;
    let mut findings = Vec::new();
    let mut answering = Vec::new();
    let methods = [TOOL, PROMPT, RESOURCE]
        .into_iter()
        .flat_map(|kind| model.handler_methods(kind.method).map(move |method| (kind, method)));
    let conversions = [("IntoCallToolResult", TOOL), ("IntoGetPromptResult", PROMPT)].into_iter();
    let conversions = conversions
        .flat_map(|(name, kind)| model.impls_of(name).flat_map(Node::methods).map(move |method| (kind, method)));
    let routers = [("tool_handler", "call", TOOL), ("prompt_handler", "get_prompt", PROMPT)].into_iter();
    let routers = routers.flat_map(|(handler, method, kind)| {
        let own = model.attributes(handler).filter_map(move |attribute| own_router(model, attribute));
        own.filter_map(move |router| Some((kind, model.associated(router, method)?)))
    });
    for (kind, function) in
        methods.chain(conversions).chain(routers).filter(|(_, function)| function.name() != "output_schema")
    {
        answering.push(function);
        findings.extend(old_signature(model, kind, function));
    }
    for (route, kind) in [("ToolRoute", TOOL), ("PromptRoute", PROMPT)] {
        for handler in model.uses_of(route, Some("new_dyn")).filter_map(|path| path.call()?.arguments().pop()) {
            answering.push(handler);
            findings.extend(old_route(model, kind, handler));
        }
    }
    // Where both add to one expression, the result is taken out of the response before it is put into another.
    calls::check(context, &answering);
    context.report_all(findings);
}

fn old_signature<'a>(model: &Model<'a>, kind: Kind, function: Node<'a>) -> Option<Finding> {
    let declared = function.declared_type().filter(|&declared| model.holds(declared, &[kind.result]))?;
    let mut patch = Patch::at(model, declared);
    let written =
        declared.descendants_of(PATH_TYPE).find(|inner| inner.path().is_some_and(|path| model.is(path, kind.result)));
    let response = match written.filter(|written| written.text().contains("::")) {
        Some(written) => written.text().replace(written.name(), kind.response),
        None => patch.model_name(kind.response),
    };
    // The result may hide in an alias of the whole `Result`.
    let alias = declared.descendants_of(PATH_TYPE).find(|&inner| model.holds(inner, &[kind.result]));
    let signature = match written {
        Some(written) => written.replace(&response),
        None => alias?.replace(format!("std::result::Result<{response}, {}>", patch.path("ErrorData"))),
    };
    patch.add([signature]);
    let is_future = function.child(ASYNC_KW).is_none() && !function.name().starts_with("into_");
    let body = function.body()?;
    let exits = exits(body, is_future);
    // Futures of one type would each become an `async` block of its own type.
    let has_several_futures =
        exits.len() > 1 && exits.iter().any(|exit| exit.is_future && !is_passed_on(model, exit.value));
    let edits = match hides_exit(model, body) || has_several_futures {
        true => wrapped(&mut patch, kind, body, is_future),
        false => exits.into_iter().flat_map(|exit| converted(model, exit, &response)).collect(),
    };
    let message = format!("`{}` must now return a `{}`", function.name(), kind.response);
    let finding = Finding::error(Rule::RmcpResponseType, written.unwrap_or(declared).location(), message);
    Some(finding.help("change the return type, and convert each result with `.into()`").fix(patch.safe(edits)))
}

/// Whether the body calls a macro of the project that may return a result.
pub fn hides_exit<'a>(model: &Model<'a>, body: Node<'a>) -> bool {
    let definitions =
        body.descendants_of(MACRO_CALL).flat_map(|call| model.named(call.name())).filter(|node| node.is(MACRO_RULES));
    definitions.into_iter().any(|rules| rules.text().contains("return Ok"))
}

fn wrapped<'a>(patch: &mut Patch<'_, 'a>, kind: Kind, body: Node<'a>, is_future: bool) -> Vec<Edit> {
    let declared = format!("std::result::Result<{}, {}>", patch.model_name(kind.result), patch.path("ErrorData"));
    let start = if is_future { "" } else { "async move " };
    let lines =
        [format!("let result: {declared} = {start}{}.await;", layout::code(body)), "result.map(Into::into)".to_owned()];
    let inner = if is_future { vec![layout::block("async move {", &lines, "}")] } else { lines.into() };
    vec![layout::replacement(body, &layout::block("{", &inner, "}"))]
}

fn converted<'a>(model: &Model<'a>, Exit { value, is_future }: Exit<'a>, response: &str) -> Vec<Edit> {
    match value.wrapped_in("Ok") {
        _ if value.wrapped_in("Err").is_some() || is_passed_on(model, value) => Vec::new(),
        _ if is_future => vec![
            value.location().insert_before("async move { "),
            value.location().insert_after(".await.map(Into::into) }"),
        ],
        Some(result) if value::has_own_type(result) && layout::is_operand(result) => {
            layout::suffixed(result, ".into()")
        }
        Some(result) => {
            vec![result.location().insert_before(format!("{response}::Complete(")), result.location().insert_after(")")]
        }
        None if value::has_own_type(value) => layout::suffixed(value, ".map(Into::into)"),
        None => layout::suffixed(value, &format!(".map({response}::Complete)")),
    }
}

fn old_route<'a>(model: &Model<'a>, kind: Kind, handler: Node<'a>) -> Option<Finding> {
    let is_old = model.origin(handler).may_precede(3, 0) && !handler.mentions(&[kind.response]);
    let message = format!("the handler of a route must now give a `{}`", kind.response);
    let finding =
        Finding::error(Rule::RmcpResponseType, handler.child(PARAM_LIST).unwrap_or(handler).location(), message)
            .help("convert each result with `.into()`");
    let closure = handler.definition().and_then(Node::expression).unwrap_or(handler);
    let Some(body) = closure.only(CLOSURE_EXPR).and_then(Node::body) else {
        let gives_result = |function: Node| function.mentions(&[kind.result]) && !function.mentions(&[kind.response]);
        return (is_old && model.callee(handler).is_some_and(gives_result)).then_some(finding);
    };
    let is_converted = |exit: &Exit| {
        let last = exit.value.wrapped_in("Ok").unwrap_or(exit.value);
        last.calls(&["into"]) || last.text().ends_with(".map(Into::into)")
    };
    let mut patch = Patch::at(model, handler);
    let response = patch.path(&format!("model::{}", kind.response));
    let edits: Vec<_> = exits(body, true)
        .into_iter()
        .filter(|exit| !is_converted(exit))
        .flat_map(|exit| match exit.is_future && !is_boxed(exit.value) && !is_passed_on(model, exit.value) {
            true => vec![boxed(exit.value)],
            false => converted(model, exit, &response),
        })
        .collect();
    let is_declared = closure.declared_type().is_some();
    (is_old && !edits.is_empty()).then(|| finding.fix(patch.safe(edits).filter(|_| !is_declared)))
}

fn is_boxed(future: Node) -> bool {
    let user = future.parent().only(ARG_LIST).unwrap_or(future).parent();
    ["pin", "boxed"].contains(&user.name())
}

/// The future is made outside the `async` block, which could not take what the closure has captured.
fn boxed(future: Node) -> Edit {
    let lines = [
        format!("let answer = {};", layout::code(future)),
        "Box::pin(async move { answer.await.map(Into::into) })".to_owned(),
    ];
    layout::replacement(future, &layout::block("{", &lines, "}"))
}
