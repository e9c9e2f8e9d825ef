//! Chooses and parses the files that bear on the migration: those of packages that use the SDK, and what they import.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::package::{Package, Packages};
use super::resolve::{Resolver, typescript_twin};
use super::sdk;
use super::syntax::{File, Node, is_code};
use crate::finding::Problem;
use crate::project::{Project, mentions_mcp};
use crate::source::Source;
use crate::tree::Cache;

#[derive(Default)]
pub struct Loaded<'a> {
    pub files: BTreeMap<&'a Path, &'a File>,
    /// The file that each specifier leads to, if that is in the project.
    pub targets: FxHashMap<Node<'a>, &'a File>,
    pub problems: Vec<Problem>,
    pub skipped: Vec<Problem>,
}

pub fn names_sdk(source: &Source) -> bool {
    source.text().contains(sdk::SCOPE)
}

pub fn load<'a>(project: &'a Project, packages: &'a Packages, cache: &'a Cache<File>) -> Loaded<'a> {
    let resolver = Resolver::new(project, packages);
    let mut waiting = own_code(project, packages, &resolver);
    let mut seen = BTreeSet::from_iter(waiting.iter().copied());
    let (mut loaded, mut imports, mut broken) = (Loaded::default(), Vec::new(), Vec::new());
    while !waiting.is_empty() {
        let trees =
            std::mem::take(&mut waiting).into_par_iter().filter_map(|path| Some((path, cache.get(path)?.parsed())));
        for (path, tree) in trees.collect::<Vec<_>>() {
            let Ok(file) = tree.as_deref().inspect_err(|&problem| broken.push((path, problem.clone()))) else {
                continue;
            };
            loaded.files.insert(path, file);
            for import in file.imports().filter(|import| !sdk::is_sdk(import.module())) {
                let Some(target) = resolver.resolve(path, import.module()) else { continue };
                imports.push((import.specifier, target));
                waiting.extend(seen.insert(target).then_some(target));
            }
        }
    }
    for (path, problem) in broken {
        let source = &project.sources[path];
        let is_imported = imports.iter().any(|&(_, target)| target == path);
        let matters = is_imported || names_sdk(source) || mentions_mcp(source.text().as_bytes());
        if matters { &mut loaded.problems } else { &mut loaded.skipped }.push(problem);
    }
    let targets = imports.into_iter().filter_map(|(specifier, target)| Some((specifier, *loaded.files.get(target)?)));
    loaded.targets = targets.collect();
    loaded
}

/// Build output is left out, unless it is all that uses the SDK in its package.
fn own_code<'a>(project: &'a Project, packages: &'a Packages, resolver: &Resolver<'a>) -> Vec<&'a Path> {
    let mut by_package: BTreeMap<Option<&Path>, Vec<&Source>> = BTreeMap::new();
    for source in project.sources.values().filter(|source| is_code(source)) {
        by_package.entry(packages.of(source.path()).map(Package::folder)).or_default().push(source);
    }
    let users = by_package.iter().filter(|(_, sources)| sources.iter().any(|source| names_sdk(source)));
    let users = BTreeSet::from_iter(users.map(|(&folder, _)| folder));
    let user_names = Vec::from_iter(users.iter().filter_map(|&folder| packages.of(folder?)?.name()));
    let depends_on_user = |folder: Option<&Path>| {
        let package = folder.and_then(|folder| packages.of(folder));
        package.is_some_and(|package| user_names.iter().any(|name| package.dependency(name).is_some()))
    };
    let is_built = |source: &'a Source| {
        let twin = typescript_twin(source.path());
        resolver.output_folder(source.path()).is_some()
            || (twin != source.path() && project.sources.contains_key(&twin))
    };
    let mut chosen = Vec::new();
    for (folder, mut sources) in by_package {
        let is_user = users.contains(&folder);
        if !is_user || sources.iter().any(|source| !is_built(source) && names_sdk(source)) {
            sources.retain(|source| !is_built(source));
        }
        if is_user || depends_on_user(folder) {
            chosen.extend(sources.into_iter().map(Source::path));
        }
    }
    chosen
}
