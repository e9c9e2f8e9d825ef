//! `deprecated-logging`, `deprecated-roots` and `deprecated-sampling`.

use super::{era, members};
use crate::finding::Finding;
use crate::python::model::{HandlerKind, Model};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

/// The earliest removal of all that 2026-07-28 deprecated.
pub const REMOVAL: &str = "may be removed from 2027-07-28";

pub fn check(context: &Context) {
    logging(context);
    let model = context.model;
    let report = |rule, feature, help: &str, sites: Vec<Node>| {
        for site in first_in_each_file(sites) {
            context.uses(feature);
            let message = format!("the {feature} capability is deprecated, and {REMOVAL}");
            context.report(Finding::warning(rule, site.callee().unwrap_or(site).location(), message).help(help));
        }
    };
    let samples = members::constructions(model, &[Type::Sample, Type::CreateMessageRequest]);
    report(Rule::DeprecatedSampling, "sampling", "call a model provider's API from the server", samples);
    let roots = members::constructions(model, &[Type::ListRoots, Type::ListRootsRequest]);
    report(Rule::DeprecatedRoots, "roots", "take the folders as a tool argument, or from the configuration", roots);
    for keyword in ["include_context", "includeContext"].into_iter().flat_map(|name| model.named(name)) {
        let given = keyword.only(Kind::Keyword).and_then(|it| model.constant(it.value()?)?.string());
        if let Some(scope @ ("thisServer" | "allServers")) = given.filter(|_| !model.is_test(keyword)) {
            let message = format!("`{}=\"{scope}\"` is deprecated, and {REMOVAL}", keyword.name());
            let help = "leave it out, and put what the model needs in the messages";
            context.report(Finding::warning(Rule::DeprecatedSampling, keyword.location(), message).help(help));
        }
    }
}

fn logging(context: &Context) {
    let model = context.model;
    let of_context = members::uses(model, &members::CONTEXTS, &["debug", "error", "info", "log", "warning"]);
    let of_session = members::uses(model, &members::SESSION, &["send_log_message"]);
    let sent = of_context.into_iter().chain(of_session).map(|access| access.node);
    for site in first_in_each_file(sent.filter(|&site| !era::is_for_old_clients(context, site)).collect()) {
        context.uses("logging");
        let message = format!("logging to the client {REMOVAL}, and a 2026-07-28 client gets it only if it asks");
        let help = "here and in the rest of this file, use `logging`, which writes to stderr, or OpenTelemetry;\n\
            put what the model must know in the result";
        context.report(Finding::warning(Rule::DeprecatedLogging, site.location(), message).help(help));
    }
    let set_by_clients = members::uses(model, &members::CLIENTS, &["set_logging_level"]).into_iter().map(|it| it.node);
    for site in low_level_handlers(model, "set_logging_level", "logging/setLevel").into_iter().chain(set_by_clients) {
        context.uses("logging");
        let message = "`logging/setLevel` is gone in 2026-07-28, so this works for old connections only";
        let help = format!("each request now names its level in `_meta`; logging to the client {REMOVAL}");
        context.report(Finding::warning(Rule::DeprecatedLogging, site.location(), message).help(help));
    }
}

/// Where a low-level server is given the handler of a method, by the name of its 1.x decorator or of the method.
pub fn low_level_handlers<'a>(model: &Model<'a>, decorator: &str, method: &str) -> Vec<Node<'a>> {
    let handlers = model.handlers().iter().filter(|handler| {
        handler.kind == HandlerKind::LowLevel(decorator)
            || handler.server.of == Type::Server
                && handler.registration.positional(0).and_then(Node::string) == Some(method)
    });
    handlers.map(|handler| handler.site).filter(|&site| !model.is_test(site)).collect()
}

/// A warning on each of a hundred calls would bury the errors.
fn first_in_each_file(mut sites: Vec<Node>) -> Vec<Node> {
    sites.sort_unstable();
    sites.dedup_by_key(|site| site.file.path());
    sites
}
