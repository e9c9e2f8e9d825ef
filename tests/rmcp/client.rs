//! A client that hides nothing of what a server says.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::cases::CASES;
use crate::program::PROGRAM;

pub const OLD: &str = "2025-11-25";
pub const NEW: &str = "2026-07-28";

pub struct Client {
    server: Child,
    output: BufReader<ChildStdout>,
    version: &'static str,
    url: Option<String>,
    session: Option<String>,
    last_id: u32,
    /// The answer to `initialize`, for an old client.
    pub greeting: Value,
    /// The lines on stdout that were no message.
    pub noise: Vec<String>,
    /// What the user replies to a question.
    pub reply: Value,
    /// The message and the schema of each question that the user was asked.
    pub questions: Vec<Value>,
    /// A new client declares them with each request.
    pub capabilities: Value,
}

impl Client {
    pub fn of(case: &str, version: &'static str) -> Self {
        Self::of_program(&PROGRAM, case, version)
    }

    /// A server on HTTP prints its port first.
    pub fn of_program(program: &Path, case: &str, version: &'static str) -> Self {
        let mut command = Command::new(program);
        let mut server =
            command.arg(case).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let url = CASES[case].sources[Path::new("main.rs")].contains("axum::serve").then(|| {
            let port = output.by_ref().lines().next().unwrap().unwrap();
            format!("http://127.0.0.1:{port}/mcp")
        });
        let mut client = Self {
            server,
            output,
            version,
            url,
            session: None,
            last_id: 0,
            greeting: Value::Null,
            noise: Vec::new(),
            reply: json!({"action": "accept", "content": {"title": "Emma"}}),
            questions: Vec::new(),
            capabilities: capabilities(),
        };
        if version == OLD {
            let handshake = json!({"protocolVersion": OLD, "capabilities": capabilities(), "clientInfo": identity()});
            client.greeting = client.request("initialize", handshake);
            client.send(&json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        }
        client
    }

    /// The text that a tool answers.
    pub fn call(&mut self, tool: &str, arguments: Value) -> String {
        let mut params = json!({"name": tool, "arguments": arguments});
        let mut answer = self.request("tools/call", params.clone());
        if let Some(questions) = answer["result"]["inputRequests"].as_object() {
            for (key, question) in questions {
                params["inputResponses"][key] = self.answer(question);
            }
            answer = self.request("tools/call", params);
        }
        answer["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{answer}")).to_owned()
    }

    /// The whole answer, or null if the server ends without one.
    pub fn request(&mut self, method: &str, mut params: Value) -> Value {
        if self.version == NEW {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": NEW,
                "io.modelcontextprotocol/clientCapabilities": self.capabilities,
                "io.modelcontextprotocol/clientInfo": identity(),
            });
        }
        self.last_id += 1;
        let request = json!({"jsonrpc": "2.0", "id": self.last_id, "method": method, "params": params});
        if let Some(body) = self.send(&request) {
            let mut messages = body.lines().filter_map(|line| line.trim_start_matches("data:").parse::<Value>().ok());
            return messages.next_back().unwrap_or_else(|| panic!("{body}"));
        }
        while let Some(line) = self.output.by_ref().lines().next().transpose().unwrap() {
            match line.parse::<Value>() {
                Ok(message) if message.get("method").is_some() => {
                    let result = self.answer(&message);
                    self.send(&json!({"jsonrpc": "2.0", "id": message["id"], "result": result}));
                }
                Ok(answer) => return answer,
                Err(_) => self.noise.push(line),
            }
        }
        Value::Null
    }

    fn answer(&mut self, question: &Value) -> Value {
        match question["method"].as_str().unwrap() {
            "elicitation/create" => {
                self.questions.push(json!([question["params"]["message"], question["params"]["requestedSchema"]]));
                self.reply.clone()
            }
            "sampling/createMessage" => {
                json!({"role": "assistant", "model": "m", "content": {"type": "text", "text": "Emma"}})
            }
            _ => json!({"roots": []}),
        }
    }

    /// Whether the server reads a body of this size to its end. One that does not may close the connection at once.
    pub fn takes_body_of(&self, bytes: usize) -> bool {
        self.post().send(" ".repeat(bytes)).is_ok_and(|response| response.status() != 413)
    }

    /// The HTTP status for a request that names this `Host`.
    pub fn status_for_host(&self, host: &str) -> u16 {
        self.post().header("Host", host).send("{}").unwrap().status().as_u16()
    }

    /// Over HTTP, the body of the response.
    fn send(&mut self, message: &Value) -> Option<String> {
        if self.url.is_none() {
            // A server that has ended shows in the answer that is missing.
            let _ = writeln!(self.server.stdin.as_mut().unwrap(), "{message}");
            return None;
        }
        let headers = [
            ("Mcp-Method", message["method"].as_str()),
            ("Mcp-Name", message["params"]["name"].as_str()),
            ("Mcp-Session-Id", self.session.as_deref()),
        ];
        let present = headers.into_iter().filter_map(|(name, value)| Some((name, value?)));
        let request = present.fold(self.post(), |request, (name, value)| request.header(name, value));
        let mut response = request.send(message.to_string()).unwrap();
        if let Some(session) = response.headers().get("Mcp-Session-Id") {
            self.session = Some(session.to_str().unwrap().to_owned());
        }
        Some(response.body_mut().read_to_string().unwrap())
    }

    fn post(&self) -> ureq::RequestBuilder<ureq::typestate::WithBody> {
        let config = ureq::post(self.url.as_ref().unwrap()).config().http_status_as_error(false).proxy(None);
        (config.build().content_type("application/json"))
            .header("Accept", "application/json, text/event-stream")
            .header("MCP-Protocol-Version", self.version)
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn identity() -> Value {
    json!({"name": "visitor", "version": "1"})
}

fn capabilities() -> Value {
    json!({"elicitation": {"form": {}}, "sampling": {}, "roots": {}})
}
