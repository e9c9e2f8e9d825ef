//! `oauth-callback`: an OAuth `callback_handler` returns an `AuthorizationCodeResult`, not a pair.

use crate::finding::{Finding, Fix, Safety};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    model.constructions(Type::OAuthClientProvider).into_iter().for_each(|call| check_timeout(context, call));
    let providers = model.constructions(Type::OAuthClientProvider).into_iter();
    let given = model.values_of(providers.filter_map(|call| call.argument("callback_handler", 4)));
    let mut handlers: Vec<_> = given.into_iter().filter_map(|value| value.function()).collect();
    handlers.sort_unstable();
    handlers.dedup();
    for handler in handlers {
        let is_pair = |result: Node<'a>| {
            model.values(result).iter().any(|value| value.literal().is_some_and(|display| display.is(Kind::Tuple)))
        };
        let results: Vec<_> = handler.returned_values().collect();
        let annotation = handler.annotation().filter(|annotation| annotation.text().to_lowercase().contains("tuple["));
        if annotation.is_none() && !results.iter().copied().any(is_pair) {
            continue;
        }
        let mut patch = context.patch();
        let class = patch.import(handler, "mcp.client.auth", "AuthorizationCodeResult");
        annotation.into_iter().for_each(|annotation| patch.replace(annotation, &class));
        let is_fixed = results.iter().all(|&result| match result.children_as(Role::Part).collect::<Vec<_>>()[..] {
            [code, state] if result.is(Kind::Tuple) => {
                patch.replace(result, format!("{class}(code={}, state={})", code.text(), state.text()));
                true
            }
            _ => false,
        });
        let message = "mcp 2 needs an `AuthorizationCodeResult` from this callback, not `(code, state)`";
        let help = "return `AuthorizationCodeResult(code=..., state=..., iss=...)`, with the redirect's `iss` parameter:\n\
                    without it, a server that advertises `iss` is refused";
        let finding = Finding::error(Rule::OauthCallback, handler.name_location(), message).help(help);
        context.report(finding.fix(is_fixed.then(|| patch.fix(Safety::Unsafe))));
    }
}

/// The sixth argument was a `timeout` that nothing read, and is now the URL of the client's metadata.
fn check_timeout<'a>(context: &Context<'a, '_>, call: Node<'a>) {
    let is_number = |argument: Node<'a>| {
        context.model.constant(argument).is_some_and(|constant| constant.text().parse::<f64>().is_ok())
    };
    let is_timeout = |argument: &Node<'a>| is_number(*argument) || argument.name().to_lowercase().contains("timeout");
    if let Some(timeout) = call.positional(5).filter(is_timeout) {
        let message = "in mcp 2, `OAuthClientProvider` no longer has a `timeout`";
        let finding =
            Finding::error(Rule::RemovedMember, timeout.location(), message).help("remove it; it had no effect");
        context.report(finding.fix(Fix::safe([List::of(call).remove(timeout).edit()])));
    }
}
