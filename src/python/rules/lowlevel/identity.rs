//! `initialization-options`: what only `initialize` is told, and a 2026-07-28 client therefore is not.

use super::arguments::constructor_argument;
use super::{require, servers_of};
use crate::finding::{Finding, Fix};
use crate::python::model::{Instance, Model};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::support::Part;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

/// As the options and the constructor name them.
const FIELDS: [(&str, &str); 5] = [
    ("server_name", "name"),
    ("server_version", "version"),
    ("instructions", "instructions"),
    ("website_url", "website_url"),
    ("icons", "icons"),
];

pub fn check(context: &Context) {
    let model = context.model;
    for options in model.constructions(Type::InitializationOptions).into_iter().filter(|&it| !model.is_test(it)) {
        check_options(context, options, &servers_run_with(model, options));
    }
    for (field, _) in FIELDS {
        for changed in
            model.accesses_of(Type::InitializationOptions, field).into_iter().filter(|it| it.node.is_stored())
        {
            let servers = origins(model, changed.object).flat_map(|origin| servers_of(model, origin));
            keep(context, &Vec::from_iter(servers), Part::Identity, changed.node, field);
        }
    }
    for method in ["create_initialization_options", "get_capabilities"] {
        for call in model.method_calls(Type::Server, method).into_iter().filter(|&it| !model.is_test(it)) {
            let is_empty = |it: &Node| it.is(Kind::None) || it.is(Kind::Dict) && it.children().next().is_none();
            if let Some(given) = call.argument("experimental_capabilities", 1).filter(|it| !is_empty(it)) {
                let servers = call.receiver().map(|it| servers_of(model, it)).unwrap_or_default();
                keep(context, &servers, Part::Experimental, given, "experimental_capabilities");
            }
        }
    }
    for call in model.constructions(Type::ServerCapabilities).into_iter().filter(|&it| !model.is_test(it)) {
        let given = call.keyword("experimental").and_then(Node::value).filter(|it| it.children().next().is_some());
        let options = call.ancestors().find(|&it| model.constructed(it) == Some(Type::InitializationOptions));
        if let Some((given, options)) = given.zip(options) {
            keep(context, &servers_run_with(model, options), Part::Experimental, given, "experimental");
        }
    }
}

fn origins<'a>(model: &Model<'a>, expression: Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
    model.values(expression).iter().filter_map(|value| value.origin())
}

fn servers_run_with<'a>(model: &Model<'a>, options: Node<'a>) -> Vec<Instance<'a>> {
    let is_given = |run: &Node<'a>| {
        let last = run.keyword("initialization_options").into_iter().chain(run.arguments());
        last.flat_map(|argument| origins(model, argument)).any(|origin| origin == options)
    };
    let runs = model.method_calls(Type::Server, "run").into_iter().filter(is_given);
    let mut servers: Vec<_> = runs.filter_map(Node::receiver).flat_map(|it| servers_of(model, it)).collect();
    if servers.is_empty() {
        let built = model.constructions(Type::Server).into_iter().filter(|&it| !model.is_test(it));
        servers.extend(built.map(|origin| Instance { of: Type::Server, origin: Some(origin) }));
    }
    servers.dedup();
    servers
}

fn check_options<'a>(context: &Context<'a, '_>, options: Node<'a>, servers: &[Instance<'a>]) {
    let model = context.model;
    let constructor = match servers {
        [server] => {
            server.origin.filter(|&it| model.constructed(it) == Some(Type::Server) && !it.has_unpacked_arguments())
        }
        _ => None,
    };
    let pair = |(field, parameter): (&'static str, &'static str)| {
        let told = options.keyword(field).and_then(Node::value).filter(|it| !it.is(Kind::None));
        let own = constructor.and_then(|call| constructor_argument(call, parameter)).filter(|it| !it.is(Kind::None));
        let is_same = match (told, own) {
            (Some(told), _) if told.name() == parameter && is_of_server(model, told) => true,
            (Some(told), Some(own)) => is_same_value(model, told, own),
            (told, own) => told.is_none() && own.is_none() && !options.has_unpacked_arguments(),
        };
        (!is_same).then_some((field, parameter, told, own))
    };
    let differences: Vec<_> = FIELDS.into_iter().filter_map(pair).collect();
    let Some(&(field, _, told, _)) = differences.first() else { return };
    let place = told.unwrap_or(options);
    let copied = constructor.and_then(|call| {
        let mut list = List::of(call);
        for &(_, parameter, told, own) in &differences {
            let told = told.filter(|&told| own.is_none() && is_visible_at(model, told, call))?;
            let is_free = call.keyword(parameter).is_none() && constructor_argument(call, parameter).is_none();
            is_free.then(|| list.push(format!("{parameter}={}", told.text())))?;
        }
        Some(Fix::safe([list.edit()]))
    });
    match copied.filter(|_| context.origin.is_migrating()) {
        Some(fix) => context.report(finding(context, place, field).fix(fix)),
        None => keep(context, servers, Part::Identity, place, field),
    }
}

fn is_of_server<'a>(model: &Model<'a>, attribute: Node<'a>) -> bool {
    attribute.object().is_some_and(|it| model.has_type(it, Type::Server) || model.has_type(it, Type::MCPServer))
}

fn is_same_value<'a>(model: &Model<'a>, one: Node<'a>, other: Node<'a>) -> bool {
    let content = |node| model.constant(node).and_then(Node::string);
    let is_same_variable = || {
        let (ours, theirs) = (model.definitions(one), model.definitions(other));
        one.text() == other.text() && ours.len() == 1 && ours == theirs
    };
    content(one).is_some_and(|text| content(other) == Some(text)) || is_same_variable()
}

/// Would this expression mean the same in the constructor's call?
fn is_visible_at<'a>(model: &Model<'a>, expression: Node<'a>, call: Node<'a>) -> bool {
    let is_global = || {
        let (name, root) = (expression.name(), call.file.root());
        let is_settled = |binding: Node| binding.statement().parent() == root && binding.end() < call.start();
        expression.scope_of(name) == Some(root)
            && call.scope_of(name) == Some(root)
            && root.bindings(name).count() == 1
            && root.bindings(name).all(is_settled)
            && model.definitions(expression).len() == 1
    };
    expression.string().is_some_and(|text| text.len() < 40) || expression.is(Kind::Name) && is_global()
}

/// Code that was written for 2.x may mean to tell the two kinds of client different things, and gets no support module.
fn keep<'a>(context: &Context<'a, '_>, servers: &[Instance<'a>], part: Part, place: Node<'a>, field: &str) {
    if context.origin.is_migrating() {
        require(context, servers, part, || finding(context, place, field));
    } else if servers.iter().any(|&server| server.origin.is_some() && !context.is_supported(server)) {
        context.report(finding(context, place, field));
    }
}

fn finding(context: &Context, place: Node, field: &str) -> Finding {
    let message = format!("a 2026-07-28 client sends no `initialize`, so this `{field}` is not what it is told");
    let help = match field.starts_with("experimental") {
        true => "add them to the answer of a `server/discover` handler",
        false => "give the same to the `Server` constructor",
    };
    Finding::new(Rule::InitializationOptions, context.severity_of_change(), place.location(), message).help(help)
}
