//! TypeScript and JavaScript: parsing, the model of a project, and the rules for the official SDK.

mod inventory;
mod language;
mod libraries;
mod load;
mod model;
mod outline;
mod package;
mod patch;
mod resolve;
mod rules;
mod sdk;
mod syntax;
mod toolchain;

use std::fs;

use crate::finding::{Edit, Problem};
use crate::language::{Analysis, Checker};
use crate::project::{Project, Unreadable};
use crate::source::Source;
use crate::source::json::parse_json;
use crate::tree::{Cache, Tree};
pub use language::TypeScriptLanguage;
use model::Model;
use package::{Entry, Packages};
use syntax::{File, is_code};

#[derive(Default)]
struct TypeScriptChecker {
    files: Cache<File>,
    /// The range of 1.x that the project was on.
    old_version: Option<String>,
    has_checked: bool,
    is_tidy: bool,
}

impl Checker for TypeScriptChecker {
    fn check(&mut self, project: &Project) -> Analysis {
        let unreadable = project.unreadable.iter().filter(|file| names_sdk_in_bytes(file));
        let mut problems = Vec::from_iter(unreadable.map(|file| file.problem.clone()));
        if !project.sources.values().any(|source| load::names_sdk(source)) {
            return Analysis { problems, ..Analysis::default() };
        }
        for source in project.sources.values().filter(|source| is_code(source)) {
            self.files.update(source);
        }
        let packages = Packages::read(project);
        let loaded = load::load(project, &packages, &self.files);
        let is_first = !std::mem::replace(&mut self.has_checked, true);
        let mut imports = loaded.files.values().flat_map(|file| file.imports());
        let old_import = imports.find(|import| import.module().contains(sdk::OLD));
        if let Some(import) = old_import.filter(|_| self.old_version.is_none()) {
            let declared = packages.declaration(import.specifier.file.path(), sdk::OLD);
            self.old_version = Some(declared.and_then(Entry::shown_range).unwrap_or("1").to_owned());
        }
        let model = Model::new(project, &packages, &loaded, self.old_version.is_some());
        let mut findings = rules::check(&model);
        if is_first && old_import.is_some() {
            rules::hold_back_if_blocked(&mut findings);
        }
        problems.extend(packages.problems.iter().chain(&loaded.problems).cloned());
        Analysis { findings, problems, skipped: loaded.skipped.clone(), inventory: inventory::take(&model) }
    }

    fn validate(&self, source: &Source) -> Result<(), Problem> {
        match source.path().extension() {
            _ if is_code(source) => File::parse(&Source::new(source.path(), source.text())).map(drop),
            Some(extension) if extension == "json" => parse_json(source, source.text()).map(drop),
            _ => Ok(()),
        }
    }

    fn tidy(&mut self, original: &Project, fixed: &Project) -> Vec<Edit> {
        if std::mem::replace(&mut self.is_tidy, true) { Vec::new() } else { patch::tidy(original, fixed) }
    }

    fn old_version(&self) -> Option<String> {
        self.old_version.clone()
    }

    fn recall_old_version(&mut self, version: &str) {
        self.old_version = Some(version.to_owned());
    }
}

/// The SDK's name does not contain `mcp`, which is all that discovery looks for in a file that it cannot decode.
fn names_sdk_in_bytes(file: &Unreadable) -> bool {
    let has_name = |bytes: Vec<u8>| memchr::memmem::find(&bytes, sdk::SCOPE.as_bytes()).is_some();
    !file.may_use_mcp && fs::read(&file.problem.path).is_ok_and(has_name)
}
