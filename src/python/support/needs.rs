//! The parts that each support module must hold, and the edits that put them there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use super::{Part, is_from_support, placement, template};
use crate::finding::{Edit, Finding, Fix, Location, Safety};
use crate::project::Project;
use crate::python::model::Model;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;
use crate::source::Source;

#[derive(Default)]
pub struct Needs {
    /// By module, with the first import of it.
    modules: BTreeMap<PathBuf, (Location, BTreeSet<Part>)>,
    located: BTreeMap<(PathBuf, usize), Option<PathBuf>>,
}

/// A module that is missing, or lacks a part.
struct Gap<'a> {
    import: &'a Location,
    source: Arc<Source>,
    missing: BTreeSet<Part>,
    text: String,
    is_edited: bool,
}

impl Needs {
    pub fn add<'a>(&mut self, model: &Model<'a>, import: Node<'a>, part: Part) {
        let place = (import.file.path().to_owned(), import.start());
        if let Some(path) = self.located.entry(place).or_insert_with(|| placement::locate(model, import)) {
            self.modules.entry(path.clone()).or_insert_with(|| (import.location(), BTreeSet::new())).1.insert(part);
        }
    }

    /// Whatever is imported from a support module must be in it.
    pub fn add_imported(&mut self, model: &Model) {
        for alias in model.all(Kind::Alias).filter(|&alias| is_from_support(model, alias)) {
            if let Some(&part) = Part::ALL.iter().find(|part| part.export() == alias.name()) {
                self.add(model, alias.parent(), part);
            }
        }
    }

    pub fn floor(&self) -> u64 {
        self.modules.values().flat_map(|(_, parts)| parts).map(|part| part.floor()).max().unwrap_or_default()
    }

    /// Writes the modules that are missing or lack a part, unless the user has edited them.
    pub fn edits(&self, project: &Project) -> Vec<Edit> {
        self.gaps(project).filter(|gap| !gap.is_edited).map(|gap| gap.edit()).collect()
    }

    /// While fixes are being applied, a gap that `edits` will close is no finding.
    pub fn findings(&self, project: &Project, is_being_fixed: bool) -> Vec<Finding> {
        self.gaps(project).filter(|gap| gap.is_edited || !is_being_fixed).map(|gap| gap.finding()).collect()
    }

    fn gaps<'a>(&'a self, project: &'a Project) -> impl Iterator<Item = Gap<'a>> {
        let is_read = self.modules.values().any(|(_, parts)| parts.contains(&Part::RequestCtx));
        let shared = BTreeSet::from_iter((is_read && self.modules.len() > 1).then_some(Part::SharedRequestCtx));
        self.modules.iter().filter_map(move |(path, (import, wanted))| {
            let source = project.sources.get(path).cloned().unwrap_or_else(|| Source::new(path, ""));
            let (held, wanted) = (template::parts_of(source.text()), wanted | &shared);
            let missing = &wanted - &held;
            (!missing.is_empty()).then(|| {
                let is_edited = project.sources.contains_key(path) && !is_same_code(source.text(), &held);
                Gap { import, text: template::render(&(&held | &wanted)), source, missing, is_edited }
            })
        })
    }
}

/// A formatter's changes are not edits.
fn is_same_code(text: &str, parts: &BTreeSet<Part>) -> bool {
    let letters = |text: &str| -> Vec<char> {
        let mut letters: Vec<_> = text.chars().filter(|it| !it.is_whitespace() && !"(),'\"".contains(*it)).collect();
        // Imports may be in another order.
        letters.sort_unstable();
        letters
    };
    letters(text) == letters(&template::render(parts))
}

impl Gap<'_> {
    fn edit(&self) -> Edit {
        self.source.at(0..self.source.text().len()).replace(&self.text)
    }

    fn finding(&self) -> Finding {
        let file = self.source.path().file_name().unwrap_or_default().to_string_lossy();
        let names = Vec::from_iter(self.missing.iter().map(|part| format!("`{}`", part.name()))).join(", ");
        let message = match self.source.text() {
            "" => format!("the support module `{file}` is missing"),
            _ => format!("the support module `{file}` lacks {names}"),
        };
        let (help, safety) = match self.is_edited {
            true => ("it has been edited: write it afresh with `--unsafe-fixes`, then redo the edits", Safety::Unsafe),
            false => ("write it with `--fix`", Safety::Safe),
        };
        let finding = Finding::error(Rule::IncompleteSupportModule, self.import.clone(), message);
        finding.help(help).fix(Fix::new(safety, [self.edit()]))
    }
}
