//! `deprecated-logging`, `deprecated-roots` and `deprecated-sampling`.

use super::{era, members};
use crate::protocol::deprecation::{self, Deprecation};
use crate::protocol::{findings, method};
use crate::python::model::{HandlerKind, Model};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};

pub fn check(context: &Context) {
    logging(context);
    let model = context.model;
    let capabilities = [
        (Deprecation::Sampling, "sampling", [Type::Sample, Type::CreateMessageRequest]),
        (Deprecation::Roots, "roots", [Type::ListRoots, Type::ListRootsRequest]),
    ];
    for (deprecation, feature, classes) in capabilities {
        for call in first_in_each_file(members::constructions(model, &classes)) {
            context.uses(feature);
            context.report(deprecation.warning(call.callee().unwrap_or(call).location()));
        }
    }
    for keyword in ["include_context", "includeContext"].into_iter().flat_map(|name| model.named(name)) {
        let given = keyword.only(Kind::Keyword).and_then(Node::value).filter(|_| !model.is_test(keyword));
        let Some(scope) = given.and_then(|value| model.constant(value)?.string()) else { continue };
        let written = format!("{}=\"{scope}\"", keyword.name());
        if let Some(finding) = deprecation::included_context(keyword.location(), scope, &written) {
            context.report(finding);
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
        let help = "here and in the rest of this file, use `logging`, which writes to stderr, or OpenTelemetry;\n\
            put what the model must know in the result";
        context.report(Deprecation::Logging.warning(site.location()).help(help));
    }
    let set_by_clients =
        members::uses(model, &members::CLIENTS, &["set_logging_level"]).into_iter().map(|access| access.node);
    for site in low_level_handlers(model, "set_logging_level", method::SET_LEVEL).into_iter().chain(set_by_clients) {
        context.uses("logging");
        context.report(findings::set_level(site.location()));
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
