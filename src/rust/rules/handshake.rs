//! `rmcp-initialize`, `rmcp-retired-method` and `rmcp-protocol-versions`: what a 2026-07-28 client never calls, and
//! what keeps it out.

use super::exits::exits;
use super::state;
use crate::finding::{Finding, Severity};
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const PER_REQUEST: [&str; 3] = ["client_info", "client_capabilities", "protocol_version"];

pub fn check(context: &Context) {
    let model = context.model;
    let methods = |name| model.handler_methods(name).filter(|&method| !model.is_test(method));
    context.report_all(
        methods("initialize").chain(methods("on_initialized")).filter_map(|method| skipped_work(model, method)),
    );
    context.report_all(methods("initialize").filter_map(other_answer));
    context.report_all(
        ["set_level", "subscribe", "ping"].into_iter().flat_map(methods).filter_map(|method| retired(model, method)),
    );
    context.report_all(methods("supported_protocol_versions").filter_map(|method| old_versions(model, method)));
    context.report_all(model.impls_of("Service").filter_map(|block| own_service(model, block)));
}

fn skipped_work<'a>(model: &Model<'a>, method: Node<'a>) -> Option<Finding> {
    let body = method.body()?;
    let is_refusal = |node: &Node| {
        (node.is(CALL_EXPR) && node.name() == "Err")
            || (node.is(TRY_EXPR) && !node.mentions(&["negotiate_initialize", "initialize"]))
    };
    let handed_on = exits(body, method.child(ASYNC_KW).is_none()).into_iter().map(|exit| exit.value);
    let deciding = model.reach(handed_on.filter(|value| value.wrapped_in("Ok").is_none()));
    let refusal = [body]
        .into_iter()
        .chain(deciding)
        .flat_map(Node::descendants)
        .find(is_refusal)
        .filter(|_| method.name() == "initialize");
    let reached = model.reach([body]).into_iter().filter(|code| code.name() != "get_info");
    let work = || {
        reached.into_iter().find_map(|code| {
            state::first_write(code).or_else(|| code.descendants_of(CALL_EXPR).find(|call| call.name() == "spawn"))
        })
    };
    let (place, consequence) = match refusal {
        Some(place) => (place, "so it gets past the check there"),
        None => (work()?, "so what is set up there is missing for it"),
    };
    // A handler that also looks at each request has been given a way for both kinds of client.
    let block = method.enclosing(IMPL)?;
    let reads_request = |call: &Node<'a>| {
        call.calls(&PER_REQUEST)
            && !method.contains(*call)
            && call.expression().is_some_and(|context| model.holds(context, &["RequestContext"]))
    };
    let is_aware =
        block.method("discover").is_some() || block.file.root().descendants().any(|call| reads_request(&call));
    let message = format!("a 2026-07-28 client never causes `{}` to run, {consequence}", method.name());
    let finding = Finding::new(
        Rule::RmcpInitialize,
        if is_aware { Severity::Warning } else { Severity::Error },
        method.name_node()?.location(),
        message,
    );
    let help = "do it for each request, where `context.client_info()`, `context.client_capabilities()` and `context.extensions` serve\nboth kinds of client, or in HTTP middleware; do one-time set-up before serving";
    Some(finding.label(place.location(), "skipped").help(help))
}

/// `server/discover` answers from `get_info`, and not from `initialize`.
fn other_answer(method: Node) -> Option<Finding> {
    let block = method.enclosing(IMPL)?;
    let is_delegated =
        exits(method.body()?, method.child(ASYNC_KW).is_none()).iter().all(|exit| exit.value.mentions(&["initialize"]));
    if is_delegated || method.mentions(&["get_info", "negotiate_initialize"]) || block.method("discover").is_some() {
        return None;
    }
    let (severity, state) = if block.method("get_info").is_some() {
        (Severity::Warning, "may differ")
    } else {
        (Severity::Error, "is not implemented")
    };
    let message =
        format!("a 2026-07-28 client learns the server's name and capabilities from `get_info`, which {state}");
    Some(
        Finding::new(Rule::RmcpInitialize, severity, method.name_node()?.location(), message)
            .help("move this answer to `fn get_info(&self) -> ServerConfig`, and return `self.get_info()` here"),
    )
}

fn retired<'a>(model: &Model<'a>, method: Node<'a>) -> Option<Finding> {
    let does_something = model
        .reach([method.body()?])
        .into_iter()
        .any(|code| state::first_write(code).is_some() || code.mentions(&["spawn", "peer"]));
    let (is_replaced, advice) = match method.name() {
        "subscribe" => (
            method.enclosing(IMPL)?.method("listen").is_some(),
            "keep it for older clients; add `accepted_subscription_filter` and `listen`, and send through `context.sink()`",
        ),
        "set_level" => (
            model.method_calls("log_level").next().is_some(),
            "keep it for older clients; read the level of each request from `context.meta.log_level()`",
        ),
        _ => (false, "keep it for older clients, and do its work elsewhere"),
    };
    let message = format!("a 2026-07-28 client cannot call `{}`, and gets \"method not found\"", method.name());
    let severity = if method.name() == "ping" { Severity::Warning } else { Severity::Error };
    (does_something && !is_replaced).then_some(
        Finding::new(Rule::RmcpRetiredMethod, severity, method.name_node()?.location(), message).help(advice),
    )
}

fn old_versions<'a>(model: &Model<'a>, method: Node<'a>) -> Option<Finding> {
    let constants = method
        .descendants_of(PATH)
        .filter_map(|path| model.own(path))
        .filter(|item| matches!(item.kind(), CONST | STATIC));
    let code: Vec<_> = model.reach([method]).into_iter().chain(constants).collect();
    let mentions = |names: &[&str]| code.iter().any(|code| code.mentions(names));
    let is_old = mentions(&["V_2024_11_05", "V_2025_03_26", "V_2025_06_18", "V_2025_11_25"])
        && !mentions(&["V_2026_07_28", "KNOWN_VERSIONS", "LATEST"]);
    let finding = Finding::error(
        Rule::RmcpProtocolVersions,
        method.name_node()?.location(),
        "this list lacks 2026-07-28, so such clients are refused",
    );
    is_old.then(|| finding.help("add `ProtocolVersion::V_2026_07_28`, or remove the method"))
}

/// A server that dispatches on `ClientRequest` itself gets nothing of 2026-07-28 from rmcp.
fn own_service<'a>(model: &Model<'a>, block: Node<'a>) -> Option<Finding> {
    let is_server = block.implemented()?.mentions(&["RoleServer"]) && !model.is_test(block);
    let dispatch = block.method("handle_request").filter(|_| is_server)?;
    let is_wrapper = dispatch.body()?.mentions(&["handle_request"]);
    let is_current = model.reach([dispatch]).iter().any(|code| code.mentions(&["DiscoverRequest"]));
    let finding = Finding::error(
        Rule::RmcpProtocolVersions,
        dispatch.name_node()?.location(),
        "this service answers requests itself, and has no answer to `server/discover`",
    );
    (!is_wrapper && !is_current).then(|| {
        finding.help(
            "implement `ServerHandler` instead, which answers it and adds what 2026-07-28 requires to each result",
        )
    })
}
