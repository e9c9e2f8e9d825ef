//! Which names each module, block, function and match arm declares.

use rustc_hash::FxHashMap;

use super::SyntaxKind::*;
use super::{File, Node};
use crate::tree::{Names, NamesBuilder};

#[derive(Default)]
pub struct Scopes {
    /// Identifier tokens mention a name. Items, imports, type parameters and variables bind one.
    pub(super) names: Names,
    /// Each node that declares something, with its `use …::*` trees.
    globs: FxHashMap<u32, Vec<u32>>,
}

impl Scopes {
    pub fn of(file: &File) -> Self {
        let mut names = NamesBuilder::for_nodes(file.entries.len() / 4);
        for token in file.root().descendants_of(IDENT) {
            let name = names.name(token.text());
            names.mention(name, token.index);
        }
        let mut globs = FxHashMap::<u32, Vec<u32>>::default();
        for node in file.root().descendants() {
            let Some(scope) = scope_of(node) else { continue };
            let globs = globs.entry(scope.index).or_default();
            if node.is(USE_TREE) && node.child(STAR).is_some() {
                globs.push(node.index);
            } else {
                let name = names.name(node.bound_name());
                names.bind(name, scope.index, node.index);
            }
        }
        Self { names: names.finish(), globs }
    }
}

#[inline]
fn scope_of(node: Node) -> Option<Node> {
    let scopes: &[_] = match node.kind() {
        USE_TREE if node.child(USE_TREE_LIST).is_none() => return Some(node.enclosing(USE)?.parent()),
        STRUCT | ENUM | UNION | TRAIT | TYPE_ALIAS | FN | CONST | STATIC | MODULE | EXTERN_CRATE => {
            return Some(node.parent()).filter(|parent| !parent.is(ASSOC_ITEM_LIST));
        }
        TYPE_PARAM => return Some(node.parent().parent()),
        // A capitalised pattern, such as `None`, names a variant.
        IDENT_PAT if !node.name().starts_with(char::is_uppercase) => {
            &[STMT_LIST, FN, CLOSURE_EXPR, MATCH_ARM, FOR_EXPR, IF_EXPR, WHILE_EXPR, TOKEN_TREE]
        }
        _ => return None,
    };
    node.outer_nodes().find(|ancestor| scopes.contains(&ancestor.kind()))
}

impl<'a> Node<'a> {
    /// The nodes around this one that declare something, and the modules among them even if they do not.
    pub fn outer_scopes(self) -> impl Iterator<Item = Self> {
        self.outer_nodes().filter(|node| node.is(ITEM_LIST) || node.file.scopes.globs.contains_key(&node.index))
    }

    /// What this scope declares under a name.
    pub fn declarations(self, name: &str) -> impl DoubleEndedIterator<Item = Self> + use<'a> {
        let Scopes { names, globs } = &self.file.scopes;
        let name = globs.contains_key(&self.index).then(|| names.find(name)).flatten();
        names.bindings(name, self.index).map(|index| self.file.node(index))
    }

    /// The `use …::*` trees of this scope.
    pub fn globs(self) -> impl Iterator<Item = Self> {
        self.file.scopes.globs.get(&self.index).into_iter().flatten().map(|&index| self.file.node(index))
    }

    /// Whether this is a part of a `use` that imports one name.
    pub fn is_named_import(self) -> bool {
        self.is(USE_TREE) && self.child(USE_TREE_LIST).is_none() && self.child(STAR).is_none()
    }

    /// The name that a declaration or import goes by in its scope.
    pub fn bound_name(self) -> &'a str {
        match (self.child(RENAME), self.name()) {
            (Some(rename), _) => rename.name(),
            (None, "self") if self.is(USE_TREE) => self.enclosing(USE_TREE).map_or("", Node::name),
            (None, name) => name,
        }
    }

    /// For a variable's pattern, the place from which its name means that variable.
    pub fn visible_from(self) -> usize {
        let binder =
            self.outer_nodes().find(|node| matches!(node.kind(), LET_STMT | LET_EXPR | FOR_EXPR | PARAM | MATCH_ARM));
        match binder {
            Some(binder) if matches!(binder.kind(), LET_STMT | LET_EXPR) => binder.end(),
            Some(binder) if binder.is(FOR_EXPR) => binder.body().map_or(self.end(), Node::start),
            _ => self.end(),
        }
    }

    /// The uses of the variable that this pattern binds, as path expressions.
    pub fn uses(self) -> Vec<Self> {
        let mentions = scope_of(self).into_iter().flat_map(|scope| scope.mentions_of(self.name()));
        let paths = mentions.filter_map(|token| token.user_of_name().only(PATH_EXPR));
        paths.filter(|path| path.variable() == Some(self)).collect()
    }

    /// For an expression that is one variable, the pattern that binds it.
    pub fn variable(self) -> Option<Self> {
        let name = self.only(PATH_EXPR)?.text();
        let is_visible = |binding: &Self| binding.is(IDENT_PAT) && binding.visible_from() <= self.start();
        let names = &self.file.scopes.names;
        let name = names.find(name).filter(|&name| names.is_bound(name))?;
        let bindings = |scope: Self| names.bindings(Some(name), scope.index).map(|index| self.file.node(index));
        self.outer_nodes().find_map(|scope| bindings(scope).rev().find(is_visible))
    }

    /// For an expression that is a variable of a plain `let`, that statement.
    pub fn definition(self) -> Option<Self> {
        self.variable()?.parent().only(LET_STMT)
    }
}
