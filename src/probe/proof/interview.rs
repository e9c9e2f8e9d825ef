//! Asks a server everything that a recording holds.
//!
//! Each answer is stored under a subject, whose first word is its kind: `server`, `tool NAME`, `prompt NAME`,
//! `resource URI`, `template URI`, `read URI`, `get NAME`, `call NUMBER NAME` or `host`.

use std::collections::HashMap;
use std::rc::Rc;

use serde_json::{Map, Value, json};

use crate::probe::calls::{self, Completed};
use crate::probe::era::Greeted;
use crate::probe::exchange::Exchange;
use crate::probe::findings::Flaw;
use crate::probe::listing::Listing;
use crate::probe::requests::NOWHERE;
use crate::probe::session::Session;
use crate::probe::size::{self, Size};
use crate::probe::{Probe, Stop};
use crate::protocol::meta;
use crate::protocol::method::{GET_PROMPT, PROMPTS, READ_RESOURCE, RESOURCES, TEMPLATES, TOOLS};
use crate::rule::Rule;

/// How many resources are read, and how many prompts fetched.
const SAMPLE_SIZE: usize = 20;
/// Stands for each argument that a prompt requires. It passes for text and for a number.
const PLACEHOLDER: &str = "1";
/// How many of the largest messages the reads, prompts and calls may come to.
const MAX_MESSAGES: usize = 4;
const ENVELOPE: [&str; 4] = ["resultType", "ttlMs", "cacheScope", "_meta"];

pub struct Interview<'a> {
    /// With credentials masked.
    pub answers: Map<String, Value>,
    /// Where each subject, or else each kind of subject, was asked about, and its place in that answer.
    evidence: HashMap<String, (Rc<Exchange>, String)>,
    size: Size,
    probe: &'a Probe<'a>,
}

pub fn kind(subject: &str) -> &str {
    subject.split_once(' ').map_or(subject, |(kind, _)| kind)
}

impl<'a> Interview<'a> {
    pub fn conduct(Greeted { session, greeting, capabilities }: &mut Greeted<'a>) -> Result<Self, Stop> {
        let probe = session.probe;
        let mut interview = Self { answers: Map::new(), evidence: HashMap::new(), size: Size::default(), probe };
        let said = greeting.result().unwrap_or(&Value::Null);
        let name = said.get("serverInfo").unwrap_or(&said["_meta"][meta::SERVER_INFO])["name"].clone();
        interview.store("server", json!({"name": name, "instructions": said["instructions"]}), greeting, String::new());
        session.listen_for_questions();

        let mut fetch =
            |list| Listing::fetch(session, list, capabilities).inspect(|listing| interview.store_listing(listing));
        let (tools, prompts, resources, _) = (fetch(TOOLS)?, fetch(PROMPTS)?, fetch(RESOURCES)?, fetch(TEMPLATES)?);
        for resource in resources.sample(SAMPLE_SIZE) {
            let request = session.prepare(READ_RESOURCE, json!({"uri": resource.key}));
            interview.store_outcome(&format!("read {}", resource.key), calls::complete(session, request, &[])?)?;
        }
        for prompt in prompts.sample(SAMPLE_SIZE) {
            let request =
                session.prepare(GET_PROMPT, json!({"name": prompt.key, "arguments": arguments(prompt.value)}));
            interview.store_outcome(&format!("get {}", prompt.key), calls::complete(session, request, &[])?)?;
        }
        for (call, number) in probe.calls.iter().zip(1..) {
            interview.store_outcome(&format!("call {number} {}", call.name), call.run(session, &tools)?)?;
        }
        if probe.is_http() {
            interview.ask_as_foreign_host(session);
        }
        Ok(interview)
    }

    /// A migration can turn the check of `Host` on or off without a word.
    /// No credential is sent, since a proxy may route another name to another service.
    fn ask_as_foreign_host(&mut self, session: &mut Session) {
        let request = session.prepare(TOOLS.method, json!({})).with_header("Host", NOWHERE).anonymous();
        let exchange = session.exchange(request, session.probe.deadline());
        let is_refused = matches!(exchange.status(), Some(403 | 421));
        if is_refused || (exchange.head.is_some() && exchange.answer.is_ok()) {
            let answer = json!(if is_refused { "refused" } else { "accepted" });
            self.store("host", answer, &Rc::new(exchange), String::new());
        }
    }

    fn store_listing(&mut self, listing: &Listing) {
        let noun = listing.list.noun;
        self.evidence.extend(listing.pages.first().map(|page| (noun.to_owned(), (Rc::clone(page), String::new()))));
        for item in listing.items() {
            self.store(&format!("{noun} {}", item.key), item.value.clone(), item.page, item.pointer());
        }
    }

    fn store_outcome(&mut self, subject: &str, Completed { exchange, asked }: Completed) -> Result<(), Stop> {
        exchange.messages().chain(&asked).for_each(|message| self.size.add(message));
        if self.size.passes(MAX_MESSAGES) {
            let message = format!("the answers together pass {MAX_MESSAGES} times the limit of {}", size::LIMIT);
            return Err(self.probe.stop(&exchange, Flaw::error(Rule::OversizedAnswer, message)));
        }
        let mut outcome = match exchange.result().and_then(Value::as_object) {
            Some(result) => result.clone(),
            None => Map::from_iter([("error".to_owned(), exchange.error().cloned().unwrap_or(true.into()))]),
        };
        outcome.retain(|key, _| !ENVELOPE.contains(&key.as_str()));
        if !asked.is_empty() {
            outcome.insert("asked".to_owned(), asked.into());
        }
        self.store(subject, outcome.into(), &Rc::new(exchange), String::new());
        Ok(())
    }

    fn store(&mut self, subject: &str, answer: Value, exchange: &Rc<Exchange>, pointer: String) {
        let secrets = &self.probe.target.secrets;
        let subject = secrets.mask(subject);
        self.answers.insert(subject.clone(), secrets.mask_json(&answer));
        self.evidence.insert(subject, (Rc::clone(exchange), pointer));
    }

    pub fn evidence(&self, subject: &str) -> &(Rc<Exchange>, String) {
        let nearest = [subject, kind(subject), "server"].into_iter().find_map(|key| self.evidence.get(key));
        nearest.expect("every interview begins with the server's greeting")
    }
}

fn arguments(prompt: &Value) -> Map<String, Value> {
    let required = prompt["arguments"].as_array().into_iter().flatten().filter(|argument| argument["required"] == true);
    required.filter_map(|argument| Some((argument["name"].as_str()?.to_owned(), PLACEHOLDER.into()))).collect()
}
