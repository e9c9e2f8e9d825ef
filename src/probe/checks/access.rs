//! A correct request that is turned away before the server looks at it.

use super::oauth;
use crate::probe::exchange::{Exchange, Failure};
use crate::probe::findings::Flaw;
use crate::probe::requests::is_encoded;
use crate::probe::target::Remote;
use crate::probe::{Probe, Stop, no_protocol};
use crate::protocol::code::HEADER_MISMATCH;
use crate::protocol::method::{is_list, named_parameter};
use crate::protocol::{VERSION, header};
use crate::rule::Rule;

const FORWARD_HEADERS: &str = "\
Make it forward `MCP-Protocol-Version`, `Mcp-Method`, `Mcp-Name` and every `Mcp-Param-*` header unchanged.
  nginx: remove `proxy_set_header Mcp-… \"\"` and `proxy_pass_request_headers off`
  Caddy: remove `header_up -Mcp-…`
  an API gateway, CDN or firewall: add them to the headers that it allows
To be sure, probe the server's own address too.";

pub fn check(probe: &Probe, exchange: &Exchange) -> Result<(), Stop> {
    let Some(remote) = probe.target.remote() else { return check_session(probe, exchange) };
    check_rate_limit(exchange)?;
    let is_undecoded = probe.findings.has(Rule::UndecodedHeader)
        && exchange.request.headers.iter().any(|(_, value)| is_encoded(value));
    if let Some(flaw) = dropped_header(exchange).filter(|_| !is_undecoded).or_else(|| refused_host(remote, exchange)) {
        return Err(probe.stop(exchange, flaw));
    }
    let method = exchange.request.method();
    let advice = || {
        let explanation = no_protocol::explanation(probe, exchange).map(|said| format!("; {said}"));
        format!("{}{}", advice_on_credentials(remote), explanation.unwrap_or_default())
    };
    match exchange.status() {
        Some(status @ 301..=303) => Err(probe.stop(exchange, lossy_redirect(remote, exchange, status))),
        Some(401) => {
            oauth::check(probe, remote, exchange);
            Err(Stop::Failed(format!("not authorised: `{method}` gets 401; {}", advice())))
        }
        // A server may keep a single tool or resource from a user whom it otherwise serves.
        Some(403) if exchange.error().is_some() && named_parameter(method).is_some() => Ok(()),
        Some(403) => Err(Stop::Failed(format!("not authorised: `{method}` gets 403; {}", advice()))),
        Some(status @ (502..=504 | 520..)) if matches!(exchange.answer, Err(Failure::Page(_))) => {
            Err(Stop::Failed(format!("`{method}` gets {status}: a proxy answers, but cannot reach the server")))
        }
        _ => check_session(probe, exchange),
    }
}

pub fn advice_on_credentials(remote: &Remote) -> &'static str {
    if remote.headers.is_empty() {
        "pass credentials with `--header \"Authorization: Bearer TOKEN\"`"
    } else {
        "the credentials were not accepted"
    }
}

fn lossy_redirect(remote: &Remote, exchange: &Exchange, status: u16) -> Flaw {
    let destination = exchange.header("location").and_then(|location| remote.url.join(location).ok());
    let destination = destination.map(|url| format!(" to {url}")).unwrap_or_default();
    let message = format!("a request is redirected{destination} with {status}, which clients do not follow for a POST");
    Flaw::error(Rule::RedirectedRequest, message).help(
        "Give clients the final URL, or redirect with 307 or 308:\n  Caddy: redir FROM TO 308\n  nginx: return 308 TO;",
    )
}

pub fn check_rate_limit(exchange: &Exchange) -> Result<(), Stop> {
    match exchange.status() {
        Some(429) => Err(Stop::Failed("the server limits the rate of requests (429); try again later".to_owned())),
        _ => Ok(()),
    }
}

fn dropped_header(exchange: &Exchange) -> Option<Flaw> {
    let (request, error_text) = (&exchange.request, exchange.error_text());
    request.header(header::METHOD)?;
    let sent = || request.headers.iter().map(|(name, _)| name.as_str());
    let named = sent().rfind(|name| error_text.contains(&name.to_lowercase()));
    let says_missing = ["missing", "absent", "required"].iter().any(|word| error_text.contains(word));
    // A legacy server has its own reasons to complain of the version header.
    let is_missed = exchange.status() == Some(400) && says_missing && named.is_some_and(|name| name != header::VERSION);
    (exchange.code() == Some(HEADER_MISMATCH) || is_missed).then(|| {
        let header = named.map_or("an `Mcp-*` header".to_owned(), |name| format!("`{name}`"));
        let message =
            format!("a correct request is refused over {header}: a proxy or gateway is likely dropping or changing it");
        Flaw::error(Rule::DroppedHeader, message).help(FORWARD_HEADERS)
    })
}

fn refused_host(remote: &Remote, exchange: &Exchange) -> Option<Flaw> {
    let error_text = exchange.error_text();
    let blames_host = ["host header", "invalid host", "host not allowed", "disallowed host", "untrusted host"]
        .iter()
        .any(|words| error_text.contains(words));
    let given = remote.headers.get("host").and_then(|host| host.to_str().ok());
    (exchange.status() == Some(421) || (matches!(exchange.status(), Some(400 | 403)) && blames_host)).then(|| {
        let host = given.unwrap_or(remote.url.host());
        let message = "a correct request is refused for its `Host`: a proxy or gateway likely sends a name that the \
            server does not allow";
        Flaw::error(Rule::RefusedHost, message).help(format!(
            "Allow the name that the proxy sends, which is often `{host}`, in the server:\n  \
            Python: transport_security=TransportSecuritySettings(allowed_hosts=[…])\n  \
            rmcp: StreamableHttpServerConfig::with_allowed_hosts([…])\n\
            Or have the proxy send the server's own:\n  \
            nginx: proxy_set_header Host $proxy_host;\n  \
            Caddy: header_up Host {{upstream_hostport}}"
        ))
    })
}

/// Only lists are judged, since the errors of a tool may speak of sessions of its own.
fn check_session(probe: &Probe, exchange: &Exchange) -> Result<(), Stop> {
    let (request, error_text) = (&exchange.request, exchange.error_text());
    let is_modern_list = request.header(header::VERSION) == Some(VERSION) && is_list(request.method());
    if is_modern_list && ["session", "initializ"].iter().any(|word| error_text.contains(word)) {
        return Err(probe.stop(exchange, needs_session(request.method())));
    }
    Ok(())
}

pub fn needs_session(method: &str) -> Flaw {
    Flaw::error(Rule::SessionRequired, format!("`{method}` needs a session or an earlier request"))
        .help("Serve each request from its own `_meta`. A client may send any request first, to any replica.")
}
