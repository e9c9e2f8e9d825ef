//! HTTP headers that a server must check.

use serde_json::json;

use super::refusals::unless_refused;
use super::{Overview, resources};
use crate::probe::Stop;
use crate::probe::era::Greeted;
use crate::probe::exchange::{Failure, Request};
use crate::probe::findings::Flaw;
use crate::probe::requests::{self, NO_SUCH_VERSION, NOWHERE};
use crate::probe::session::Session;
use crate::protocol::code::{HEADER_MISMATCH, METHOD_NOT_FOUND, UNSUPPORTED_VERSION};
use crate::protocol::header;
use crate::protocol::method::{GET_PROMPT, PROMPTS, RESOURCES, TOOLS};
use crate::rule::Rule;

pub fn check(session: &mut Session, overview: &Overview) -> Result<(), Stop> {
    let working = overview.working_request();
    check_header(session, &working, header::METHOD, "completion/complete")?;
    // A server that also speaks the old versions may take a request without this header for one of those.
    expect_mismatch(session, working.clone().with_header(header::VERSION, NO_SUCH_VERSION), header::VERSION)?;
    check_parameters(session, overview)?;
    check_origin(session, working)
}

fn check_header(session: &mut Session, working: &Request, name: &str, wrong_value: &str) -> Result<(), Stop> {
    if expect_mismatch(session, working.clone().without_header(name), name)? {
        expect_mismatch(session, working.clone().with_header(name, wrong_value), name)?;
    }
    Ok(())
}

/// Whether the request, in which the header `name` is missing or wrong, was refused as it should be.
pub fn expect_mismatch(session: &mut Session, request: Request, name: &str) -> Result<bool, Stop> {
    let exchange = session.send_invalid(request)?;
    let is_excused = match &exchange.answer {
        // A gateway that checks headers owes only the status.
        Err(Failure::Page(_)) => exchange.status() == Some(400),
        _ => name == header::VERSION && exchange.code() == Some(UNSUPPORTED_VERSION),
    };
    let Some(fault) = unless_refused(&exchange, 400, HEADER_MISMATCH).filter(|_| !is_excused) else { return Ok(true) };
    let subject = match exchange.request.header(name) {
        Some(_) => format!("a request whose `{name}` contradicts its body"),
        None => format!("a request without `{name}`"),
    };
    let help = "Gateways route and authorise by these headers, so the server must hold them to the body.";
    session.probe.findings.add(&exchange, Flaw::error(Rule::UncheckedHeader, format!("{subject} {fault}")).help(help));
    Ok(false)
}

/// Names a resource or a prompt that does not exist. Never a tool: some servers run theirs whatever the name.
/// Returns false for a server that has neither, which is then still unchecked.
///
/// Comes before any real name is sent: were that one in Base64 and refused, the proxy and the server would look alike.
pub fn check_name(Greeted { session, capabilities, .. }: &mut Greeted) -> Result<bool, Stop> {
    let working = if !capabilities[PROMPTS.capability].is_null() && capabilities[RESOURCES.capability].is_null() {
        requests::modern(GET_PROMPT, json!({"name": NOWHERE}))
    } else {
        resources::read_of_missing_resource()
    };
    let plain = session.exchange(working.clone(), session.probe.deadline());
    super::access::check(session.probe, &plain)?;
    if plain.code() == Some(METHOD_NOT_FOUND) || plain.answer.is_err() {
        return Ok(false);
    }
    check_header(session, &working, header::NAME, "another-name")?;
    let encoded = requests::encoded_header_value(working.header(header::NAME).unwrap_or_default());
    let exchange = session.send_invalid(working.with_header(header::NAME, &encoded))?;
    if exchange.code() == Some(HEADER_MISMATCH) {
        let message = format!("a Base64 `{}` that matches the body is refused", header::NAME);
        let help = "Decode a value of the form `=?base64?…?=` before comparing it.";
        session.probe.findings.add(&exchange, Flaw::error(Rule::UndecodedHeader, message).help(help));
    }
    Ok(true)
}

/// For a server that has only tools. Repeats one of the user's own calls, which a correct server refuses.
pub fn check_name_of_tool(session: &mut Session, overview: &Overview) -> Result<(), Stop> {
    if let Some(call) = session.probe.calls.first() {
        let request = call.request(session, overview.listing(TOOLS));
        check_header(session, &request, header::NAME, "another-name")?;
    } else if overview.declares(TOOLS.capability) {
        session
            .probe
            .note(format!("`{}` was not checked: on a server with only tools, that takes `--calls`.", header::NAME));
    }
    Ok(())
}

/// Repeats one of the user's own calls, so a server that fails to refuse it does only what was allowed.
fn check_parameters(session: &mut Session, overview: &Overview) -> Result<(), Stop> {
    let with_parameter = session.probe.calls.iter().find_map(|call| {
        let request = call.request(session, overview.listing(TOOLS));
        let name = request.headers.iter().find(|(name, _)| name.starts_with(header::PARAMETER_PREFIX))?.0.clone();
        Some((request, name))
    });
    if let Some((request, name)) = with_parameter {
        expect_mismatch(session, request.without_header(&name), &name)?;
    }
    Ok(())
}

/// Only a warning: which origins are valid is the server's to say, and a public one may allow them all.
fn check_origin(session: &mut Session, working: Request) -> Result<(), Stop> {
    let exchange = session.send_invalid(working.with_header("Origin", &format!("https://{NOWHERE}")))?;
    if exchange.status() != Some(403) {
        let message = format!("a request from a foreign `Origin` gets {}, not 403", exchange.outcome());
        let help =
            "Unless every web page is meant to reach this server, list the origins that may, and refuse the rest.";
        session.probe.findings.add(&exchange, Flaw::warning(Rule::UncheckedOrigin, message).help(help));
    }
    Ok(())
}
