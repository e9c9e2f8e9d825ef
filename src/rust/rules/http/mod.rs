//! The rules about a `StreamableHttpService`.

mod body_limit;
mod factory;
mod fresh;
mod host;

use crate::rust::model::Model;
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub fn check(context: &Context) {
    let model = context.model;
    for service in model.http_services() {
        context.report_all(factory::check(model, service));
        context.report_all(host::check(model, service));
        context.report_all(body_limit::check(model, service));
    }
}

/// Whether the service's configuration is given one of these settings, by a method or by its field.
fn is_configured<'a>(model: &Model<'a>, service: Node<'a>, settings: &[&str]) -> bool {
    let is_setting = |node: Node<'a>| match node.kind() {
        FIELD_EXPR => node.expression().is_some_and(|owner| model.holds(owner, &["StreamableHttpServerConfig"])),
        kind => kind == METHOD_CALL_EXPR,
    };
    // A parameter or a field is filled somewhere else.
    let config_start = service.arguments().pop().and_then(|config| config.chain().last());
    let comes_from_elsewhere = config_start
        .is_some_and(|start| start.text() == "self" || (start.variable().is_some() && start.definition().is_none()));
    let code = model.reach(service.enclosing(FN));
    let is_of_other_service = |node| model.http_services().any(|other| other != service && other.contains(node));
    let is_near = |node| code.iter().any(|code| code.contains(node));
    let may_apply = |node: Node<'a>| (comes_from_elsewhere || is_near(node)) && !is_of_other_service(node);
    settings.iter().flat_map(|name| model.named(name)).any(|node| is_setting(node) && may_apply(node))
}
