//! A support module that a project has: which parts it holds, and which of them the user has edited.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::definitions::{self, Definition, Digests, comments};
use super::part::{Part, with_dependencies};
use super::{placement, template};
use crate::finding::Edit;
use crate::python::model::Model;
use crate::python::patch::List;
use crate::python::sdk::support_file::HEADER;
use crate::python::syntax::{File, Kind, Node};

pub struct Modules<'a> {
    by_path: BTreeMap<&'a Path, Module<'a>>,
    located: RefCell<FxHashMap<Node<'a>, Option<PathBuf>>>,
}

impl<'a> Modules<'a> {
    pub fn of(model: &Model<'a>) -> Self {
        let by_path = model.support_files.iter().map(|&file| (file.path(), Module::read(file))).collect();
        Self { by_path, located: RefCell::default() }
    }

    pub fn all(&self) -> impl Iterator<Item = &Module<'a>> {
        self.by_path.values()
    }

    pub fn at(&self, path: &Path) -> Option<&Module<'a>> {
        self.by_path.get(path)
    }

    /// The file that an import from a support module stands for, whether or not it exists yet.
    pub fn path_of(&self, model: &Model<'a>, import: Node<'a>) -> Option<PathBuf> {
        self.located.borrow_mut().entry(import).or_insert_with(|| placement::locate(model, import)).clone()
    }
}

pub struct Module<'a> {
    pub file: &'a File,
    pub parts: BTreeSet<Part>,
    pub edited_parts: BTreeSet<Part>,
    /// The module holds a definition, an import or a comment that is the user's.
    pub has_additions: bool,
    definitions: Vec<Definition<'a>>,
}

impl<'a> Module<'a> {
    pub fn read(file: &'a File) -> Self {
        let definitions = definitions::definitions(file);
        let is_defined = |name: String| definitions.iter().any(|definition| definition.name == name);
        let mut parts = template::listed_parts(file.text());
        parts.retain(|part| part.method().is_none_or(is_defined));
        let expected = definitions::expected(&parts);
        let added_imports = definitions::added_imports(file);
        let is_users = |definition: &&Definition| {
            !has_expected_digest(definition, &expected)
                || added_imports.iter().any(|alias| definition.mentions(alias.local_name()))
        };
        let users: Vec<_> = definitions.iter().filter(is_users).collect();
        let is_edited = |name: &String| !is_defined(name.clone()) || users.iter().any(|own| bears_on(own, name));
        let has_edit = |&part: &Part| definitions::expected(&with_dependencies(&[part].into())).keys().any(is_edited);
        let mut edited_parts: BTreeSet<_> = parts.iter().copied().filter(has_edit).collect();
        // A class with a member of the user's has to stay, though its other members can go.
        let classes = users.iter().filter_map(|own| own.name.split_once('.'));
        edited_parts.extend(classes.filter_map(|(class, _)| Part::exported_as(class)));
        let has_additions = !users.is_empty() || !added_imports.is_empty() || has_added_remarks(file, &definitions);
        Self { file, parts, edited_parts, has_additions, definitions }
    }

    pub fn is_unedited(&self) -> bool {
        self.edited_parts.is_empty() && !self.has_additions
    }

    /// The edit that writes an unedited module again, if this release would write a part otherwise.
    pub fn update(&self) -> Option<Edit> {
        self.rewritten(&self.parts).filter(|_| self.definitions.iter().any(Definition::is_earlier_form))
    }

    fn rewritten(&self, parts: &BTreeSet<Part>) -> Option<Edit> {
        let source = &self.file.source;
        let loses_nothing = self.is_unedited() && parts.iter().all(|&part| definitions::is_still_written(part));
        loses_nothing.then(|| source.at(0..source.text().len()).replace(template::render(parts)))
    }

    /// The edits that leave only these parts. `None` if code that stays depends on code that would go.
    pub fn reduced_to(&self, parts: &BTreeSet<Part>) -> Option<Vec<Edit>> {
        let source = &self.file.source;
        if let Some(whole) = self.rewritten(parts) {
            return Some(vec![whole]);
        }
        let (before, after) = (definitions::expected(&self.parts), definitions::expected(parts));
        let would_change = |definition: &Definition| {
            has_expected_digest(definition, &before) && !has_expected_digest(definition, &after)
        };
        // `request_ctx` is assigned once by each of two parts.
        let is_still_defined =
            |name: &str| self.definitions.iter().any(|other| other.name == name && has_expected_digest(other, &after));
        let goes = |definition: &&Definition| {
            would_change(definition) && (!after.contains_key(&definition.name) || is_still_defined(&definition.name))
        };
        let (going, staying): (Vec<_>, Vec<_>) = self.definitions.iter().partition(goes);
        let lost_names = Vec::from_iter(going.iter().map(|gone| &gone.name).filter(|name| !is_still_defined(name)));
        let loses_a_name = |kept: &Definition| lost_names.iter().any(|name| kept.mentions(name));
        if staying.iter().any(|kept| would_change(kept) || loses_a_name(kept)) {
            return None;
        }
        let deletions = going.iter().map(|gone| source.at(gone.lines.clone()).delete());
        let imports = self.file.root().body().filter_map(|statement| without_unread_names(statement, &going));
        Some(deletions.chain(imports).chain([self.new_header(parts)?]).collect())
    }

    fn new_header(&self, parts: &BTreeSet<Part>) -> Option<Edit> {
        let text = self.file.text();
        let start = text.find(HEADER)?;
        let later_lines = text[start..].lines().skip(1).take_while(|line| is_list_of_parts(line));
        let length = HEADER.len() + later_lines.map(|line| line.len() + 1).sum::<usize>();
        Some(self.file.source.at(start..start + length).replace(template::header(parts)))
    }
}

fn has_expected_digest(definition: &Definition, expected: &Digests) -> bool {
    expected.get(&definition.name).is_some_and(|digests| digests.contains(&definition.digest))
}

/// Does the user's definition replace the one of this name, or use it?
fn bears_on(own: &Definition, name: &str) -> bool {
    let Some((class, member)) = name.split_once('.') else { return own.name == name || own.mentions(name) };
    // The two server classes have members of the same names.
    let is_of_other_class = own.name.split_once('.').is_some_and(|(own_class, _)| own_class != class);
    own.name == name || !is_of_other_class && own.mentions(member)
}

fn is_list_of_parts(line: &str) -> bool {
    line.strip_prefix("# ").is_some_and(|names| names.split_whitespace().all(|name| Part::named(name).is_some()))
}

/// Has the user changed the docstring, or written a comment outside the definitions?
fn has_added_remarks(file: &File, definitions: &[Definition]) -> bool {
    let text = file.text();
    let first = definitions.first().map_or(text.len(), |definition| definition.lines.start);
    let last = definitions.last().map_or(text.len(), |definition| definition.lines.end);
    let outside = text[..first].lines().chain(text[last..].lines());
    let mut remarks = outside.filter(|line| !line.starts_with(HEADER) && !is_list_of_parts(line)).flat_map(comments);
    let docstring = file.root().body().next().filter(|statement| statement.is_docstring());
    remarks.any(|remark| !comments(template::preamble()).any(|known| known == remark))
        || docstring.is_some_and(|docstring| !template::preamble().starts_with(docstring.text()))
}

/// Takes out of an import the names that only these definitions read.
fn without_unread_names(import: Node, going: &[&Definition]) -> Option<Edit> {
    let is_going = |read: Node| going.iter().any(|gone| gone.lines.contains(&read.start()));
    let aliases = import.children().filter(|child| child.is(Kind::Alias));
    let unread: Vec<_> =
        aliases.filter(|alias| alias.reads().next().is_some() && alias.reads().all(is_going)).collect();
    unread.first()?;
    let mut list = List::of(import);
    for alias in unread {
        list.remove(alias);
    }
    if !list.is_empty() {
        return Some(list.edit());
    }
    let source = &import.file.source;
    Some(source.at(source.line_at(import.start()).start..source.line_at(import.end()).end + 1).delete())
}

#[cfg(test)]
mod tests;
