//! `rmcp-cache-hints` and `rmcp-public-cache`: how long, and by whom, a list or a resource may be cached.

use semver::Version;

use super::{Context, manifest};
use crate::finding::{Finding, Fix, Safety, Severity};
use crate::protocol::VERSION;
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const CACHEABLE: [&str; 5] =
    ["list_tools", "list_prompts", "list_resources", "list_resource_templates", "read_resource"];
/// The first release that fills in hints that a handler left out.
const FILLS_HINTS: Version = Version::new(3, 6, 0);
/// The first release whose macros write lists with hints.
const MACROS_WRITE_HINTS: Version = Version::new(3, 1, 1);

pub fn check(context: &Context) {
    let model = context.model;
    for method in CACHEABLE.iter().flat_map(|name| model.handler_methods(name)).filter(|&method| !model.is_test(method))
    {
        let code = model.reach([method]);
        context.report_all(method_without_hints(model, method, &code).or_else(|| public_scope(model, &code)));
    }
    for (name, list) in [("tool_handler", "list_tools"), ("prompt_handler", "list_prompts")] {
        let writes_list = |&attribute: &Node| attribute.parent().method(list).is_none();
        let attributes = model.attributes(name).filter(writes_list).filter(|&attribute| !model.is_test(attribute));
        context.report_all(attributes.filter_map(|attribute| macro_without_hints(model, attribute)));
    }
}

fn method_without_hints<'a>(model: &Model<'a>, method: Node<'a>, code: &[Node<'a>]) -> Option<Finding> {
    let sets = |names: [&str; 2]| code.iter().any(|code| code.mentions(&names));
    if sets(["ttl_ms", "with_ttl_ms"]) && sets(["cache_scope", "with_cache_scope"]) {
        return None;
    }
    let severity = severity_before(model, method, &FILLS_HINTS)?;
    Some(missing_hints(model, method.name_node()?, severity, &FILLS_HINTS))
}

/// With no lock file, a requirement such as `"3"` gets the newest release. That is too common to warn of.
fn macro_without_hints<'a>(model: &Model<'a>, attribute: Node<'a>) -> Option<Finding> {
    let severity = severity_before(model, attribute, &MACROS_WRITE_HINTS)?;
    (severity == Severity::Error).then(|| missing_hints(model, attribute, severity, &MACROS_WRITE_HINTS))
}

/// An error if the requirement or the lock file holds the code on an rmcp 3 before this one, and a warning if the
/// requirement only allows that.
fn severity_before<'a>(model: &Model<'a>, place: Node<'a>, release: &Version) -> Option<Severity> {
    let package = model.package(place)?;
    let allowed = package.dependency("rmcp")?.allowed();
    let origin = model.origin(place);
    if origin.may_precede(3, 0) || origin.oldest >= *release || allowed.oldest >= *release {
        return None;
    }
    // Neither `cargo install` nor a dependent uses the lock file of a published package.
    let built_with = if package.is_published { allowed } else { origin };
    let is_held = built_with.is_one_release() || built_with.precedes(release.major, release.minor);
    Some(if is_held { Severity::Error } else { Severity::Warning })
}

fn missing_hints(model: &Model, place: Node, severity: Severity, mended_in: &Version) -> Finding {
    let message = format!(
        "before rmcp {mended_in}, `{}` answers without `ttlMs` and `cacheScope`, and a strict {VERSION} client rejects \
        the result",
        place.only(ATTR).map_or(place.text(), Node::name)
    );
    let help = format!("require rmcp {}, which fills them in", manifest::target());
    let fix = manifest::raised(model).filter(|_| severity == Severity::Error);
    Finding::new(Rule::RmcpCacheHints, severity, place.location(), message).help(help).fix(fix)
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
