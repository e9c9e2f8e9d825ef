//! Carries messages to and from a server, and knows nothing of what they mean.
//!
//! Every blocking read happens on a thread that feeds a short queue, so one timed wait bounds both the time and the
//! memory that a server can cost.

pub mod http;
mod http_sse;
mod proxy;
mod sse;
mod stdio;
mod streamable;

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::exchange::{Failure, Head, Request};
use super::size;
use super::target::Endpoint;

pub use http_sse::{HttpSse, NoStream};
pub use stdio::{Noise, Stage};

pub trait Transport {
    /// Starts a request, and abandons the one before it.
    fn ask(&mut self, request: &Request);

    /// Delivers a message that has no answer.
    fn tell(&mut self, message: &Request);

    fn receive(&mut self, deadline: Instant) -> Event;

    /// Lets the server send requests that belong to no request of ours, where that takes a step of its own.
    fn open_side_channel(&mut self, _request: &Request) {}

    /// The end of what the server has logged.
    fn stderr(&self) -> String {
        String::new()
    }

    /// Hangs up, and returns what the server wrote that was no message.
    fn close(&mut self) -> Option<Noise> {
        None
    }
}

pub enum Event {
    Head(Head),
    Message(Value),
    Failed(Failure),
}

pub fn open(endpoint: &Endpoint, timeout: Duration) -> Result<Box<dyn Transport>, String> {
    Ok(match endpoint {
        Endpoint::Http(remote) => Box::new(streamable::Streamable::new(http::Client::new(remote, timeout)?)),
        Endpoint::Stdio(launch) => Box::new(stdio::Stdio::start(launch)?),
    })
}

fn queue<T>() -> (SyncSender<T>, Receiver<T>) {
    mpsc::sync_channel(1)
}

/// Unlike `recv_timeout`, gives up at the deadline even when more is always waiting.
fn receive_by<T>(queue: &Receiver<T>, deadline: Instant) -> Result<T, mpsc::RecvTimeoutError> {
    queue.recv_timeout(deadline.checked_duration_since(Instant::now()).ok_or(mpsc::RecvTimeoutError::Timeout)?)
}

fn parse(bytes: &[u8]) -> Event {
    if size::is_too_large(bytes) {
        return Event::Failed(Failure::Oversized);
    }
    let text = || String::from_utf8_lossy(bytes).into_owned();
    match serde_json::from_slice(bytes) {
        Ok(value) if is_message(&value) => Event::Message(value),
        Ok(_) => Event::Failed(Failure::Malformed { text: text(), reason: "it is JSON, but not JSON-RPC".to_owned() }),
        Err(error) => Event::Failed(Failure::Malformed { text: text(), reason: error.to_string() }),
    }
}

/// Lenient about `jsonrpc`, so that an answer that lacks it is reported rather than waited for.
fn is_message(value: &Value) -> bool {
    let has = |key| value.get(key).is_some();
    (has("jsonrpc") && has("method")) || ((has("jsonrpc") || has("id")) && (has("result") || has("error")))
}
