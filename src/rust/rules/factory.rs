//! `rmcp-factory-state`: state that the factory of an HTTP service makes, which now lasts for one request.

use super::fresh::fresh_state;
use super::state;
use crate::finding::{Finding, Fix, Safety, Severity};
use crate::rule::Rule;
use crate::rust::model::{Model, Type};
use crate::rust::patch::layout;
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub fn check(context: &Context) {
    let model = context.model;
    let calls = model.uses_of("StreamableHttpService", Some("new")).filter_map(Node::call);
    context.report_all(
        calls
            .filter(|&call| !model.is_test(call) && !was_stateless(call))
            .filter_map(|call| check_factory(model, *call.arguments().first()?)),
    );
}

/// Without sessions, the factory always ran for each request.
fn was_stateless(call: Node) -> bool {
    let Some(function) = call.enclosing(FN) else { return false };
    let names = ["stateful_mode", "with_stateful_mode", "legacy_session_mode", "with_legacy_session_mode"];
    let settings = names.iter().flat_map(|name| function.mentions_of(name)).map(Node::named_node);
    let value = |setting: Node<'_>| match setting.kind() {
        FIELD_EXPR => setting.parent().text().ends_with("false"),
        _ => setting.text().trim_end_matches(')').ends_with("false"),
    };
    settings.into_iter().any(value) || function.mentions(&["NeverSessionManager"])
}

fn check_factory<'a>(model: &Model<'a>, argument: Node<'a>) -> Option<Finding> {
    let factory = argument.definition().and_then(Node::expression).unwrap_or(argument);
    let factory = factory.tail().unwrap_or(factory);
    let state = fresh_state(model, factory)?;
    let name = state::name_of(state);
    // One client or token can be made again. Several are what the server was told to keep.
    let is_cache = name.to_lowercase().split('_').any(|word| {
        ["client", "token"].contains(&word) || ["cache", "pool", "limit"].iter().any(|start| word.starts_with(start))
    });
    let severity = if is_cache || !state::is_changed(model, state) { Severity::Warning } else { Severity::Error };
    let message =
        format!("this factory runs for each request of a 2026-07-28 client, so `{name}` starts anew every time");
    let finding = Finding::new(
        Rule::RmcpFactoryState,
        severity,
        factory.child(PARAM_LIST).unwrap_or(factory).location(),
        message,
    );
    let help = "make the state once, and clone it in; all clients then share it:\nlet server = Server::new();\nStreamableHttpService::new(move || Ok(server.clone()), sessions, config)\nkeep what belongs to one client under a handle that it passes as a tool argument";
    Some(finding.label(state.location(), "made by the factory").help(help).fix(hoisted(model, factory)))
}

/// `|| Ok(Server::new())` with the server made once. That shares among clients what each had to itself.
fn hoisted<'a>(model: &Model<'a>, factory: Node<'a>) -> Option<Fix> {
    let server = factory.only(CLOSURE_EXPR)?.body()?.wrapped_in("Ok")?;
    let Type::Own(item) = model.type_of(server)? else { return None };
    let is_shared = |field: Node<'a>| {
        field.declared_type().is_some_and(|declared| !state::has_cell(model, declared) || declared.name() == "Arc")
    };
    let is_clone = item.children_of(ATTR).any(|attribute| attribute.mentions(&["Clone"]));
    let lines = [format!("let server = {};", layout::code(server)), "move || Ok(server.clone())".to_owned()];
    let is_possible = is_clone
        && item.fields().all(is_shared)
        && server.descendants_of(TRY_EXPR).next().is_none()
        && factory.parent().is(ARG_LIST);
    is_possible.then(|| Fix::new(Safety::Unsafe, [layout::replacement(factory, &layout::block("{", &lines, "}"))]))
}
