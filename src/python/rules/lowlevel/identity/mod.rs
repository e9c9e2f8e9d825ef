//! `initialization-options`: what only `initialize` is told, and a client that never sends it therefore is not.

mod differences;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::{ANY_SERVER, first_name, servers_of};
use crate::finding::{Finding, Fix};
use crate::protocol::{self, method};
use crate::python::model::{Access, Instance, Model};
use crate::python::planner::{Behaviour, Subject};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;
use differences::{FIELDS, Options, is_assigned};

/// For each call that makes options, the `run` calls that are given them.
type Runs<'a> = BTreeMap<Node<'a>, Vec<Node<'a>>>;

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let runs = LazyCell::new(|| runs_by_options(model));
    let built = LazyCell::new(|| {
        Vec::from_iter(model.constructions(Type::Server).into_iter().filter(|&call| !model.is_test(call)))
    });
    for call in model.constructions(Type::InitializationOptions).into_iter().filter(|&call| !model.is_test(call)) {
        let runs = runs.get(&call).map_or(&[][..], Vec::as_slice);
        let server = server_beside(model, call, runs);
        let mut servers: Vec<_> = runs
            .iter()
            .filter_map(|run| run.receiver())
            .chain(server)
            .flat_map(|server| servers_of(model, server))
            .collect();
        servers.dedup();
        if servers.is_empty() && !built.is_empty() {
            servers.push(Instance { origin: built.first().copied().filter(|_| built.len() == 1), ..ANY_SERVER });
        }
        let options = Options::new(model, call, server, &servers);
        if let Some((field, place)) = options.first_difference() {
            keep(context, Behaviour::Identity, &servers, finding(context, place, field).fix(options.fix(context)));
        }
        let capabilities =
            call.descendants().filter(|&inner| model.constructed(inner) == Some(Type::ServerCapabilities));
        for given in
            capabilities.filter_map(|inner| inner.keyword("experimental")?.value()).filter(|&given| !is_empty(given))
        {
            keep(context, Behaviour::Experimental, &servers, finding(context, given, "experimental"));
        }
    }
    for (field, attribute) in FIELDS {
        let stores =
            model.accesses_of(Type::InitializationOptions, field).into_iter().filter(|access| access.node.is_stored());
        stores.for_each(|store| check_change(context, store, attribute));
    }
    let calls =
        ["create_initialization_options", "get_capabilities"].map(|method| model.method_calls(Type::Server, method));
    for call in calls.into_iter().flatten().filter(|&call| !model.is_test(call)) {
        if let Some(given) = call.argument("experimental_capabilities", 1).filter(|&given| !is_empty(given)) {
            let servers = call.receiver().map(|server| servers_of(model, server)).unwrap_or_default();
            keep(context, Behaviour::Experimental, &servers, finding(context, given, "experimental_capabilities"));
        }
    }
}

fn is_empty(capabilities: Node) -> bool {
    capabilities.is(Kind::None) || capabilities.is(Kind::Dict) && capabilities.children().next().is_none()
}

fn origins<'a>(model: &Model<'a>, expression: Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    model.values(expression).iter().filter_map(|value| value.origin())
}

fn runs_by_options<'a>(model: &Model<'a>) -> Runs<'a> {
    let mut runs = Runs::new();
    for run in model.method_calls(Type::Server, "run") {
        let arguments = run.keyword("initialization_options").into_iter().chain(run.arguments());
        arguments
            .flat_map(|argument| origins(model, argument))
            .for_each(|options| runs.entry(options).or_default().push(run));
    }
    runs
}

/// An expression for the server that can be used where these options are made.
fn server_beside<'a>(model: &Model<'a>, options: Node<'a>, runs: &[Node<'a>]) -> Option<Node<'a>> {
    let around = runs.iter().filter(|run| run.contains(options)).filter_map(|run| run.receiver());
    let earlier = options
        .owner()
        .named_within("get_capabilities")
        .filter(|method| method.owner() == options.owner() && method.start() < options.end());
    let run_later = runs.iter().filter(|run| run.owner() == options.owner()).filter_map(|run| run.receiver());
    let is_ready = |server: &Node<'a>| {
        let is_bound =
            |name: Node| name.variable().all(|binding| binding < options || binding.owner() != options.owner());
        first_name(*server).is_some_and(is_bound) && !servers_of(model, *server).is_empty()
    };
    around.chain(run_later).chain(earlier.filter_map(Node::object).last()).find(is_ready)
}

/// For `options.instructions = ...`.
fn check_change<'a>(context: &Context<'a, '_>, store: Access<'a>, attribute: &str) {
    let model = context.model;
    if is_assigned(model, store.node, attribute, store.node.text()) {
        return;
    }
    let servers: Vec<_> = origins(model, store.object).flat_map(|origin| servers_of(model, origin)).collect();
    let made_by =
        model.sole_value(store.object).filter(|made| made.owner() == store.node.owner()).and_then(Node::receiver);
    let fix = made_by.filter(|&server| first_name(server).is_some()).and_then(|server| {
        let mut patch = context.patch();
        patch
            .insert_after(store.node.statement(), &format!("{}.{attribute} = {}", server.text(), store.node.text()))?;
        Some(patch.safe())
    });
    keep(context, Behaviour::Identity, &servers, finding(context, store.node, store.name).fix(fix));
}

/// Code that was written for 2.x may mean to tell the two kinds of client different things, and is not changed.
fn keep<'a>(context: &Context<'a, '_>, behaviour: Behaviour, servers: &[Instance<'a>], finding: Finding) {
    if servers.iter().any(|&server| context.had(server, behaviour)) {
        context.keep(behaviour, Subject::Servers(servers.to_vec()), finding);
    } else if servers.iter().any(|server| server.origin.is_some()) {
        context.report(finding.fix(None::<Fix>));
    }
}

fn finding(context: &Context, place: Node, field: &str) -> Finding {
    let (version, initialize) = (protocol::VERSION, method::INITIALIZE);
    let message = format!("a {version} client sends no `{initialize}`, so this `{field}` is not what it is told");
    let help = match field.starts_with("experimental") {
        true => format!("add them to the answer of a `{}` handler", method::DISCOVER),
        false => "give the same to the `Server` constructor".to_owned(),
    };
    Finding::new(Rule::InitializationOptions, context.severity_of_change(), place.location(), message).help(help)
}
