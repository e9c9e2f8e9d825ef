//! Makes a name available, by an import that is there or by a new line. `tidy` merges those lines afterwards.

use super::statements::own_lines;
use super::{List, Patch, free_name};
use crate::python::syntax::{Kind, Node, Role};
use crate::python::{renames, sdk};

impl<'a> Patch<'a, '_> {
    /// The expression for `module.name` at a place.
    pub fn import(&mut self, at: Node<'a>, module: &str, name: &str) -> String {
        let path = format!("{module}.{name}");
        if let Some(local) = self.visible(at, |imported| is_same(imported, &path)) {
            return local.to_owned();
        }
        let is_module = |imported: &str| imported == module && !sdk::is_within(module, "mcp.server");
        if let Some(local) = self.visible(at, is_module) {
            return format!("{local}.{name}");
        }
        let prefix = if sdk::is_sdk_path(module) { "MCP" } else { "_" };
        let local = Some(free_name(at, name)).filter(|free| free == name);
        let local = local.unwrap_or_else(|| free_name(at, &format!("{prefix}{name}")));
        self.add_import(at, module, &import_line(module, name, &local));
        local
    }

    /// The expression for a top-level module, such as `sys`, at a place.
    pub fn import_module(&mut self, at: Node<'a>, module: &str) -> String {
        if let Some(local) = self.visible(at, |imported| imported == module) {
            return local.to_owned();
        }
        let is_shadowed = at.scope_of(module).is_some();
        let local = if is_shadowed { free_name(at, &format!("_{module}")) } else { module.to_owned() };
        let line = if is_shadowed { format!("import {module} as {local}") } else { format!("import {module}") };
        self.add_import(at, module, &line);
        local
    }

    /// Spells a text in which each `{module.name}` is to be imported.
    pub fn spell(&mut self, at: Node<'a>, template: &str) -> String {
        let pieces = template.split(['{', '}']).enumerate();
        let spelled = |(index, piece): (usize, &str)| match piece.rsplit_once('.') {
            Some((module, name)) if index % 2 == 1 => self.import(at, module, name),
            _ => piece.to_owned(),
        };
        pieces.map(spelled).collect()
    }

    /// Takes one name out of its import statement, and the statement too if that was the last.
    pub fn remove_import(&mut self, alias: Node<'a>) {
        let mut list = List::of(alias.parent());
        if list.remove(alias).is_empty() {
            self.remove_statement(alias.parent());
        } else {
            self.add(list.edit());
        }
    }

    fn visible(&self, at: Node<'a>, is_wanted: impl Fn(&str) -> bool) -> Option<&'a str> {
        let fits = |alias: &Node<'a>| {
            let is_whole =
                alias.parent().is(Kind::ImportFrom) || alias.alias_name().is_some() || !alias.name().contains('.');
            is_whole
                && self.model.import_path(*alias).is_some_and(|path| is_wanted(&path))
                && has_run(alias.parent(), at)
                && at.scope_of(alias.local_name()) == Some(alias.scope())
                && alias.variable().all(|binding| binding.is(Kind::Alias))
        };
        at.file.all(Kind::Alias).find(fits).map(Node::local_name)
    }

    /// Puts an import statement where it runs before `at`. One of the SDK goes beside another, which may be lazy or
    /// guarded on purpose.
    pub fn add_import(&mut self, at: Node<'a>, module: &str, line: &str) {
        let mut usable = Vec::from_iter(at.file.all(Kind::Alias).map(Node::parent));
        usable.dedup();
        usable.retain(|&import| has_run(import, at) && own_lines(import).is_some());
        let is_sdk = |import: &&Node| sdk::is_sdk_path(module_of(**import));
        let first_code = at.file.root().body().find(|statement| !is_import(*statement) && !statement.is_docstring());
        let is_leading =
            |import: &&Node| import.parent().is(Kind::Module) && first_code.is_none_or(|code| **import < code);
        let section = |module: &str| self.model.modules.section(at.file.path(), module);
        let group = section(module);
        // Where the SDK is optional, so are the libraries that are installed with it.
        let is_sdk_optional = !usable.iter().filter(is_sdk).any(|import| import.parent().is(Kind::Module));
        let goes_with_sdk = sdk::is_sdk_path(module) || is_sdk_optional && ["jsonschema", "pydantic"].contains(&module);
        let mut peers: Vec<_> = usable.iter().filter(is_sdk).filter(|_| goes_with_sdk).collect();
        if let Some(&&nearest) = peers.last() {
            peers.retain(|import| import.parent() == nearest.parent());
        } else {
            peers.extend(usable.iter().filter(is_leading).filter(|import| section(module_of(**import)) == group));
        }
        let order = (line.starts_with("from"), module);
        let earlier = peers.iter().rfind(|peer| (peer.is(Kind::ImportFrom), module_of(***peer)) <= order);
        let lower = usable.iter().filter(is_leading).rfind(|import| section(module_of(**import)) < group);
        let body = at.file.root().body();
        let _ = match (earlier, peers.first(), lower) {
            (Some(&&earlier), ..) => self.insert_after(earlier, line),
            (None, Some(&&first), _) => self.insert_before(first, line),
            (None, None, Some(&lower)) => self.insert_after(lower, &format!("\n{line}")),
            (None, None, None) => {
                let first = body
                    .clone()
                    .find(|statement| !statement.is_docstring() && statement.name() != "__future__")
                    .unwrap_or(at);
                let gap = if matches!(first.kind(), Kind::Function | Kind::Class) { "\n\n\n" } else { "\n\n" };
                let start = at.file.source.line_at(first.start()).start;
                self.add(at.file.source.at(start..start).replace(format!("{line}{gap}")));
                Some(())
            }
        };
    }
}

pub fn import_line(module: &str, name: &str, local: &str) -> String {
    if name == local {
        format!("from {module} import {name}")
    } else {
        format!("from {module} import {name} as {local}")
    }
}

/// The same SDK class is often imported from another module, or from the one that it is about to leave.
fn is_same(imported: &str, path: &str) -> bool {
    if imported.rsplit('.').next() != path.rsplit('.').next() {
        return false;
    }
    let moved = match renames::change(imported) {
        Some(renames::Change::Moved(moved)) => moved,
        Some(_) => return false,
        None => imported.to_owned(),
    };
    let are_sdk = [&*moved, path].iter().all(|path| sdk::is_sdk_path(path) && !sdk::is_within(path, sdk::SUPPORT));
    moved == path || are_sdk && sdk::type_of(&moved) == sdk::type_of(path)
}

/// Has this import statement always run by the time `at` does?
fn has_run(import: Node, at: Node) -> bool {
    let holder = import.parent();
    let is_in_try = holder.is(Kind::Try) && holder.child(Role::Body).is_some_and(|first| first.role() == import.role());
    let block = if is_in_try { holder } else { import };
    let is_beside = at.ancestors().any(|node| node.parent() == block.parent() && node.role() == block.role());
    is_beside && import.end() <= at.start() && !block.parent().is(Kind::Class)
}

pub fn is_import(statement: Node) -> bool {
    matches!(statement.kind(), Kind::Import | Kind::ImportFrom)
}

fn module_of<'a>(import: Node<'a>) -> &'a str {
    match import.children().next() {
        _ if import.level() > 0 => ".",
        Some(alias) if import.is(Kind::Import) => alias.name(),
        _ => import.name(),
    }
}
