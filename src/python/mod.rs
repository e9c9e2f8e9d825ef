//! Python: parsing, the model of a project, and the rules for `mcp` 1.x to 2.x.

mod encoding;
mod files;
mod floors;
mod language;
mod last_run;
mod load;
mod manifest;
mod model;
mod modules;
mod origin;
mod outline;
mod patch;
mod pin;
mod planner;
mod renames;
mod root;
mod rules;
mod sdk;
mod style;
mod support;
mod survey;
mod syntax;
#[cfg(test)]
mod tests;
mod tidy;
mod toolchain;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use bumpalo::Bump;

use crate::finding::{Edit, Location, Problem};
use crate::language::{Analysis, Checker};
use crate::project::Project;
use crate::rule::Rule;
use crate::source::Source;
use files::is_python_source;
pub use language::PythonLanguage;
use last_run::LastRun;
use load::Loader;
use manifest::{Code, Declared, Files, Installs, Usage};
use model::{Installed, Model};
use modules::Modules;
use origin::Origin;
use rules::Context;
use style::Styles;
use syntax::File;

#[derive(Default)]
struct PythonChecker {
    loader: Loader,
    /// The files of the first check, by path.
    originals: Vec<Arc<File>>,
    installed: Installed,
    last_run: Option<LastRun>,
    styles: Styles,
    layout: tidy::Layout,
    /// Decided at the first check, since fixes make every project look new.
    origin: Option<Origin>,
    /// What the support modules must hold, as of the last check.
    needs: support::Needs,
    /// Parse the files that cannot matter too.
    reads_all: bool,
    /// The outside modules that the code imported before any fix.
    first_imports: Option<BTreeSet<String>>,
    /// The version of 1.x from which an earlier run moved the project.
    recalled_version: Option<String>,
}

/// What the project ran on, by its code and manifests, or by what an earlier run stored.
fn origin_of(model: &Model, declared: Declared, imports: &BTreeMap<String, Location>, stored: Option<&str>) -> Origin {
    let fastmcp_majors = imports.contains_key("fastmcp").then(|| rules::fastmcp::majors(model));
    let origin = Origin::of(model, declared, fastmcp_majors);
    if let Some(version) = stored {
        return origin.moved_from(version);
    }
    let is_old = origin.code == Code::Neutral && rules::uses_old_api(&Context::new(model, &origin));
    if is_old { Origin { code: Code::Old, ..origin } } else { origin }
}

impl PythonChecker {
    /// The tree of a file before any fix. That of a new file is empty.
    fn original_of(&self, original: &Project, path: &Path) -> Option<Arc<File>> {
        if let Ok(index) = self.originals.binary_search_by(|file| file.path().cmp(path)) {
            return Some(Arc::clone(&self.originals[index]));
        }
        let source = original.sources.get(path).cloned().unwrap_or_else(|| Source::new(path, ""));
        File::parse(&source).ok().map(Arc::new)
    }
}

impl Checker for PythonChecker {
    fn check(&mut self, project: &Project) -> Analysis {
        sdk::read_tables_ahead();
        let (modules, arena) = (Modules::of(project), Bump::new());
        let loaded = self.loader.load(project, &modules, self.reads_all);
        let parse = |source: &_| self.loader.parse(source);
        let installs = Installs::read(Files { project, parse: &parse });
        let declared = installs.declared();
        let is_being_fixed = self.origin.is_some();
        if !is_being_fixed {
            self.originals.clone_from(&loaded.files);
            self.installed = Installed::by(&declared);
        }
        let model = Model::new(project, &modules, &loaded.files, self.installed, &self.styles, &arena);
        let imports = survey::imports(&model);
        let stored = self.recalled_version.as_deref();
        let origin = self.origin.get_or_insert_with(|| origin_of(&model, declared, &imports, stored));
        // An unsafe fix can lift the pin that held the project on 1.x, and the code must then move too.
        if origin.declared.held_back && !installs.is_held_back() {
            origin.declared.held_back = false;
            self.last_run = None;
        }
        let run = self.last_run.take().and_then(|run| run.carried_over(project, &loaded.files)).unwrap_or_else(|| {
            let context = Context::new(&model, origin);
            let findings = rules::check(&context);
            let (inventory, floor) = (survey::inventory(&context, &imports), context.floor());
            self.needs = context.into_needs();
            LastRun { files: loaded.files.clone(), findings, inventory, floor, was_only_tidied: false }
        });
        let (mut findings, inventory, floor) = (run.findings.clone(), run.inventory.clone(), run.floor);
        self.last_run = Some(run);
        let first_imports = self.first_imports.get_or_insert_with(|| imports.keys().cloned().collect());
        let newest_feature = (origin.code != Code::Absent).then(|| floors::newest_feature(&model)).flatten();
        findings.extend(installs.check_move(&Usage {
            code: origin.code,
            is_migrating: origin.is_migrating(),
            fastmcp: origin.fastmcp,
            floor: floor.max(newest_feature.as_ref().map_or(0, |(minor, _)| *minor)),
            newest_feature,
            added_imports: imports.keys().filter(|module| !first_imports.contains(*module)).cloned().collect(),
            imports,
            support_modules: model.support_files.iter().map(|file| file.path().to_owned()).collect(),
        }));
        findings.extend(self.needs.findings(project, is_being_fixed));
        let problems = [&loaded.problems, installs.problems()].concat();
        let skipped = [&loaded.skipped, installs.skipped()].concat();
        Analysis { findings, problems, skipped, inventory }
    }

    fn validate(&self, source: &Source) -> Result<(), Problem> {
        if is_python_source(source) {
            let parse = || File::parse(&Source::new(source.path(), source.text())).map(Arc::new);
            let file = self.loader.tree_of(source).unwrap_or_else(parse)?;
            file.compile_error().map_or(Ok(()), Err)?;
        }
        manifest::validate(source)
    }

    fn tidy(&mut self, original: &Project, fixed: &Project) -> Vec<Edit> {
        let (modules, arena) = (Modules::of(fixed), Bump::new());
        let loaded = self.loader.load(fixed, &modules, self.reads_all);
        let model = Model::new(fixed, &modules, &loaded.files, self.installed, &self.styles, &arena);
        let support_edits = self.needs.edits(fixed);
        if let Some(run) = &mut self.last_run {
            // Which parts a support module needs depends on what is imported from it.
            run.was_only_tidied = support_edits.is_empty() && model.support_files.is_empty();
        }
        let is_changed =
            |file: &&File| original.sources.get(file.path()).is_none_or(|old| !Arc::ptr_eq(old, &file.source));
        let changed = model.files.iter().copied().filter(is_changed);
        let changed = Vec::from_iter(changed.filter_map(|new| Some((self.original_of(original, new.path())?, new))));
        let pairs = Vec::from_iter(changed.iter().map(|(old, new)| (&**old, *new)));
        // Imports go first: one of the support module that is about to go must not bring its part.
        let removals = Vec::from_iter(pairs.iter().flat_map(|(old, new)| tidy::unused_imports(&model, old, new)));
        if !removals.is_empty() {
            return removals;
        }
        // The module must be there before an import of it can be sorted.
        if !support_edits.is_empty() {
            return support_edits;
        }
        let generated =
            model.support_files.iter().copied().filter(is_changed).filter(|file| support::is_unedited(file));
        let mut edits =
            Vec::from_iter(generated.flat_map(|file| tidy::edits_of_generated(&self.styles.of(file.path()), file)));
        edits.extend(self.layout.edits(&modules, &self.styles, &pairs));
        edits
    }

    /// `unbounded-requirement` asks for a cap, which a project that is being moved does not need.
    fn runs(&self, rule: Rule) -> bool {
        rule != Rule::UnboundedRequirement
    }

    fn afresh(&self) -> Option<Box<dyn Checker>> {
        Some(Box::new(Self { loader: self.loader.with_same_trees(), ..Self::default() }))
    }

    fn old_version(&self) -> Option<String> {
        self.origin.as_ref()?.old_version()
    }

    fn recall_old_version(&mut self, version: &str) {
        self.recalled_version = Some(version.to_owned());
    }
}
