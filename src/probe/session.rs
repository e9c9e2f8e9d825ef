//! A conversation with a server, in one era. On stdio, it is the life of one process.

use std::time::Instant;

use serde_json::{Value, json};
use ureq::http::Method;

use super::checks::{access, envelope, failure, results};
use super::exchange::{Exchange, Failure, Request};
use super::requests;
use super::script::Script;
use super::size::Size;
use super::transcript::one_line;
use super::transport::{self, Event, Transport};
use super::{Probe, Stop};
use crate::protocol::code::METHOD_NOT_FOUND;
use crate::protocol::method::INITIALIZED;
use crate::protocol::{VERSION, header};

const MAX_OTHER_MESSAGES: usize = 16;
/// Of a larger one, only the method is kept, and whether it is a request.
const MAX_OTHER_MESSAGE_BYTES: usize = 16 << 10;
/// How many requests of its own a server may make during one of ours.
const MAX_QUESTIONS: usize = 100;

pub struct Session<'a> {
    pub probe: &'a Probe<'a>,
    /// Answers what the server asks.
    pub script: Script,
    transport: Box<dyn Transport>,
    /// `None` in the 2026-07-28 era.
    handshake: Option<Handshake>,
    last_id: u64,
}

#[derive(Default)]
struct Handshake {
    version: Option<String>,
    session_id: Option<String>,
}

impl<'a> Session<'a> {
    pub fn open(probe: &'a Probe<'a>) -> Result<Self, Stop> {
        Ok(Self::over(probe, transport::open(&probe.target.endpoint, probe.timeout).map_err(Stop::Failed)?))
    }

    pub fn over(probe: &'a Probe<'a>, transport: Box<dyn Transport>) -> Self {
        Self { probe, script: Script::default(), transport, handshake: None, last_id: 0 }
    }

    pub fn is_modern(&self) -> bool {
        self.handshake.is_none()
    }

    pub fn version(&self) -> &str {
        self.handshake.as_ref().map_or(VERSION, |handshake| handshake.version.as_deref().unwrap_or_default())
    }

    /// Tries the legacy handshake, after which this is a legacy session whatever came of it.
    pub fn initialize(&mut self) -> Exchange {
        self.handshake = Some(Handshake::default());
        let exchange = self.exchange(requests::initialize(), self.probe.deadline());
        if let Some(version) = exchange.result().and_then(|result| result["protocolVersion"].as_str()) {
            let session_id = exchange.header(header::SESSION).map(str::to_owned);
            self.handshake = Some(Handshake { version: Some(version.to_owned()), session_id });
            self.tell(requests::notification(INITIALIZED, json!({})));
        }
        exchange
    }

    /// A legacy server may ask its questions on a stream of their own.
    pub fn listen_for_questions(&mut self) {
        if self.handshake.as_ref().is_some_and(|handshake| handshake.session_id.is_some()) {
            let request = self.in_session(Request::event_stream());
            self.transport.open_side_channel(&request);
        }
    }

    /// A correct request of this session's era.
    pub fn prepare(&self, method: &str, params: Value) -> Request {
        if self.is_modern() {
            requests::modern(method, params)
        } else {
            self.in_session(requests::message(method, params))
        }
    }

    fn in_session(&self, mut request: Request) -> Request {
        if let Some(Handshake { version, session_id }) = &self.handshake {
            let version = version.as_deref().map(|version| (header::VERSION, requests::header_value(version)));
            let headers = version.into_iter().chain(session_id.clone().map(|id| (header::SESSION, id)));
            request.headers.extend(headers.map(|(name, value)| (name.to_owned(), value)));
        }
        request
    }

    /// Sends a correct request, and stops the probe if it does not get through.
    pub fn send(&mut self, request: Request) -> Result<Exchange, Stop> {
        self.send_by(request, self.probe.deadline())
    }

    pub fn send_by(&mut self, request: Request, deadline: Instant) -> Result<Exchange, Stop> {
        let exchange = self.exchange(request, deadline);
        self.accept(&exchange)?;
        Ok(exchange)
    }

    /// Applies the checks that the answer to any correct request must pass.
    pub fn accept(&self, exchange: &Exchange) -> Result<(), Stop> {
        access::check(self.probe, exchange)?;
        failure::check(self.probe, exchange)?;
        envelope::check_any_era(self.probe, exchange);
        results::check_shape(self.probe, exchange);
        if self.is_modern() {
            envelope::check_modern(self.probe, exchange);
        }
        Ok(())
    }

    /// Sends a request that the server may well refuse, with any status and any body.
    pub fn send_invalid(&mut self, request: Request) -> Result<Exchange, Stop> {
        let exchange = self.exchange(request, self.probe.deadline());
        access::check_rate_limit(&exchange)?;
        if exchange.status().is_none_or(|status| status < 400) {
            failure::check(self.probe, &exchange)?;
        }
        Ok(exchange)
    }

    /// Sends a request and waits for its answer. Judges nothing.
    pub fn exchange(&mut self, request: Request, deadline: Instant) -> Exchange {
        let mut exchange = self.begin(request);
        self.wait(&mut exchange, deadline, |_| false);
        exchange
    }

    pub fn begin(&mut self, mut request: Request) -> Exchange {
        if let Some(id) = request.body.get_mut("id") {
            self.last_id += 1;
            *id = self.last_id.into();
        }
        self.transport.ask(&request);
        Exchange::unanswered(request)
    }

    /// Waits for the answer, or until there is `enough` without it.
    pub fn wait(&mut self, exchange: &mut Exchange, deadline: Instant, enough: impl Fn(&Exchange) -> bool) {
        let (mut questions, mut asked) = (0, Size::default());
        exchange.answer = loop {
            if enough(exchange) {
                return;
            }
            match self.transport.receive(deadline) {
                Event::Head(head) => exchange.head = Some(head),
                Event::Failed(failure) => break Err(failure),
                Event::Message(message) if message.get("method").is_some() => {
                    if message.get("id").is_some_and(|id| !id.is_null()) {
                        questions += 1;
                        asked.add(&message);
                        if questions > MAX_QUESTIONS || asked.passes(1) {
                            break Err(Failure::Flooded);
                        }
                        self.reply(&message);
                    }
                    keep_other_message(exchange, message);
                }
                Event::Message(message) if self.answers_another(&message, exchange) => {}
                Event::Message(message) => break Ok(message),
            }
        };
        exchange.stderr = if exchange.answer.is_err() { self.transport.stderr() } else { String::new() };
    }

    /// An answer with an `id` that was never sent is taken, so that it is reported rather than waited for.
    fn answers_another(&self, message: &Value, exchange: &Exchange) -> bool {
        let is_ours = |id: u64| (1..=self.last_id).contains(&id);
        exchange.head.is_none()
            && message["id"] != exchange.request.body["id"]
            && message["id"].as_u64().is_some_and(is_ours)
    }

    fn reply(&mut self, question: &Value) {
        let mut reply = json!({"jsonrpc": "2.0", "id": question["id"]});
        match self.script.answer(question) {
            Some(result) => reply["result"] = result,
            None => reply["error"] = json!({"code": METHOD_NOT_FOUND, "message": "Method not found"}),
        }
        self.tell(Request::post(reply));
    }

    pub fn tell(&mut self, message: Request) {
        let message = self.in_session(message);
        self.transport.tell(&message);
    }
}

fn keep_other_message(exchange: &mut Exchange, mut message: Value) {
    exchange.other_message_count += 1;
    let is_new_method = exchange.other_messages.iter().all(|kept| kept["method"] != message["method"]);
    if is_new_method && exchange.other_messages.len() < MAX_OTHER_MESSAGES {
        if message.to_string().len() > MAX_OTHER_MESSAGE_BYTES {
            let method = one_line(message["method"].as_str().unwrap_or_default(), MAX_OTHER_MESSAGE_BYTES);
            message = json!({"id": (!message["id"].is_null()).then_some("…"), "method": method, "params": "…"});
        }
        exchange.other_messages.push(message);
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        if self.handshake.as_ref().is_some_and(|handshake| handshake.session_id.is_some()) {
            self.tell(Request::bodiless(Method::DELETE));
        }
        if let Some(noise) = self.transport.close() {
            failure::report_noise(self.probe, noise);
        }
    }
}
