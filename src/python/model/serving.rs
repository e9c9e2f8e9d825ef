//! Where servers are started, and on which transports.

use super::{Instance, Model, Value};
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, conditions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Transport {
    Stdio,
    Sse,
    StreamableHttp,
}

#[derive(Debug)]
pub struct Serving<'a> {
    /// The method or the transport class that is named, such as `mcp.run`; it is not always called on the spot.
    pub site: Node<'a>,
    /// The high-level server, if it is one that is started.
    pub server: Option<Instance<'a>>,
    /// Every transport that it may be.
    pub transports: Vec<Transport>,
}

const METHODS: [(&str, Option<Transport>); 9] = [
    ("run", None),
    ("run_async", None),
    ("run_stdio_async", Some(Transport::Stdio)),
    ("run_sse_async", Some(Transport::Sse)),
    ("sse_app", Some(Transport::Sse)),
    ("run_streamable_http_async", Some(Transport::StreamableHttp)),
    ("streamable_http_app", Some(Transport::StreamableHttp)),
    ("run_http_async", Some(Transport::StreamableHttp)),
    ("http_app", Some(Transport::StreamableHttp)),
];
const LOW_LEVEL: [(Type, Transport); 4] = [
    (Type::StdioServer, Transport::Stdio),
    (Type::SseServerTransport, Transport::Sse),
    (Type::StreamableHTTPSessionManager, Transport::StreamableHttp),
    (Type::StreamableHTTPServerTransport, Transport::StreamableHttp),
];

impl Transport {
    pub const ALL: [Self; 3] = [Self::Stdio, Self::Sse, Self::StreamableHttp];

    pub fn name(self) -> &'static str {
        match self {
            Self::Stdio => "stdio",
            Self::Sse => "sse",
            Self::StreamableHttp => "streamable-http",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|it| it.name() == name).or((name == "http").then_some(Self::StreamableHttp))
    }
}

impl<'a> Model<'a> {
    pub fn servings(&self) -> &[Serving<'a>] {
        self.servings.get_or_init(|| {
            let mut servings = Vec::new();
            for (method, fixed) in METHODS {
                for site in self.named(method).filter(|site| site.is(Kind::Attribute) && !site.is_stored()) {
                    let is_server = |it: &Instance| [Type::MCPServer, Type::FastmcpServer].contains(&it.of);
                    for server in
                        site.object().map(|it| self.types(it)).unwrap_or_default().into_iter().filter(is_server)
                    {
                        let transports = fixed.map_or_else(|| self.transports_of_run(site), |fixed| vec![fixed]);
                        servings.push(Serving { site, server: Some(server), transports });
                    }
                }
            }
            for call in self.all(Kind::Call) {
                let paths = call.callee().into_iter().flat_map(|it| self.paths(it)).filter(|it| sdk::is_sdk_path(it));
                let known =
                    paths.filter_map(|path| LOW_LEVEL.iter().find(|(name, _)| *name == sdk::type_of(path))).next();
                if let Some((site, &(_, transport))) = call.callee().zip(known) {
                    servings.push(Serving { site, server: None, transports: vec![transport] });
                }
            }
            servings
        })
    }

    /// Is any server of the project, tests aside, served over HTTP?
    pub fn serves_http(&self) -> bool {
        let mut servings = self.servings().iter().filter(|serving| !self.is_test(serving.site));
        servings.any(|serving| serving.transports.iter().any(|&transport| transport != Transport::Stdio))
    }

    fn transports_of_run(&self, site: Node<'a>) -> Vec<Transport> {
        let Some(call) = site.call() else { return vec![Transport::Stdio] };
        match call.argument("transport", 0) {
            None if call.has_unpacked_arguments() => Transport::ALL.to_vec(),
            None => vec![Transport::Stdio],
            Some(given) => {
                let choices = if given.is(Kind::Conditional) { self.values(given).to_vec() } else { Vec::new() };
                let written: Vec<_> = match self.constant(given) {
                    Some(constant) => vec![constant],
                    None => choices.into_iter().filter_map(Value::literal).filter(|it| it.parent() == given).collect(),
                };
                let is_complete = written.len() == if given.is(Kind::Conditional) { 2 } else { 1 };
                let named = written.into_iter().filter_map(|it| Transport::named(it.string()?));
                let possible = if is_complete { named.collect() } else { Transport::ALL.to_vec() };
                possible.into_iter().filter(|&transport| self.may_be(given, transport)).collect()
            }
        }
    }

    /// False if an enclosing `if` compares the same expression and rules this transport out.
    fn may_be(&self, given: Node<'a>, transport: Transport) -> bool {
        conditions(given).into_iter().all(|(test, holds)| {
            let Some((left, right)) =
                test.only(Kind::Compare).and_then(|it| it.children().next().zip(it.children().nth(1)))
            else {
                return true;
            };
            let listed: Vec<_> = if right.is(Kind::String) { vec![right] } else { right.children().collect() };
            let is_listed = listed.iter().any(|it| it.string() == Some(transport.name()));
            let is_decided =
                left.text() == given.text() && !listed.is_empty() && listed.iter().all(|it| it.is(Kind::String));
            match test.operator() {
                "==" | "in" if is_decided => is_listed == holds,
                "!=" | "not in" if is_decided => is_listed != holds,
                _ => true,
            }
        })
    }
}
