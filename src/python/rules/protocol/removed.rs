//! `legacy-ping`, `resource-subscription` and `experimental-tasks`: methods that 2026-07-28 does not have.

use super::deprecated::low_level_handlers;
use super::{era, members};
use crate::finding::Finding;
use crate::protocol::{VERSION, findings, method};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::Node;
use crate::rule::Rule;

pub fn check(context: &Context) {
    ping(context);
    subscriptions(context);
    tasks(context);
}

fn used<'a>(context: &Context<'a, '_>, types: &[Type], names: &[&str]) -> Vec<Node<'a>> {
    let uses = members::uses(context.model, types, names).into_iter().map(|access| access.node);
    uses.filter(|&node| !era::is_for_old_clients(context, node)).collect()
}

fn ping(context: &Context) {
    for site in used(context, &members::SESSION, &["send_ping"]) {
        let help = "remove it: the handler is cancelled when its client goes away, \
            and `ctx.report_progress` keeps a stream busy";
        context.report(findings::ping_of_client(site.location(), "send_ping").help(help));
    }
    for site in used(context, &members::CLIENTS, &["send_ping", "ping"]) {
        context.report(findings::ping_of_server(site.location()));
    }
}

fn subscriptions(context: &Context) {
    let model = context.model;
    let can_listen = ["ListenHandler", "on_subscriptions_listen", "notify_resource_updated", "ResourceUpdated"];
    let serves_both = can_listen.iter().any(|name| model.named(name).next().is_some());
    for site in low_level_handlers(model, "subscribe_resource", method::SUBSCRIBE) {
        context.uses("subscriptions");
        if !serves_both {
            let listen = method::LISTEN;
            let help = format!(
                "keep it for old clients, and serve `{listen}` too:
    bus = InMemorySubscriptionBus()
    server = Server(name, on_subscriptions_listen=ListenHandler(bus))
    await bus.publish(ResourceUpdated(uri=uri))  # on each change"
            );
            context.report(findings::resource_subscription(site.location()).help(help));
        }
    }
    for site in used(context, &members::CLIENTS, &["subscribe_resource"]) {
        context.uses("subscriptions");
        let help = format!("on a {VERSION} connection, use `async with client.listen(resource_subscriptions=[uri])`");
        context.report(findings::resource_subscription(site.location()).help(help));
    }
}

fn tasks(context: &Context) {
    let holders = [Type::ClientSession, Type::RequestContext, Type::Server, Type::ServerSession];
    let mut uses = members::uses(context.model, &holders, &["experimental"]);
    let accesses = holders.into_iter().flat_map(|of| context.model.accesses_of(of, "experimental"));
    let in_tests = accesses.filter(|access| context.model.is_test(access.node));
    uses.extend(in_tests.filter(|access| !access.is_by_string() && !access.node.is_stored()));
    // `getattr` with a default is ready for the attribute's absence.
    for access in uses.into_iter().filter(|access| access.node.positional(2).is_none()) {
        context.uses("tasks");
        let message = "`experimental` and its tasks API are gone in 2.x, so this raises `AttributeError`";
        let help = "return a job id from one tool, and let the client poll another with it";
        context.report(Finding::error(Rule::ExperimentalTasks, access.node.location(), message).help(help));
    }
}
