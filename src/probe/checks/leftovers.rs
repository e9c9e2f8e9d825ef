//! What a server that speaks nothing older than 2026-07-28 should have dropped. One that serves both eras may keep it.

use ureq::http::Method;

use super::{Overview, headers};
use crate::probe::Stop;
use crate::probe::exchange::{Exchange, Request};
use crate::probe::findings::Flaw;
use crate::probe::requests::NOWHERE;
use crate::probe::session::Session;
use crate::protocol::{VERSION, header};
use crate::rule::Rule;

pub fn check(session: &mut Session, overview: &Overview, initialize: &Exchange) -> Result<(), Stop> {
    let probe = session.probe;
    if !initialize.error_text().contains(VERSION) {
        let flaw =
            Flaw::warning(Rule::UnexplainedRefusal, "`initialize` is refused without naming a supported version");
        probe.findings.add(initialize, flaw.help("That error is all that the user of an old client will see."));
    }
    if !probe.is_http() {
        return Ok(());
    }
    headers::expect_mismatch(session, overview.working_request().without_header(header::VERSION), header::VERSION)?;

    let stale = overview.working_request().with_header(header::SESSION, NOWHERE).with_header(header::LAST_EVENT, "1");
    let exchange = session.send_invalid(stale)?;
    if exchange.result().is_none() || exchange.header(header::SESSION).is_some() {
        let verb = if exchange.result().is_none() { "acts on" } else { "sends" };
        let message = format!("the server {verb} `{}`, though it has no sessions", header::SESSION);
        probe.findings.add(&exchange, Flaw::warning(Rule::SessionLeftover, message));
    }

    for request in [Request::event_stream(), Request::bodiless(Method::DELETE)] {
        let mut exchange = session.begin(request);
        session.wait(&mut exchange, probe.deadline(), |exchange| exchange.head.is_some());
        if exchange.status() != Some(405) {
            let flaw = Flaw::warning(Rule::SessionLeftover, "an HTTP method that only sessions used does not get 405");
            probe.findings.add(&exchange, flaw.across_methods());
        }
    }
    Ok(())
}
