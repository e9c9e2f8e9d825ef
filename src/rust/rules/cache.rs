//! `rmcp-cache-hints` and `rmcp-public-cache`: how long, and by whom, a list or a resource may be cached.

use semver::Version;

use super::manifest;
use crate::finding::{Finding, Fix, Safety, Severity};
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const CACHEABLE: [&str; 5] =
    ["list_tools", "list_prompts", "list_resources", "list_resource_templates", "read_resource"];
/// The first release that fills in hints that a handler left out.
const FILLS_HINTS: (u64, u64) = (3, 6);

pub fn check(context: &Context) {
    let model = context.model;
    let methods =
        CACHEABLE.iter().flat_map(|name| model.handler_methods(name)).filter(|&method| !model.is_test(method));
    let check_method = |method| {
        let code = model.reach([method]);
        missing_hints(model, method, &code).or_else(|| public_scope(model, &code))
    };
    context.report_all(methods.filter_map(check_method));
}

fn missing_hints<'a>(model: &Model<'a>, method: Node<'a>, code: &[Node<'a>]) -> Option<Finding> {
    let (origin, (major, minor)) = (model.origin(method), FILLS_HINTS);
    let sets = |names: [&str; 2]| code.iter().any(|code| code.mentions(&names));
    let has_hints = sets(["ttl_ms", "with_ttl_ms"]) && sets(["cache_scope", "with_cache_scope"]);
    if has_hints
        || origin.may_precede(3, 0)
        || !origin.may_precede(major, minor)
        || !manifest::admits_before(model, major, minor)
    {
        return None;
    }
    let dependency = model.package(method)?.dependency("rmcp")?;
    // A lock file does not bind `cargo install` or a dependent, and moves with no change to the manifest.
    let is_held = dependency.ceiling() < Version::new(major, minor, 0);
    let (severity, remedy) = match is_held {
        true => (Severity::Error, "require rmcp 3.16"),
        false => (Severity::Warning, "run `cargo update rmcp`, or require 3.16"),
    };
    let message = format!(
        "before rmcp 3.6, this `{}` answers without `ttlMs` and `cacheScope`, and a strict 2026-07-28 client rejects the result",
        method.name()
    );
    let finding = Finding::new(Rule::RmcpCacheHints, severity, method.name_node()?.location(), message);
    let fix =
        dependency.version.clone().filter(|_| is_held).map(|version| Fix::safe([version.replace(manifest::target())]));
    Some(finding.help(format!("{remedy}, which fills them in; or call `with_ttl_ms` and `with_cache_scope`")).fix(fix))
}

fn public_scope<'a>(model: &Model<'a>, code: &[Node<'a>]) -> Option<Finding> {
    let scope =
        model.uses_of("CacheScope", Some("Public")).find(|&path| code.iter().any(|code| code.contains(path)))?;
    let is_about_caller = |node: &Node<'a>| {
        matches!(node.kind(), FIELD_EXPR | METHOD_CALL_EXPR)
            && ["extensions", "client_info"].contains(&node.name())
            && node.expression().is_some_and(|context| model.holds(context, &["RequestContext"]))
    };
    let caller = code.iter().flat_map(|code| code.descendants()).find(is_about_caller)?;
    let is_chosen = code.iter().any(|code| code.mentions(&["Private"]));
    let finding = Finding::error(
        Rule::RmcpPublicCache,
        scope.location(),
        "this result depends on who asks, and a shared cache may serve it to anyone",
    );
    let fix = Fix::new(Safety::Unsafe, [scope.name_node()?.replace("Private")]);
    (!is_chosen).then(|| {
        finding.label(caller.location(), "the caller is read here").help("write `CacheScope::Private`").fix(fix)
    })
}
