//! `session-dependent-list`: tools, prompts or resources that differ from one connection to another.

use super::labelled;
use super::stores::Lookup;
use crate::finding::{Finding, Severity};
use crate::python::model::HandlerKind;
use crate::python::rules::Context;
use crate::python::rules::protocol::{era, members};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const LISTS: [&str; 4] = ["list_prompts", "list_resource_templates", "list_resources", "list_tools"];
const HELP: &str =
    "list the same items for every request with the same credentials, and refuse a call that comes too early";

pub fn check<'a>(context: &Context<'a, '_>, keyed: &[Lookup<'a>]) {
    let model = context.model;
    let handlers =
        model.handlers().iter().filter(|it| matches!(it.kind, HandlerKind::LowLevel(name) if LISTS.contains(&name)));
    let overrides = LISTS.into_iter().flat_map(|name| {
        let hooks = members::overrides(model, &["Middleware"], &format!("on_{name}"));
        members::overrides(model, &["FastMCP", "MCPServer"], name).into_iter().chain(hooks)
    });
    let of_client = members::uses(model, &members::SESSION, &["client_params", "check_client_capability"]);
    let states = members::uses(model, &[Type::FastmcpContext], &["get_state"]);
    let doubts: Vec<_> =
        of_client.iter().chain(&states).map(|access| access.node).filter(|&it| is_decisive(it)).collect();
    for lister in handlers.map(|handler| handler.function).chain(overrides).filter(|&it| !model.is_test(it)) {
        let reach = model.reach([lister], |_| true);
        let is_run = |node: &Node<'a>| reach.contains(node.owner()) && !era::is_for_old_clients(context, *node);
        let certain = keyed.iter().map(|lookup| lookup.node).filter(|&node| is_decisive(node)).find(is_run);
        let Some(cause) = certain.or(doubts.iter().copied().find(is_run)) else { continue };
        let (severity, verb) = if certain.is_some() {
            (context.severity_of_change(), "depends")
        } else {
            (Severity::Warning, "may depend")
        };
        let message = format!("this list {verb} on the connection, which 2026-07-28 forbids");
        let finding = Finding::new(Rule::SessionDependentList, severity, lister.name_location(), message).help(HELP);
        context.report(labelled(finding, [(cause, "differs between connections")]));
    }
    let switches = members::uses(model, &[Type::FastmcpContext], &["enable_components", "disable_components"]);
    for switch in switches.into_iter().filter(|it| model.serves_http() && !era::is_for_old_clients(context, it.node)) {
        let message = format!("over HTTP, `{}` lasts for a 2026-07-28 client only if it is authenticated", switch.name);
        context.report(Finding::warning(Rule::SessionDependentList, switch.name_location(), message).help(HELP));
    }
}

/// False where the value is only recorded or logged.
fn is_decisive(node: Node) -> bool {
    !node.is_stored()
        && (!node.statement().is(Kind::ExpressionStatement) || node.ancestors().any(|it| it.role() == Role::Test))
}
