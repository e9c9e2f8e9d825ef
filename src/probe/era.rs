//! Finds out which generations of the protocol a server speaks.

use std::fmt;
use std::rc::Rc;

use serde_json::{Value, json};

use super::checks::{access, failure};
use super::discovery::{discover, fragile_greeting, patience};
use super::exchange::{Exchange, Failure};
use super::findings::Flaw;
use super::requests::{self, NO_SUCH_VERSION};
use super::session::Session;
use super::transport::{HttpSse, http};
use super::{Probe, Stop};
use crate::protocol::code::HEADER_MISMATCH;
use crate::protocol::method::{DISCOVER, PING, TOOLS};
use crate::protocol::{FIRST_VERSION_WITH_HEADER, VERSION, header};
use crate::rule::Rule;

const MOVE_TO_CURRENT_SDK: &str = "\
Move the server to a current SDK. For Python or Rust, run `mcp-migrate check --fix`.
In TypeScript and Go, the server must also opt in: `mcp-migrate rule legacy-only` says how.";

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
        if let Some(initialize) = fragile_greeting(probe)? {
            probe.note(format!("`{DISCOVER}` was not sent, since an unknown method can bring down a server this old."));
            return Ok(Err(Box::new(initialize)));
        }
        let (mut session, discover) = discover(probe)?;
        if discover.code() == Some(HEADER_MISMATCH) {
            self.modern = vec![VERSION.to_owned()];
        }
        access::check(probe, &discover)?;
        if matches!(discover.answer, Err(Failure::Malformed { .. } | Failure::Oversized | Failure::Flooded))
            || (probe.is_http() && matches!(discover.answer, Err(Failure::Silent | Failure::Unreachable(_))))
        {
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
        let mut session = Session::open(probe)?;
        let mut initialize = session.initialize();
        let mut over_sse = false;
        if self.modern.is_empty() {
            access::check(probe, &initialize)?;
            if let Some(remote) = probe.target.remote().filter(|_| matches!(initialize.status(), Some(400..500)))
                && let Some(transport) = HttpSse::connect(http::Client::new(remote, probe.timeout), patience(probe))
            {
                session = Session::over(probe, Box::new(transport));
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
            Flaw::error(Rule::SseEndpoint, message)
                .help("Serve Streamable HTTP, and give clients that URL. Many servers already have it at `/mcp`.")
        } else {
            let mut help = MOVE_TO_CURRENT_SDK.to_owned();
            if probe.is_http() && ignores_version_header(&mut legacy.session) {
                help += &format!(
                    "\nIf it is already migrated, a proxy or gateway is likely dropping `{version_header}`: \
                    a nonsense value in that header was accepted too. Have it forward that header and every `Mcp-*` one.",
                    version_header = header::VERSION
                );
            }
            Flaw::error(Rule::LegacyOnly, format!("the server needs `initialize`, so {VERSION} clients cannot use it"))
                .help(help)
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

/// Says why a server that declined both eras cannot be probed.
pub fn report_neither(probe: &Probe, discover: &Exchange, initialize: &Exchange) -> Stop {
    let (first, second) = (discover.outcome(), initialize.outcome());
    match (&discover.answer, &initialize.answer) {
        (Err(Failure::Exited(_)), Err(Failure::Exited(_))) => failure::report_failed_start(probe, discover),
        (Err(Failure::Page(_)), Err(Failure::Page(_))) => Stop::Failed(format!(
            "no MCP server answers here: `{DISCOVER}` gets {first}, and `initialize` {second}; \
            check the path, which is often `/mcp`"
        )),
        (_, Err(_)) if let Err(stop) = failure::check(probe, initialize) => stop,
        _ => {
            let message =
                format!("the server speaks neither era: `{DISCOVER}` gets {first}, and `initialize` {second}");
            probe.stop(discover, Flaw::error(Rule::InvalidDiscover, message))
        }
    }
}

/// A legacy server may serve the request too, but without a `resultType`.
fn serves_modern_requests(session: &mut Session) -> bool {
    let exchange = session.exchange(requests::modern(TOOLS.method, json!({})), patience(session.probe));
    exchange.result().is_some_and(|result| result.get("resultType").is_some())
}

fn ignores_version_header(session: &mut Session) -> bool {
    let ping = session.prepare(PING, json!({})).with_header(header::VERSION, NO_SUCH_VERSION);
    session.version() >= FIRST_VERSION_WITH_HEADER && session.exchange(ping, patience(session.probe)).result().is_some()
}
