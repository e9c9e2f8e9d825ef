//! The module tree, followed only as far as a question needs. A module is the root of a file, or the item list of
//! an inline `mod`.

use std::path::{Component, Path, PathBuf};

use rustc_hash::FxHashMap;

use super::{LazyFile, Model};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::{self, *};

impl<'a> Model<'a> {
    /// The functions, structs or modules of the project that have this name.
    pub fn declared(&self, kind: SyntaxKind, name: &str) -> Vec<Node<'a>> {
        let declarers = self.declarers.get_or_init(|| {
            let mut declarers = FxHashMap::<_, Vec<&LazyFile>>::default();
            for file in self.files() {
                for word in ["fn", "mod", "struct"].into_iter().flat_map(|keyword| file.words_after(keyword)) {
                    let files = declarers.entry(word).or_default();
                    if !files.last().is_some_and(|&last| std::ptr::eq(last, file)) {
                        files.push(file);
                    }
                }
            }
            declarers
        });
        let roots = declarers.get(name).into_iter().flatten().filter_map(|file| file.root());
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
        let file = item.file.source.path();
        let folder = file.parent()?;
        let mut inline: Vec<_> = item.outer_nodes().filter(|node| node.is(MODULE)).map(Node::name).collect();
        inline.reverse();
        let inline = PathBuf::from_iter(inline);
        let name = item.name().trim_start_matches("r#");
        let own = item.attribute("path").and_then(|attribute| attribute.descendants_of(LITERAL).next()?.string());
        let names =
            own.map_or_else(|| vec![format!("{name}.rs"), format!("{name}/mod.rs")], |path| vec![path.to_owned()]);
        // `a.rs` keeps its modules in `a/`, unless it is the root of a crate or was named by `#[path]`.
        let mut bases = [folder.join(file.file_stem()?), folder.to_owned()];
        if own.is_some() {
            bases.reverse();
        }
        let mut candidates = bases.iter().flat_map(|base| names.iter().map(|name| base.join(&inline).join(name)));
        candidates.find_map(|path| self.files.get(normalized(&path).as_path()).copied())
    }

    /// The `mod` item or the `include!` that makes a file part of a crate. The root of a crate has none.
    pub fn declaration_of(&self, root: Node<'a>) -> Option<Node<'a>> {
        *self.parents.borrow_mut().entry(root).or_insert_with(|| self.find_declaration(root))
    }

    fn find_declaration(&self, root: Node<'a>) -> Option<Node<'a>> {
        let path = root.file.source.path();
        let stem = if path.ends_with("mod.rs") { path.parent()?.file_name() } else { path.file_stem() }?.to_str()?;
        let declares = |item: &Node<'a>| match item.kind() {
            MODULE => {
                item.child(ITEM_LIST).is_none() && self.file_of(*item).is_some_and(|file| file.source.path() == path)
            }
            MACRO_CALL if item.name() == "include" => {
                let included = item.arguments().pop().and_then(Node::string).unwrap_or_default();
                normalized(&item.file.source.path().with_file_name(included)) == path
            }
            _ => false,
        };
        let mut usual: Vec<_> = self.declared(MODULE, stem).into_iter().filter(declares).collect();
        usual.sort_by_key(|item| !item.file.source.path().ends_with("lib.rs"));
        usual.first().copied().or_else(|| {
            let quoted = format!("{}\"", path.file_name()?.to_str()?);
            let others = self.files().filter(|file| !["lib", "main"].contains(&stem) && file.contains(&quoted));
            others.filter_map(LazyFile::root).flat_map(Node::descendants).find(declares)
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

    pub(super) fn crate_root(&self, node: Node<'a>) -> Node<'a> {
        let modules = std::iter::successors(Some(self.module_around(node)), |&module| self.parent_module(module));
        // Files can declare each other in a circle.
        modules.take(self.files.len() + 64).last().unwrap_or(node)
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

    pub(super) fn is_within(&self, node: Node<'a>, module: Node<'a>) -> bool {
        let modules = std::iter::successors(Some(self.module_around(node)), |&module| self.parent_module(module));
        modules.take(64).any(|outer| outer == module)
    }
}

fn normalized(path: &Path) -> PathBuf {
    let mut result = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(result.pop()),
            other => result.push(other),
        }
    }
    result
}
