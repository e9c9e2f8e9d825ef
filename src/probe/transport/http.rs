//! One HTTP request at a time, with credentials kept to the origin that they were given for.

use std::io::{self, BufReader, Read};
use std::time::Duration;

use serde_json::Value;
use ureq::http::{self, Method};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, BodyReader, Timeout};

use super::{proxy, sse};
use crate::probe::exchange::{Failure, Head, Request};
use crate::probe::size::{self, MAX_BYTES};
use crate::probe::target::Remote;
use crate::probe::url::Url;

const MAX_REDIRECTS: usize = 5;

#[derive(Clone)]
pub struct Client {
    agent: Agent,
    pub remote: Remote,
    pub timeout: Duration,
}

pub struct Response {
    pub head: Head,
    body: BodyReader<'static>,
}

pub struct Events(sse::Reader<BufReader<BodyReader<'static>>>);

impl Client {
    pub fn new(remote: &Remote, timeout: Duration) -> Result<Self, String> {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .max_redirects(0)
            // A new connection for each request shows state that a server ties to one.
            .max_idle_connections(0)
            .user_agent(concat!("mcp-migrate/", env!("CARGO_PKG_VERSION")))
            .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
            // Shorter than the whole, so that a host that is down is not taken for a server that hangs.
            .timeout_resolve(Some(timeout / 4))
            .timeout_connect(Some(timeout / 2));
        Ok(Self { agent: proxy::agent_for(&remote.url, config)?, remote: remote.clone(), timeout })
    }

    /// Sends a request whose answer must end within the timeout.
    pub fn send(&self, request: &Request) -> Result<Response, Failure> {
        self.follow(request, Some(self.timeout))
    }

    /// Sends a request whose answer stays open.
    pub fn stream(&self, request: &Request) -> Result<Response, Failure> {
        self.follow(request, None)
    }

    fn follow(&self, request: &Request, timeout: Option<Duration>) -> Result<Response, Failure> {
        let mut url = self.remote.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let response = self.send_once(&url, request, timeout).map_err(failure)?;
            let is_followed = match response.head.status {
                307 | 308 => true,
                // These do not promise to keep the method.
                301..=303 => request.verb == Method::GET,
                _ => false,
            };
            let Some(location) = response.head.header("location").filter(|_| is_followed) else {
                return Ok(response);
            };
            url = url.join(location).map_err(|reason| Failure::Unreachable(format!("bad redirect: {reason}")))?;
            if url.origin() != self.remote.url.origin() {
                return Err(Failure::Unreachable(format!(
                    "it redirects to {url}, another origin, where nothing was sent; if that is the server, probe that URL"
                )));
            }
        }
        Err(Failure::Unreachable(format!("it redirects more than {MAX_REDIRECTS} times")))
    }

    fn send_once(&self, url: &Url, request: &Request, timeout: Option<Duration>) -> Result<Response, ureq::Error> {
        let mut builder = http::Request::builder().method(&request.verb);
        let mut headers = http::HeaderMap::new();
        if request.anonymous {
            builder = builder.uri(url.without_credentials());
        } else {
            builder = builder.uri(url.with_credentials());
            headers.clone_from(&self.remote.headers);
        }
        for (name, value) in &request.headers {
            let name = http::HeaderName::try_from(name).map_err(http::Error::from)?;
            headers.insert(name, value.parse().map_err(http::Error::from)?);
        }
        let accepted = http::HeaderValue::from_static("application/json, text/event-stream");
        headers.entry(http::header::ACCEPT).or_insert(accepted);
        if request.verb == Method::POST {
            headers.insert(http::header::CONTENT_TYPE, http::HeaderValue::from_static("application/json"));
        }
        builder = headers.iter().fold(builder, |builder, (name, value)| builder.header(name, value));
        let response = match &request.body {
            Value::Null => self.run(builder.body(())?, timeout),
            body => self.run(builder.body(body.to_string())?, timeout),
        };
        let (parts, body) = response?.into_parts();
        Ok(Response { head: Head { status: parts.status.as_u16(), headers: parts.headers }, body: body.into_reader() })
    }

    fn run(
        &self,
        request: http::Request<impl ureq::AsSendBody>,
        timeout: Option<Duration>,
    ) -> Result<http::Response<ureq::Body>, ureq::Error> {
        self.agent.run(self.agent.configure_request(request).timeout_global(timeout).build())
    }
}

impl Response {
    pub fn is_event_stream(&self) -> bool {
        self.head.has_type("text/event-stream")
    }

    pub fn bytes(self) -> Result<Vec<u8>, Failure> {
        let mut bytes = Vec::new();
        self.body.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(broken_body)?;
        if size::is_too_large(&bytes) { Err(Failure::Oversized) } else { Ok(bytes) }
    }

    pub(super) fn events(self) -> Events {
        Events(sse::Reader::new(BufReader::new(self.body), MAX_BYTES))
    }
}

impl Events {
    /// The data of the next event of this name.
    pub fn next_named(&mut self, name: &str) -> Result<Vec<u8>, Failure> {
        loop {
            match self.0.next_event() {
                Ok(Some(event)) if event.name == name.as_bytes() => return Ok(event.data),
                Ok(Some(_)) => {}
                Ok(None) => return Err(Failure::Ended),
                Err(sse::Error::Oversized) => return Err(Failure::Oversized),
                Err(sse::Error::Read(error)) => return Err(broken_body(error)),
            }
        }
    }
}

fn failure(error: ureq::Error) -> Failure {
    use io::ErrorKind::{ConnectionReset, UnexpectedEof};
    match error {
        ureq::Error::Timeout(Timeout::Resolve | Timeout::Connect) => {
            Failure::Unreachable("the connection timed out".to_owned())
        }
        ureq::Error::Timeout(_) => Failure::Silent,
        ureq::Error::LargeResponseHeader(..) => Failure::Oversized,
        ureq::Error::Io(error) if matches!(error.kind(), UnexpectedEof | ConnectionReset) => Failure::Ended,
        ureq::Error::Io(error) => Failure::Unreachable(error.to_string()),
        error => Failure::Unreachable(error.to_string()),
    }
}

fn broken_body(error: io::Error) -> Failure {
    match ureq::Error::from(error) {
        ureq::Error::Timeout(_) => Failure::Silent,
        _ => Failure::Ended,
    }
}
