//! A request, and what came of it, as plain data.

use std::process::ExitStatus;

use serde_json::Value;
use ureq::http::{HeaderMap, Method};

#[derive(Clone, Debug, Default)]
pub struct Request {
    pub verb: Method,
    /// The protocol's headers. The user's are added as it is sent, and so are never shown.
    pub headers: Vec<(String, String)>,
    /// Null for none.
    pub body: Value,
    /// Sent without the user's credentials.
    pub anonymous: bool,
}

#[derive(Clone, Debug)]
pub struct Exchange {
    pub request: Request,
    pub head: Option<Head>,
    /// The first notification or request of each method that came before the answer.
    pub other_messages: Vec<Value>,
    pub other_message_count: usize,
    pub answer: Result<Value, Failure>,
    /// The end of the server's stderr, where there was no answer.
    pub stderr: String,
}

#[derive(Clone, Debug)]
pub struct Head {
    pub status: u16,
    pub headers: HeaderMap,
}

#[derive(Clone, Debug)]
pub enum Failure {
    Unreachable(String),
    /// The deadline passed.
    Silent,
    /// The HTTP answer ended, or broke off, without a response.
    Ended,
    /// `None` for a process that closed stdout and ran on.
    Exited(Option<ExitStatus>),
    Oversized,
    /// The server's own requests never stopped.
    Flooded,
    Malformed {
        text: String,
        reason: String,
    },
    /// An HTTP body that makes no claim to be a message.
    Page(String),
}

impl Request {
    pub fn post(body: Value) -> Self {
        Self { verb: Method::POST, body, ..Self::default() }
    }

    pub fn bodiless(verb: Method) -> Self {
        Self { verb, ..Self::default() }
    }

    pub fn event_stream() -> Self {
        Self::bodiless(Method::GET).with_header("Accept", "text/event-stream")
    }

    /// The JSON-RPC method, or else the HTTP one.
    pub fn method(&self) -> &str {
        self.body["method"].as_str().unwrap_or(self.verb.as_str())
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub fn with_header(self, name: &str, value: &str) -> Self {
        let mut request = self.without_header(name);
        request.headers.push((name.to_owned(), value.to_owned()));
        request
    }

    pub fn without_header(mut self, name: &str) -> Self {
        self.headers.retain(|(own, _)| own != name);
        self
    }

    pub fn anonymous(self) -> Self {
        Self { anonymous: true, ..self }
    }
}

impl Exchange {
    pub fn unanswered(request: Request) -> Self {
        let answer = Err(Failure::Silent);
        Self { request, head: None, other_messages: Vec::new(), other_message_count: 0, answer, stderr: String::new() }
    }

    /// All that is kept of what the server sent.
    pub fn messages(&self) -> impl Iterator<Item = &Value> {
        self.other_messages.iter().chain(&self.answer)
    }

    pub fn result(&self) -> Option<&Value> {
        self.answer.as_ref().ok()?.get("result").filter(|_| self.error().is_none())
    }

    pub fn error(&self) -> Option<&Value> {
        self.answer.as_ref().ok()?.get("error").filter(|error| !error.is_null())
    }

    pub fn code(&self) -> Option<i64> {
        self.error()?["code"].as_i64()
    }

    pub fn status(&self) -> Option<u16> {
        self.head.as_ref().map(|head| head.status)
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.as_ref()?.header(name)
    }

    /// What an error or an error page says, in lower case.
    pub fn error_text(&self) -> String {
        match &self.answer {
            Err(Failure::Page(text)) => text.to_lowercase(),
            _ => self.error().map(|error| error.to_string().to_lowercase()).unwrap_or_default(),
        }
    }

    /// A few words for a message, such as `400 with error -32600`.
    pub fn outcome(&self) -> String {
        let said = self.error().map(|error| format!("error {}", error["code"]));
        match (self.status(), said.or(self.result().map(|_| "a result".to_owned()))) {
            (Some(status), Some(said)) => format!("{status} with {said}"),
            (Some(status), None) => status.to_string(),
            (None, said) => said.unwrap_or_else(|| "no answer".to_owned()),
        }
    }
}

impl Head {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    pub fn has_type(&self, media_type: &str) -> bool {
        let declared = self.header("content-type").and_then(|value| value.split(';').next());
        declared.is_some_and(|declared| declared.trim().eq_ignore_ascii_case(media_type))
    }
}
