//! Finds out where a server that was just started takes its requests.

use std::time::Duration;

use serde_json::Value;

use super::era::Eras;
use super::exchange::Failure;
use super::{Plan, Probe, Stop, Target, Task, requests};

const GREETING_ID: &str = "mcp-migrate-greeting";

pub enum Presence {
    Server,
    /// Something wants credentials here.
    Unauthorized,
    /// An HTTP server answers, but has no MCP endpoint at this path.
    NotHere,
    NoHttp,
}

/// A server of either era answers `initialize` with a message, if only to refuse it.
pub fn presence(target: &Target, timeout: Duration) -> Presence {
    let probe = Probe::new(target, Plan { task: Task::Check, calls: &[], timeout, restart: None });
    match Eras::default().try_legacy(&probe) {
        Ok(Ok(_)) | Err(Stop::Reported) => Presence::Server,
        Ok(Err(refusal)) => match refusal.answer {
            Ok(_) => Presence::Server,
            Err(Failure::Silent | Failure::Unreachable(_)) if refusal.head.is_none() => Presence::NoHttp,
            Err(_) => Presence::NotHere,
        },
        Err(Stop::Failed(_)) => Presence::Unauthorized,
    }
}

/// The same request, as a line for a server on stdio.
pub fn greeting_line() -> String {
    let mut request = requests::initialize().body;
    request["id"] = GREETING_ID.into();
    format!("{request}\n")
}

/// Other output may stand before the answer on its line.
pub fn answers_greeting(line: &str) -> bool {
    let mut messages = line.match_indices("{\"").filter_map(|(start, _)| line[start..].parse::<Value>().ok());
    line.contains(GREETING_ID) && messages.any(|message| message["id"] == GREETING_ID && message["method"].is_null())
}
