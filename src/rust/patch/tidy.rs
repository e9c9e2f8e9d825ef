//! Puts the imports of rmcp in order once the fixes are done. It touches only what the fixes changed.

use rustc_hash::FxHashSet;

use super::use_tree::{Order, UseTree};
use super::{import_removal, layout, removal};
use crate::finding::Edit;
use crate::project::Project;
use crate::rust::model::Model;
use crate::rust::syntax::SyntaxKind::*;
use crate::rust::syntax::{File, Node};
use crate::tree::Tree;

/// Below this depth, a module is taken to use every import.
const MAX_MODULE_DEPTH: usize = 8;

pub fn tidy(model: &Model, original: &Project) -> Vec<Edit> {
    let mut edits = Vec::new();
    for &root in &model.roots {
        let source = original.sources.get(root.file.source.path()).filter(|old| old.text() != root.file.source.text());
        let Some(before) = source.and_then(|source| File::parse(source).ok()) else { continue };
        let needless = needless_imports(model, root, before.root());
        edits.extend(if needless.is_empty() { arranged(model, root, before.root()) } else { needless });
    }
    edits
}

/// Imports that say the same twice, or whose last use a fix removed.
fn needless_imports<'a>(model: &Model<'a>, root: Node<'a>, before: Node) -> Vec<Edit> {
    let mut seen = FxHashSet::default();
    let mut edits = Vec::new();
    for leaf in root.descendants_of(USE_TREE).filter(|tree| tree.is_named_import()) {
        let name = leaf.bound_name();
        let Some(item) = leaf.enclosing(USE) else { continue };
        let scope = item.parent();
        if !is_removable(name) || leaf.path().and_then(|path| model.api(path)).is_none() {
            continue;
        }
        let conditions = Vec::from_iter(item.children_of(ATTR).map(Node::text));
        let mut others = scope.declarations(name).filter_map(|other| other.enclosing(USE));
        let is_repeated = others.any(|other| makes_needless(other, item)) || !seen.insert((scope, name, conditions));
        // An import that was unused before the fixes is the author's business.
        let was_needed = item.child(VISIBILITY).is_none() && (is_used(before, name) || !before.mentions(&[name]));
        let is_needed = || is_used(scope, name) || is_used_below(model, scope, name, MAX_MODULE_DEPTH);
        if is_repeated || (was_needed && !is_needed()) {
            edits.push(import_removal(leaf));
        }
    }
    edits
}

/// Of two imports of one name, whether `other` has no condition, and `item` has one or is the less visible.
fn makes_needless(other: Node, item: Node) -> bool {
    let is_more_visible = other.child(VISIBILITY).is_some() && item.child(VISIBILITY).is_none();
    other.child(ATTR).is_none() && (item.child(ATTR).is_some() || is_more_visible)
}

/// A trait can be in use without being named, and a macro without being a path.
fn is_removable(name: &str) -> bool {
    let is_trait = name.starts_with("Into") || name.ends_with("Ext") || name.ends_with("Handler");
    (name.starts_with(char::is_uppercase) && !is_trait) || name.starts_with("schema_for")
}

/// Whether the name starts a path outside imports, or a child module imports it from here.
fn is_used(scope: Node, name: &str) -> bool {
    scope.mentions_of(name).any(|token| match token.enclosing(USE) {
        Some(item) => item.text().contains("super::") || item.text().contains("crate::"),
        None => !scope.file.source.text()[..token.start()].ends_with("model::"),
    })
}

/// Whether a module in another file may get the name from here.
fn is_used_below<'a>(model: &Model<'a>, scope: Node<'a>, name: &str, depth: usize) -> bool {
    let items = scope.descendants_of(MODULE).filter(|item| item.child(ITEM_LIST).is_none());
    let mut children = items.filter_map(|item| model.module_of(item));
    let includes = scope
        .mentions_of("include")
        .any(|token| token.enclosing(MACRO_CALL).is_some_and(|call| call.name() == "include"));
    let inherits_name = |child: Node<'a>| {
        let mut imports = child.declarations(name).filter_map(|own| own.enclosing(USE));
        let has_own_import = imports.any(|item| item.text().contains("rmcp"));
        let imports_from_above = child.text().contains("super::") || child.text().contains("crate::");
        imports_from_above && !has_own_import && is_used(child, name)
    };
    depth == 0 || includes || children.any(|child| inherits_name(child) || is_used_below(model, child, name, depth - 1))
}

struct Item<'a> {
    whole: Node<'a>,
    node: Node<'a>,
    /// `None` once it is merged into another.
    tree: Option<UseTree>,
    is_changed: bool,
}

/// Merges each new import into a list that it belongs in, and prints again each item that changed.
fn arranged<'a>(model: &Model<'a>, root: Node<'a>, before: Node) -> Vec<Edit> {
    let old: FxHashSet<_> = before.descendants_of(USE).map(Node::text).collect();
    let old_trees = before.descendants_of(USE).filter_map(|item| item.child(USE_TREE));
    let order = old_trees.map(UseTree::read).find_map(|tree| tree.order()).unwrap_or(Order::CodePoints);
    let is_ours =
        |item: &Node<'a>| !item.has_comments() && item.descendants_of(PATH).any(|path| model.api(path).is_some());
    let item = |whole: Node<'a>| {
        let node = whole.child(USE_TREE)?;
        Some(Item { whole, node, tree: Some(UseTree::read(node)), is_changed: !old.contains(whole.text()) })
    };
    let mut items: Vec<_> = root.descendants_of(USE).filter(is_ours).filter_map(item).collect();
    for index in 0..items.len() {
        let Item { node, whole, is_changed, .. } = items[index];
        if !is_changed || !node.is_named_import() || !is_plain(whole) {
            continue;
        }
        let leaf = UseTree::read(node);
        let mut lists: Vec<_> =
            items.iter_mut().filter(|list| list.whole.parent() == whole.parent() && is_plain(list.whole)).collect();
        lists.sort_by_key(|list| std::cmp::Reverse(list.tree.as_ref().map(UseTree::depth)));
        if lists.into_iter().any(|list| list.absorb(&leaf)) {
            items[index].tree = None;
        }
    }
    items.into_iter().filter(|item| item.is_changed).filter_map(|item| item.reprinted(order)).collect()
}

impl Item<'_> {
    /// A list that has only plain names takes no longer path, since its author keeps one `use` for each module.
    fn absorb(&mut self, leaf: &UseTree) -> bool {
        let Some(tree) = &mut self.tree else { return false };
        let is_fitting = tree.depth() + 1 == leaf.depth() || self.node.text().matches("::").count() > tree.depth();
        let is_absorbed = is_fitting && tree.absorb(leaf);
        self.is_changed |= is_absorbed;
        is_absorbed
    }

    fn reprinted(self, order: Order) -> Option<Edit> {
        let Some(tree) = self.tree.and_then(|tree| tree.normalized(order)) else { return Some(removal(self.whole)) };
        let before = layout::MAX_WIDTH - layout::room(self.node);
        let edit = layout::replacement(self.node, &tree.printed(before, layout::width(self.node.indentation())));
        (edit.text != self.node.text()).then_some(edit)
    }
}

fn is_plain(item: Node) -> bool {
    item.text().starts_with("use")
}
