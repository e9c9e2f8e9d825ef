//! What a path means, through every form of `use`.

use super::Model;
use crate::rust::api::NAMES;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

#[derive(Clone, PartialEq)]
pub enum Meaning<'a> {
    /// A path from the root of another crate. Its first segment is `rmcp` whatever the manifest calls that.
    Foreign(Vec<&'a str>),
    Module(Node<'a>),
    /// An item, type parameter or variable of the project.
    Own(Node<'a>),
    /// A variant or associated item of one of the project's types.
    Member(Node<'a>, &'a str),
}

#[derive(Clone)]
pub struct Resolved<'a> {
    pub meaning: Meaning<'a>,
    /// The imports and aliases that its last segment came through, innermost last.
    pub route: Vec<Node<'a>>,
}

/// Something of rmcp.
#[derive(Clone)]
pub struct Api<'a> {
    pub module: String,
    /// The name that rmcp gave it in the release that the code was written for.
    pub written: &'a str,
    /// The name by which rules know it.
    pub name: &'a str,
    pub member: Option<&'a str>,
}

impl<'a> Resolved<'a> {
    pub(super) fn direct(meaning: Meaning<'a>) -> Self {
        Self { meaning, route: Vec::new() }
    }

    fn through(mut self, step: Node<'a>) -> Self {
        self.route.push(step);
        self
    }

    pub fn api(&self) -> Option<Api<'a>> {
        let Meaning::Foreign(path) = &self.meaning else { return None };
        let ["rmcp", rest @ ..] = path.as_slice() else { return None };
        let at = rest.iter().position(|segment| segment.starts_with(char::is_uppercase));
        let at = at.unwrap_or(rest.len().saturating_sub(1));
        let written = rest.get(at).copied().unwrap_or_default();
        let member = rest.get(at + 1).copied();
        Some(Api { module: rest[..at].join("::"), written, name: NAMES.canonical(written), member })
    }
}

impl<'a> Model<'a> {
    pub fn api(&self, path: Node<'a>) -> Option<Api<'a>> {
        self.resolve(path)?.api()
    }

    pub fn is(&self, path: Node<'a>, name: &str) -> bool {
        self.api(path).is_some_and(|api| api.name == name && api.member.is_none())
    }

    pub fn resolve(&self, path: Node<'a>) -> Option<Resolved<'a>> {
        let name = path.name();
        if let Some(qualifier) = path.path().or_else(|| prefix_in_use(path)) {
            return self.deeper(|| self.select(self.resolve(qualifier)?, name));
        }
        let module = || self.module_around(path);
        Some(Resolved::direct(match name {
            "" => return None,
            "crate" | "$crate" => Meaning::Module(self.crate_root(path)),
            "self" if path.parent().is(PATH_EXPR) => return None,
            "self" => Meaning::Module(module()),
            "super" => Meaning::Module(self.parent_module(module())?),
            "Self" => {
                let own = path.enclosing(IMPL)?.declared_type()?.path().filter(|own| !own.contains(path))?;
                return Some(self.deeper(|| self.resolve(own))?.through(own));
            }
            _ if path.text().starts_with("::") => self.dependency(path, name)?,
            _ => match path.parent().variable() {
                Some(binding) => Meaning::Own(binding),
                None => return self.lookup_path(path, name),
            },
        }))
    }

    fn lookup_path(&self, path: Node<'a>, name: &'a str) -> Option<Resolved<'a>> {
        let is_prefix = matches!(path.parent().kind(), PATH | USE_TREE);
        // A crate's name is rarely hidden by a glob, and asking that of the globs would go in circles.
        if is_prefix
            && path.outer_scopes().all(|scope| scope.declarations(name).all(|own| !names_module(own, path)))
            && let Some(found) = self.dependency(path, name)
        {
            return Some(Resolved::direct(found));
        }
        self.lookup(path, name)
    }

    /// What a name that is not a variable means at a place.
    pub fn lookup(&self, place: Node<'a>, name: &'a str) -> Option<Resolved<'a>> {
        for scope in place.outer_scopes() {
            if (scope.declarations(name).next().is_some() || scope.globs().next().is_some())
                && let Some(found) = self.find(scope, name)
            {
                return Some(found);
            }
            if scope.is(ITEM_LIST) {
                return None;
            }
        }
        let inclusion = self.declaration_of(place.file.root())?.only(MACRO_CALL)?;
        self.deeper(|| self.lookup(inclusion, name))
    }

    /// Whether a name of rmcp means something else at a place, or may: a glob of another crate can bring in anything.
    pub fn is_taken(&self, place: Node<'a>, name: &'a str) -> bool {
        let is_unexplained = |token: Node<'a>| {
            let path = token.named_node().parent();
            let is_plain_name = path.is(PATH) && path.path().is_none() && path.enclosing(USE).is_none();
            is_plain_name && self.resolve(path).is_none()
        };
        match self.lookup(place, name) {
            Some(found) => found.api().is_none_or(|api| api.name != NAMES.canonical(name)),
            None => self.module_around(place).mentions_of(name).any(is_unexplained),
        }
    }

    pub(super) fn select(&self, owner: Resolved<'a>, name: &'a str) -> Option<Resolved<'a>> {
        Some(Resolved::direct(match owner.meaning {
            _ if name == "self" => return Some(owner),
            Meaning::Module(module) if name == "super" => Meaning::Module(self.parent_module(module)?),
            Meaning::Module(module) => return self.find(module, name),
            Meaning::Foreign(path) if path == ["rmcp"] && ["schemars", "serde", "serde_json"].contains(&name) => {
                Meaning::Foreign(vec![name])
            }
            Meaning::Foreign(path) => Meaning::Foreign([path, vec![name]].concat()),
            Meaning::Own(item) if item.is(TYPE_ALIAS) => {
                return self.deeper(|| self.select(self.resolve(item.declared_type()?.path()?)?, name));
            }
            Meaning::Own(item) => Meaning::Member(item, name),
            Meaning::Member(..) => return None,
        }))
    }

    /// What one scope declares or imports under a name.
    pub(super) fn find(&self, scope: Node<'a>, name: &'a str) -> Option<Resolved<'a>> {
        if let Some(known) = self.names.borrow().get(&(scope, name)) {
            return known.clone();
        }
        // Imports that go in a circle meet this entry.
        self.names.borrow_mut().insert((scope, name), None);
        let found = self.deeper(|| {
            let mut own = scope.declarations(name).filter(|own| !own.is(IDENT_PAT)).peekable();
            if own.peek().is_some() {
                return own.find_map(|declaration| self.meaning_of(declaration));
            }
            let all = self.through_globs(scope, name);
            // Where both have the name, the code was written before rmcp had it.
            all.iter().find(|found| found.api().is_none()).or(all.first()).cloned()
        });
        self.names.borrow_mut().insert((scope, name), found.clone());
        found
    }

    fn meaning_of(&self, declaration: Node<'a>) -> Option<Resolved<'a>> {
        Some(Resolved::direct(match declaration.kind() {
            MODULE => Meaning::Module(self.module_of(declaration)?),
            EXTERN_CRATE => self.dependency(declaration, declaration.name())?,
            USE_TREE => {
                // What cannot be followed still hides the globs.
                let unknown = || Resolved::direct(Meaning::Foreign(vec!["", declaration.name()]));
                return Some(self.resolve(declaration.path()?).unwrap_or_else(unknown).through(declaration));
            }
            _ => Meaning::Own(declaration),
        }))
    }

    fn dependency(&self, place: Node<'a>, name: &'a str) -> Option<Meaning<'a>> {
        let foreign = |name| Some(Meaning::Foreign(vec![name]));
        if ["std", "core", "alloc"].contains(&name) {
            return foreign("std");
        }
        let Some(package) = self.package(place) else { return foreign(name).filter(|_| name == "rmcp") };
        let is_alias = |item: &&Node<'a>| item.bound_name() == name && self.crate_root(place) == item.file.root();
        let name = self.renamed_crates.iter().find(is_alias).map_or(name, |item| item.name());
        let dependency = package.dependencies.iter().find(|dependency| dependency.import_name == name);
        let sibling = self.cargo.packages.iter().find(|other| match dependency {
            Some(dependency) => dependency.package == other.name && dependency.source.is_some(),
            None => other.library_name == name,
        });
        match (dependency, sibling.and_then(|sibling| self.file_root(&sibling.library))) {
            (Some(dependency), _) if ["rmcp", "rmcp-macros"].contains(&dependency.package.as_str()) => foreign("rmcp"),
            (_, Some(root)) => Some(Meaning::Module(root)),
            (dependency, None) => dependency.and(foreign(name)),
        }
    }

    /// What a literal or pattern is of, through the project's type aliases too.
    pub fn api_behind(&self, path: Node<'a>) -> Option<Api<'a>> {
        self.api(path).or_else(|| self.deeper(|| self.api_behind(self.alias_target(path)?.path()?)))
    }

    /// The item, type parameter or variable of the project that a path names.
    pub fn own(&self, path: Node<'a>) -> Option<Node<'a>> {
        match self.resolve(path)?.meaning {
            Meaning::Own(item) => Some(item),
            _ => None,
        }
    }

    /// The type behind a path that names one of the project's aliases.
    pub fn alias_target(&self, path: Node<'a>) -> Option<Node<'a>> {
        self.own(path)?.only(TYPE_ALIAS)?.declared_type()
    }
}

/// For the first segment of `b::c` in `use a::{b::c}`, the path `a`.
fn prefix_in_use(path: Node) -> Option<Node> {
    let tree = path.outer_nodes().find(|node| !node.is(PATH))?.only(USE_TREE)?;
    tree.outer_nodes().filter(|node| node.is(USE_TREE)).find_map(Node::path)
}

/// Whether a declaration may give a module's name to the first segment of a path.
fn names_module(declaration: Node, path: Node) -> bool {
    match declaration.kind() {
        MODULE => true,
        USE_TREE => !declaration.enclosing(USE).is_some_and(|item| item.contains(path)),
        _ => false,
    }
}
