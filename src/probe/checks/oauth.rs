//! Follows a 401 to the authorization server, as a client would, and sees how clients can register there.
//!
//! No credential goes with these requests.

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Method};

use crate::finding::Severity;
use crate::probe::Probe;
use crate::probe::exchange::{Exchange, Failure, Request};
use crate::probe::findings::Flaw;
use crate::probe::requests;
use crate::probe::session::Session;
use crate::probe::target::Remote;
use crate::probe::transport::http::Client;
use crate::probe::url::Url;
use crate::protocol::method::DISCOVER;
use crate::rule::Rule;

const MAX_ISSUERS: usize = 3;

/// A metadata document, or the last failure to get one.
struct Fetched {
    url: Url,
    exchange: Exchange,
}

/// With working credentials there is no 401, so a request is sent without them.
pub fn check_if_advertised(session: &mut Session) {
    let probe = session.probe;
    if let Some(remote) = probe.target.remote().filter(|remote| remote.headers.contains_key("authorization")) {
        let exchange = session.exchange(requests::modern(DISCOVER, json!({})).anonymous(), probe.deadline());
        if exchange.status() == Some(401) && advertised_metadata(&exchange).is_some() {
            check(probe, remote, &exchange);
        }
    }
}

pub fn check(probe: &Probe, remote: &Remote, refusal: &Exchange) {
    let advertised = advertised_metadata(refusal);
    let (origin, path) = (remote.url.origin(), remote.url.path().trim_end_matches('/'));
    let well_known = format!("{origin}/.well-known/oauth-protected-resource");
    let places =
        advertised.map_or_else(|| vec![format!("{well_known}{path}"), well_known.clone()], |url| vec![url.to_owned()]);
    let Some(resource) = fetch_first(probe, remote, &places) else {
        let message = "`resource_metadata` is no HTTPS URL, so clients will not fetch it";
        return probe.findings.add(refusal, Flaw::error(Rule::OauthMetadata, message));
    };
    let Some(document) = resource.document() else {
        // Without the pointer, this may be a server that takes a fixed key and makes no claim to OAuth.
        let severity = if advertised.is_some() { Severity::Error } else { Severity::Warning };
        let message = "there is no protected resource metadata, so clients cannot sign in with OAuth";
        return resource.report(probe, Flaw::new(Rule::OauthMetadata, severity, message));
    };
    check_resource(probe, remote, &resource, &document["resource"]);
    let listed = document["authorization_servers"].as_array().into_iter().flatten();
    let issuers: Vec<_> = listed.filter_map(Value::as_str).take(MAX_ISSUERS).collect();
    if issuers.is_empty() {
        resource
            .report(probe, Flaw::error(Rule::OauthMetadata, "the resource metadata has no `authorization_servers`"));
    }
    for issuer in issuers {
        match fetch_first(probe, remote, &issuer_places(issuer)) {
            Some(server) => check_issuer(probe, issuer, &server),
            None => {
                let message = format!("the authorization server `{issuer}` is no HTTPS URL");
                resource.report(probe, Flaw::error(Rule::OauthMetadata, message));
            }
        }
    }
}

/// Clients ask for a token for this resource, so they insist that it is the server that they are talking to.
fn check_resource(probe: &Probe, remote: &Remote, metadata: &Fetched, resource: &Value) {
    let fault = match resource.as_str().map(Url::parse) {
        Some(Ok(resource)) if remote.url.is_within(&resource) => return,
        Some(Ok(resource)) => format!("gives its `resource` as {resource}, which is not this server's URL"),
        _ => "has no URL as its `resource`".to_owned(),
    };
    let flaw = Flaw::error(Rule::OauthMetadata, format!("the resource metadata {fault}, so clients refuse to sign in"));
    metadata.report(probe, flaw.help("Give the URL that clients use, and not the address behind the proxy."));
}

fn check_issuer(probe: &Probe, issuer: &str, server: &Fetched) {
    let report = |flaw| server.report(probe, flaw);
    let Some(document) = server.document() else {
        return report(Flaw::error(Rule::OauthMetadata, format!("the metadata of `{issuer}` cannot be fetched")));
    };
    if document["issuer"] != issuer {
        let message =
            format!("the metadata of `{issuer}` gives its `issuer` as {}, so clients reject it", document["issuer"]);
        report(Flaw::error(Rule::OauthMetadata, message));
    }
    if document["code_challenge_methods_supported"].as_array().is_none_or(Vec::is_empty) {
        let message = format!("`{issuer}` has no `code_challenge_methods_supported`, so clients refuse to sign in");
        report(Flaw::error(Rule::OauthMetadata, message));
    }
    let has_documents = document["client_id_metadata_document_supported"] == true;
    let has_registration = document["registration_endpoint"].is_string();
    let has_iss = document["authorization_response_iss_parameter_supported"] == true;
    if !has_documents {
        let message = if has_registration {
            format!("`{issuer}` relies on Dynamic Client Registration alone, which is deprecated")
        } else {
            format!("`{issuer}` takes only clients that were registered beforehand")
        };
        let help = "Turn on Client ID Metadata Documents, and declare `client_id_metadata_document_supported`.";
        report(Flaw::warning(Rule::OauthRegistration, message).help(help));
    }
    if !has_iss {
        let message = format!("`{issuer}` does not declare that its authorization responses carry `iss`");
        let help = "Send `iss` (RFC 9207), and declare `authorization_response_iss_parameter_supported`.";
        report(Flaw::warning(Rule::OauthIss, message).help(help));
    }
    let [documents, registration, iss] =
        [has_documents, has_registration, has_iss].map(|has| if has { "yes" } else { "no" });
    probe.note(format!(
        "OAuth at {issuer}: Client ID Metadata Documents {documents}, Dynamic Client Registration {registration}, `iss` {iss}."
    ));
}

fn advertised_metadata(refusal: &Exchange) -> Option<&str> {
    const PARAMETER: &str = "resource_metadata";
    let challenges = refusal.head.as_ref()?.headers.get_all("www-authenticate");
    challenges.iter().filter_map(|challenge| challenge.to_str().ok()).find_map(|challenge| {
        let rest = &challenge[challenge.to_ascii_lowercase().find(PARAMETER)? + PARAMETER.len()..];
        let value = rest.trim_start().strip_prefix('=')?.trim_start();
        value.strip_prefix('"').map_or_else(|| value.split([',', ' ']).next(), |quoted| quoted.split('"').next())
    })
}

fn issuer_places(issuer: &str) -> Vec<String> {
    let Ok(url) = Url::parse(issuer) else { return Vec::new() };
    let (origin, path) = (url.origin(), url.path().trim_end_matches('/'));
    let mut places = vec![
        format!("{origin}/.well-known/oauth-authorization-server{path}"),
        format!("{origin}/.well-known/openid-configuration{path}"),
        format!("{origin}{path}/.well-known/openid-configuration"),
    ];
    places.dedup();
    places
}

/// `None` if no place may be asked.
fn fetch_first(probe: &Probe, remote: &Remote, places: &[String]) -> Option<Fetched> {
    let mut last = None;
    for url in places.iter().filter_map(|place| Url::parse(place).ok()).filter(|url| may_fetch(&remote.url, url)) {
        let fetched = last.insert(fetch(probe, url));
        if fetched.document().is_some() || fetched.exchange.head.is_none() {
            break;
        }
    }
    last
}

/// The server chooses these URLs, and must not be able to aim the probe at plain services near the user.
fn may_fetch(server: &Url, url: &Url) -> bool {
    url.origin() == server.origin() || if url.is_loopback() { server.is_loopback() } else { url.is_secure() }
}

fn fetch(probe: &Probe, url: Url) -> Fetched {
    let client = Client::new(&Remote { url: url.clone(), headers: HeaderMap::new() }, probe.timeout);
    let mut exchange = Exchange::unanswered(Request::bodiless(Method::GET).with_header("Accept", "application/json"));
    let response = client.map_err(Failure::Unreachable).and_then(|client| client.send(&exchange.request));
    exchange.answer = response.and_then(|response| {
        exchange.head = Some(response.head.clone());
        let body = response.bytes()?;
        serde_json::from_slice(&body).map_err(|_| Failure::Page(String::from_utf8_lossy(&body).into_owned()))
    });
    Fetched { url, exchange }
}

impl Fetched {
    fn document(&self) -> Option<&Value> {
        self.exchange
            .answer
            .as_ref()
            .ok()
            .filter(|document| self.exchange.status() == Some(200) && document.is_object())
    }

    fn report(&self, probe: &Probe, flaw: Flaw) {
        probe.findings.add(&self.exchange, flaw.at(&self.url));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_server_cannot_point_at_plain_or_local_services() {
        let allowed = |server, url| may_fetch(&Url::parse(server).unwrap(), &Url::parse(url).unwrap());
        assert!(allowed("https://mcp.test/mcp", "https://login.test/metadata"));
        assert!(allowed("http://mcp.test/mcp", "http://mcp.test/metadata"));
        assert!(allowed("http://localhost:1/mcp", "http://127.0.0.1:2/metadata"));
        assert!(!allowed("https://mcp.test/mcp", "http://intranet.test/metadata"));
        assert!(!allowed("https://mcp.test/mcp", "https://localhost/metadata"));
    }
}
