//! The module tree, followed only as far as a question needs. A module is the root of a file, or the item list of
//! an inline `mod`.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use super::{LazyFile, Model};
use crate::rust::syntax::SyntaxKind::{self, *};
use crate::rust::syntax::{Node, normalized, words_after};

impl<'a> Model<'a> {
    /// The functions or modules of the project that have this name.
    pub fn declared(&self, kind: SyntaxKind, name: &str) -> Vec<Node<'a>> {
        let declarers = self.declarers.get_or_init(|| {
            let mut declarers = FxHashMap::<_, Vec<&LazyFile>>::default();
            for file in self.files() {
                for (kind, keyword) in [(FN, "fn"), (MODULE, "mod")] {
                    for word in words_after(file.source.text(), keyword) {
                        let files = declarers.entry((kind, word)).or_default();
                        if !files.last().is_some_and(|&last| std::ptr::eq(last, file)) {
                            files.push(file);
                        }
                    }
                }
            }
            declarers
        });
        let roots = declarers.get(&(kind, name)).into_iter().flatten().filter_map(|file| file.root());
        let names = roots.flat_map(|root| root.file.identifiers(name)).filter_map(|token| token.parent().only(NAME));
        names.filter_map(|name| name.parent().only(kind)).collect()
    }

    pub fn declares_field(&self, name: &str) -> bool {
        let roots = self.files().filter(|file| file.contains(&format!("{name}:"))).filter_map(LazyFile::root);
        roots.flat_map(|root| root.file.identifiers(name)).any(|token| token.named_node().is(RECORD_FIELD))
    }

    pub(super) fn file_root(&self, path: &Path) -> Option<Node<'a>> {
        self.files.get(normalized(path).as_path())?.root()
    }

    /// The module that a `mod` item declares.
    pub fn module_of(&self, item: Node<'a>) -> Option<Node<'a>> {
        item.child(ITEM_LIST).or_else(|| self.file_of(item)?.root())
    }

    fn file_of(&self, item: Node<'a>) -> Option<&'a LazyFile> {
        included_file(item, &self.files)
    }

    /// The `mod` item or the `include!` that makes a file part of a crate. The root of a crate has none.
    pub fn declaration_of(&self, root: Node<'a>) -> Option<Node<'a>> {
        *self.parents.borrow_mut().entry(root).or_insert_with(|| self.find_declaration(root))
    }

    fn find_declaration(&self, root: Node<'a>) -> Option<Node<'a>> {
        let path = root.file.source.path();
        let stem = if path.ends_with("mod.rs") { path.parent()?.file_name() } else { path.file_stem() }?.to_str()?;
        let declares = |item: &Node<'a>| self.file_of(*item).is_some_and(|file| file.source.path() == path);
        let mut usual: Vec<_> = self.declared(MODULE, stem).into_iter().filter(declares).collect();
        usual.sort_by_key(|item| !item.file.source.path().ends_with("lib.rs"));
        usual.first().copied().or_else(|| {
            let quoted = format!("{}\"", path.file_name()?.to_str()?);
            let others = self.files().filter(|file| !["lib", "main"].contains(&stem) && file.contains(&quoted));
            others.filter_map(LazyFile::root).flat_map(Node::inclusions).find(declares)
        })
    }

    /// The module whose text holds this node. An included file is no module of its own.
    pub fn module_around(&self, node: Node<'a>) -> Node<'a> {
        node.enclosing(ITEM_LIST).unwrap_or_else(|| node.file.root())
    }

    pub(super) fn parent_module(&self, module: Node<'a>) -> Option<Node<'a>> {
        Some(self.module_around(self.item_of_module(module)?))
    }

    /// The `mod` item of an inline module or of a file.
    fn item_of_module(&self, module: Node<'a>) -> Option<Node<'a>> {
        if module.is_root() { self.declaration_of(module) } else { Some(module.parent()) }
    }

    pub fn crate_root(&self, node: Node<'a>) -> Node<'a> {
        self.modules_around(node).last().unwrap_or(node)
    }

    /// The prefix by which code names an item that stands beside `target`. `None` if that is in another crate.
    pub fn path_between(&self, place: Node<'a>, target: Node<'a>) -> Option<String> {
        let (here, there) = (self.module_around(place), self.module_around(target));
        if here == there {
            return Some(String::new());
        }
        let items =
            std::iter::successors(self.item_of_module(there), |&item| self.item_of_module(self.module_around(item)))
                .take(64);
        let path =
            items.filter(|item| item.is(MODULE)).fold(String::new(), |rest, item| format!("{}::{rest}", item.name()));
        (self.crate_root(place) == self.crate_root(target)).then(|| format!("crate::{path}"))
    }

    /// The module that holds a node, then each one around that, up to the root of the crate.
    pub fn modules_around(&self, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let modules = std::iter::successors(Some(self.module_around(node)), |&module| self.parent_module(module));
        // Files can declare each other in a circle.
        modules.take(self.files.len() + 64)
    }

    pub fn is_within(&self, node: Node<'a>, module: Node<'a>) -> bool {
        self.modules_around(node).any(|outer| outer == module)
    }

    /// A node and all that holds it, through the `mod` items of files, up to the root of the crate.
    pub fn ancestors_in_crate(&self, node: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let places = std::iter::successors(Some(node), |place| self.declaration_of(place.file.root()));
        places.take(32).flat_map(Node::ancestors)
    }
}

/// The file that a `mod` item or an `include!` names. Behind a link, it is known by the path that the link leads to.
pub(super) fn included_file<'a>(item: Node, files: &BTreeMap<&'a Path, &'a LazyFile>) -> Option<&'a LazyFile> {
    let paths = item.included_paths();
    let behind_link = || paths.iter().find_map(|path| files.get(path.canonicalize().ok()?.as_path()));
    paths.iter().find_map(|path| files.get(path.as_path())).or_else(behind_link).copied()
}
