//! `session-state` and `session-dependent-list`, for what a session's own server keeps. Over HTTP, a new client gets
//! a new server for each request.

use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::Write;
use super::server::{Server, makes_sessions};
use crate::finding::{Finding, Severity};
use crate::protocol::{VERSION, findings};
use crate::rule::Rule;
use crate::typescript::model::{Model, Offer, Value, closure};
use crate::typescript::syntax::{Kind, Node};

const HELP: &str = "move it out of the function that builds the server if all clients may share it;\n\
    otherwise keep it under a handle that the client passes as a tool argument";

pub fn check(server: &Server, findings: &mut Vec<Finding>) {
    // Without sessions, 1.x built a server for each request too.
    if !server.serves_http || (server.model.is_moving && !server.has_sessions) {
        return;
    }
    let factory = Factory::of(server);
    let mut steps = Vec::from_iter(server.request_code.iter().flat_map(|function| function.executed()));
    steps.sort();
    // One write stands for each piece of state: the first, unless that only fills a cache.
    let mut by_state: FxHashMap<Node, Write> = FxHashMap::default();
    for write in steps.iter().copied().filter_map(Write::at) {
        let Some(made_at) = factory.maker_of(write) else { continue };
        let chosen = by_state.entry(made_at).or_insert(write);
        if is_cache(*chosen) && !is_cache(write) {
            *chosen = write;
        }
    }
    let severity = if server.has_sessions { Severity::Error } else { Severity::Warning };
    for (made_at, write) in by_state {
        let name = if write.place.is_member() { write.place.name() } else { write.target.unwrapped().name() };
        let name = Some(name).filter(|name| !name.is_empty()).unwrap_or(write.target.chain_root().text());
        let message = format!("`{name}` is made anew for each request of a {VERSION} client, so this change is lost");
        let mut finding = Finding::new(Rule::SessionState, severity, write.place.location(), message);
        if is_cache(write) {
            finding = Finding { severity: Severity::Warning, is_undecided: true, ..finding };
        }
        findings.push(finding.label(made_at.location(), "made here, with the server").help(HELP));
    }
    for change in steps.into_iter().filter(|&step| changes_list(server, step)) {
        findings.push(findings::session_dependent_list(severity, change.callee().unwrap_or(change).location(), true));
    }
}

/// The code that runs once for each server, and not while a request is answered.
struct Factory<'m, 'a> {
    model: &'m Model<'a>,
    functions: FxHashSet<Node<'a>>,
    /// The `new` expression by which it makes an instance, for each class that no other code makes one of.
    instances: FxHashMap<Node<'a>, Node<'a>>,
}

impl<'m, 'a> Factory<'m, 'a> {
    fn of(server: &Server<'m, 'a>) -> Self {
        let model = server.model;
        let given = server.sdk_calls("createMcpHandler").filter_map(|call| call.argument(0));
        let has_session = |transport| {
            model
                .origins(transport)
                .any(|made| server.http_transports().any(|http| http == made) && makes_sessions(model, made))
        };
        let connections = model.connections().filter(|connection| has_session(connection.transport));
        let connecting =
            connections.map(|connection| connection.call).filter(|&call| runs_for_each_request(model, call));
        let starts = given.flat_map(|factory| model.functions(factory)).chain(connecting.map(Node::owner));
        let calls_in =
            |function: Node<'a>| function.executed().filter(|&node| node.is_call() && !is_kept_for_all(node));
        let reached = closure(starts, |function| calls_in(function).flat_map(|call| model.callees(call)));
        let functions =
            FxHashSet::from_iter(reached.into_iter().filter(|function| !server.request_code.contains(function)));
        let (mut instances, mut made_elsewhere) = (FxHashMap::default(), FxHashSet::default());
        for call in model.all_calls().filter(|call| call.is(Kind::NewExpression) && !model.is_test(call.file)) {
            let classes = call.callee().into_iter().flat_map(|callee| model.values(callee));
            for class in classes.filter_map(|value| value.holder()?.only(Kind::Class)) {
                if functions.contains(&call.owner()) && !is_kept_for_all(call) {
                    instances.entry(class).or_insert(call);
                } else {
                    made_elsewhere.insert(class);
                }
            }
        }
        instances.retain(|class, _| !made_elsewhere.contains(class));
        Self { model, functions, instances }
    }

    /// The declaration or expression by which the factory makes what this changes.
    fn maker_of(&self, write: Write<'a>) -> Option<Node<'a>> {
        if write.is_of_variable {
            return write.target.binding().filter(|binding| self.functions.contains(&binding.owner()));
        }
        let is_static = |field: Node| field.text().split_whitespace().take(3).any(|word| word == "static");
        let maker = |value: &Value<'a>| match *value {
            Value::Instance(class) => self.instances.get(&class).copied(),
            Value::Object(made) | Value::Array(made) | Value::Map(made) => {
                let is_fresh = match made.local_ancestors().find(|outer| outer.is(Kind::PropertyDefinition)) {
                    Some(field) => !is_static(field) && self.instances.contains_key(&field.parent().parent()),
                    None => self.functions.contains(&made.owner()) && !is_kept_for_all(made),
                };
                is_fresh.then_some(made)
            }
            _ => None,
        };
        // A value that may also come from elsewhere, such as a parameter's default, proves nothing.
        let own_values = self.model.values(write.target).iter().filter(|value| value.holder().is_some());
        own_values.map(maker).collect::<Option<Vec<_>>>()?.pop()
    }
}

/// Whether a call is reached from a callback with parameters, as a route is.
fn runs_for_each_request<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    let is_route = |function: Node<'a>| {
        function.parameters().next().is_some()
            && model.callers(function).next().is_none()
            && !model.is_test(function.file)
    };
    model.leading_to(call).into_iter().any(is_route)
}

/// `instance = new Store()`, where `instance` belongs to the module or the class.
fn is_kept_for_all(value: Node) -> bool {
    let assignment = value.local_ancestors().find(|outer| outer.is(Kind::AssignmentExpression));
    let variable = assignment.and_then(Node::first_child).and_then(|target| target.chain_root().binding());
    variable.is_some_and(|variable| variable.owner().is_root())
}

/// Whether the function first tests for the value that it then stores, as one that fills a cache does.
fn is_cache(write: Write) -> bool {
    let stored = if write.place.is_call() { write.target } else { write.place }.text();
    let mentions = |code: Node| code.descendants().any(|node| node.text() == stored);
    let looks_at_store = |test: Node| mentions(test) || test.descendants().filter_map(Node::definition).any(mentions);
    let is_filling = write.place.parent().operator() == "=" || write.place.callee_name() == "set";
    let skips_write = |choice: Node| {
        let returns_it = choice.executed().any(|step| step.is(Kind::ReturnStatement) && looks_at_store(step));
        let only_if_missing = choice.contains(write.place) && !write.place.is_call();
        (returns_it || only_if_missing) && choice.first_child().is_some_and(looks_at_store)
    };
    let mut earlier = write.place.owner().executed().take_while(|&step| step != write.place);
    ["??=", "||="].contains(&write.place.parent().operator())
        || (is_filling && earlier.any(|step| step.is(Kind::IfStatement) && skips_write(step)))
}

/// A handler that registers something, or turns a registration on or off.
fn changes_list<'a>(server: &Server<'_, 'a>, step: Node<'a>) -> bool {
    let is_registration = |call: Node<'a>| {
        let registrations = server.model.registrations();
        let found = registrations.binary_search_by_key(&call, |registration| registration.call);
        found.is_ok_and(|index| matches!(registrations[index].offer, Offer::Tool | Offer::Prompt | Offer::Resource))
    };
    let is_switch = ["enable", "disable", "remove"].contains(&step.callee_name());
    (step.is_call() && is_registration(step))
        || (is_switch && step.receiver().and_then(Node::definition).is_some_and(is_registration))
}
