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
        Self::ALL
            .into_iter()
            .find(|transport| transport.name() == name)
            .or((name == "http").then_some(Self::StreamableHttp))
    }
}

impl Serving<'_> {
    pub fn may_be_http(&self) -> bool {
        self.transports.iter().any(|&transport| transport != Transport::Stdio)
    }

    /// Does this only build an ASGI app, which something else must serve?
    pub fn builds_app(&self) -> bool {
        self.site.name().ends_with("_app")
    }

    /// Is this a use of that method of the server, or of one that goes on to call it?
    pub fn leads_to(&self, method: &str) -> bool {
        let transport = METHODS.iter().find(|(name, _)| *name == method).and_then(|&(_, transport)| transport);
        let is_on_the_way =
            self.site.name() == "run" || self.site.name().starts_with("run_") && method.ends_with("_app");
        self.site.name() == method || is_on_the_way && transport.is_some_and(|own| self.transports.contains(&own))
    }
}

impl<'a> Model<'a> {
    pub fn servings(&self) -> &[Serving<'a>] {
        self.servings.get_or_init(|| self.high_level_servings().into_iter().chain(self.low_level_servings()).collect())
    }

    /// The servings that are not known to be of another server. Each low-level transport may carry any low-level one.
    pub fn servings_of(&self, server: Instance<'a>) -> impl Iterator<Item = &Serving<'a>> {
        self.servings().iter().filter(move |serving| match serving.server {
            Some(other) => other.of == server.of && self.may_be_same(server, other),
            None => server.of == Type::Server,
        })
    }

    /// Where the SDK's high-level server may be served over HTTP, tests aside.
    pub fn high_level_http_servings(&self) -> impl Iterator<Item = &Serving<'a>> {
        let servings = self.servings_of(Instance { of: Type::MCPServer, origin: None });
        servings.filter(|serving| serving.may_be_http() && !self.is_test(serving.site))
    }

    /// The uses of the SDK's `MCPServer.streamable_http_app`, tests aside.
    pub fn app_builds(&self) -> impl Iterator<Item = &Serving<'a>> {
        self.high_level_http_servings().filter(|serving| serving.site.name() == "streamable_http_app")
    }

    /// Is any server of the project, tests aside, served over HTTP?
    pub fn serves_http(&self) -> bool {
        self.servings().iter().any(|serving| serving.may_be_http() && !self.is_test(serving.site))
    }

    /// Does this start the server through a method that a subclass of the project defines?
    pub fn is_overridden(&self, serving: &Serving<'a>) -> bool {
        self.values(serving.site).iter().any(|value| value.function().is_some())
    }

    /// May these two, each a server or a part of one, belong to the same server?
    pub fn may_be_same(&self, one: Instance<'a>, other: Instance<'a>) -> bool {
        let Some((first, second)) = one.origin.zip(other.origin).filter(|(first, second)| first != second) else {
            return true;
        };
        // A subclass's `super().__init__(...)` builds every instance of it.
        let builds = |inner: Node<'a>, outer: Node<'a>| {
            let home = inner.function().and_then(Node::class).filter(|_| inner.callee_name() == "__init__");
            let is_heir = |value: &Value<'a>| match *value {
                Value::Class(class) => self.own_lineage(class).any(|base| Some(base) == home),
                _ => false,
            };
            self.values_of(outer.callee()).iter().any(is_heir)
        };
        let is_server = |call: Node<'a>| {
            self.constructed(call).is_some() || self.has_type(call, Type::MCPServer) && call.callee_name() != "super"
        };
        builds(first, second) || builds(second, first) || !is_server(first) || !is_server(second)
    }

    fn high_level_servings(&self) -> Vec<Serving<'a>> {
        let is_server = |instance: &Instance| [Type::MCPServer, Type::FastmcpServer].contains(&instance.of);
        let mut servings = Vec::new();
        for (method, fixed) in METHODS {
            for site in self.named(method).filter(|&site| !site.is_stored() && !is_passed_to_base(site)) {
                let Some(object) = site.object() else { continue };
                for server in self.types(object).into_iter().filter(is_server) {
                    let transports = fixed.map_or_else(|| self.transports_of_run(site), |fixed| vec![fixed]);
                    servings.push(Serving { site, server: Some(server), transports });
                }
            }
        }
        servings
    }

    fn low_level_servings(&self) -> impl Iterator<Item = Serving<'a>> {
        let apps = self.method_calls(Type::Server, "streamable_http_app").into_iter().filter_map(Node::callee);
        let apps = apps.map(|site| Serving { site, server: None, transports: vec![Transport::StreamableHttp] });
        let transports = self.all(Kind::Call).filter_map(|call| {
            let site =
                call.callee().filter(|site| site.name() == "stdio_server" || self.constructed(call).is_some())?;
            let mut types = self.paths(site).filter(|path| sdk::is_sdk_path(path)).map(sdk::type_of);
            let &(_, transport) = types.find_map(|of| LOW_LEVEL.iter().find(|(known, _)| *known == of))?;
            Some(Serving { site, server: None, transports: vec![transport] })
        });
        transports.chain(apps)
    }

    fn transports_of_run(&self, site: Node<'a>) -> Vec<Transport> {
        let Some(call) = site.call() else { return transports_when_passed_on(site) };
        let Some(given) = call.argument("transport", 0) else {
            return if call.has_unpacked_arguments() { Transport::ALL.to_vec() } else { vec![Transport::Stdio] };
        };
        let named = self.string_choices(given).and_then(|names| names.into_iter().map(Transport::named).collect());
        let mut possible: Vec<_> = named.unwrap_or_else(|| Transport::ALL.to_vec());
        possible.sort_unstable();
        possible.dedup();
        possible.into_iter().filter(|&transport| is_allowed_by_conditions(given, transport)).collect()
    }
}

/// An override that goes on to the method of its base starts nothing that its caller did not.
fn is_passed_to_base(site: Node) -> bool {
    let is_of_base = site.object().is_some_and(|object| object.callee_name() == "super");
    // An override of `run` may choose another transport.
    is_of_base && site.owner().name() == site.name() && site.name() != "run"
}

/// For a `run` that is not called on the spot. Only `Thread(target=mcp.run)` and its like are known to pass nothing.
fn transports_when_passed_on(run: Node) -> Vec<Transport> {
    let call = run.parent().only(Kind::Keyword).filter(|keyword| keyword.name() == "target").map(Node::parent);
    let passes_nothing =
        |call: Node| call.keywords().all(|keyword| ["daemon", "name", "target"].contains(&keyword.name()));
    if call.is_some_and(passes_nothing) { vec![Transport::Stdio] } else { Transport::ALL.to_vec() }
}

/// False if an enclosing `if` compares the same expression and rules this transport out.
fn is_allowed_by_conditions(given: Node, transport: Transport) -> bool {
    conditions(given).into_iter().all(|(test, holds)| {
        let mut operands = test.only(Kind::Compare).into_iter().flat_map(Node::children);
        let Some((left, right)) = operands.next().zip(operands.next()) else { return true };
        let listed: Vec<_> = if right.is(Kind::String) { vec![right] } else { right.children().collect() };
        let is_listed = listed.iter().any(|name| name.string() == Some(transport.name()));
        let is_decided =
            left.text() == given.text() && !listed.is_empty() && listed.iter().all(|name| name.is(Kind::String));
        match test.operator() {
            "==" | "in" if is_decided => is_listed == holds,
            "!=" | "not in" if is_decided => is_listed != holds,
            _ => true,
        }
    })
}
