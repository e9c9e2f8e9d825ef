//! What became of a dotted path of the 1.x SDK, by `rules/python/names.toml`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::sdk::{self, is_within};

#[derive(Deserialize)]
struct Names {
    new: Vec<String>,
    own_rule: Vec<String>,
    renamed: BTreeMap<String, String>,
    moved: BTreeMap<String, String>,
    spelled_out: BTreeMap<String, String>,
    removed: BTreeMap<String, String>,
}

static NAMES: LazyLock<Names> = LazyLock::new(|| sdk::table(include_str!("../../rules/python/names.toml")));

/// A major version of the SDK: 1.x or 2.x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generation {
    Old,
    New,
}

#[derive(Debug, PartialEq, Eq)]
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
    if !is_within(path, "mcp") || is_within(path, sdk::SUPPORT) {
        return None;
    }
    let mut current = path.to_owned();
    // A name can have moved within a module that moved.
    for _ in 0..2 {
        let ends = current.match_indices('.').map(|(at, _)| at).chain([current.len()]);
        for end in ends.rev().collect::<Vec<_>>() {
            let (head, tail) = current.split_at(end);
            if NAMES.own_rule.iter().any(|known| known == head) {
                return Some(Change::OwnRule);
            } else if let Some(spelling) = NAMES.spelled_out.get(head) {
                return Some(Change::SpelledOut(spelling));
            } else if let Some(advice) = NAMES.removed.get(head) {
                return Some(Change::Removed(advice));
            } else if let Some(new) = NAMES.moved.get(head) {
                current = format!("{new}{tail}");
                break;
            }
        }
    }
    let names = current.split('.').map(|name| NAMES.renamed.get(name).map_or(name, String::as_str));
    Some(names.collect::<Vec<_>>().join(".")).filter(|new| new != path).map(Change::Moved)
}

/// Which generation alone has this path.
pub fn generation(path: &str) -> Option<Generation> {
    let is_new = || is_within(path, sdk::SUPPORT) || NAMES.new.iter().any(|new| is_within(path, new));
    change(path).map(|_| Generation::Old).or_else(|| is_new().then_some(Generation::New))
}

/// The names that are new in whichever module, by their old ones.
pub fn renamed() -> impl Iterator<Item = (&'static str, &'static str)> {
    NAMES.renamed.iter().map(|(old, new)| (old.as_str(), new.as_str()))
}
