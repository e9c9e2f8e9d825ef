//! The one module that holds the functions by which questions are replayed, and how other modules import them.

use std::cmp::Reverse;
use std::path::Path;

use rustc_hash::FxHashSet;

use super::find::Question;
use super::replay::{self, ASKER, DECORATOR, PRIVATE_NAMES};
use crate::python::model::{Model, Value};
use crate::python::patch::Patch;
use crate::python::syntax::{File, Kind, Node};

/// The module that has them already, or else one that asks. It must be one that all `users` can import.
pub fn choose<'a>(model: &Model<'a>, all: &[Question<'a>], users: &[Node<'a>]) -> Option<&'a File> {
    let existing = model.named(ASKER).filter(|&function| replay::is_asker(function)).map(|function| function.file);
    let is_free =
        |file: &&File| [ASKER, DECORATOR].iter().chain(&PRIVATE_NAMES).all(|name| file.named(name).next().is_none());
    let mut asking: Vec<_> =
        all.iter().filter(|question| replay::applies_to(question)).map(|question| question.method.node.file).collect();
    asking.dedup_by_key(|file| file.path());
    // A helper's module comes before the modules that import it.
    asking.sort_by_cached_key(|file| Reverse(model.files.iter().filter(|other| imports(model, other, file)).count()));
    let can_use = |user: &Node<'a>, home: &'a File| {
        let is_other_name = |name: &&str| user.file.root().bindings(name).any(|binding| !binding.is(Kind::Alias));
        user.file.path() == home.path()
            || module_name(model, user.file, home).is_some() && ![ASKER, DECORATOR].iter().any(is_other_name)
    };
    existing.chain(asking.into_iter().filter(is_free)).find(|home| users.iter().all(|user| can_use(user, home)))
}

/// The expression for one of the functions at a place.
pub fn import<'a>(patch: &mut Patch<'a, '_>, at: Node<'a>, home: &'a File, name: &str) -> String {
    let (model, module) = (patch.model, at.file.root());
    if at.file.path() == home.path() || module.bindings(name).next().is_some() {
        return name.to_owned();
    }
    let earlier = module.body().take_while(|statement| statement.end() <= at.start());
    let mut aliases = earlier
        .filter(|statement| matches!(statement.kind(), Kind::Import | Kind::ImportFrom))
        .flat_map(Node::children);
    if let Some(alias) = aliases.find(|&alias| model.values(alias).iter().any(|&value| is_module(value, home))) {
        return format!("{}.{name}", alias.local_name());
    }
    let dotted = module_name(model, at.file, home).unwrap_or_default();
    match import_from(model, at.file, home).filter(|import| import.end() <= at.start()) {
        Some(import) => _ = patch.insert_after(import, &format!("from {dotted} import {name}")),
        None => patch.add_import(at.top_statement(), &dotted, &format!("from {dotted} import {name}")),
    }
    name.to_owned()
}

fn is_module(value: Value, file: &File) -> bool {
    matches!(value, Value::Module(place) if place.file == Some(file.path()))
}

/// A statement at the top of `importer` that takes names from `home`.
fn import_from<'a>(model: &Model<'a>, importer: &'a File, home: &File) -> Option<Node<'a>> {
    let mut imports = importer.root().body().filter(|statement| statement.is(Kind::ImportFrom));
    imports.find(|&import| model.imported_module(import).is_some_and(|module| is_module(module, home)))
}

/// How `importer` names `home` after `from`. `None` if it cannot, or if a new import would close a circle.
fn module_name<'a>(model: &Model<'a>, importer: &'a File, home: &'a File) -> Option<String> {
    if let Some(import) = import_from(model, importer, home) {
        return Some(format!("{}{}", ".".repeat(import.level()), import.name()));
    }
    let module = home.path().with_extension("");
    let module = if module.ends_with("__init__") { module.parent()? } else { &module };
    let packages = module.ancestors().skip(1).take_while(|folder| model.modules.is_package(folder));
    let mut parts: Vec<_> =
        std::iter::once(module).chain(packages).map(|part| part.file_name()?.to_str()).collect::<Option<_>>()?;
    parts.reverse();
    let dotted = parts.join(".");
    let is_found =
        model.modules.resolve(importer.path(), 0, &dotted).is_some_and(|place| place.file == Some(home.path()));
    (is_found && !imports(model, home, importer)).then_some(dotted)
}

/// Does loading one file load another, directly or not? The packages around it are being loaded already.
fn imports<'a>(model: &Model<'a>, importer: &'a File, imported: &File) -> bool {
    let is_own_package = |path: &Path| {
        path.ends_with("__init__.py") && path.parent().is_some_and(|folder| importer.path().starts_with(folder))
    };
    let (mut pending, mut seen) = (vec![importer], FxHashSet::default());
    while let Some(file) = pending.pop() {
        let loaded =
            model.modules.imported_by(file).into_iter().filter(|&path| !is_own_package(path) && seen.insert(path));
        pending.extend(loaded.filter_map(|path| model.file(path)));
    }
    seen.contains(imported.path())
}
