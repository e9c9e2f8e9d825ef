//! Finds out which generations of the protocol a server speaks.

use std::fmt;
use std::rc::Rc;

use serde_json::{Value, json};

use super::checks::{access, failure};
use super::discovery::{discover, greet_if_fragile, short_deadline};
use super::exchange::{Exchange, Failure};
use super::findings::Flaw;
use super::requests::{self, NO_SUCH_VERSION};
use super::session::Session;
use super::target::Remote;
use super::transport::{HttpSse, NoStream, http};
use super::{Probe, Stop};
use crate::protocol::code::HEADER_MISMATCH;
use crate::protocol::method::{DISCOVER, PING, TOOLS};
use crate::protocol::{FIRST_VERSION_WITH_HEADER, VERSION, header};
use crate::rule::Rule;

const OLD_CLIENTS_WORK: &str = "Clients that fall back to `initialize` still work.";
const STICKY_SESSIONS: &str = "It keeps sessions, so with several replicas each client must always reach the same one.";
const HOW_TO_MOVE: &str = "\
If you run someone else's product, upgrade it to a release that speaks the new protocol.
If the code is yours, run `mcp-migrate check --fix`; `mcp-migrate rule legacy-only` has the steps for each language.";

/// What is known so far.
#[derive(Default)]
pub struct Eras {
    /// Empty unless the server speaks 2026-07-28.
    pub modern: Vec<String>,
    pub legacy: Legacy,
}

#[derive(Default, PartialEq)]
pub enum Legacy {
    #[default]
    Untried,
    Refused,
    Speaks {
        version: String,
        over_sse: bool,
    },
}

/// A session, and the answer to `server/discover` or `initialize` that began it.
pub struct Greeted<'a> {
    pub session: Session<'a>,
    pub greeting: Rc<Exchange>,
    pub capabilities: Value,
}

/// The session, or the exchange in which the server declined it.
pub type Attempt<'a> = Result<Greeted<'a>, Box<Exchange>>;

impl<'a> Greeted<'a> {
    fn new(session: Session<'a>, greeting: Exchange) -> Self {
        let capabilities = greeting.result().map(|result| result["capabilities"].clone()).unwrap_or_default();
        Self { session, greeting: Rc::new(greeting), capabilities }
    }
}

impl Eras {
    pub fn try_modern<'a>(&mut self, probe: &'a Probe<'a>) -> Result<Attempt<'a>, Stop> {
        if let Some(initialize) = greet_if_fragile(probe)? {
            probe.note(format!("`{DISCOVER}` was not sent, since an unknown method can bring down a server this old."));
            return Ok(Err(Box::new(initialize)));
        }
        let (mut session, discover) = discover(probe)?;
        if discover.code() == Some(HEADER_MISMATCH) {
            self.modern = vec![VERSION.to_owned()];
        }
        access::check(probe, &discover)?;
        let is_broken_in_any_era = match discover.answer {
            Err(Failure::Malformed { .. } | Failure::Oversized | Failure::Flooded) => true,
            Err(Failure::Silent | Failure::Unreachable(_)) => probe.is_http(),
            _ => false,
        };
        if is_broken_in_any_era {
            failure::check(probe, &discover)?;
        }
        let versions = discover.result().and_then(|result| result["supportedVersions"].as_array());
        if let Some(versions) = versions.filter(|versions| versions.contains(&VERSION.into())) {
            self.modern = versions.iter().filter_map(|version| Some(version.as_str()?.to_owned())).collect();
            self.modern.retain(|version| version.as_str() >= VERSION);
            session.accept(&discover)?;
            return Ok(Ok(Greeted::new(session, discover)));
        }
        if discover.answer.is_err() || !serves_modern_requests(&mut session) {
            return Ok(Err(Box::new(discover)));
        }
        self.modern = vec![VERSION.to_owned()];
        let fault = match discover.result() {
            Some(_) => format!("does not list {VERSION} in `supportedVersions`"),
            None => format!("gets {}", discover.outcome()),
        };
        let message = format!("the server takes {VERSION} requests, but `{DISCOVER}` {fault}");
        let flaw = Flaw::error(Rule::InvalidDiscover, message);
        probe.findings.add(&discover, flaw.help("Clients take such a server for a legacy one."));
        let mut greeted = Greeted::new(session, discover);
        if greeted.capabilities.is_null() {
            greeted.capabilities = json!({TOOLS.capability: {}});
        }
        Ok(Ok(greeted))
    }

    pub fn try_legacy<'a>(&mut self, probe: &'a Probe<'a>) -> Result<Attempt<'a>, Stop> {
        if let Some(restart) = probe.restart {
            restart().map_err(Stop::Failed)?;
        }
        let mut session = Session::open(probe)?;
        let mut initialize = session.initialize();
        let mut over_sse = false;
        if self.modern.is_empty() {
            access::check(probe, &initialize)?;
            let may_be_sse = matches!(initialize.status(), Some(400..500));
            if may_be_sse
                && let Some(remote) = probe.target.remote()
                && let Some(sse_session) = connect_over_sse(probe, remote)?
            {
                session = sse_session;
                initialize = session.initialize();
                over_sse = true;
            }
        }
        if session.version().is_empty() {
            self.legacy = Legacy::Refused;
            return Ok(Err(Box::new(initialize)));
        }
        self.legacy = Legacy::Speaks { version: session.version().to_owned(), over_sse };
        session.accept(&initialize)?;
        Ok(Ok(Greeted::new(session, initialize)))
    }

    pub fn report_legacy_only(&self, discover: &Exchange, legacy: &mut Greeted) {
        let probe = legacy.session.probe;
        let flaw = if matches!(self.legacy, Legacy::Speaks { over_sse: true, .. }) {
            let message = format!("this is an HTTP+SSE endpoint, which {VERSION} clients cannot use");
            let advice = "Give clients the server's Streamable HTTP URL, which is often `/mcp`. If it has none:";
            Flaw::error(Rule::SseEndpoint, message).help([STICKY_SESSIONS, advice, HOW_TO_MOVE].join("\n"))
        } else {
            let mut help = vec![OLD_CLIENTS_WORK.to_owned()];
            help.extend(legacy.greeting.header(header::SESSION).map(|_| STICKY_SESSIONS.to_owned()));
            help.push(HOW_TO_MOVE.to_owned());
            if probe.is_http() && ignores_version_header(&mut legacy.session) {
                help.push(format!(
                    "If it is already migrated, a proxy or gateway is likely dropping `{}`: a nonsense value in that \
                    header was accepted too. Have it forward that header and every `Mcp-*` one.",
                    header::VERSION
                ));
            }
            let message = format!("the server needs `initialize`, so {VERSION} clients cannot use it");
            Flaw::error(Rule::LegacyOnly, message).help(help.join("\n"))
        };
        probe.findings.add(discover, flaw);
    }

    /// `2026-07-28`, `legacy`, `both`, or `None` if it speaks neither or that is not known.
    pub fn name(&self) -> Option<&'static str> {
        match (self.modern.is_empty(), &self.legacy) {
            (true, Legacy::Speaks { .. }) => Some("legacy"),
            (true, _) => None,
            (false, Legacy::Speaks { .. }) => Some("both"),
            (false, _) => Some(VERSION),
        }
    }

    pub fn versions(&self) -> Vec<&str> {
        let legacy = if let Legacy::Speaks { version, .. } = &self.legacy { Some(version) } else { None };
        self.modern.iter().chain(legacy).map(String::as_str).collect()
    }
}

impl fmt::Display for Eras {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.modern.join(", ").as_str(), &self.legacy) {
            ("", Legacy::Speaks { version, over_sse: true }) => write!(out, "legacy only ({version}, over HTTP+SSE)"),
            ("", Legacy::Speaks { version, .. }) => write!(out, "legacy only ({version})"),
            ("", _) => write!(out, "no protocol version found"),
            (modern, Legacy::Speaks { version, .. }) => write!(out, "both {modern} and legacy ({version})"),
            (modern, Legacy::Refused) => write!(out, "{modern} only"),
            (modern, Legacy::Untried) => write!(out, "{modern} (legacy not tried)"),
        }
    }
}

/// `None` if the URL is no HTTP+SSE endpoint.
fn connect_over_sse<'a>(probe: &'a Probe<'a>, remote: &Remote) -> Result<Option<Session<'a>>, Stop> {
    let client = http::Client::new(remote, probe.timeout).map_err(Stop::Failed)?;
    match HttpSse::connect(client, short_deadline(probe)) {
        Ok(transport) => Ok(Some(Session::over(probe, Box::new(transport)))),
        Err(NoStream::Unauthorized(status)) => Err(Stop::Failed(format!(
            "not authorised: this looks like an HTTP+SSE endpoint, whose stream gets {status}; {}",
            access::advice_on_credentials(remote)
        ))),
        Err(NoStream::Other) => Ok(None),
    }
}

/// A legacy server may serve the request too, but without a `resultType`.
fn serves_modern_requests(session: &mut Session) -> bool {
    let exchange = session.exchange(requests::modern(TOOLS.method, json!({})), short_deadline(session.probe));
    exchange.result().is_some_and(|result| result.get("resultType").is_some())
}

fn ignores_version_header(session: &mut Session) -> bool {
    let ping = session.prepare(PING, json!({})).with_header(header::VERSION, NO_SUCH_VERSION);
    session.version() >= FIRST_VERSION_WITH_HEADER
        && session.exchange(ping, short_deadline(session.probe)).result().is_some()
}
