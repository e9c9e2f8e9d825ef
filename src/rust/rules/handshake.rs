//! `rmcp-initialize`, `rmcp-retired-method` and `rmcp-protocol-versions`: what a 2026-07-28 client never calls, and
//! what keeps it out.

use super::exits::exits;
use super::peer::{PER_REQUEST, USE_LISTEN};
use super::{Context, state, under_rule};
use crate::finding::{Finding, Severity};
use crate::protocol::{self, VERSION, findings};
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const DO_IT_PER_REQUEST: &str = "\
do it for each request, where `context.client_info()`, `context.client_capabilities()` and `context.extensions` serve
both kinds of client, or in HTTP middleware; do one-time set-up before serving";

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
    let mut code = model.reach([method.body()?]);
    code.retain(|function| function.name() != "get_info");
    let spawn = |code: Node<'a>| code.descendants_of(CALL_EXPR).find(|call| call.name() == "spawn");
    let set_up = || code.iter().find_map(|&code| state::first_write(code).or_else(|| spawn(code)));
    let possible_set_up = || code.iter().find_map(|&code| state::first_possible_write(model, code));
    let (place, label, is_undecided) = match (refusal(model, method), set_up()) {
        (Some(check), _) => (check, "such a client gets past this check", false),
        (None, Some(work)) => (work, "this is not done for such a client", false),
        (None, None) => (possible_set_up()?, "if this sets something up, such a client goes without it", true),
    };
    let is_harmless = is_undecided || serves_both_kinds(model, method.enclosing(IMPL)?);
    let severity = if is_harmless { Severity::Warning } else { Severity::Error };
    let subject = format!("`{}`", method.name());
    let finding =
        findings::initialize_hook(severity, method.name_node()?.location(), &subject, protocol::method::INITIALIZE);
    let finding = Finding { is_undecided, ..finding }.label(place.location(), label).help(DO_IT_PER_REQUEST);
    Some(under_rule(Rule::RmcpInitialize, finding))
}

/// The place where `initialize` turns a client away.
fn refusal<'a>(model: &Model<'a>, method: Node<'a>) -> Option<Node<'a>> {
    let body = method.body().filter(|_| method.name() == "initialize")?;
    let is_refusal = |node: &Node| match node.kind() {
        CALL_EXPR => node.name() == "Err",
        TRY_EXPR => !node.mentions(&["negotiate_initialize", "initialize"]),
        _ => false,
    };
    let results = exits(body, method.child(ASYNC_KW).is_none()).into_iter().map(|exit| exit.value);
    let deciding = model.reach(results.filter(|value| value.wrapped_in("Ok").is_none()));
    [body].into_iter().chain(deciding).flat_map(Node::descendants).find(is_refusal)
}

/// A handler that also looks at each request has been given a way for both kinds of client.
fn serves_both_kinds<'a>(model: &Model<'a>, handler: Node<'a>) -> bool {
    let is_in_hook =
        |call: Node| call.enclosing(FN).is_some_and(|own| ["initialize", "on_initialized"].contains(&own.name()));
    let reads_request = |call: Node<'a>| {
        call.calls(&PER_REQUEST)
            && !is_in_hook(call)
            && call.expression().is_some_and(|context| model.holds(context, &["RequestContext"]))
    };
    handler.method("discover").is_some() || handler.file.root().descendants().any(reads_request)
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
        format!("a {VERSION} client learns the server's name and capabilities from `get_info`, which {state}");
    Some(
        Finding::new(Rule::RmcpInitialize, severity, method.name_node()?.location(), message)
            .help("move this answer to `fn get_info(&self) -> ServerConfig`, and return `self.get_info()` here"),
    )
}

fn retired<'a>(model: &Model<'a>, method: Node<'a>) -> Option<Finding> {
    let location = method.name_node()?.location();
    let (finding, is_replaced) = match method.name() {
        "subscribe" => {
            let has_listen = method.enclosing(IMPL)?.method("listen").is_some();
            (findings::resource_subscription(location).help(USE_LISTEN), has_listen)
        }
        "set_level" => {
            let help = "keep it for older clients; read the level of each request from `context.meta.log_level()`";
            (findings::set_level(location).help(help), model.method_calls("log_level").next().is_some())
        }
        _ => (findings::ping_of_server(location).help("keep it for older clients, and do its work elsewhere"), false),
    };
    let code = model.reach([method.body()?]);
    let has_effect = code.iter().any(|&code| state::first_write(code).is_some() || code.mentions(&["spawn", "peer"]));
    let may_have_effect = code.iter().any(|&code| state::first_possible_write(model, code).is_some());
    if is_replaced || !(has_effect || may_have_effect) {
        return None;
    }
    let severity = if has_effect && method.name() != "ping" { Severity::Error } else { Severity::Warning };
    Some(under_rule(Rule::RmcpRetiredMethod, Finding { severity, is_undecided: !has_effect, ..finding }))
}

/// The name of the constant of `ProtocolVersion` for a version.
pub fn version_constant(version: &str) -> String {
    format!("V_{}", version.replace('-', "_"))
}

fn old_versions<'a>(model: &Model<'a>, method: Node<'a>) -> Option<Finding> {
    let constants = method
        .descendants_of(PATH)
        .filter_map(|path| model.own(path))
        .filter(|item| matches!(item.kind(), CONST | STATIC));
    let code: Vec<_> = model.reach([method]).into_iter().chain(constants).collect();
    let mentions = |name: &str| code.iter().any(|code| code.mentions(&[name]));
    let has_legacy = protocol::LEGACY_VERSIONS.iter().any(|version| mentions(&version_constant(version)));
    let current = version_constant(VERSION);
    if !has_legacy || [&current, "KNOWN_VERSIONS", "LATEST"].into_iter().any(mentions) {
        return None;
    }
    let message = format!("this list lacks {VERSION}, so such clients are refused");
    let finding = Finding::error(Rule::RmcpProtocolVersions, method.name_node()?.location(), message);
    Some(finding.help(format!("add `ProtocolVersion::{current}`, or remove the method")))
}

/// A server that dispatches on `ClientRequest` itself gets nothing of 2026-07-28 from rmcp.
fn own_service<'a>(model: &Model<'a>, block: Node<'a>) -> Option<Finding> {
    let is_server = block.implemented()?.mentions(&["RoleServer"]) && !model.is_test(block);
    let dispatch = block.method("handle_request").filter(|_| is_server)?;
    let is_wrapper = dispatch.body()?.mentions(&["handle_request"]);
    let is_current = model.reach([dispatch]).iter().any(|code| code.mentions(&["DiscoverRequest"]));
    if is_wrapper || is_current {
        return None;
    }
    let message =
        format!("this service answers requests itself, and has no answer to `{}`", protocol::method::DISCOVER);
    let help =
        format!("implement `ServerHandler` instead, which answers it and adds what {VERSION} requires to each result");
    Some(Finding::error(Rule::RmcpProtocolVersions, dispatch.name_node()?.location(), message).help(help))
}
