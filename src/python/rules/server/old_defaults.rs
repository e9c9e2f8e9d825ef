//! `old-sdk-default`: what a project that was held to an early 1.x could rely on, and later releases changed.

use super::settings::LOOPBACK;
use crate::finding::Finding;
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

pub const FIRST_MINOR_WITH_HOST_CHECK: u64 = 23;
const FIRST_MINOR_WITHOUT_VARIABLES: u64 = 13;

pub fn check(context: &Context) {
    let model = context.model;
    let may_gain_check = || model.named("transport_security").next().is_none() && may_listen_on_loopback(model);
    if context.origin.ran_before(FIRST_MINOR_WITH_HOST_CHECK) && may_gain_check() {
        for serving in model.high_level_http_servings() {
            let message = "on a loopback `host`, the default, requests for any other `Host` now get 421";
            context.report(Finding::warning(Rule::OldSdkDefault, serving.site.location(), message).help(
                "mcp before 1.23 did not check; behind a proxy, pass \
                 `transport_security=TransportSecuritySettings(allowed_hosts=[...])`",
            ));
        }
    }
    if context.origin.ran_before(FIRST_MINOR_WITHOUT_VARIABLES) {
        let is_variable = |key: &Node| key.string().is_some_and(|name| name.starts_with("FASTMCP_"));
        let is_set = |key: &Node| key.parent().is_stored() || key.parent().callee_name() == "setdefault";
        for key in model.all(Kind::String).filter(is_variable).filter(is_set) {
            let message = "the SDK no longer takes its settings from `FASTMCP_` variables";
            let finding = Finding::warning(Rule::OldSdkDefault, key.location(), message);
            context.report(finding.help("pass the value to `MCPServer(...)` or to `run(...)`"));
        }
    }
}

/// False if the project has one server, and gives it only addresses that are known not to be the loopback's.
fn may_listen_on_loopback<'a>(model: &Model<'a>) -> bool {
    let constructions = model.constructions(Type::MCPServer);
    let is_setting = |call: Node<'a>| {
        constructions.contains(&call)
            || model
                .high_level_http_servings()
                .any(|serving| serving.site.contains(call) || call.contains(serving.site))
            || model.is_call_of(call, &["types.SimpleNamespace"])
    };
    let given = model.named("host").filter(|keyword| keyword.is(Kind::Keyword) && is_setting(keyword.parent()));
    let hosts = Vec::from_iter(given.filter_map(|keyword| model.constant(keyword.value()?)?.string()));
    let is_changed = model.named("host").any(|mention| mention.is(Kind::Attribute) && mention.is_stored());
    constructions.len() != 1 || is_changed || hosts.is_empty() || hosts.iter().any(|host| LOOPBACK.contains(host))
}
