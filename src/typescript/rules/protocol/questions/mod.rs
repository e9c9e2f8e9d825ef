//! `client-question`: a server can no longer send its client a request.

mod rewrite;

use super::server::Server;
use crate::finding::{Finding, Severity};
use crate::protocol::deprecation::{Deprecation, included_context};
use crate::protocol::{findings, method};
use crate::typescript::model::{Model, Sdk};
use crate::typescript::syntax::Node;

#[derive(Clone, Copy, PartialEq)]
enum Subject {
    User,
    Model,
    Roots,
}

/// The methods of a server, or of a request's context, that ask.
const METHODS: [(&str, Subject); 4] = [
    ("elicitInput", Subject::User),
    ("createMessage", Subject::Model),
    ("requestSampling", Subject::Model),
    ("listRoots", Subject::Roots),
];
/// The same as methods of the protocol, for requests that are built by hand.
const REQUESTS: [(&str, Subject); 3] =
    [(method::ELICIT, Subject::User), (method::SAMPLE, Subject::Model), (method::LIST_ROOTS, Subject::Roots)];

#[derive(Clone, Copy)]
struct Question<'a> {
    call: Node<'a>,
    subject: Subject,
    /// The call is one of [`METHODS`], on a value that is known to be the SDK's.
    is_direct: bool,
    /// The receiver is unknown, and other libraries have a method of this name.
    is_undecided: bool,
}

pub fn check(server: &Server, findings: &mut Vec<Finding>) {
    for question in direct_questions(server).into_iter().chain(requests_by_hand(server)) {
        if !question.is_undecided {
            findings.extend(deprecations(server.model, question));
        }
        if !server.is_for_old_clients(question.call) {
            findings.push(finding(server.model, question));
        }
    }
    for error in server.sdk_calls("UrlElicitationRequiredError").filter(|&error| !server.is_for_old_clients(error)) {
        findings.push(findings::url_elicitation_error(Severity::Error, name_of(error).location()));
    }
    for ping in server.calls("ping").filter(|&ping| !server.is_for_old_clients(ping)) {
        findings.push(findings::ping_of_client(name_of(ping).location(), "ping"));
    }
}

fn direct_questions<'a>(server: &Server<'_, 'a>) -> Vec<Question<'a>> {
    let model = server.model;
    let mut questions = Vec::new();
    for (name, subject) in METHODS {
        for call in server.members(name).filter_map(Node::called) {
            let Some(receiver) = call.receiver() else { continue };
            let is_direct = model.is(receiver, Sdk::Server) || model.is(receiver, Sdk::McpRequest);
            let is_unknown = model.values(receiver).is_empty() && server.request_code.contains(&call.owner());
            if is_direct || is_unknown {
                questions.push(Question {
                    call,
                    subject,
                    is_direct,
                    is_undecided: !is_direct && subject != Subject::User,
                });
            }
        }
    }
    questions
}

/// `sendRequest({ method: "elicitation/create", … })` and the like.
fn requests_by_hand<'a>(server: &Server<'_, 'a>) -> Vec<Question<'a>> {
    let model = server.model;
    let subject_of = |request: Node<'a>| {
        let name = request.property("method")?.value()?.unwrapped().string()?;
        REQUESTS.iter().find(|(known, _)| *known == name).map(|&(_, subject)| subject)
    };
    let question = |call: Node<'a>| {
        let subject = model.objects(call.argument(0)?).find_map(subject_of)?;
        Some(Question { call, subject, is_direct: false, is_undecided: false })
    };
    let may_ask = |text: &str| REQUESTS.iter().any(|(name, _)| text.contains(name));
    let files = model.files().filter(|file| !model.is_test(file) && may_ask(file.text()));
    let calls = files.flat_map(|file| file.root().descendants()).filter(|node| node.is_call());
    calls.filter(|call| ["sendRequest", "send", "request"].contains(&call.callee_name())).filter_map(question).collect()
}

fn name_of(call: Node) -> Node {
    call.callee().map_or(call, |callee| callee.key().unwrap_or(callee))
}

fn deprecations<'a>(model: &Model<'a>, Question { call, subject, .. }: Question<'a>) -> Vec<Finding> {
    let deprecation = match subject {
        Subject::User => return Vec::new(),
        Subject::Model => Deprecation::Sampling,
        Subject::Roots => Deprecation::Roots,
    };
    let requests = call.argument(0).into_iter().flat_map(|argument| model.objects(argument));
    let contexts = requests.filter_map(|request| {
        let setting = request.property("includeContext")?;
        included_context(setting.location(), setting.value()?.string()?, "includeContext")
    });
    contexts.chain([deprecation.warning(name_of(call).location())]).collect()
}

fn finding<'a>(model: &Model<'a>, question: Question<'a>) -> Finding {
    let call = question.call;
    let finding = findings::client_question(Severity::Error, name_of(call).location(), call.callee_name());
    let finding = finding.help(help(question));
    if question.is_undecided {
        let message = format!("if this is the SDK's server, {}", finding.message);
        return Finding { severity: Severity::Warning, is_undecided: true, message, ..finding };
    }
    match rewrite::obstacle(model, call) {
        Some((place, reason)) => finding.label(place.location(), reason),
        None => finding.fix(rewrite::fix(model, question)),
    }
}

/// The shape to write, with the user's own names.
fn help(Question { call, subject, is_direct, .. }: Question) -> String {
    let answer = call.stored_as().map_or("answer", Node::text);
    let parameters =
        call.argument(0).filter(|argument| is_direct && argument.binding().is_some()).map_or("params", Node::text);
    let (kind, request) = match subject {
        Subject::User => ("elicit", format!("elicit({parameters})")),
        Subject::Model => ("sampling", format!("createMessage({parameters})")),
        Subject::Roots => ("roots", "listRoots()".to_owned()),
    };
    format!(
        "return the question from the handler, before anything that must not run twice; both kinds of client are asked:
const {answer} = inputResponse(ctx.mcpReq.inputResponses, \"{answer}\");
if ({answer}.kind !== \"{kind}\") return inputRequired({{ inputRequests: {{ {answer}: inputRequired.{request} }} }});"
    )
}
