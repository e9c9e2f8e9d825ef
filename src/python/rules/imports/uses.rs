//! Old names that no import statement spells: attributes of a module, and names from a star import.

use std::collections::BTreeSet;

use super::{moved, removed, shown, split, strings};
use crate::finding::Fix;
use crate::python::model::Value;
use crate::python::renames::{self, Change};
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node};

pub fn check<'a>(context: &Context<'a, '_>) {
    let links = renames::CHANGED_NAMES.iter().flat_map(|name| context.model.named(name));
    let whole_chain = |link: Node<'a>| std::iter::successors(Some(link), |link| link.attribute()).last();
    let chains = BTreeSet::from_iter(links.filter(|link| link.is(Kind::Attribute)).filter_map(whole_chain));
    chains.into_iter().for_each(|chain| check_chain(context, chain));
    for &file in context.model.files.iter().filter(|file| file.text().contains("mcp")) {
        if file.root().bindings("*").next().is_some() {
            let unbound = file.all(Kind::Name).filter(|name| name.home().is_none());
            unbound.for_each(|name| check_starred(context, name));
        }
        strings::check(context, file);
        file.named("__name__").for_each(|name| check_class_name(context, name));
    }
}

/// `types.Content`, `mcp.server.fastmcp.FastMCP`.
fn check_chain<'a>(context: &Context<'a, '_>, chain: Node<'a>) {
    let links: Vec<_> = std::iter::successors(Some(chain), |link| link.only(Kind::Attribute)?.object()).collect();
    let path_of = |link: Node<'a>| context.model.paths(link).find(|path| sdk::is_of_either_sdk(path));
    let Some((position, base)) = links.iter().enumerate().rev().find_map(|(at, &link)| Some((at, path_of(link)?)))
    else {
        return;
    };
    // The import statement's own finding covers what the first name stands for.
    let new_base = match renames::change(base) {
        Some(Change::Moved(new)) => new,
        Some(_) => return,
        None => base.to_owned(),
    };
    let (root, mut path) = (links[position], base.to_owned());
    for &link in links[..position].iter().rev() {
        path = format!("{path}.{}", link.name());
        let is_last = link == chain || link.name().starts_with(char::is_uppercase);
        let mut patch = context.patch();
        match renames::change(&path) {
            Some(Change::Moved(new)) if is_last && new != format!("{new_base}{}", &path[base.len()..]) => {
                match new.strip_prefix(&new_base).filter(|rest| rest.starts_with('.')) {
                    Some(rest) => patch.add(link.file.source.at(root.end()..link.end()).replace(rest)),
                    None => {
                        let local = patch.import(link, split(&new).0, split(&new).1);
                        patch.replace(link, local);
                    }
                }
                return context.report(moved(link.location(), &path, &new).fix(patch.safe()));
            }
            Some(Change::SpelledOut(template)) => {
                let spelled = patch.spell(link, template);
                patch.replace(link, spelled);
                return context.report(moved(link.location(), &path, &shown(template)).fix(patch.safe()));
            }
            Some(Change::Removed(advice)) if is_last => return context.report(removed(link.location(), &path, advice)),
            _ => {}
        }
    }
}

fn check_starred<'a>(context: &Context<'a, '_>, name: Node<'a>) {
    let is_sdk_star = |star: Node<'a>| context.model.import_path(star).is_some_and(|path| sdk::is_sdk_path(&path));
    if !name.file.root().bindings("*").any(is_sdk_star) {
        return;
    }
    for path in context.model.paths(name) {
        let mut patch = context.patch();
        let (new, spelled) = match renames::change(path) {
            Some(Change::Moved(new)) if split(&new).1 != name.name() => {
                (new.clone(), patch.import(name, split(&new).0, split(&new).1))
            }
            Some(Change::SpelledOut(template)) => (shown(template), patch.spell(name, template)),
            Some(Change::Removed(advice)) if renames::change(split(path).0).is_none() => {
                return context.report(removed(name.location(), path, advice));
            }
            _ => continue,
        };
        patch.replace(name, spelled);
        return context.report(moved(name.location(), path, &new).fix(patch.safe()));
    }
}

/// `type(server).__name__ == "FastMCP"`.
fn check_class_name<'a>(context: &Context<'a, '_>, name: Node<'a>) {
    let (Some(class), Some(comparison)) = (name.object(), name.parent().only(Kind::Compare)) else { return };
    let object = if class.callee_name() == "type" { class.positional(0) } else { class.object() };
    for (old, new) in renames::renamed() {
        let is_exactly_it = |value: &Value| matches!(value, Value::Instance(instance) if instance.of.name() == new);
        let Some(string) = comparison.children().find(|side| side.string() == Some(old)) else { continue };
        if context.model.values_of(object).iter().any(is_exactly_it) {
            let fix = Fix::safe([string.name_location().replace(new)]);
            context.report(moved(string.location(), old, new).fix(fix));
        }
    }
}
