//! `session-dependent-list`: tools, prompts or resources that differ from one connection to another.

use super::labelled;
use super::stores::Lookup;
use crate::finding::Severity;
use crate::protocol::{VERSION, findings};
use crate::python::model::HandlerKind;
use crate::python::rules::Context;
use crate::python::rules::protocol::{era, members};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

const LISTS: [&str; 4] = ["list_prompts", "list_resource_templates", "list_resources", "list_tools"];

pub fn check<'a>(context: &Context<'a, '_>, keyed: &[Lookup<'a>]) {
    let model = context.model;
    let handlers = model
        .handlers()
        .iter()
        .filter(|handler| matches!(handler.kind, HandlerKind::LowLevel(name) if LISTS.contains(&name)));
    let overrides = LISTS.into_iter().flat_map(|name| {
        let hooks = members::overrides(model, &["Middleware"], &format!("on_{name}"));
        members::overrides(model, &["FastMCP", "MCPServer"], name).into_iter().chain(hooks)
    });
    let of_client = members::uses(model, &members::SESSION, &["client_params", "check_client_capability"]);
    let states = members::uses(model, &[Type::FastmcpContext], &["get_state"]);
    let doubts: Vec<_> =
        of_client.iter().chain(&states).map(|access| access.node).filter(|&node| is_decisive(node)).collect();
    for lister in handlers.map(|handler| handler.function).chain(overrides).filter(|&lister| !model.is_test(lister)) {
        let reach = model.reach([lister], |_| true);
        let is_run = |node: &Node<'a>| reach.contains(node.owner()) && !era::is_for_old_clients(context, *node);
        let certain = keyed.iter().map(|lookup| lookup.node).filter(|&node| is_decisive(node)).find(is_run);
        let Some(cause) = certain.or(doubts.iter().copied().find(is_run)) else { continue };
        let severity = if certain.is_some() { context.severity_of_change() } else { Severity::Warning };
        let finding = findings::session_dependent_list(severity, lister.name_location(), certain.is_some());
        context.report(labelled(finding, [(cause, "differs between connections")]));
    }
    let switches = members::uses(model, &[Type::FastmcpContext], &["enable_components", "disable_components"]);
    let switches = switches.into_iter().filter(|switch| !era::is_for_old_clients(context, switch.node));
    for switch in switches.filter(|_| model.serves_http()) {
        let mut finding = findings::session_dependent_list(Severity::Warning, switch.name_location(), false);
        finding.message =
            format!("over HTTP, `{}` lasts for a {VERSION} client only if it is authenticated", switch.name);
        context.report(finding);
    }
}

/// False where the value is only recorded or logged.
fn is_decisive(node: Node) -> bool {
    !node.is_stored()
        && (!node.statement().is(Kind::ExpressionStatement) || node.ancestors().any(|part| part.role() == Role::Test))
}
