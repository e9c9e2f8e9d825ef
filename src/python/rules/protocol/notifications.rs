//! `dropped-notification`: news of a change that is sent to the session, where no 2026-07-28 client listens.

use super::{era, members};
use crate::finding::{Finding, Fix, Safety, Severity};
use crate::protocol::{VERSION, findings};
use crate::python::model::{Access, Model};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

/// The old method, the new one, the event that it publishes, and the option that advertised it.
const CHANGES: [(&str, &str, &str, &str); 4] = [
    ("send_prompt_list_changed", "notify_prompts_changed", "PromptsListChanged", "prompts_changed"),
    ("send_resource_list_changed", "notify_resources_changed", "ResourcesListChanged", "resources_changed"),
    ("send_resource_updated", "notify_resource_updated", "ResourceUpdated", "subscribe_resource"),
    ("send_tool_list_changed", "notify_tools_changed", "ToolsListChanged", "tools_changed"),
];

pub fn check(context: &Context) {
    let model = context.model;
    for (old, new, event, option) in CHANGES {
        for access in members::uses(model, &members::SESSION, &[old]) {
            context.uses("change notifications");
            let site = access.node;
            let is_published = block_of(site).any(|statement| statement.named_within(new).next().is_some())
                || model.named(event).next().is_some();
            if is_published || era::is_for_old_clients(context, site) {
                continue;
            }
            let holder = context_of(model, access);
            let (is_list, argument) = if event == "ResourceUpdated" { (false, "uri=uri") } else { (true, "") };
            let is_on = |setting: Node| setting.value().is_none_or(|value| value.text() != "False");
            let is_promised = holder.is_some() && is_list || model.named(option).any(is_on);
            let severity = if is_promised { context.severity_of_change() } else { Severity::Warning };
            let help = match holder {
                Some(holder) => format!("keep it for old clients, and add `await {}.{new}({argument})`", holder.text()),
                None => format!(
                    "keep it for old clients, and add `await bus.publish({event}({argument}))`, with an \
                    `InMemorySubscriptionBus` that is\ngiven as `MCPServer(subscriptions=bus)` or \
                    `Server(on_subscriptions_listen=ListenHandler(bus))`"
                ),
            };
            let fix = holder.and_then(|holder| fix(context, site, holder, new, is_list));
            context.report(findings::dropped_notification(severity, site.name_location(), old).help(help).fix(fix));
        }
        for access in members::uses(model, &[Type::FastmcpContext], &[old]) {
            let message = format!("`{old}` is gone in fastmcp 4, the first version that speaks {VERSION}");
            let help = format!("write `await ctx.send_notification({}Notification())`", event.replace("sList", "List"));
            context.report(Finding::error(Rule::DroppedNotification, access.name_location(), message).help(help));
        }
    }
}

/// The statements of the blocks around a node, within its function.
fn block_of(node: Node) -> impl Iterator<Item = Node> {
    let statements = node.local_ancestors().filter(|outer| outer.kind().is_statement());
    let siblings = statements.flat_map(|statement| statement.parent().children_as(statement.role()));
    siblings.filter(move |sibling| sibling.contains(node) || sibling.is(Kind::ExpressionStatement))
}

/// The high-level context whose session this is.
fn context_of<'a>(model: &Model<'a>, access: Access<'a>) -> Option<Node<'a>> {
    let session = if access.object.is(Kind::Name) { model.sole_value(access.object)? } else { access.object };
    let is_in_scope = |holder: &Node| holder.is(Kind::Name) && holder.owner() == access.node.owner();
    let holders = std::iter::successors(session.object(), |holder| holder.object());
    holders.filter(is_in_scope).find(|&holder| model.has_type(holder, Type::Context))
}

fn fix<'a>(context: &Context<'a, '_>, site: Node<'a>, holder: Node<'a>, new: &str, is_list: bool) -> Option<Fix> {
    let model = context.model;
    let call = site.call()?;
    let statement = call.parent().only(Kind::Await)?.parent().only(Kind::ExpressionStatement)?;
    let uri = if is_list { "" } else { call.argument("uri", 0).filter(|uri| !uri.text().contains('\n'))?.text() };
    let mut patch = context.patch();
    patch.insert_after(statement, &format!("await {}.{new}({uri})", holder.text()))?;
    // Every listener hears it. That only makes them list again, but a URI may mean another thing to another user.
    let may_get_mock = model.references(site.owner()).into_iter().any(|reference| model.is_test(reference));
    let is_safe = is_list && !may_get_mock && context.origin.is_migrating();
    Some(patch.fix(if is_safe { Safety::Safe } else { Safety::Unsafe }))
}
