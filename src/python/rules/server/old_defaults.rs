//! `old-sdk-default`: what a project that was held to an early 1.x could rely on, and later releases changed.

use crate::finding::Finding;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

pub const FIRST_MINOR_WITH_HOST_CHECK: u64 = 23;
const FIRST_MINOR_WITHOUT_VARIABLES: u64 = 13;

pub fn check(context: &Context) {
    let model = context.model;
    if context.origin.ran_before(FIRST_MINOR_WITH_HOST_CHECK) && model.named("transport_security").next().is_none() {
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
