//! Which files can use rmcp, and which of those are worth parsing.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::modules::included_file;
use super::words::Words;
use super::{LazyFile, Model};
use crate::rust::api::{MEMBERS, NAMES};
use crate::rust::cargo::{Cargo, Package};
use crate::rust::syntax::SyntaxKind::*;
use crate::rust::syntax::{Node, names_files_by_path, words_after};

impl<'a> Model<'a> {
    /// Takes the files of the packages that can see rmcp, and the files that those include from other folders.
    pub(super) fn add_files(&mut self, all: &BTreeMap<&'a Path, &'a LazyFile>) {
        let sees_rmcp = packages_that_see_rmcp(self.cargo, all);
        self.files = all.clone();
        self.files.retain(|path, _| match self.cargo.package_of(path) {
            Some(package) => sees_rmcp[package],
            None => self.cargo.packages.is_empty(),
        });
        if self.files.len() == all.len() {
            return;
        }
        let mut waiting: Vec<_> = self.files().filter(|file| may_include_files(file)).collect();
        while let Some(file) = waiting.pop() {
            for item in file.root().into_iter().flat_map(Node::inclusions) {
                let Some(included) = included_file(item, all) else { continue };
                if self.files.insert(included.source.path(), included).is_some() {
                    continue;
                }
                waiting.push(included);
                if let Some(root) = included.root() {
                    let package = self.package_index(item);
                    self.packages.get_mut().insert(root, package);
                    self.parents.get_mut().insert(root, Some(item));
                }
            }
        }
    }

    /// Parses the files that have a name of rmcp, or a name that the project gave to one. Returns all such names.
    pub(super) fn parse_files_with_rmcp(&mut self) -> FxHashSet<&'a str> {
        let distinct_members = MEMBERS.changed.iter().filter(|changed| changed.is_distinct);
        let owners = MEMBERS.changed.iter().flat_map(|changed| changed.owners.iter());
        let mut vocabulary: FxHashSet<&str> =
            NAMES.all().chain(owners).filter(|name| !NAMES.common_words.has(name)).collect();
        vocabulary.extend(NAMES.telling_members.iter().chain(["rmcp"]));
        vocabulary.extend(distinct_members.flat_map(|changed| changed.names.iter()));
        vocabulary.extend(self.cargo.declarations("rmcp").map(|(_, dependency)| dependency.import_name.as_str()));
        let mut unread: Vec<&LazyFile> = self.files().collect();
        let mut searched = FxHashSet::default();
        while searched.len() < vocabulary.len() {
            let words = Words::of(vocabulary.iter().copied().filter(|word| searched.insert(*word)));
            let chosen: Vec<&LazyFile>;
            (chosen, unread) = unread.into_par_iter().partition(|file| words.has_any_in(file.source.text()));
            self.chosen.extend(chosen.iter().map(|file| file.source.path()));
            self.roots.par_extend(chosen.into_par_iter().filter_map(LazyFile::root));
            self.renamed_crates = self.roots.iter().flat_map(|root| root.children_of(EXTERN_CRATE)).collect();
            self.renamed_crates.retain(|item| item.child(RENAME).is_some());
            let nodes = self.all(RENAME).chain(self.all(TYPE_ALIAS));
            let aliases: Vec<_> = nodes.filter(|&node| self.is_alias_for_rmcp(node, &vocabulary)).collect();
            vocabulary.extend(aliases.into_iter().map(Node::name).filter(|&alias| alias != "Result"));
        }
        self.roots.sort_by_key(|root| root.file.source.path());
        vocabulary.extend(NAMES.common_words.iter().chain(["Self"]));
        vocabulary
    }

    fn is_alias_for_rmcp(&self, node: Node<'a>, vocabulary: &FxHashSet<&str>) -> bool {
        let declaration = node.parent();
        match node.kind() {
            RENAME if declaration.is(EXTERN_CRATE) => vocabulary.contains(declaration.name()),
            RENAME => declaration.path().is_some_and(|path| self.api(path).is_some()),
            TYPE_ALIAS => node.descendants_of(IDENT).any(|word| vocabulary.contains(word.text())),
            _ => false,
        }
    }

    /// Whether a file that cannot be parsed may hold part of what must move. One that no crate includes does not.
    pub fn matters(&self, file: &LazyFile) -> bool {
        let path = file.source.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let folder = path.with_file_name("");
        let is_target = ["benches", "bin", "examples", "tests"].iter().any(|name| folder.ends_with(name));
        let is_module = ["lib", "main", "mod"].contains(&&*stem) || !self.declared(MODULE, &stem).is_empty();
        let is_named_by_path = || {
            let including = self.files().filter(|other| names_files_by_path(other.source.text()));
            let mut items = including.filter_map(LazyFile::root).flat_map(Node::inclusions);
            items.any(|item| item.included_paths().iter().any(|included| included == path))
        };
        self.chosen.contains(path) && (is_target || is_module || self.cargo.packages.is_empty() || is_named_by_path())
    }
}

/// A test on the text, so that a file whose only module is its inline tests need not be parsed.
fn may_include_files(file: &LazyFile) -> bool {
    let text = file.source.text();
    names_files_by_path(text) || words_after(text, "mod").any(|name| text.contains(&format!("{name};")))
}

/// A package sees rmcp if it depends on it, or on a package of the project that passes on something of it.
fn packages_that_see_rmcp(cargo: &Cargo, files: &BTreeMap<&Path, &LazyFile>) -> Vec<bool> {
    let is_direct = |package: &Package| package.name != "rmcp" && package.dependency("rmcp").is_some();
    let passes_on = |package: &&Package| {
        let Some(rmcp) = package.dependency("rmcp").map(|dependency| &dependency.import_name) else { return false };
        let starts = ["pub use ", "pub use ::", "pub use {", "pub extern crate ", "= "];
        let spellings = starts.map(|start| format!("{start}{rmcp}"));
        let from_folder = files.range(package.folder.as_path()..);
        let mut own_files = from_folder.take_while(|(path, _)| path.starts_with(&package.folder));
        own_files.any(|(_, file)| spellings.iter().any(|spelling| file.contains(spelling)))
    };
    let exporters: Vec<_> = cargo.packages.iter().filter(|package| is_direct(package)).filter(passes_on).collect();
    let sees_rmcp = |package: &Package| {
        is_direct(package) || exporters.iter().any(|exporter| package.dependency(&exporter.name).is_some())
    };
    cargo.packages.iter().map(sees_rmcp).collect()
}
