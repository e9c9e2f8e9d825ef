//! `rmcp-allowed-hosts`: since 1.4, the HTTP service refuses every `Host` but the local ones.

use crate::finding::{Finding, Severity};
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const SETTINGS: [&str; 3] = ["with_allowed_hosts", "disable_allowed_hosts", "allowed_hosts"];

pub fn check(context: &Context) {
    let model = context.model;
    let calls = model.uses_of("StreamableHttpService", Some("new")).filter_map(Node::call);
    context.report_all(calls.filter(|&call| !model.is_test(call)).filter_map(|call| check_service(model, call)));
}

fn check_service<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let config = call.arguments().pop()?;
    let is_setting = |node: Node<'a>| {
        node.calls(&SETTINGS)
            || (node.is(FIELD_EXPR)
                && node.expression().is_some_and(|owner| model.holds(owner, &["StreamableHttpServerConfig"])))
    };
    let is_given = config.variable().is_some() && config.definition().is_none();
    let code = model.reach(call.enclosing(FN));
    let is_near = |node: Node<'a>| is_given || code.iter().any(|code| code.contains(node));
    if SETTINGS.iter().flat_map(|name| model.named(name)).any(|node| is_setting(node) && is_near(node)) {
        return None;
    }
    let is_public = |node: Node| {
        (node.is(STRING) && (node.text().contains("0.0.0.0") || node.text().contains("[::]")))
            || node.text() == "UNSPECIFIED"
            || node.text() == "[0, 0, 0, 0]"
    };
    let address = call.file.root().descendants().find(|&node| is_public(node));
    let origin = model.origin(call);
    let (severity, change) = match address {
        _ if origin.precedes(1, 4) => (Severity::Error, ", which this server accepted before"),
        Some(_) => (Severity::Warning, ", though the server listens on every address"),
        None if origin.may_precede(1, 4) => (Severity::Warning, ", which a release before 1.4 accepted"),
        None => return None,
    };
    let message = format!("rmcp 3 answers 403 to a `Host` other than localhost{change}");
    let mut finding =
        Finding::new(Rule::RmcpAllowedHosts, severity, config.child(PATH).unwrap_or(config).location(), message);
    if let Some(address) = address {
        finding = finding.label(address.location(), "reachable from other machines");
    }
    Some(finding.help("list the names that clients and proxies use, even if those are only the local ones:\nconfig.with_allowed_hosts([\"localhost\", \"127.0.0.1\", \"::1\", \"mcp.example.com\"])"))
}
