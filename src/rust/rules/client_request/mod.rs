//! `rmcp-client-request`: a server may no longer send requests to its client.

mod helper;
mod repeatable;
mod result_type;
mod rewrite;

use super::handshake::version_constant;
use super::peer::{IF_SERVER_PEER, Receiver, receiver_of};
use super::{Context, state, undecided, under_rule};
use crate::finding::{Finding, Severity};
use crate::protocol::{VERSION, findings};
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;
use rewrite::Rewrite;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Elicitation,
    Sampling,
    Roots,
}

const METHODS: [(&str, Kind); 8] = [
    ("elicit", Kind::Elicitation),
    ("elicit_with_timeout", Kind::Elicitation),
    ("elicit_url", Kind::Elicitation),
    ("elicit_url_with_timeout", Kind::Elicitation),
    ("create_elicitation", Kind::Elicitation),
    ("create_elicitation_with_timeout", Kind::Elicitation),
    ("create_message", Kind::Sampling),
    ("list_roots", Kind::Roots),
];
/// The variants of `ServerRequest` that ask the same.
const VARIANTS: [(&str, Kind); 4] = [
    ("ElicitRequest", Kind::Elicitation),
    ("CreateElicitationRequest", Kind::Elicitation),
    ("CreateMessageRequest", Kind::Sampling),
    ("ListRootsRequest", Kind::Roots),
];

#[derive(Clone, Copy)]
struct Question<'a> {
    call: Node<'a>,
    kind: Kind,
    receiver: Receiver,
}

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let mut questions = questions(model);
    if questions.is_empty() {
        return;
    }
    let for_old_clients = functions_for_old_clients(model);
    questions
        .retain(|question| question.call.enclosing(FN).is_none_or(|function| !for_old_clients.contains(&function)));
    let calls: Vec<_> = questions.iter().map(|question| question.call).collect();
    let plans: Vec<_> = calls.iter().map(|&call| Rewrite::plan(model, call, &calls)).collect();
    let rewritten_tools: Vec<_> = plans.iter().flatten().map(|rewrite| rewrite.tool).collect();
    for (question, plan) in questions.into_iter().zip(plans) {
        let Some(finding) = finding(question) else { continue };
        context.report(match plan {
            _ if question.receiver == Receiver::Unknown => undecided(finding, IF_SERVER_PEER),
            Ok(rewrite) => finding.fix(rewrite.fix(model, &rewritten_tools)),
            Err(Some(obstacle)) => finding.label(obstacle.place.location(), obstacle.reason),
            Err(None) => finding,
        });
    }
}

fn questions<'a>(model: &Model<'a>) -> Vec<Question<'a>> {
    let mut calls = Vec::new();
    for (method, kind) in METHODS {
        calls.extend(model.method_calls(method).map(|call| (call, kind)));
    }
    for call in ["send_request", "send_cancellable_request"].into_iter().flat_map(|name| model.method_calls(name)) {
        let paths = call.arguments().into_iter().flat_map(|argument| argument.descendants_of(PATH));
        let mut variants = paths.filter_map(|path| model.api(path)?.member);
        let known = variants.find_map(|variant| VARIANTS.iter().find(|(name, _)| *name == variant));
        calls.extend(known.map(|&(_, kind)| (call, kind)));
    }
    let all = calls.into_iter().map(|(call, kind)| Question { call, kind, receiver: receiver_of(model, call) });
    // Chat libraries have a `create_message` too, so one on an unknown value counts only beside rmcp's server types.
    let is_plausible = |question: &Question| match question.receiver {
        Receiver::ServerPeer => true,
        Receiver::Unknown => question.call.file.root().mentions(&["RoleServer", "CreateMessageRequestParams"]),
        Receiver::Other => false,
    };
    all.filter(is_plausible).collect()
}

/// The functions that choose their way by the client's version, and those that only they call.
fn functions_for_old_clients<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let current = version_constant(VERSION);
    let tests_version = |function: Node<'a>| {
        function.mentions(&[&current]) || function.descendants_of(LITERAL).any(|text| text.string() == Some(VERSION))
    };
    let is_version_test = |function: Node<'a>| {
        function.declared_type().is_some_and(|result| result.text() == "bool") && tests_version(function)
    };
    let chooses = |&function: &Node<'a>| {
        let calls = function.descendants().filter(|node| matches!(node.kind(), CALL_EXPR | METHOD_CALL_EXPR));
        tests_version(function)
            || function.mentions(&["InputRequiredResult"])
            || calls.filter_map(|call| model.callee(call)).any(is_version_test)
    };
    let choosing: Vec<_> = model.all(FN).filter(chooses).collect();
    let other_handlers = model.request_handlers().into_iter().filter(|handler| !choosing.contains(handler));
    let for_any_client =
        model.reach_by(other_handlers, |call| model.callee(call).filter(|own| !choosing.contains(own)));
    let mut functions = model.reach(choosing.iter().copied());
    functions.retain(|function| !for_any_client.contains(function));
    // Only an older client causes these to run, and `rmcp-initialize` reports what they keep.
    let hooks = ["initialize", "on_initialized", "on_roots_list_changed"]
        .into_iter()
        .flat_map(|name| model.handler_methods(name));
    functions.extend(hooks.filter(|&hook| state::first_write(hook).is_some()));
    functions
}

fn finding(question: Question) -> Option<Finding> {
    let call = question.call;
    let finding = findings::client_question(Severity::Error, call.name_node()?.location(), call.name());
    Some(under_rule(Rule::RmcpClientRequest, finding.help(help(question))))
}

/// The shape to write, in the user's own names.
fn help(Question { call, kind, .. }: Question) -> String {
    let function = call.enclosing(FN);
    let is_tool = function.is_some_and(|function| function.attribute("tool").is_some());
    let (name, place) = match function.map_or("", Node::name) {
        name if is_tool => (name, String::new()),
        name => ("tool", format!(" from each tool that calls `{name}`")),
    };
    let argument = call.arguments().first().map(|argument| argument.text()).filter(|text| !text.contains('\n'));
    let (preparation, request) = match kind {
        Kind::Elicitation if ["elicit", "elicit_with_timeout"].contains(&call.name()) => {
            let message = argument.unwrap_or("message");
            let answer_type = call.child(GENERIC_ARG_LIST).map_or("::<Answer>", Node::text);
            let preparation = format!(
                "
            let requested_schema = ElicitationSchema::from_type{answer_type}().expect(\"a flat object\");
            let question = ElicitRequestParams::FormElicitationParams {{ meta: None, message: {message}.into(), requested_schema }};"
            );
            (preparation, "Elicitation(ElicitRequest::new(question))")
        }
        Kind::Elicitation => (String::new(), "Elicitation(ElicitRequest::new(question))"),
        Kind::Sampling => (String::new(), "CreateMessage(CreateMessageRequest::new(question))"),
        Kind::Roots => (String::new(), "ListRoots(ListRootsRequest::default())"),
    };
    let (method, current) = (call.name(), version_constant(VERSION));
    format!(
        "return the question{place}, and read the answer when the tool is called again from the top:
async fn {name}(&self, InputResponses(answers): InputResponses, context: RequestContext<RoleServer>) -> Result<CallToolResponse, ErrorData> {{
    if context.protocol_version() >= Some(ProtocolVersion::{current}) {{
        let Some(answer) = answers.and_then(|mut all| all.remove(\"answer\")) else {{{preparation}
            let requests = [(\"answer\".into(), InputRequest::{request})];
            return Ok(InputRequiredResult::from_input_requests(requests.into()).into());
        }};
        // `answer` is the result as JSON
    }} else {{
        // `{method}` as before, for older clients
    }}
}}"
    )
}
