//! The parts that each support module must hold, and the edits that put them there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::definitions::is_still_written;
use super::part::{Part, quoted_names};
use super::{Modules, imported_names, template};
use crate::finding::{Edit, Finding, Fix, Location, Safety};
use crate::project::Project;
use crate::python::model::Model;
use crate::python::syntax::Node;
use crate::rule::Rule;
use crate::source::Source;

#[derive(Default)]
pub struct Needs {
    by_module: BTreeMap<PathBuf, Need>,
}

struct Need {
    /// The first import of the module.
    import: Location,
    wanted: BTreeSet<Part>,
    /// The classes that are imported from it, whether or not anything needs more than the SDK's own.
    classes: BTreeSet<Part>,
    held: BTreeSet<Part>,
    is_edited: bool,
}

/// A module that is missing, or lacks a part.
struct Gap<'a> {
    need: &'a Need,
    source: Arc<Source>,
    missing: BTreeSet<Part>,
}

impl Needs {
    /// Whatever is imported from a support module must be in it.
    pub fn of_imports<'a>(model: &Model<'a>, modules: &Modules<'a>) -> Self {
        let mut needs = Self::default();
        for alias in imported_names(model) {
            let Some(part) = Part::exported_as(alias.name()) else { continue };
            let Some(need) = needs.of_module(model, modules, alias.parent()) else { continue };
            let is_class = [Part::HighLevel, Part::LowLevel].contains(&part);
            if is_class { &mut need.classes } else { &mut need.wanted }.insert(part);
        }
        needs
    }

    pub fn add<'a>(&mut self, model: &Model<'a>, modules: &Modules<'a>, import: Node<'a>, part: Part) {
        if let Some(need) = self.of_module(model, modules, import) {
            need.wanted.insert(part);
        }
    }

    fn of_module<'a>(&mut self, model: &Model<'a>, modules: &Modules<'a>, import: Node<'a>) -> Option<&mut Need> {
        let path = modules.path_of(model, import)?;
        let module = modules.at(&path);
        let new_need = || Need {
            import: import.location(),
            wanted: BTreeSet::new(),
            classes: BTreeSet::new(),
            held: module.map(|module| module.parts.clone()).unwrap_or_default(),
            is_edited: module.map_or(model.project.sources.contains_key(&path), |module| !module.is_unedited()),
        };
        Some(self.by_module.entry(path.clone()).or_insert_with(new_need))
    }

    /// The parts of this module that do something which the project relies on.
    pub fn wanted_from(&self, path: &Path) -> BTreeSet<Part> {
        let mut wanted = self.by_module.get(path).map(|need| need.wanted.clone()).unwrap_or_default();
        let is_variable_read = self.by_module.values().any(|need| need.wanted.contains(&Part::RequestCtx));
        if is_variable_read && self.by_module.len() > 1 {
            wanted.insert(Part::SharedRequestCtx);
        }
        wanted
    }

    pub fn floor(&self) -> u64 {
        let parts = self.by_module.values().flat_map(|need| &need.wanted);
        parts.map(|part| part.floor()).max().unwrap_or_default()
    }

    /// Writes the modules that are missing or lack a part, where that loses nothing.
    pub fn edits(&self, project: &Project) -> Vec<Edit> {
        self.gaps(project).filter_map(|gap| gap.safe_fix()).flat_map(|fix| fix.edits).collect()
    }

    /// While fixes are being applied, a gap that `edits` will close is no finding.
    pub fn findings(&self, project: &Project, is_being_fixed: bool) -> Vec<Finding> {
        self.gaps(project).filter(|gap| !is_being_fixed || gap.safe_fix().is_none()).map(|gap| gap.finding()).collect()
    }

    fn gaps<'a>(&'a self, project: &'a Project) -> impl Iterator<Item = Gap<'a>> {
        self.by_module.iter().filter_map(move |(path, need)| {
            let missing = &(&self.wanted_from(path) | &need.classes) - &need.held;
            let source = project.sources.get(path).cloned().unwrap_or_else(|| Source::new(path, ""));
            (!missing.is_empty()).then_some(Gap { need, source, missing })
        })
    }
}

impl Gap<'_> {
    fn fix(&self) -> Option<Fix> {
        let parts = &self.need.held | &self.missing;
        let safety = if self.need.is_edited { Safety::Unsafe } else { Safety::Safe };
        let rewrite = || self.source.at(0..self.source.text().len()).replace(template::render(&parts));
        parts.iter().all(|&part| is_still_written(part)).then(|| Fix::new(safety, [rewrite()]))
    }

    fn safe_fix(&self) -> Option<Fix> {
        self.fix().filter(|fix| fix.safety == Safety::Safe)
    }

    fn finding(&self) -> Finding {
        let file = self.source.path().file_name().unwrap_or_default().to_string_lossy();
        let message = match self.source.text() {
            "" => format!("the support module `{file}` is missing"),
            _ => format!("the support module `{file}` lacks {}", quoted_names(&self.missing)),
        };
        let fix = self.fix();
        let help = match fix.as_ref().map(|fix| fix.safety) {
            Some(Safety::Safe) => "write it with `--fix`",
            Some(Safety::Unsafe) => "it has been edited: write it afresh with `--unsafe-fixes`, then redo the edits",
            None => "restore it from version control, or move the code that needs it to the SDK's own API",
        };
        Finding::error(Rule::IncompleteSupportModule, self.need.import.clone(), message).help(help).fix(fix)
    }
}
