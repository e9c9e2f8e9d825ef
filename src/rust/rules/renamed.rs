//! `rmcp-renamed` and `rmcp-removed`: names that rmcp 3 spells differently, keeps elsewhere, or lacks.

use super::manifest;
use super::tool_box::replaceable_box;
use crate::finding::{Finding, Fix, Severity};
use crate::rule::Rule;
use crate::rust::api::NAMES;
use crate::rust::model::{Api, Model};
use crate::rust::patch::{Patch, import_beside, import_removal};
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

/// Still there, and deprecated since 3.4.
const DEPRECATED: [&str; 2] = ["ServerInfo", "ClientInfo"];
/// What only the metadata of a request offers.
const REQUEST_METHODS: [&str; 11] = [
    "get_progress_token",
    "set_progress_token",
    "with_progress_token",
    "protocol_version",
    "client_info",
    "client_capabilities",
    "log_level",
    "set_protocol_version",
    "set_client_info",
    "set_client_capabilities",
    "set_log_level",
];

pub fn check(context: &Context) {
    let model = context.model;
    let types = model.references.iter().filter(|(path, api)| api.member.is_none() && path.name() != "Self");
    context.report_all(types.filter_map(|(path, api)| {
        removed(model, *path, api).or_else(|| moved(model, *path, api)).or_else(|| renamed(model, *path, api))
    }));
}

/// The import that a path is the whole of.
fn whole_import(path: Node) -> Option<Node> {
    Some(path.parent()).filter(|tree| tree.is_named_import())
}

fn is_exported(import: Node) -> bool {
    import.enclosing(USE).is_some_and(|item| item.child(VISIBILITY).is_some())
}

fn removed<'a>(model: &Model<'a>, path: Node<'a>, api: &Api<'a>) -> Option<Finding> {
    let advice = NAMES.advice_on_removed(api.written)?;
    let is_prefix = path.parent().is(PATH) || path.parent().child(USE_TREE_LIST).is_some();
    if (is_prefix && api.written.starts_with(char::is_lowercase))
        || (api.written == "tool_box" && replaceable_box(path).is_some())
    {
        return None;
    }
    let finding =
        Finding::error(Rule::RmcpRemoved, path.name_node()?.location(), format!("rmcp 3 has no `{}`", api.written));
    let Some(import) = whole_import(path).filter(|&import| !is_exported(import)) else {
        return Some(finding.help(advice));
    };
    let is_use = |(other, _): &(Node<'a>, Api)| {
        other.enclosing(USE).is_none() && model.resolve(*other).is_some_and(|found| found.route.contains(&import))
    };
    // The uses are reported, and a second error on their import would say nothing new.
    let is_used = model.references.iter().filter(|(_, found)| found.written == api.written).any(is_use);
    (!is_used).then(|| finding.help("remove the import").fix(Fix::safe([import_removal(import)])))
}

fn moved<'a>(model: &Model<'a>, path: Node<'a>, api: &Api<'a>) -> Option<Finding> {
    let module = NAMES.moved.get(&format!("{}::{}", api.module, api.written))?;
    if model.resolve(path)?.route.iter().any(|step| step.is_named_import()) {
        return None;
    }
    let mut patch = Patch::at(model, path);
    let new = patch.path(&format!("{module}::{}", api.written));
    let edits = match (whole_import(path), path.enclosing(USE)) {
        (Some(import), Some(item)) if import.parent() != item => {
            let rename = import.child(RENAME).map_or(String::new(), |rename| format!(" {}", rename.text()));
            vec![import_removal(import), import_beside(item, &format!("{new}{rename}"))?]
        }
        _ => vec![path.at(path.start()..path.name_node()?.end()).replace(&new)],
    };
    let finding =
        Finding::error(Rule::RmcpRenamed, path.location(), format!("`{}` has moved to `rmcp::{module}`", api.written));
    Some(finding.help(format!("write `{new}`")).fix(patch.safe(edits)))
}

fn renamed<'a>(model: &Model<'a>, path: Node<'a>, api: &Api<'a>) -> Option<Finding> {
    let (old, name, usual) = (api.written, path.name_node()?, successor(api)?);
    let new = if old == "Meta" { successor_of_meta(model, path) } else { usual };
    let route = model.resolve(path)?.route;
    let is_aliased = name.text() != old || route.iter().any(|&step| keeps_name(model, step));
    let is_deprecated = DEPRECATED.contains(&old);
    // Code that allows an early 3.x works as it is, and the new name would need a later one.
    let stays_on_early_3 = !model.origin(path).may_precede(3, 0) && manifest::admits_before(model, 3, 4);
    if (is_aliased && new == usual) || (is_deprecated && stays_on_early_3) {
        return None;
    }
    let mut patch = Patch::at(model, path);
    let text = match whole_import(path) {
        Some(import) if import.child(RENAME).is_none() && keeps_name(model, import) => format!("{new} as {old}"),
        Some(import) if import.bound_name() == new => {
            patch.add(import.child(RENAME).map(|rename| path.at(name.end()..rename.end()).delete()));
            new.to_owned()
        }
        _ if path.path().is_some() || path.enclosing(USE).is_some() => new.to_owned(),
        // The import that gave the old name will give the new one.
        _ if new == usual && route.iter().any(|step| step.is_named_import()) && !model.is_taken(path, new) => {
            new.to_owned()
        }
        _ => patch.name_in(&api.module, new),
    };
    let (severity, state) =
        if is_deprecated { (Severity::Warning, "is deprecated for") } else { (Severity::Error, "is now") };
    let finding = Finding::new(Rule::RmcpRenamed, severity, name.location(), format!("`{old}` {state} `{new}`"));
    Some(finding.help(format!("write `{text}`")).fix(patch.safe([name.replace(text)])))
}

fn successor(api: &Api) -> Option<&'static str> {
    NAMES.renamed.get(api.written).map(String::as_str).filter(|_| api.written != "Error" || api.module.is_empty())
}

/// Whether an import goes on binding the name it has: by its own `as`, because others may rely on it, or because the
/// new name is taken.
fn keeps_name<'a>(model: &Model<'a>, import: Node<'a>) -> bool {
    let new = import.path().filter(|_| import.is_named_import()).and_then(|path| successor(&model.api(path)?));
    new.is_some_and(|new| import.child(RENAME).is_some() || is_exported(import) || model.is_taken(import, new))
}

/// `Meta` became three types, and its place tells which one is meant.
pub fn successor_of_meta<'a>(model: &Model<'a>, path: Node<'a>) -> &'static str {
    let holder = path
        .outer_nodes()
        .find(|node| matches!(node.kind(), PARAM | LET_STMT | RECORD_FIELD | RET_TYPE | EXPR_STMT | FN | USE));
    let is_marked = path
        .enclosing(FN)
        .is_some_and(|function| function.attribute("tool").or(function.attribute("prompt")).is_some());
    let is_request = match holder {
        Some(holder) if holder.is(PARAM) && is_marked => true,
        Some(holder) if holder.is(RECORD_FIELD) => path.file.root().mentions(&REQUEST_METHODS[..3]),
        Some(holder) if matches!(holder.kind(), PARAM | LET_STMT) => {
            holder.pattern().is_some_and(|binding| reads_request(model, binding, 4))
        }
        _ => false,
    };
    let names_method = path.parent().is(PATH) && REQUEST_METHODS.contains(&path.parent().name());
    if is_request || names_method { "RequestMetaObject" } else { "MetaObject" }
}

/// Whether a variable is asked for what only a request has, here or in the functions that it is passed to.
fn reads_request<'a>(model: &Model<'a>, binding: Node<'a>, depth: usize) -> bool {
    let parameter = |used: Node<'a>| {
        let list = used.enclosing(ARG_LIST).filter(|_| depth > 0)?;
        let position = list.expressions().position(|argument| argument.contains(used))?;
        let parameter = *model.callee(list.parent())?.parameters().get(position)?;
        parameter.pattern().filter(|_| parameter.mentions(&["Meta"]))
    };
    binding.uses().into_iter().any(|used| {
        used.chain_end().is_some_and(|end| end.mentions(&REQUEST_METHODS))
            || parameter(used).is_some_and(|parameter| reads_request(model, parameter, depth - 1))
    })
}
