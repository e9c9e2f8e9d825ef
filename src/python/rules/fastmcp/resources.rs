//! `fastmcp-resource`: what fastmcp 4 says differently of a resource, and the values of a template that it refuses.

use super::{composition, servers};
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{Handler, HandlerKind, Model};
use crate::python::patch::{Patch, quoted};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const ANNOTATION_KEYS: [&str; 4] = ["audience", "lastModified", "last_modified", "priority"];

pub fn check(context: &Context) {
    let (model, origin) = (context.model, context.origin);
    for handler in servers::handlers(model, HandlerKind::Resource).filter(|_| origin.ran_fastmcp_before(4)) {
        check_annotations(context, &handler);
        check_paths(context, &handler);
    }
    let compositions =
        ["import_server", "mount"].iter().flat_map(|method| model.method_calls(Type::FastmcpServer, method));
    for call in compositions.filter(|_| origin.ran_fastmcp_before(3)) {
        check_mounted_names(context, call);
    }
}

fn check_annotations<'a>(context: &Context<'a, '_>, handler: &Handler<'a>) {
    let given = context.model.values_of(handler.registration.keyword("annotations"));
    let keys = given.iter().filter_map(|value| value.literal()).flat_map(Node::items).map(|(key, _)| key);
    for key in keys.filter(|key| key.string().is_some_and(|name| !ANNOTATION_KEYS.contains(&name))).take(1) {
        let message = "fastmcp 4 drops the annotations of a resource that the specification does not have";
        let help =
            "move them to `meta=`, or remove them; the specification has `audience`, `priority` and `lastModified`";
        context.report(Finding::error(Rule::FastmcpResource, key.location(), message).help(help));
    }
}

fn check_paths<'a>(context: &Context<'a, '_>, handler: &Handler<'a>) {
    let model = context.model;
    let Some(uri) = handler.registration.argument("uri", 0) else { return };
    let template = model.constant(uri).and_then(Node::string).unwrap_or_default();
    let is_decided =
        handler.registration.keyword("security").is_some() || model.named("resource_security").next().is_some();
    let is_file_system = |path: &str| path == "builtins.open" || path == "pathlib.Path" || path.starts_with("os.path.");
    let is_opened = |read: Node<'a>| {
        let is_first = |call: &Node<'a>| call.positional(0) == Some(read);
        read.call_given()
            .filter(is_first)
            .and_then(Node::callee)
            .is_some_and(|callee| model.paths(callee).any(is_file_system))
    };
    let is_path = |parameter: &Node<'a>| {
        let name = parameter.name();
        template.contains(&format!("{{{name}*}}"))
            || template.contains(&format!("{{{name}}}")) && parameter.reads().any(is_opened)
    };
    let names =
        Vec::from_iter(handler.function.parameters().filter(is_path).map(|parameter| quoted(uri, parameter.name())));
    if is_decided || names.is_empty() {
        return;
    }
    let mut patch = context.patch();
    let class = patch.import(uri, "fastmcp.resources.security", "ResourceSecurity");
    let keyword = format!("security={class}(exempt_params={{{}}})", names.join(", "));
    let fix = patch.add_keyword(handler, &keyword).map(|()| patch.fix(Safety::Unsafe));
    let message =
        "fastmcp 4 answers \"Resource not found\" if a value of this template is an absolute path or holds `..`";
    let help = format!("pass `{keyword}` to allow such paths, or `security={class}()` to refuse them");
    context.report(Finding::error(Rule::FastmcpResource, uri.location(), message).help(help).fix(fix));
}

/// 2.x put the prefix before the name of a mounted resource too.
fn check_mounted_names<'a>(context: &Context<'a, '_>, call: Node<'a>) {
    let model = context.model;
    let (Some(child), Some(prefix)) = composition::child_and_prefix(model, call) else { return };
    let (children, prefix) = (model.types(child), model.constant(prefix).and_then(Node::string));
    for handler in servers::handlers(model, HandlerKind::Resource).filter(|handler| children.contains(&handler.server))
    {
        let name = servers::registered_name(model, &handler);
        let names = prefix.zip(name).map(|(prefix, name)| (format!("{prefix}_"), name));
        let is_given = handler.registration.keyword("name").is_some();
        if names.as_ref().is_some_and(|(prefix, name)| prefix == "_" || is_given && name.starts_with(prefix)) {
            continue;
        }
        let fix = names.and_then(|(prefix, name)| rename(model, &handler, &format!("{prefix}{name}")));
        let finding = Finding::error(
            Rule::FastmcpResource,
            handler.function.name_location(),
            "in fastmcp 4, this resource's name loses the prefix of its server",
        );
        context.report(finding.label(call.location(), "mounted here").help("pass the whole name as `name=`").fix(fix));
    }
}

fn rename<'a>(model: &Model<'a>, handler: &Handler<'a>, name: &str) -> Option<Fix> {
    let (mut patch, name) = (Patch::new(model), quoted(handler.site, name));
    match handler.registration.keyword("name").and_then(Node::value) {
        Some(given) => patch.replace(given.only(Kind::String)?, name),
        None => patch.add_keyword(handler, &format!("name={name}"))?,
    }
    // Served by itself, the child had no prefix.
    let is_served_alone = model.servings_of(handler.server).any(|serving| !model.is_test(serving.site));
    Some(patch.fix(if is_served_alone { Safety::Unsafe } else { Safety::Safe }))
}
