//! The oldest 2.x that has each name and keyword which the code uses, by `rules/python/floors.toml`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::model::Model;
use super::sdk;
use super::syntax::{Kind, Node};
use crate::finding::Location;

#[derive(Deserialize)]
struct Table {
    release: Vec<Release>,
}

#[derive(Deserialize)]
struct Release {
    minor: u64,
    added: Vec<String>,
}

/// What a release added, and to which module, class or function.
struct Addition {
    minor: u64,
    owner: Owner,
}

enum Owner {
    Module(String),
    /// Of a member.
    Class(String),
    /// Of a parameter: a class, a function, or a class and its method.
    Callee(String, Option<String>),
}

/// By the name that the code writes.
static ADDITIONS: LazyLock<FxHashMap<String, Vec<Addition>>> = LazyLock::new(|| {
    let table: Table = sdk::table(include_str!("../../rules/python/floors.toml"));
    let mut additions: FxHashMap<String, Vec<Addition>> = FxHashMap::default();
    for Release { minor, added } in table.release {
        for (name, owner) in added.iter().filter_map(|entry| parse_entry(entry)) {
            additions.entry(name.to_owned()).or_default().push(Addition { minor, owner });
        }
    }
    additions
});

fn parse_entry(entry: &str) -> Option<(&str, Owner)> {
    if let Some((callee, keyword)) = entry.trim_end_matches(')').split_once('(') {
        let (name, method) = callee.split_once('.').map_or((callee, None), |(class, method)| (class, Some(method)));
        return Some((keyword, Owner::Callee(name.to_owned(), method.map(str::to_owned))));
    }
    let (owner, name) = entry.rsplit_once('.')?;
    Some((name, if sdk::is_sdk_path(owner) { Owner::Module(owner.to_owned()) } else { Owner::Class(owner.to_owned()) }))
}

/// The use that needs the latest minor version, with that version. `None` if 2.0 will do.
pub fn newest_feature(model: &Model) -> Option<(u64, Location)> {
    let candidates = [Kind::Alias, Kind::Attribute, Kind::Keyword].into_iter().flat_map(|kind| model.all(kind));
    let spread_keys = model.all(Kind::Keyword).filter(|keyword| keyword.name().is_empty()).flat_map(|spread| {
        let keys = keys_of(model, spread).into_iter();
        keys.map(move |(name, key)| (name, key, spread))
    });
    let uses = candidates.map(|node| (node.name(), node, node)).chain(spread_keys).filter_map(|(name, place, node)| {
        let additions = ADDITIONS.get(name)?.iter().filter(|addition| is_use(model, node, name, &addition.owner));
        Some((additions.map(|addition| addition.minor).max()?, place))
    });
    let (minor, place) = uses.reduce(|newest, next| if next.0 > newest.0 { next } else { newest })?;
    Some((minor, if place.is(Kind::String) { place.location() } else { place.name_location() }))
}

/// The keys that `**options` passes, if `options` is written out as a dictionary or as a call of `dict`.
fn keys_of<'a>(model: &Model<'a>, spread: Node<'a>) -> Vec<(&'a str, Node<'a>)> {
    let Some(value) = spread.value() else { return Vec::new() };
    let options = if value.is(Kind::Name) { model.sole_value(value).unwrap_or(value) } else { value };
    let keys = options.items().filter_map(|(key, _)| Some((key.string()?, key)));
    let keywords = options.keywords().filter(|_| options.callee_name() == "dict");
    keys.chain(keywords.map(|keyword| (keyword.name(), keyword))).collect()
}

fn is_use<'a>(model: &Model<'a>, node: Node<'a>, name: &str, owner: &Owner) -> bool {
    let has_type = |object: Option<Node<'a>>, class: &str| {
        object.is_some_and(|object| model.types(object).iter().any(|instance| instance.of.name() == class))
    };
    // A name is also imported from the packages above its module.
    let is_path = |path: &str, module: &str| {
        path.rsplit_once('.').is_some_and(|(from, last)| last == name && sdk::is_within(module, from))
    };
    match (node.kind(), owner) {
        (Kind::Alias, Owner::Module(module)) => model.import_path(node).is_some_and(|path| is_path(&path, module)),
        (Kind::Attribute, Owner::Module(module)) => model.paths(node).any(|path| is_path(path, module)),
        (Kind::Attribute, Owner::Class(class)) => has_type(node.object(), class),
        (Kind::Keyword, Owner::Callee(class, Some(method))) => {
            let call = node.parent();
            // On an object that cannot be traced, the method and its keyword together are evidence enough.
            let is_untraced = || call.receiver().is_some_and(|receiver| model.values(receiver).is_empty());
            call.callee_name() == method && (has_type(call.receiver(), class) || (name.contains('_') && is_untraced()))
        }
        (Kind::Keyword, Owner::Callee(callee, None)) => {
            let call = node.parent();
            let is_callee = |path: &str| sdk::is_sdk_path(path) && path.rsplit('.').next() == Some(callee);
            model.constructed(call).is_some_and(|made| made.name() == callee)
                || call.callee().is_some_and(|called| model.paths(called).any(is_callee))
        }
        _ => false,
    }
}
