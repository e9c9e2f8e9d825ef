//! `client-identity`: on stdio, the server's getters know nothing of a client that made no handshake.

use super::effects::is_only_logged;
use super::handler_context::context_name;
use super::server::Server;
use crate::finding::{Finding, Fix, Severity};
use crate::protocol::VERSION;
use crate::rule::Rule;
use crate::typescript::model::Model;
use crate::typescript::patch::{Helper, Patch};
use crate::typescript::syntax::Node;

const CLIENT_INFO: Helper =
    Helper { name: "clientInfoOf", code: include_str!("../../../../rules/typescript/helpers/clientInfoOf.ts") };
const CAPABILITIES: Helper = Helper {
    name: "clientCapabilitiesOf",
    code: include_str!("../../../../rules/typescript/helpers/clientCapabilitiesOf.ts"),
};
/// Each getter, the key of the same value in a request's envelope, and the helper that reads both.
const GETTERS: [(&str, &str, Helper); 2] = [
    ("getClientVersion", "CLIENT_INFO_META_KEY", CLIENT_INFO),
    ("getClientCapabilities", "CLIENT_CAPABILITIES_META_KEY", CAPABILITIES),
];

pub fn check(server: &Server, findings: &mut Vec<Finding>) {
    if server.stdio_starts.is_empty() {
        return;
    }
    for (getter, key, helper) in GETTERS {
        for call in server.members(getter).filter_map(Node::called) {
            let is_fallback = call.owner().executed().any(|node| node.name() == "envelope");
            let is_own_method = server.model.callees(call).next().is_some();
            if is_fallback || is_own_method || server.is_for_old_clients(call) {
                continue;
            }
            let severity = if is_only_logged(call) { Severity::Warning } else { Severity::Error };
            let message =
                format!("`{getter}()` is `undefined` for a {VERSION} client on stdio, which makes no handshake");
            let help = format!(
                "pass the handler's context here, and read `ctx.mcpReq.envelope?.[{key}] ?? server.{getter}()`"
            );
            let place = call.callee().and_then(Node::key).unwrap_or(call).location();
            let finding = Finding::new(Rule::ClientIdentity, severity, place, message).help(help);
            findings.push(finding.fix(from_request(server.model, call, helper)));
        }
    }
}

fn from_request<'a>(model: &Model<'a>, call: Node<'a>, helper: Helper) -> Option<Fix> {
    let handler =
        call.ancestors().find(|&outer| outer.is_function() && model.registrations_of(outer).next().is_some())?;
    let receiver = call
        .receiver()
        .filter(|receiver| !call.text().contains("?.") && !call.has_comment() && model.is_server(*receiver))?;
    let mut patch = Patch::new(model);
    let context = context_name(model, &mut patch, handler)?;
    let name = patch.helper(call, helper);
    patch.replace(call, format!("{name}({}, {context})", receiver.text()));
    Some(patch.safe())
}
