//! What became of a dotted path of `mcp` 1.x or of an earlier `fastmcp`, by the tables of names in `rules/python/`.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::sdk::{self, is_within};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Names {
    new: Vec<String>,
    own_rule: Vec<String>,
    renamed: BTreeMap<String, String>,
    moved: BTreeMap<String, String>,
    spelled_out: BTreeMap<String, String>,
    removed: BTreeMap<String, String>,
}

static NAMES: LazyLock<Names> = LazyLock::new(|| sdk::table(include_str!("../../rules/python/names.toml")));
static FASTMCP_NAMES: LazyLock<Names> =
    LazyLock::new(|| sdk::table(include_str!("../../rules/python/fastmcp-names.toml")));

/// A major version of the SDK: 1.x or 2.x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generation {
    Old,
    New,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// To this path.
    Moved(String),
    /// An alias of this type, in which `{module.name}` is to be imported.
    SpelledOut(&'static str),
    /// With this advice.
    Removed(&'static str),
    OwnRule,
}

pub fn change(path: &str) -> Option<Change> {
    let names: &'static Names = match () {
        () if is_within(path, "fastmcp") => &FASTMCP_NAMES,
        () if is_within(path, "mcp") && !is_within(path, sdk::SUPPORT) => &NAMES,
        () => return None,
    };
    // The same few paths are asked for in every file and every pass.
    thread_local!(static KNOWN: RefCell<FxHashMap<String, Option<Change>>> = RefCell::default());
    KNOWN.with_borrow_mut(|known| {
        if !known.contains_key(path) {
            known.insert(path.to_owned(), look_up(names, path));
        }
        known[path].clone()
    })
}

fn look_up(names: &'static Names, path: &str) -> Option<Change> {
    let mut current = path.to_owned();
    // A name can have moved within a module that moved.
    for _ in 0..2 {
        let ends = current.match_indices('.').map(|(at, _)| at).chain([current.len()]);
        for end in ends.rev().collect::<Vec<_>>() {
            let (head, tail) = current.split_at(end);
            let moved_below = || names.moved.get(&format!("{head}.*")).filter(|_| !tail.is_empty());
            if names.own_rule.iter().any(|known| known == head) {
                return Some(Change::OwnRule);
            } else if let Some(spelling) = names.spelled_out.get(head) {
                return Some(Change::SpelledOut(spelling));
            } else if let Some(advice) = names.removed.get(head) {
                return Some(Change::Removed(advice));
            } else if let Some(new) = names.moved.get(head).or_else(moved_below) {
                current = format!("{new}{tail}");
                break;
            }
        }
    }
    let parts = current.split('.').map(|part| names.renamed.get(part).map_or(part, String::as_str));
    Some(parts.collect::<Vec<_>>().join(".")).filter(|new| new != path).map(Change::Moved)
}

/// The release that lacks an old path, as a message names it.
pub fn release_without(path: &str) -> &'static str {
    if is_within(path, "fastmcp") { "fastmcp 4" } else { "mcp 2" }
}

/// The last name of each path that changed. A path that holds none of them is the same in 2.x.
pub static CHANGED_NAMES: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    let libraries: [&'static Names; 2] = [&NAMES, &FASTMCP_NAMES];
    let tables = libraries.map(|names| [&names.renamed, &names.moved, &names.spelled_out, &names.removed]);
    let paths = tables.into_iter().flatten().flat_map(BTreeMap::keys);
    paths.filter_map(|path| path.trim_end_matches(".*").rsplit('.').next()).collect()
});

/// Which generation alone has this path.
pub fn generation(path: &str) -> Option<Generation> {
    let is_new = || is_within(path, sdk::SUPPORT) || NAMES.new.iter().any(|new| is_within(path, new));
    change(path).map(|_| Generation::Old).or_else(|| is_new().then_some(Generation::New))
}

/// The names that are new in whichever module, by their old ones.
pub fn renamed() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES.renamed.iter().map(|(old, new)| (old.as_str(), new.as_str()))
}
