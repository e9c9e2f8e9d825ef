//! Drops the imports that the fixes left unused.

use crate::finding::Edit;
use crate::python::model::Model;
use crate::python::patch::{List, Patch};
use crate::python::renames::{self, Change};
use crate::python::syntax::{File, Kind, Node};

pub fn removals<'a>(model: &Model<'a>, before: &File, after: &'a File) -> Vec<Edit> {
    let mut patch = Patch::new(model);
    let mut emptied = Vec::new();
    for import in after.all(Kind::ImportFrom).chain(after.all(Kind::Import)) {
        let unused = Vec::from_iter(import.children().filter(|&alias| is_newly_unused(model, before, alias)));
        if unused.is_empty() {
            continue;
        }
        let mut list = List::of(import);
        for &alias in &unused {
            list.remove(alias);
        }
        if !list.is_empty() {
            patch.add(list.edit());
        } else if !may_be_imported_for_effect(model, import) {
            emptied.push(import);
        }
    }
    let is_emptied_guard = |guard: &Node<'a>| {
        let mut parts = guard.children();
        parts.next().is_some_and(|test| test.name() == "TYPE_CHECKING") && parts.all(|part| emptied.contains(&part))
    };
    let guards = Vec::from_iter(after.all(Kind::If).filter(is_emptied_guard));
    emptied.retain(|import| !guards.contains(&import.parent()));
    patch.remove_statements(&[emptied, guards].concat());
    patch.into_edits()
}

fn is_newly_unused<'a>(model: &Model<'a>, before: &File, alias: Node<'a>) -> bool {
    let name = alias.local_name();
    if name == "*" || alias.parent().name() == "__future__" || is_read(alias) {
        return false;
    }
    // An import that was never read is there for another reason, such as to ask whether the module is installed.
    let namesakes = Vec::from_iter(before.all(Kind::Alias).filter(|old| old.local_name() == name));
    let was_unread = if namesakes.is_empty() {
        before.all(Kind::Alias).any(|old| !is_read(old) && is_renamed_to(model, old, alias))
    } else {
        !namesakes.into_iter().all(is_read)
    };
    !was_unread && !model.is_exported(alias)
}

fn is_read(alias: Node) -> bool {
    alias.reads().next().is_some()
}

/// Loading a module of the project may register tools, so the file must go on loading it.
fn may_be_imported_for_effect<'a>(model: &Model<'a>, import: Node<'a>) -> bool {
    let is_loaded_elsewhere = |path| {
        let mut others = import.file.all(Kind::Alias).filter(|other| other.parent() != import && is_read(*other));
        others.any(|other| other.parent().parent().is_root() && model.modules.loaded_by(other).contains(&path))
    };
    let own = import.children().filter(|&alias| model.import_path(alias).is_none());
    !import.is_type_checking_only() && !own.flat_map(|alias| model.modules.loaded_by(alias)).all(is_loaded_elsewhere)
}

fn is_renamed_to<'a>(model: &Model<'a>, old: Node, new: Node<'a>) -> bool {
    let module = if old.parent().is(Kind::ImportFrom) { format!("{}.", old.parent().name()) } else { String::new() };
    let change = renames::change(&format!("{module}{}", old.name()));
    change.is_some_and(|change| Some(change) == model.import_path(new).map(Change::Moved))
}
