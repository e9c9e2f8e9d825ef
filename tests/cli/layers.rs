//! The shape of the source: a folder uses only those below it, and nothing uses what uses it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::common::{files_in, repository};

/// From the bottom up, as in `docs/architecture.md`. Within a layer, a module may use those before it.
const LAYERS: [&[&str]; 6] = [
    &["wording", "rule", "source", "finding", "project", "tree", "fix", "runner", "language"],
    &["protocol", "launch"],
    LANGUAGES,
    &["languages", "redaction", "discovery", "control", "migration", "probe"],
    &["verify", "report"],
    &["cli"],
];
const LANGUAGES: &[&str] = &["python", "rust", "typescript", "other_sdks"];

fn may_use(user: &str, used: &str) -> bool {
    let rank = |module: &str| LAYERS.concat().iter().position(|known| *known == module);
    match (rank(user), rank(used)) {
        _ if user == used => true,
        _ if LANGUAGES.contains(&used) => user == "languages",
        (Some(user), Some(used)) => used < user,
        _ => false,
    }
}

/// The path of a file's module from the crate's root, and its code without comments and tests.
fn modules() -> Vec<(Vec<String>, String)> {
    let is_test =
        |path: &Path| path.iter().any(|part| ["tests", "tests.rs", "fuzz.rs"].iter().any(|name| part == *name));
    let files = files_in(&repository().join("src")).into_iter();
    let files = files.filter(|(path, _)| path.extension() == Some("rs".as_ref()) && !is_test(path));
    let module = |(path, bytes): (std::path::PathBuf, Vec<u8>)| {
        let mut names = Vec::from_iter(path.with_extension("").iter().map(|name| name.to_str().unwrap().to_owned()));
        names.retain(|name| !["mod", "lib", "main"].contains(&name.as_str()));
        let text = String::from_utf8(bytes).unwrap();
        let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
        (names, Vec::from_iter(code.lines().filter(|line| !line.trim_start().starts_with("//"))).join("\n"))
    };
    files.map(module).filter(|(names, _)| !names.is_empty()).collect()
}

/// Each path that starts with `crate::` or `super::`, from the crate's root, with lists in braces spread out.
fn used_paths(module: &[String], code: &str) -> Vec<Vec<String>> {
    let starts = ["crate::", "super::"].into_iter().flat_map(|word| code.match_indices(word));
    let is_whole = |&(at, _): &(usize, &str)| {
        !code[..at].ends_with(|last: char| last.is_alphanumeric() || "_:\"`$".contains(last))
    };
    let mut paths = Vec::new();
    for (at, _) in starts.filter(is_whole) {
        spread(&mut &code[at..], module.to_vec(), &mut paths);
    }
    paths
}

fn spread(rest: &mut &str, mut path: Vec<String>, paths: &mut Vec<Vec<String>>) {
    loop {
        *rest = rest.trim_start();
        if let Some(list) = rest.strip_prefix('{') {
            *rest = list;
            while !rest.trim_start().starts_with('}') {
                spread(rest, path.clone(), paths);
                *rest = rest.trim_start_matches(|next| !",}".contains(next)).trim_start_matches(',');
            }
            *rest = &rest.trim_start()[1..];
            return;
        }
        let (name, after) = rest.split_at(rest.find(|next: char| !next.is_alphanumeric() && next != '_').unwrap());
        match name {
            "crate" => path.clear(),
            "super" => drop(path.pop()),
            _ => path.push(name.to_owned()),
        }
        *rest = after.strip_prefix("::").unwrap_or(after);
        if !after.starts_with("::") {
            return paths.push(path);
        }
    }
}

#[test]
fn a_module_uses_only_those_below_it() {
    let mut breaches = BTreeSet::new();
    for (module, code) in modules() {
        assert!(LAYERS.concat().contains(&module[0].as_str()), "`{}` is in no layer", module[0]);
        for path in used_paths(&module, &code).into_iter().filter(|path| !may_use(&module[0], &path[0])) {
            breaches.insert(format!("{} uses {}", module.join("::"), path[0]));
        }
    }
    assert!(breaches.is_empty(), "{breaches:#?}");
}

#[test]
fn the_parts_of_a_language_form_no_circle() {
    let modules = modules();
    for language in LANGUAGES {
        let parts = Vec::from_iter(modules.iter().filter(|(module, _)| module[0] == *language && module.len() > 1));
        let mut uses: BTreeMap<&str, BTreeSet<String>> = BTreeMap::new();
        for (module, code) in parts {
            let paths = used_paths(module, code).into_iter().filter(|path| path[0] == *language);
            let others = paths.filter_map(|path| path.get(1).cloned()).filter(|part| *part != module[1]);
            uses.entry(&module[1]).or_default().extend(others);
        }
        let is_leaf =
            |used: &BTreeSet<String>, uses: &BTreeMap<&str, _>| used.iter().all(|it| !uses.contains_key(&**it));
        while let Some((&leaf, _)) = uses.iter().find(|(_, used)| is_leaf(used, &uses)) {
            uses.remove(leaf);
        }
        assert!(uses.is_empty(), "these parts of {language} are in a circle, or use one: {uses:#?}");
    }
}

#[test]
fn paths_are_read_in_every_form() {
    let code = "use crate::{fix, report::{self, Report}};\nuse super::super::rust;\nlet a = crate::cli::run();";
    let paths = used_paths(&["python".to_owned(), "model".to_owned()], code);
    assert_eq!(Vec::from_iter(paths.iter().map(|path| path[0].as_str())), ["fix", "report", "report", "cli", "rust"]);
    assert!(!may_use("python", "rust") && !may_use("python", "report") && may_use("python", "fix"));
}
