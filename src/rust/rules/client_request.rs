//! `rmcp-client-request`: a server may no longer send requests to its client.

use super::peer::is_on_server_peer;
use crate::finding::Finding;
use crate::rule::Rule;
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const ELICITATION: &str = "Elicitation(ElicitRequest::new(question))";
/// Each method of a peer, and the input request that takes its place.
const REQUESTS: [(&str, &str); 8] = [
    ("elicit", ELICITATION),
    ("elicit_with_timeout", ELICITATION),
    ("elicit_url", ELICITATION),
    ("elicit_url_with_timeout", ELICITATION),
    ("create_elicitation", ELICITATION),
    ("create_elicitation_with_timeout", ELICITATION),
    ("create_message", "CreateMessage(CreateMessageRequest::new(question))"),
    ("list_roots", "ListRoots(ListRootsRequest::default())"),
];
/// Signs that code chooses its way by the client's protocol version.
const AWARE: [&str; 3] = ["V_2026_07_28", "InputRequiredResult", "InputResponses"];

pub fn check(context: &Context) {
    let model = context.model;
    let calls =
        REQUESTS.iter().flat_map(|&(method, request)| model.method_calls(method).map(move |call| (call, request)));
    let sent = ["send_request", "send_cancellable_request"].into_iter().flat_map(|name| model.method_calls(name));
    let calls = calls.chain(sent.filter_map(|call| {
        let variants = call.child(ARG_LIST)?.descendants_of(PATH).filter_map(|path| model.api(path)?.member);
        let kind = variants.filter_map(|variant| variant.strip_suffix("Request")).last()?.trim_start_matches("Create");
        Some((
            call,
            REQUESTS.iter().find(|(_, request)| request.split('(').next().is_some_and(|name| name.contains(kind)))?.1,
        ))
    }));
    let mut calls = calls.filter(|&(call, _)| is_on_server_peer(model, call)).peekable();
    if calls.peek().is_none() {
        return;
    }
    let aware = model.reach(model.all(FN).filter(|function| function.mentions(&AWARE)));
    // Only an older client causes these to run, and `rmcp-initialize` speaks of them.
    let is_for_old_clients =
        |function: Node| ["initialize", "on_initialized", "on_roots_list_changed"].contains(&function.name());
    let is_guarded = |call: Node| {
        call.enclosing(FN).is_some_and(|function| {
            aware.contains(&function) || (is_for_old_clients(function) && super::state::first_write(function).is_some())
        })
    };
    context
        .report_all(calls.filter(|&(call, _)| !is_guarded(call)).filter_map(|(call, request)| finding(call, request)));
}

fn finding(call: Node, request: &str) -> Option<Finding> {
    let message = format!("`{}` fails for a 2026-07-28 client, to which a server may not send requests", call.name());
    let help = format!(
        "return the question, and read the answer when the tool is called again from the top:
async fn tool(&self, InputResponses(answers): InputResponses, context: RequestContext<RoleServer>) -> Result<CallToolResponse, ErrorData> {{
    if context.protocol_version().is_some_and(|version| version >= ProtocolVersion::V_2026_07_28) {{
        let Some(answer) = answers.and_then(|mut all| all.remove(\"key\")) else {{
            let requests = [(\"key\".into(), InputRequest::{request})];
            return Ok(InputRequiredResult::from_input_requests(requests.into()).into());
        }};
        // `answer` is the result as JSON
    }} else {{
        // `{}` as before, for older clients
    }}
}}",
        call.name()
    );
    Some(Finding::error(Rule::RmcpClientRequest, call.name_node()?.location(), message).help(help))
}
