//! The model of a crate or workspace: which files matter, and what the names in them mean.

mod borrows;
mod calls;
mod file;
mod globs;
mod handlers;
mod modules;
mod resolve;
mod selection;
mod types;
mod words;

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::api::TARGET;
use super::cargo::{Cargo, History, Package, Releases};
use super::syntax::SyntaxKind::{self, *};
use super::syntax::{File, Node};
use crate::tree::Cache;
pub use borrows::is_shared_reference;
pub use file::LazyFile;
pub use resolve::{Api, Meaning, Resolved};
pub use types::Type;

pub type Files = Cache<File>;

pub struct Model<'a> {
    pub cargo: &'a Cargo,
    history: &'a History,
    /// The files of the packages that can see rmcp.
    files: BTreeMap<&'a Path, &'a LazyFile>,
    /// The files among those that may use it.
    chosen: FxHashSet<&'a Path>,
    /// Their trees.
    pub roots: Vec<Node<'a>>,
    /// The names of rmcp, and those that the project gave to them.
    vocabulary: FxHashSet<&'a str>,
    /// Each path that means something in rmcp, the qualifiers of longer paths included.
    pub references: Vec<(Node<'a>, Api<'a>)>,
    /// The `extern crate … as …` items, whose names every module of their crate can use.
    renamed_crates: Vec<Node<'a>>,
    // The rest remembers answers.
    packages: RefCell<FxHashMap<Node<'a>, Option<usize>>>,
    declarers: OnceCell<FxHashMap<(SyntaxKind, &'a str), Vec<&'a LazyFile>>>,
    parents: RefCell<FxHashMap<Node<'a>, Option<Node<'a>>>>,
    names: RefCell<FxHashMap<(Node<'a>, &'a str), Option<Resolved<'a>>>>,
    types: RefCell<FxHashMap<Node<'a>, Option<Type<'a>>>>,
    associated: RefCell<FxHashMap<(Node<'a>, &'a str), Option<Node<'a>>>>,
    depth: Cell<usize>,
}

impl<'a> Model<'a> {
    pub fn new(cargo: &'a Cargo, history: &'a History, all: &'a Files) -> Self {
        let mut model = Self {
            cargo,
            history,
            files: BTreeMap::new(),
            renamed_crates: Vec::new(),
            chosen: FxHashSet::default(),
            roots: Vec::new(),
            vocabulary: FxHashSet::default(),
            references: Vec::new(),
            packages: RefCell::default(),
            declarers: OnceCell::new(),
            parents: RefCell::default(),
            names: RefCell::default(),
            types: RefCell::default(),
            associated: RefCell::default(),
            depth: Cell::new(0),
        };
        model.add_files(&all.files().map(|file| (file.source.path(), file)).collect());
        model.vocabulary = model.parse_files_with_rmcp();
        let paths = model.all(PATH).filter(|&path| model.has_known_word(path));
        model.references = paths.filter_map(|path| Some((path, model.api(path)?))).collect();
        model
    }

    /// A path without one means nothing of rmcp. Resolving it would parse files for nothing.
    pub fn has_known_word(&self, path: Node) -> bool {
        path.descendants_of(IDENT).any(|word| self.vocabulary.contains(word.text()))
    }

    pub fn files(&self) -> impl Iterator<Item = &'a LazyFile> {
        self.files.values().copied()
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

    /// The calls outside tests that make an HTTP service.
    pub fn http_services(&self) -> impl Iterator<Item = Node<'a>> {
        let calls = self.uses_of("StreamableHttpService", Some("new")).filter_map(Node::call);
        calls.filter(|&call| !self.is_test(call))
    }

    pub fn package(&self, node: Node<'a>) -> Option<&'a Package> {
        Some(&self.cargo.packages[self.package_index(node)?])
    }

    fn package_index(&self, node: Node<'a>) -> Option<usize> {
        let by_folder = || self.cargo.package_of(node.file.source.path());
        *self.packages.borrow_mut().entry(node.file.root()).or_insert_with(by_folder)
    }

    pub fn is_same_package(&self, first: Node<'a>, second: Node<'a>) -> bool {
        self.package(first).map(|package| &package.folder) == self.package(second).map(|package| &package.folder)
    }

    /// Which rmcp this code was written for.
    pub fn origin(&self, node: Node<'a>) -> Releases {
        self.history.origin(self.package(node).map(|package| package.folder.as_path()))
    }

    pub fn origin_of_package(&self, package: &Package) -> Releases {
        self.history.origin(Some(&package.folder))
    }

    /// Whether the manifest still asks for a release before this one. That holds only in the first pass of fixes, so it
    /// guards a fix whose result looks like the code that it fixes, and that must be made only once.
    pub fn is_leaving(&self, node: Node<'a>, major: u64, minor: u64) -> bool {
        let dependency = self.package(node).and_then(|package| package.dependency("rmcp"));
        dependency.is_some_and(|dependency| !dependency.admits(&TARGET)) && self.origin(node).precedes(major, minor)
    }

    /// Whether the node is compiled only into the tests or benchmarks of a crate.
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
