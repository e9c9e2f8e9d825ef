//! Requests that a server must refuse, on any transport.

use serde_json::json;

use super::Overview;
use crate::probe::Stop;
use crate::probe::exchange::Exchange;
use crate::probe::findings::Flaw;
use crate::probe::requests::{self, NO_SUCH_VERSION, NOWHERE};
use crate::probe::session::Session;
use crate::protocol::code::{HEADER_MISMATCH, INVALID_PARAMS, METHOD_NOT_FOUND, UNSUPPORTED_VERSION};
use crate::protocol::method::PING;
use crate::protocol::{VERSION, header, meta};
use crate::rule::Rule;

/// How the answer differs from this refusal, as the end of a sentence.
pub fn unless_refused(exchange: &Exchange, status: u16, code: i64) -> Option<String> {
    let due = if exchange.head.is_some() { format!("{status} with error {code}") } else { format!("error {code}") };
    (exchange.outcome() != due).then(|| format!("gets {}, not {due}", exchange.outcome()))
}

pub fn check_meta(session: &mut Session, overview: &Overview) -> Result<(), Stop> {
    for key in [meta::CAPABILITIES, meta::VERSION] {
        let mut request = overview.working_request();
        request.body["params"]["_meta"].as_object_mut().map(|meta| meta.shift_remove(key));
        let exchange = session.send_invalid(request)?;
        // Without the version in its body, the request also disagrees with its own header.
        let is_mismatch = key == meta::VERSION && unless_refused(&exchange, 400, HEADER_MISMATCH).is_none();
        if let Some(fault) = unless_refused(&exchange, 400, INVALID_PARAMS).filter(|_| !is_mismatch) {
            let message = format!("a request without `{key}` in its `_meta` {fault}");
            session.probe.findings.add(&exchange, Flaw::error(Rule::UncheckedMeta, message));
        }
    }
    Ok(())
}

pub fn check_version(session: &mut Session, overview: &Overview) -> Result<(), Stop> {
    let mut request = overview.working_request().with_header(header::VERSION, NO_SUCH_VERSION);
    request.body["params"]["_meta"][meta::VERSION] = NO_SUCH_VERSION.into();
    let exchange = session.send_invalid(request)?;
    let fault = unless_refused(&exchange, 400, UNSUPPORTED_VERSION).or_else(|| {
        let data = &exchange.error()?["data"];
        let lists_ours = data["supported"].as_array().is_some_and(|versions| versions.contains(&VERSION.into()));
        (!lists_ours || data["requested"] != NO_SUCH_VERSION)
            .then(|| "is refused without `data.supported` and `data.requested`".to_owned())
    });
    if let Some(fault) = fault {
        let flaw = Flaw::error(Rule::UncheckedVersion, format!("a request in an unknown protocol version {fault}"));
        session.probe.findings.add(&exchange, flaw.help("Newer clients rely on this refusal to choose a version."));
    }
    Ok(())
}

pub fn check_methods(session: &mut Session) -> Result<(), Stop> {
    let findings = &session.probe.findings;
    let unknown = session.send_invalid(requests::modern("mcp-migrate/no-such-method", json!({})))?;
    if let Some(fault) = unless_refused(&unknown, 404, METHOD_NOT_FOUND) {
        findings.add(&unknown, Flaw::error(Rule::UnknownMethod, format!("an unknown method {fault}")));
    }
    // Of the removed methods, those that change nothing on a server that still has them.
    let removed = [(PING, json!({})), ("resources/unsubscribe", json!({"uri": format!("mcp-migrate://{NOWHERE}")}))];
    for (method, params) in removed.into_iter().filter(|_| unknown.result().is_none()) {
        let exchange = session.send_invalid(requests::modern(method, params))?;
        if exchange.result().is_some() {
            let flaw =
                Flaw::warning(Rule::RetiredMethod, format!("a method that {VERSION} removed is still served in it"));
            findings.add(&exchange, flaw.across_methods());
        }
    }
    Ok(())
}
