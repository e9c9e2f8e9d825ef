//! Sends `server/discover` to a server that may not know it, and may take that badly.

use std::time::{Duration, Instant};

use serde_json::json;

use super::checks::failure;
use super::exchange::{Exchange, Failure};
use super::requests;
use super::session::Session;
use super::{Probe, Stop};
use crate::protocol::FIRST_VERSION_WITH_HEADER;
use crate::protocol::method::{DISCOVER, PING};

/// How long to wait for what a server that is up sends at once or never.
const SHORT_WAIT: Duration = Duration::from_secs(5);

/// The answer to `initialize` of a server that is better not sent `server/discover`.
///
/// One unknown method takes a stateless HTTP server on the Python SDK 1.9.0 down until it is restarted. Such a
/// server answers a 2026-07-28 `ping` the old way, and speaks nothing later than 2025-03-26.
pub fn greet_if_fragile<'a>(probe: &'a Probe<'a>) -> Result<Option<Exchange>, Stop> {
    if !probe.is_http() {
        return Ok(None);
    }
    let mut session = Session::open(probe)?;
    let ping = session.exchange(requests::modern(PING, json!({})), probe.deadline());
    if matches!(ping.answer, Err(Failure::Silent | Failure::Unreachable(_))) {
        failure::check(probe, &ping)?;
    }
    if ping.result().is_none_or(|result| result.get("resultType").is_some()) {
        return Ok(None);
    }
    let initialize = session.initialize();
    Ok((!session.version().is_empty() && session.version() < FIRST_VERSION_WITH_HEADER).then_some(initialize))
}

pub fn short_deadline(probe: &Probe) -> Instant {
    Instant::now() + SHORT_WAIT.min(probe.timeout / 2)
}

/// On stdio, silence may mean a legacy server or a slow start. An `initialize` tells them apart within one timeout.
pub fn discover<'a>(probe: &'a Probe<'a>) -> Result<(Session<'a>, Exchange), Stop> {
    let (mut session, deadline) = (Session::open(probe)?, probe.deadline());
    let request = requests::modern(DISCOVER, json!({}));
    let mut discover =
        session.exchange(request.clone(), if probe.is_http() { deadline } else { short_deadline(probe) });
    if probe.is_http() || !matches!(discover.answer, Err(Failure::Silent)) {
        return Ok((session, discover));
    }
    let mut handshake = requests::initialize();
    handshake.body["id"] = "handshake".into();
    session.tell(handshake);
    session.wait(&mut discover, deadline, |_| false);
    let answers_handshake =
        |exchange: &Exchange| exchange.answer.as_ref().is_ok_and(|answer| answer["id"] == "handshake");
    if answers_handshake(&discover) {
        session.wait(&mut discover, short_deadline(probe), |_| false);
    } else if matches!(discover.answer, Err(Failure::Silent)) {
        failure::check(probe, &discover)?;
    }
    if discover.answer.is_err() {
        return Ok((session, discover));
    }
    // The server is only slow. It is started again, since the handshake may have put it in the other era.
    drop(session);
    let mut session = Session::open(probe)?;
    let discover = session.exchange(request, probe.deadline());
    Ok((session, discover))
}
