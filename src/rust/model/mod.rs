//! The model of a crate or workspace: which files matter, and what the names in them mean.

mod calls;
mod file;
mod handlers;
mod modules;
mod resolve;
mod types;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::api::{MEMBERS, NAMES, TARGET};
use super::cargo::{Cargo, Origin, Package};
use super::syntax::SyntaxKind::{self, *};
use super::syntax::{File, Node};
use crate::tree::Cache;
pub use file::LazyFile;
pub use resolve::{Api, Meaning, Resolved};
pub use types::Type;

pub type Files = Cache<File>;

/// Members that rules look for even in a file that names no type of rmcp.
const TELLING_MEMBERS: &str = "raw no_annotation call_tool get_prompt read_resource peer peer_info list_all_resources \
    list_resources list_all_tools list_all_resource_templates tool_router";
/// Names of rmcp that most files have for other reasons.
const COMMON_WORDS: &str = "Error Json Message Request Service common handler model object prompt router schemars serde \
    serde_json service tool transport wrapper";

pub struct Model<'a> {
    pub cargo: &'a Cargo,
    /// The manifests as the user left them, before any fix.
    original: &'a Cargo,
    /// The files of the packages that can see rmcp.
    files: BTreeMap<&'a Path, &'a LazyFile>,
    /// The files among those that may use it.
    chosen: FxHashSet<&'a Path>,
    /// Their trees.
    pub roots: Vec<Node<'a>>,
    /// Each path that means something in rmcp, the qualifiers of longer paths included.
    pub references: Vec<(Node<'a>, Api<'a>)>,
    packages: RefCell<FxHashMap<Node<'a>, Option<usize>>>,
    declarers: OnceCell<FxHashMap<&'a str, Vec<&'a LazyFile>>>,
    parents: RefCell<FxHashMap<Node<'a>, Option<Node<'a>>>>,
    names: RefCell<FxHashMap<(Node<'a>, &'a str), Option<Resolved<'a>>>>,
    types: RefCell<FxHashMap<Node<'a>, Option<Type<'a>>>>,
    associated: RefCell<FxHashMap<(Node<'a>, &'a str), Option<Node<'a>>>>,
    depth: Cell<usize>,
}

impl<'a> Model<'a> {
    pub fn new(cargo: &'a Cargo, original: &'a Cargo, all: &'a Files) -> Self {
        let mut files: BTreeMap<_, _> = all.files().map(|file| (file.source.path(), file)).collect();
        let reached = packages_that_see_rmcp(cargo, &files);
        let is_reached = |path: &Path| cargo.package_of(path).map_or(cargo.packages.is_empty(), |index| reached[index]);
        files.retain(|path, _| is_reached(path));
        let mut model = Self {
            cargo,
            original,
            files,
            chosen: FxHashSet::default(),
            roots: Vec::new(),
            references: Vec::new(),
            packages: RefCell::default(),
            declarers: OnceCell::new(),
            parents: RefCell::default(),
            names: RefCell::default(),
            types: RefCell::default(),
            associated: RefCell::default(),
            depth: Cell::new(0),
        };
        let vocabulary = model.select_files();
        let paths =
            model.all(PATH).filter(|path| path.descendants_of(IDENT).any(|word| vocabulary.contains(word.text())));
        model.references = paths.filter_map(|path| Some((path, model.api(path)?))).collect();
        model
    }

    /// Parses the files that have a name of rmcp, or a name that the project gave to one. Returns all such names.
    fn select_files(&mut self) -> FxHashSet<&'a str> {
        let common: FxHashSet<_> = COMMON_WORDS.split_whitespace().collect();
        let distinct =
            MEMBERS.changed.iter().filter(|changed| changed.is_distinct).flat_map(|changed| &changed.names.0);
        let mut vocabulary: FxHashSet<&str> = NAMES.all().filter(|name| !common.contains(name)).collect();
        vocabulary.extend(TELLING_MEMBERS.split_whitespace().chain(distinct.map(String::as_str)).chain(["rmcp"]));
        vocabulary.extend(self.cargo.declarations("rmcp").map(|(_, dependency)| dependency.import_name.as_str()));
        let mut unread: Vec<&LazyFile> = self.files.values().copied().collect();
        let mut known = 0;
        while known < vocabulary.len() {
            known = vocabulary.len();
            let chosen: Vec<&LazyFile>;
            (chosen, unread) = unread.into_par_iter().partition(|file| file.mentions_any(&vocabulary));
            self.chosen.extend(chosen.iter().map(|file| file.source.path()));
            self.roots.par_extend(chosen.into_par_iter().filter_map(LazyFile::root));
            let aliases = self.roots.iter().flat_map(|root| root.descendants()).filter_map(|node| match node.kind() {
                RENAME => self.resolve(node.parent().path()?)?.api().map(|_| node.name()),
                TYPE_ALIAS => {
                    node.descendants_of(IDENT).any(|word| vocabulary.contains(word.text())).then(|| node.name())
                }
                _ => None,
            });
            let aliases: Vec<_> = aliases.filter(|&alias| alias != "Result").collect();
            vocabulary.extend(aliases);
        }
        self.roots.sort_by_key(|root| root.file.source.path());
        vocabulary.extend(common.into_iter().chain(["Self"]));
        vocabulary
    }

    pub fn files(&self) -> impl Iterator<Item = &'a LazyFile> {
        self.files.values().copied()
    }

    /// Whether a file that cannot be parsed may hold part of what must move. One that no crate includes does not.
    pub fn matters(&self, file: &LazyFile) -> bool {
        let path = file.source.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let is_target =
            path.parent().is_some_and(|folder| ["bin", "examples", "tests"].iter().any(|name| folder.ends_with(name)));
        let is_module = ["lib", "main", "mod"].contains(&&*stem) || !self.declared(MODULE, &stem).is_empty();
        self.chosen.contains(path) && (is_target || is_module || self.cargo.packages.is_empty())
    }

    /// The nodes of one kind in the files that matter.
    pub fn all(&self, kind: SyntaxKind) -> impl Iterator<Item = Node<'a>> {
        self.roots.iter().flat_map(move |root| root.descendants_of(kind))
    }

    /// The calls, field accesses, fields and functions that have this name.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Node<'a>> {
        self.roots.iter().flat_map(move |root| root.file.identifiers(name)).map(Node::named_node)
    }

    /// The same in every file, even one that has no name of rmcp.
    pub fn named_anywhere(&self, name: &'a str) -> impl Iterator<Item = Node<'a>> {
        let roots = self.files().filter(move |file| file.contains(name)).filter_map(LazyFile::root);
        roots.flat_map(move |root| root.file.identifiers(name)).map(Node::named_node)
    }

    /// The uses of a field, less those that are known to be of another struct's.
    pub fn accesses(&self, owner: Option<Node<'a>>, field: &'a str) -> impl Iterator<Item = Node<'a>> {
        self.named_anywhere(field).filter(|node| node.is(FIELD_EXPR)).filter(move |access| {
            let found = access.expression().and_then(|receiver| self.type_of(receiver));
            found.zip(owner).is_none_or(|(found, owner)| found == Type::Own(owner))
        })
    }

    pub fn method_calls(&self, name: &str) -> impl Iterator<Item = Node<'a>> {
        self.named(name).filter(|node| node.is(METHOD_CALL_EXPR))
    }

    /// The paths outside imports that mean this type or function of rmcp, or this member of it.
    pub fn uses_of(&self, name: &str, member: Option<&str>) -> impl Iterator<Item = Node<'a>> {
        let matching = self.references.iter().filter(move |(_, api)| api.name == name && api.member == member);
        matching.map(|&(path, _)| path).filter(|path| path.enclosing(USE).is_none())
    }

    pub fn package(&self, node: Node<'a>) -> Option<&'a Package> {
        let find = || self.cargo.package_of(node.file.source.path());
        Some(&self.cargo.packages[(*self.packages.borrow_mut().entry(node.file.root()).or_insert_with(find))?])
    }

    pub fn is_same_package(&self, first: Node<'a>, second: Node<'a>) -> bool {
        self.package(first).map(|package| &package.folder) == self.package(second).map(|package| &package.folder)
    }

    /// Which rmcp this code was written for.
    pub fn origin(&self, node: Node<'a>) -> Origin {
        let own =
            self.package(node).and_then(|now| self.original.packages.iter().find(|then| then.folder == now.folder));
        let any = || self.original.declarations("rmcp").next().map(|(_, dependency)| dependency);
        let dependency = own.and_then(|package| package.dependency("rmcp")).or_else(any);
        dependency.map_or(Origin::ANY, |dependency| self.original.origin(dependency))
    }

    /// Whether the manifest still asks for a release before this one. That holds only until the first fixes are
    /// applied, so it suits a change that leaves no trace in the code.
    pub fn is_leaving(&self, node: Node<'a>, major: u64, minor: u64) -> bool {
        let dependency = self.package(node).and_then(|package| package.dependency("rmcp"));
        dependency.is_some_and(|dependency| !dependency.admits(&TARGET)) && self.origin(node).precedes(major, minor)
    }

    /// Whether the node is compiled only into tests, examples or benchmarks of a crate.
    pub fn is_test(&self, node: Node<'a>) -> bool {
        let path = node.file.source.path();
        let within = self.package(node).and_then(|package| path.strip_prefix(&package.folder).ok());
        within.is_some_and(|path| path.starts_with("tests") || path.starts_with("benches"))
            || std::iter::successors(Some(node), |node| self.declaration_of(node.file.root()))
                .take(32)
                .any(Node::is_test_code)
    }

    /// Follows a chain of names or values only so far, so that no input can exhaust the stack.
    fn deeper<T>(&self, step: impl FnOnce() -> Option<T>) -> Option<T> {
        const MAX_DEPTH: usize = 2000;
        let depth = self.depth.replace(self.depth.get() + 1);
        let result = if depth < MAX_DEPTH { step() } else { None };
        self.depth.set(depth);
        result
    }
}

/// A package sees rmcp if it depends on it, or on a package of the project that passes on something of it.
fn packages_that_see_rmcp(cargo: &Cargo, files: &BTreeMap<&Path, &LazyFile>) -> Vec<bool> {
    let is_direct = |package: &Package| package.name != "rmcp" && package.dependency("rmcp").is_some();
    let exports = |package: &&Package| {
        let mut own = files.range(package.folder.as_path()..).take_while(|(path, _)| path.starts_with(&package.folder));
        own.any(|(_, file)| file.contains("pub use rmcp") || file.contains("= rmcp::"))
    };
    let exporters: Vec<_> = cargo.packages.iter().filter(|package| is_direct(package)).filter(exports).collect();
    let sees = |package: &Package| {
        is_direct(package) || exporters.iter().any(|other| package.dependency(&other.name).is_some())
    };
    cargo.packages.iter().map(sees).collect()
}
