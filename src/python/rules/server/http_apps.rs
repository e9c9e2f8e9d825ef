//! `repeated-http-app`, `loopback-hosts` and `serverless-listen`: the ASGI app that a server builds.

use std::collections::BTreeSet;

use super::settings::LOOPBACK;
use super::unpacked::Unpacked;
use super::{calls_of, effects, mocks};
use crate::finding::{Finding, Fix, Safety};
use crate::protocol::method::LISTEN;
use crate::python::model::{Link, Model, Serving};
use crate::python::patch::{List, free_name, reindented};
use crate::python::planner::Behaviour;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role, conditions};
use crate::rule::Rule;

/// These give the platform a response only once it has ended.
const SERVERLESS_ADAPTERS: [&str; 5] = [
    "azure.functions.AsgiFunctionApp",
    "azure.functions.AsgiMiddleware",
    "lynara.Lynara",
    "mangum.Mangum",
    "mangum.adapter.Mangum",
];
const WEB_SERVERS: [&str; 3] = ["uvicorn.Config", "uvicorn.config.Config", "uvicorn.run"];
const FIRST_MINOR_WITH_LISTEN_SWITCH: u64 = 3;

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let servings: Vec<_> = model.high_level_http_servings().collect();
    let builds: Vec<_> =
        servings.iter().copied().filter(|serving| serving.site.name() == "streamable_http_app").collect();
    check_repeats(context, &builds);
    let adapter = calls_of(model, &SERVERLESS_ADAPTERS).pop();
    if let Some(adapter) = adapter {
        check_listening(context, adapter, &builds);
    }
    // 1.x made the same choice, so a migration changes nothing here.
    if !context.origin.is_migrating() {
        servings.iter().for_each(|serving| check_hosts(context, serving, adapter));
    }
}

/// In 1.x, every app of a server had the same session manager.
fn check_repeats<'a>(context: &Context<'a, '_>, builds: &[&Serving<'a>]) {
    let model = context.model;
    let is_manager_run =
        model.accesses_of(Type::MCPServer, "session_manager").iter().any(|access| !model.is_test(access.node));
    // Where each app's own lifespan is entered, each manager is started.
    let lifespans = model.named("lifespan_context").chain(model.named("lifespan")).filter_map(Node::object);
    let entered = lifespans.filter(|&object| is_built_by(model, object, builds));
    if !is_manager_run && entered.count() != 1 {
        return;
    }
    let kept = builds.iter().filter_map(|build| Some((build.server?, build.site.call()?)));
    let calls: Vec<_> = kept.filter(|(_, call)| !call.parent().is(Kind::ExpressionStatement)).collect();
    for &(server, later) in &calls {
        let precedes = |&&(other, earlier): &&_| other == server && runs_before(model, earlier, later);
        let Some(&(_, earlier)) = calls.iter().find(precedes) else { continue };
        let message = "a second `streamable_http_app()` now makes a second session manager, and only one is started";
        let finding = Finding::error(Rule::RepeatedHttpApp, later.location(), message);
        let finding =
            finding.label(earlier.location(), "built here first").help("build the app once, and use it twice");
        context.report(finding.fix(reuse(context, earlier, later)));
    }
}

/// Is this an app that one of the calls built, or its `router`?
fn is_built_by<'a>(model: &Model<'a>, object: Node<'a>, builds: &[&Serving<'a>]) -> bool {
    let app = object.object().filter(|_| object.name() == "router").unwrap_or(object);
    let source = model.sole_value(app).unwrap_or(app);
    builds.iter().any(|build| build.site.call() == Some(source))
}

/// Does `earlier` run, and then `later`, in one start of the program?
fn runs_before<'a>(model: &Model<'a>, earlier: Node<'a>, later: Node<'a>) -> bool {
    let on_the_way = conditions(later);
    let is_unavoidable = conditions(earlier).iter().all(|condition| on_the_way.contains(condition));
    if earlier.owner() == later.owner() {
        let is_left_behind = |node: Node| matches!(node.kind(), Kind::Case | Kind::Return) && !node.contains(later);
        return earlier < later && is_unavoidable && !earlier.local_ancestors().any(is_left_behind);
    }
    let is_at_import = earlier.function().is_none() && earlier.file.path() == later.file.path();
    let calls_it = || model.reach([earlier.owner()], |edge| edge.link == Link::Call).contains(later.owner());
    is_unavoidable && (is_at_import && !earlier.is_under_main_guard() || calls_it())
}

/// Only for apps that are mounted as they are: one that is given a route or middleware must stay apart.
fn reuse<'a>(context: &Context<'a, '_>, earlier: Node<'a>, later: Node<'a>) -> Option<Fix> {
    let model = context.model;
    let is_mounted = |app: Node<'a>| {
        let argument = app.parent().only(Kind::Keyword).unwrap_or(app);
        argument.parent_as(Role::Argument).is_some_and(|call| ["Mount", "Route", "mount"].contains(&call.callee_name()))
    };
    let (statement, mut patch) = (earlier.statement(), context.patch());
    let is_simple = matches!(statement.kind(), Kind::Assign | Kind::ExpressionStatement | Kind::Return);
    let is_visible =
        later.local_ancestors().any(|node| node.parent() == statement.parent() && node.role() == statement.role());
    let has_effect = earlier.keywords().any(|keyword| effects::has_effect(model, keyword));
    let is_same = earlier.text() == later.text() && !earlier.text().contains("\"\"\"") && !has_effect;
    if !(is_simple && is_visible && is_same && is_mounted(earlier) && is_mounted(later)) {
        return None;
    }
    let name = free_name(earlier, "mcp_app");
    patch.insert_before(statement, &format!("{name} = {}", reindented(earlier)))?;
    patch.replace(earlier, &name);
    patch.replace(later, name);
    Some(patch.safe())
}

fn check_listening<'a>(context: &Context<'a, '_>, adapter: Node<'a>, builds: &[&Serving<'a>]) {
    let model = context.model;
    let servers = builds.iter().filter_map(|build| build.server);
    let constructions: BTreeSet<_> = servers.flat_map(|server| model.server_constructions(server)).collect();
    for construction in constructions.into_iter().filter(|&call| !model.is_test(call)) {
        if let Some(given) = construction.keyword("subscriptions") {
            if given.value().is_some_and(|value| value.is(Kind::Boolean)) {
                context.needs_minor(FIRST_MINOR_WITH_LISTEN_SWITCH);
            }
            continue;
        }
        if Unpacked::by(model, construction).names.iter().any(|&(name, _)| name == "subscriptions") {
            continue;
        }
        let mut patch = context.patch();
        patch.add(List::of(construction).push("subscriptions=False").edit());
        let safety = if context.origin.is_migrating() { Safety::Safe } else { Safety::Unsafe };
        let fix = (!mocks::watches_construction(model, construction)).then(|| patch.fix(safety));
        let message = format!("the server now answers `{LISTEN}`, which holds a serverless call until it times out");
        let place = construction.callee().unwrap_or(construction).location();
        let finding = Finding::new(Rule::ServerlessListen, context.severity_of_change(), place, message);
        let finding = finding.label(adapter.location(), "this waits for the end of each response");
        context.report(finding.help("pass `subscriptions=False`, which mcp 2.3 added").fix(fix));
    }
}

fn check_hosts<'a>(context: &Context<'a, '_>, serving: &Serving<'a>, adapter: Option<Node<'a>>) {
    let model = context.model;
    let Some(call) = serving.site.call().filter(|call| !call.has_unpacked_arguments()) else { return };
    let keeps_settings = serving.server.is_some_and(|server| context.had(server, Behaviour::Settings));
    if model.is_overridden(serving) || keeps_settings || !accepts_only_loopback(model, call) {
        return;
    }
    let own_host = call.keyword("host").and_then(Node::value);
    let web_hosts = calls_of(model, &WEB_SERVERS).into_iter().filter_map(|server| server.keyword("host")?.value());
    let builds_app = serving.site.name().ends_with("_app");
    let public = if builds_app { web_hosts.collect() } else { Vec::from_iter(own_host) };
    let public = public.into_iter().find(|&host| may_be_public(model, host)).or(adapter.filter(|_| builds_app));
    if public.is_none() && !(builds_app && model.is_launched_in_public()) {
        return;
    }
    let message = "this is served to other machines, and answers 421 to every `Host` but a loopback one";
    let mut finding = Finding::warning(Rule::LoopbackHosts, serving.site.location(), message).help(
        "list your public names in `transport_security=TransportSecuritySettings(allowed_hosts=[...])`, \
         or pass the same `host=` here to accept any",
    );
    if let Some(public) = public {
        finding = finding.label(public.location(), "served in public here");
    }
    context.report(finding);
}

fn accepts_only_loopback<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    let text_of = |value: Node<'a>| model.constant(value).and_then(Node::string);
    let given = |name| call.keyword(name).and_then(Node::value).filter(|value| !value.is(Kind::None));
    let Some(security) = given("transport_security") else {
        return given("host").is_none_or(|host| text_of(host).is_some_and(|host| LOOPBACK.contains(&host)));
    };
    let security = model.sole_value(security).unwrap_or(security);
    let is_loopback = |pattern: Node<'a>| {
        let host = text_of(pattern).map(|pattern| pattern.rsplit_once(':').map_or(pattern, |(host, _)| host));
        host.is_some_and(|host| LOOPBACK.contains(&host.trim_matches(['[', ']'])))
    };
    let hosts = security.keyword("allowed_hosts").and_then(|keyword| keyword.value()?.only(Kind::List));
    let switch = security.keyword("enable_dns_rebinding_protection").and_then(Node::value);
    switch.is_none_or(|switch| switch.text() == "True") && hosts.is_some_and(|hosts| hosts.children().all(is_loopback))
}

/// Is this address, or its default, that of every interface?
fn may_be_public<'a>(model: &Model<'a>, host: Node<'a>) -> bool {
    let is_any_address = |node: Node| matches!(node.string(), Some("0.0.0.0" | "::"));
    let defaults = model.definitions(host).into_iter().filter_map(|binding| binding.assigned().or(binding.value()));
    let is_its_option = |call: &Node| call.positional(0).and_then(Node::string) == Some(&format!("--{}", host.name()));
    let options = model.named("add_argument").chain(model.named("option")).filter_map(Node::call).filter(is_its_option);
    defaults.chain(options).chain([host]).flat_map(Node::descendants).any(is_any_address)
}
