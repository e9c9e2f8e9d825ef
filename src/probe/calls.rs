//! The tool calls that the user lists, and requests that take several rounds.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::checks::results;
use super::exchange::{Exchange, Request};
use super::findings::Flaw;
use super::listing::Listing;
use super::script::{Script, method_answered_by};
use super::session::Session;
use super::{Stop, header_parameters, json_file};
use crate::finding::Problem;
use crate::protocol::method::CALL_TOOL;
use crate::rule::Rule;

const MAX_ROUNDS: usize = 20;

#[derive(Debug, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields, expecting = r#"a call such as {"name": "add", "arguments": {"a": 1}}"#)]
pub struct Call {
    pub name: String,
    #[serde(default)]
    pub arguments: Map<String, Value>,
    #[serde(default)]
    pub answers: Vec<Value>,
    /// False for a call that is listed but not to be made.
    #[serde(default, skip_serializing)]
    pub enabled: Option<bool>,
}

/// The last round of a request, and the questions that came before it.
pub(super) struct Completed {
    pub exchange: Exchange,
    pub asked: Vec<Value>,
}

pub fn read(path: &Path) -> Result<Vec<Call>, Problem> {
    let mut calls: Vec<Call> = json_file::read(path)?;
    for (call, number) in calls.iter().zip(1..) {
        if call.answers.iter().any(|answer| method_answered_by(answer).is_none()) {
            let example = r#"{"action": "accept", "content": {"sure": true}}"#;
            let message =
                format!("an answer in call {number} has no `action`, `role` or `roots`; write it as {example}");
            return Err(Problem::new(path, message));
        }
    }
    calls.retain(|call| call.enabled != Some(false));
    Ok(calls)
}

impl Call {
    pub(super) fn request(&self, session: &Session, tools: &Listing) -> Request {
        let mut request = session.prepare(CALL_TOOL, json!({"name": self.name, "arguments": self.arguments}));
        if let Some(tool) = tools.get(&self.name).filter(|_| session.is_modern()) {
            let headers = header_parameters::headers(&tool["inputSchema"], &request.body["params"]["arguments"]);
            request.headers.extend(headers);
        }
        request
    }

    pub(super) fn run(&self, session: &mut Session, tools: &Listing) -> Result<Completed, Stop> {
        let completed = complete(session, self.request(session, tools), &self.answers)?;
        if let Some(tool) = tools.get(&self.name) {
            results::check_structured_content(session.probe, tool, &completed.exchange);
        }
        Ok(completed)
    }
}

/// Sends a request, and answers what the server asks on the way, in either form.
pub(super) fn complete(session: &mut Session, first: Request, answers: &[Value]) -> Result<Completed, Stop> {
    session.script = Script::new(answers);
    let deadline = session.probe.deadline();
    let mut exchange = session.send_by(first.clone(), deadline)?;
    for round in 1.. {
        let Some(result) = exchange.result().filter(|result| result["resultType"] == "input_required") else { break };
        let questions = result["inputRequests"].as_object().filter(|questions| !questions.is_empty());
        let state = result.get("requestState").filter(|state| !state.is_null());
        let responses: Option<Map<_, _>> = (questions.into_iter().flatten())
            .map(|(key, question)| Some((key.clone(), session.script.answer(question)?)))
            .collect();
        let retry = match responses {
            None => {
                Err("asks for input that no client can give: only elicitation, sampling and roots exist".to_owned())
            }
            Some(_) if questions.is_none() && state.is_none() => {
                Err("needs input, but has neither `inputRequests` nor `requestState`".to_owned())
            }
            Some(_) if round == MAX_ROUNDS => Err(format!("still asks for input after {MAX_ROUNDS} rounds")),
            Some(responses) => Ok(retry(&first, responses, state)),
        };
        match retry {
            Ok(request) => exchange = session.send_by(request, deadline)?,
            Err(fault) => {
                let flaw = Flaw::error(Rule::InvalidInputRequest, format!("`{}` {fault}", first.method()));
                session.probe.findings.add(&exchange, flaw);
                break;
            }
        }
    }
    Ok(Completed { exchange, asked: std::mem::take(&mut session.script).asked })
}

fn retry(first: &Request, responses: Map<String, Value>, state: Option<&Value>) -> Request {
    let mut request = first.clone();
    if !responses.is_empty() {
        request.body["params"]["inputResponses"] = responses.into();
    }
    if let Some(state) = state {
        request.body["params"]["requestState"] = state.clone();
    }
    request
}
