//! `dropped-notification` and `serverless-listen`: over HTTP, a new client hears of changes on a stream of its own.

use super::known::KNOWN;
use super::server::Server;
use crate::finding::{Finding, Fix, Safety, Severity};
use crate::protocol::{findings, method};
use crate::rule::Rule;
use crate::typescript::patch::Patch;
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

/// Each method of a server, and that of the HTTP handler's `notify` which reaches listeners.
const CHANGES: [(&str, &str); 4] = [
    ("sendToolListChanged", "toolsChanged"),
    ("sendPromptListChanged", "promptsChanged"),
    ("sendResourceListChanged", "resourcesChanged"),
    ("sendResourceUpdated", "resourceUpdated"),
];
const SETTING: &str = "maxSubscriptions";

pub fn check(server: &Server, findings: &mut Vec<Finding>) {
    if !server.serves_http {
        return;
    }
    // Without a session, an older client heard of few changes either.
    let severity = if server.has_sessions { server.severity_of_change() } else { Severity::Warning };
    for (old, new) in CHANGES {
        let is_published =
            server.members(new).any(|member| member.object().is_some_and(|owner| owner.name() == "notify"));
        for call in server.calls(old).filter(|&call| !is_published && !server.is_for_old_clients(call)) {
            let finding = findings::dropped_notification(severity, call.callee().unwrap_or(call).location(), old);
            findings.push(
                finding
                    .help(format!("keep it for older clients, and call `notify.{new}` of the `createMcpHandler` too")),
            );
        }
    }
    findings.extend(server.sdk_calls("createMcpHandler").filter_map(|handler| serverless_listen(server, handler)));
}

fn serverless_listen<'a>(server: &Server<'_, 'a>, handler: Node<'a>) -> Option<Finding> {
    let model = server.model;
    let is_serverless =
        |module: &str| [module, sdk::package_of(module)].iter().any(|name| KNOWN.serverless_packages.contains(*name));
    let mut imports = model.imports().filter(|import| !model.is_test(import.specifier.file));
    let host = imports.find(|import| is_serverless(import.module()))?;
    let mut options = handler.argument(1).into_iter().flat_map(|options| model.objects(options));
    if options.any(|object| object.property(SETTING).is_some()) {
        return None;
    }
    let message =
        format!("the server now answers `{}`, which holds a serverless call until it times out", method::LISTEN);
    let finding =
        Finding::new(Rule::ServerlessListen, server.severity_of_change(), handler.callee()?.location(), message);
    let finding = finding.label(host.specifier.location(), "this runs it as a function with a time limit");
    Some(finding.help(format!("pass `{{ {SETTING}: 0 }}` as its options")).fix(without_listening(server, handler)))
}

fn without_listening<'a>(server: &Server<'_, 'a>, handler: Node<'a>) -> Option<Fix> {
    let mut patch = Patch::new(server.model);
    match handler.argument(1) {
        None => {
            patch.insert_after(handler.argument(0)?, handler.file.style().restyled(&format!(", {{ {SETTING}: 0 }}")))
        }
        Some(options) => {
            patch.insert_after(options.only(Kind::ObjectExpression)?.children().last()?, format!(", {SETTING}: 0"))
        }
    }
    Some(Fix { safety: if server.model.is_moving { Safety::Safe } else { Safety::Unsafe }, ..patch.safe() })
}
