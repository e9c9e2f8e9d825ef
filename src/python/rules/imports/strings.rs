//! Old names in strings: the paths that are loaded or patched, and the names that are taken from a module.

use super::stubs::stubs_modules;
use super::{moved, removed, split};
use crate::finding::{Finding, Fix};
use crate::python::model::Access;
use crate::python::renames::{self, Change};
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{File, Kind, Node, Role};
use crate::rule::Rule;

/// Their string arguments name a module, or something in one.
const TAKE_A_PATH: [&str; 9] = [
    "patch",
    "importorskip",
    "import_module",
    "__import__",
    "find_spec",
    "getLogger",
    "setattr",
    "delattr",
    "multiple",
];
/// A string is followed through so many variables, displays and loops.
const MAX_STEPS: usize = 6;

pub fn check<'a>(context: &Context<'a, '_>, file: &'a File) {
    let stubs_modules = stubs_modules(context.model, file);
    for string in file.all(Kind::String) {
        let is_path = |text: &&str| (text.starts_with("mcp.") || text.starts_with("fastmcp.")) && !text.contains(' ');
        let Some(path) = string.string().filter(is_path) else { continue };
        if let Some(change) = renames::change(path).filter(|_| !has_fallback(context, string)) {
            check_path(context, string, path, change, stubs_modules);
        }
    }
    for call in ["getattr", "setattr", "object"].into_iter().flat_map(|name| file.named(name)).filter_map(Node::call) {
        if let Some(access) = Access::of(call).filter(|_| !has_fallback(context, call)) {
            check_access(context, access);
        }
    }
}

/// Is this in a `try` that loads another module of the SDK if the import fails? That suits both versions as it is.
fn has_fallback<'a>(context: &Context<'a, '_>, place: Node<'a>) -> bool {
    let attempts = place.local_ancestors().filter_map(|node| node.parent_as(Role::Body)?.only(Kind::Try));
    let handlers = attempts.flat_map(Node::children).filter(|part| part.is(Kind::Except));
    let loads_sdk = |node: Node<'a>| match node.kind() {
        Kind::Alias => context.model.import_path(node).is_some_and(|path| sdk::is_of_either_sdk(&path)),
        _ => node.string().is_some_and(sdk::is_of_either_sdk) && taker_of(node, MAX_STEPS).is_some(),
    };
    context.model.is_import_guarded(place) && handlers.flat_map(Node::descendants).any(loads_sdk)
}

fn check_path<'a>(context: &Context<'a, '_>, string: Node<'a>, path: &str, change: Change, stubs_modules: bool) {
    let holder = string.parent();
    let is_only_text = holder.callee_name() == "print" || holder.is(Kind::Compare) || holder.is_docstring();
    let taker = taker_of(string, MAX_STEPS);
    match change {
        Change::Moved(new) if taker.is_some() || stubs_modules && !is_only_text => {
            let fix = Fix::safe([string.name_location().replace(&new)]);
            context.report(moved(string.location(), path, &new).fix(fix));
        }
        Change::OwnRule if taker.is_some() => {
            context.report(removed(string.location(), path, "patch the name in the module that uses it"));
        }
        Change::Removed(advice) if taker.is_some_and(|taker| taker != "getLogger") => {
            context.report(removed(string.location(), path, advice));
        }
        Change::Moved(new) if !is_only_text && context.origin.is_migrating() => {
            let message = format!(
                "{} has no `{path}`, and this string may be used to load it or to name its logger",
                renames::release_without(path)
            );
            let finding = Finding::undecided(Rule::RenamedImport, string.location(), message);
            context.report(finding.help(format!("if so, write `{new}`")));
        }
        _ => {}
    }
}

/// The name of the function that takes this expression, or an element of it, as a path.
fn taker_of(expression: Node<'_>, steps: usize) -> Option<&str> {
    let (holder, steps) = (expression.parent(), steps.checked_sub(1)?);
    match holder.kind() {
        Kind::Call if expression.role() == Role::Argument => {
            Some(holder.callee_name()).filter(|name| TAKE_A_PATH.contains(name))
        }
        Kind::List | Kind::Set | Kind::Tuple => taker_of(holder, steps),
        Kind::Assign | Kind::For | Kind::ForClause if expression.role() == Role::Value => {
            let variable = holder.child(Role::Target)?.only(Kind::Name)?;
            variable.reads().find_map(|read| taker_of(read, steps))
        }
        _ => None,
    }
}

/// `getattr(module, "FastMCP")`. With a default, it asks which SDK is installed.
fn check_access<'a>(context: &Context<'a, '_>, access: Access<'a>) {
    let is_probe = access.node.callee_name() == "getattr" && access.node.positional(2).is_some();
    let Some(module) = context.model.paths(access.object).find(|path| sdk::is_of_either_sdk(path)) else { return };
    if is_probe && !context.origin.is_migrating() {
        return;
    }
    let new_module = match renames::change(module) {
        Some(Change::Moved(new)) => new,
        Some(_) => return,
        None => module.to_owned(),
    };
    let (path, location) = (format!("{module}.{}", access.name), access.name_location());
    match renames::change(&path) {
        Some(Change::Moved(new)) if split(&new) != (&new_module, access.name) => {
            let fix = (split(&new).0 == new_module).then(|| Fix::safe([location.clone().replace(split(&new).1)]));
            context.report(moved(location, &path, &new).fix(fix));
        }
        Some(Change::Removed(advice)) if !is_probe => context.report(removed(location, &path, advice)),
        _ => {}
    }
}
