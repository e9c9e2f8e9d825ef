//! What several of these rules ask about a project's servers: how they are served, and which code serves whom.

use rustc_hash::FxHashSet;

use crate::finding::Severity;
use crate::protocol::{self, method};
use crate::typescript::model::{Model, Offer, Registration, Sdk, closure};
use crate::typescript::syntax::{Kind, Node};

const HTTP_TRANSPORTS: [&str; 2] = ["NodeStreamableHTTPServerTransport", "WebStandardStreamableHTTPServerTransport"];

pub struct Server<'m, 'a> {
    pub model: &'m Model<'a>,
    /// The calls outside tests that start serving on stdio.
    pub stdio_starts: Vec<Node<'a>>,
    pub serves_http: bool,
    /// An HTTP transport gives older clients a session.
    pub has_sessions: bool,
    /// The functions that may run while a request of any client is answered.
    pub request_code: FxHashSet<Node<'a>>,
    /// The functions that only an older client causes to run.
    legacy_code: FxHashSet<Node<'a>>,
}

impl<'m, 'a> Server<'m, 'a> {
    pub fn new(model: &'m Model<'a>) -> Self {
        let mut server = Self {
            model,
            stdio_starts: model.stdio_starts().into_iter().filter(|start| !model.is_test(start.file)).collect(),
            serves_http: false,
            has_sessions: false,
            request_code: FxHashSet::default(),
            legacy_code: FxHashSet::default(),
        };
        server.serves_http = server.http_transports().chain(server.sdk_calls("createMcpHandler")).next().is_some();
        server.has_sessions = server.http_transports().any(|transport| makes_sessions(model, transport));
        let (legacy, current): (Vec<_>, Vec<_>) =
            server.registrations().partition(|registration| is_legacy(registration));
        let handlers = |registrations: Vec<&Registration<'a>>| {
            Vec::from_iter(registrations.into_iter().flat_map(|registration| model.functions(registration.handler)))
        };
        let hooks = server.initialized_hooks().flat_map(|(_, hook)| model.functions(hook));
        let legacy_code = server.run_by(handlers(legacy).into_iter().chain(hooks));
        server.request_code = server.run_by(handlers(current)).into_iter().collect();
        server.legacy_code = legacy_code.into_iter().filter(|code| !server.request_code.contains(code)).collect();
        server
    }

    /// The registrations of servers, outside tests.
    pub fn registrations(&self) -> impl Iterator<Item = &'m Registration<'a>> + use<'m, 'a> {
        let model = self.model;
        let is_of_client = |call: Node<'a>| call.receiver().is_some_and(|receiver| model.is(receiver, Sdk::Client));
        let is_of_server = move |call: Node<'a>| !model.is_test(call.file) && !is_of_client(call);
        model.registrations().iter().filter(move |registration| is_of_server(registration.call))
    }

    /// Each `server.oninitialized = hook`, as its two sides.
    pub fn initialized_hooks(&self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> + use<'m, 'a> {
        let targets = self.members("oninitialized").filter(|member| member.is_written());
        targets.filter_map(|target| target.parent().operands())
    }

    pub fn http_transports(&self) -> impl Iterator<Item = Node<'a>> + use<'m, 'a> {
        HTTP_TRANSPORTS.map(|name| self.sdk_calls(name)).into_iter().flatten()
    }

    /// Like the model's, outside tests.
    pub fn sdk_calls(&self, name: &str) -> impl Iterator<Item = Node<'a>> + use<'m, 'a> {
        let model = self.model;
        model.sdk_calls(name).filter(|call| !model.is_test(call.file))
    }

    /// Like the model's, outside tests.
    pub fn members(&self, name: &str) -> impl Iterator<Item = Node<'a>> + use<'m, 'a> {
        let model = self.model;
        model.members(name).filter(|member| !model.is_test(member.file))
    }

    /// The calls of a method on a server of either level, outside tests.
    pub fn calls(&self, method: &str) -> impl Iterator<Item = Node<'a>> + use<'m, 'a> {
        let model = self.model;
        let is_on_server = |member: &Node<'a>| member.object().is_some_and(|object| model.is_server(object));
        self.members(method).filter(is_on_server).filter_map(Node::called)
    }

    /// These functions, those that they call, and the callbacks that they give to code outside the project.
    pub fn run_by(&self, functions: impl IntoIterator<Item = Node<'a>>) -> Vec<Node<'a>> {
        let model = self.model;
        closure(functions, |function| {
            let mut next = Vec::new();
            for call in function.executed().filter(|node| node.is_call()) {
                next.extend(model.callees(call));
                if model.callees(call).next().is_none() {
                    let callbacks = call.arguments().flat_map(|argument| model.functions(argument));
                    next.extend(callbacks.filter(|&callback| model.registrations_of(callback).next().is_none()));
                }
            }
            next.retain(|function| !model.is_test(function.file));
            next
        })
    }

    /// Whether only an older client gets to this code, or the way there tests which kind of client it is.
    pub fn is_for_old_clients(&self, node: Node<'a>) -> bool {
        let callers = self.model.leading_to(node).into_iter().filter(|code| code.is_function());
        let around = node.ancestors().filter(|code| code.is_function());
        self.legacy_code.contains(&node.owner())
            || callers.chain(around).any(|function| function.executed().any(tests_era))
    }

    /// For behaviour that differs from 1.x: a break in code that ran there, and else perhaps intended.
    pub fn severity_of_change(&self) -> Severity {
        if self.model.is_moving { Severity::Error } else { Severity::Warning }
    }
}

fn is_legacy(registration: &Registration) -> bool {
    let old_methods = [method::INITIALIZE, method::INITIALIZED, method::SET_LEVEL, method::SUBSCRIBE];
    let is_roots_change =
        registration.offer == Offer::Notification && registration.method == Some(method::ROOTS_CHANGED);
    is_roots_change
        || registration.method.is_some_and(|name| old_methods.contains(&name) || name == method::UNSUBSCRIBE)
}

/// Options that cannot be seen may ask for sessions.
pub fn makes_sessions<'a>(model: &Model<'a>, transport: Node<'a>) -> bool {
    let Some(options) = transport.argument(0) else { return false };
    let is_set = |object: Node<'a>| {
        object.property("sessionIdGenerator").and_then(Node::value).is_some_and(|value| !value.is_global("undefined"))
    };
    model.objects(options).next().is_none() || model.objects(options).any(is_set)
}

/// Whether this is an `if` or `?:` on the SDK's `era`, on the envelope that only new clients send, or on the version.
pub fn tests_era(node: Node) -> bool {
    let is_sign = |part: Node| ["era", "envelope"].contains(&part.name()) || part.string() == Some(protocol::VERSION);
    let has_sign = |part: Node| is_sign(part) || part.definition().is_some_and(|value| value.executed().any(is_sign));
    let is_choice = matches!(node.kind(), Kind::IfStatement | Kind::ConditionalExpression);
    is_choice && node.first_child().is_some_and(|test| test.descendants().any(has_sign))
}
