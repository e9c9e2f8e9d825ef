//! `static-resource-context` and `resource-template`: resources that 2.x declares or matches differently.

use super::report_unless_supported;
use crate::finding::Finding;
use crate::python::model::{Handler, HandlerKind};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::support::Part;
use crate::python::syntax::Node;
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    for handler in
        model.handlers().iter().filter(|it| it.kind == HandlerKind::Resource && it.server.of == Type::MCPServer)
    {
        let Some(written) = handler.registration.argument("uri", 0) else { continue };
        match model.constant(written).and_then(Node::string) {
            Some(uri) if !uri.contains('{') => check_static(context, handler),
            Some(uri) => check_template(context, handler, written, uri),
            None => {}
        }
    }
}

fn check_static<'a>(context: &Context<'a, '_>, handler: &Handler<'a>) {
    if let Some(parameter) = handler.function.parameters().find(|&it| context.model.has_type(it, Type::Context)) {
        let message = "a resource with a fixed URI may not take a `Context`, so the server does not start";
        let finding = Finding::error(Rule::StaticResourceContext, parameter.location(), message)
            .help("drop the parameter, or give the URI a `{variable}`");
        report_unless_supported(context, handler.server, Part::StaticResourceContext, finding);
    }
}

fn check_template<'a>(context: &Context<'a, '_>, handler: &Handler<'a>, written: Node<'a>, uri: &str) {
    if uri.contains("}{") && !uri.split("}{").skip(1).all(|rest| rest.starts_with(['?', '&', '/', '.', ';', '#'])) {
        let message = "two variables with nothing between them are refused, so the server does not start";
        context
            .report(Finding::error(Rule::ResourceTemplate, written.location(), message).help("put a `/` between them"));
    }
    let arguments = handler.function.parameters().flat_map(Node::reads);
    let decoders = ["urllib.parse.unquote", "urllib.parse.unquote_plus"];
    for call in arguments.map(Node::parent).filter(|&call| context.model.is_call_of(call, &decoders)) {
        let message = "the SDK now decodes this value, and refuses one that is an absolute path or holds `..`";
        let finding = Finding::new(Rule::ResourceTemplate, context.severity_of_change(), call.location(), message);
        context.report(finding.label(written.location(), "the template").help(
            "remove the call; for a path, pass `security=ResourceSecurity(exempt_params={...})` to `resource()`",
        ));
    }
}
