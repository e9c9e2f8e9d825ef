//! `rmcp-factory-state`: state that the factory of an HTTP service makes, which now lasts for one request.

use super::fresh::fresh_state;
use crate::finding::{Finding, Fix, Safety, Severity};
use crate::protocol::VERSION;
use crate::rule::Rule;
use crate::rust::model::{Model, Type};
use crate::rust::patch::layout;
use crate::rust::rules::state;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const HELP: &str = "make the state once, and clone it in; all clients then share it:
let server = Server::new();
StreamableHttpService::new(move || Ok(server.clone()), sessions, config)
keep what belongs to one client under a handle that it passes as a tool argument";

pub fn check<'a>(model: &Model<'a>, service: Node<'a>) -> Option<Finding> {
    let argument = *service.arguments().first().filter(|_| !was_stateless(service))?;
    let factory = argument.definition().and_then(Node::expression).unwrap_or(argument);
    let factory = factory.tail().unwrap_or(factory);
    let location = factory.child(PARAM_LIST).unwrap_or(factory).location();
    let message =
        |consequence: &str| format!("this factory runs for each request of a {VERSION} client, so {consequence}");
    let Some(field) = fresh_state(model, factory) else {
        let is_unknown = model.origin(service).may_precede(3, 0) && is_opaque(model, factory);
        let message = message("any state that it makes starts anew every time");
        return is_unknown.then(|| Finding::undecided(Rule::RmcpFactoryState, location, message).help(HELP));
    };
    let is_state = state::is_changed(model, field) && !state::is_only_initialized(model, field);
    let severity = if is_state { Severity::Error } else { Severity::Warning };
    let message = message(&format!("`{}` starts anew every time", state::name_of(field)));
    let finding = Finding::new(Rule::RmcpFactoryState, severity, location, message);
    Some(finding.label(field.location(), "made by the factory").help(HELP).fix(hoisted(model, factory)))
}

/// Whether the handler is made by code that is not in the project: another crate's, or an unknown caller's.
fn is_opaque<'a>(model: &Model<'a>, factory: Node<'a>) -> bool {
    let made = factory.only(CLOSURE_EXPR).and_then(Node::body).map(|body| body.tail().unwrap_or(body));
    let made = made.map_or(factory, |made| made.wrapped_in("Ok").unwrap_or(made));
    let maker = made.only(CALL_EXPR).and_then(Node::expression).unwrap_or(made);
    match maker.variable() {
        Some(binding) => {
            let function = binding.parent().only(PARAM).and_then(|parameter| parameter.enclosing(FN));
            function.is_some_and(|function| model.callers(function).is_empty())
        }
        None => maker.is(PATH_EXPR) && matches!(model.type_of(maker), Some(Type::Foreign(name)) if name != "std"),
    }
}

/// Without sessions, the factory always ran for each request.
fn was_stateless(call: Node) -> bool {
    let Some(function) = call.enclosing(FN) else { return false };
    let names = ["stateful_mode", "with_stateful_mode", "legacy_session_mode", "with_legacy_session_mode"];
    let settings = names.iter().flat_map(|name| function.mentions_of(name)).map(Node::named_node);
    let is_off = |setting: Node<'_>| match setting.kind() {
        FIELD_EXPR => setting.parent().text().ends_with("false"),
        _ => setting.text().trim_end_matches(')').ends_with("false"),
    };
    settings.into_iter().any(is_off) || function.mentions(&["NeverSessionManager"])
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
