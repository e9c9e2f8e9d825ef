//! Rust: parsing, the model of a crate, and the rules for rmcp.

mod api;
mod cargo;
mod imported;
mod inventory;
mod language;
mod model;
mod outline;
mod patch;
mod rules;
mod syntax;
mod toolchain;

use crate::finding::{Edit, Problem};
use crate::language::{Analysis, Checker};
use crate::project::{Project, lowercase_name};
use crate::source::Source;
use crate::source::toml::Toml;
use api::TARGET;
use cargo::{Cargo, History, Releases};
pub use language::RustLanguage;
use model::{Files, Model};

#[derive(Default)]
struct RustChecker {
    /// Read at the first check.
    history: Option<History>,
    /// The releases from which an earlier run moved the project.
    recalled: Option<Releases>,
    /// Take `Cargo.lock` as the next build will leave it.
    assumes_installed: bool,
    /// Kept from pass to pass, so that only the files that a fix changed are parsed again.
    files: Files,
    /// The imports are tidied and rustfmt has run.
    is_finished: bool,
}

impl Checker for RustChecker {
    fn check(&mut self, project: &Project) -> Analysis {
        if !may_use_rmcp(project) {
            return Analysis::default();
        }
        self.refresh(project);
        let history = self.history.take().unwrap_or_else(|| self.read_history(project));
        let history = &*self.history.insert(history);
        let cargo = history.cargo.read_again(project);
        let model = Model::new(&cargo, history, &self.files);
        let mut analysis =
            Analysis { findings: rules::check(&model), inventory: inventory::take(&model), ..Analysis::default() };
        analysis.problems.clone_from(&history.cargo.problems);
        for file in model.files() {
            let Some(problem) = file.problem() else { continue };
            let list = if model.matters(file) { &mut analysis.problems } else { &mut analysis.skipped };
            list.push(problem.clone());
        }
        analysis
    }

    fn validate(&self, source: &Source) -> Result<(), Problem> {
        let copy = Source::new(source.path(), source.text());
        if !is_rust(source) {
            return Toml::parse(&copy).map(drop);
        }
        // The strict parser does not know all unstable syntax, so it judges only files that it accepted before.
        let was_valid = || self.files.get(source.path()).is_none_or(|old| syntax::validate(&old.source).is_ok());
        syntax::validate(&copy).or_else(|problem| if was_valid() { Err(problem) } else { Ok(()) })
    }

    fn tidy(&mut self, original: &Project, fixed: &Project) -> Vec<Edit> {
        let Some(history) = self.history.as_ref().filter(|_| !self.is_finished) else { return Vec::new() };
        let cargo = history.cargo.read_again(fixed);
        let edits = patch::tidy(&Model::new(&cargo, history, &self.files), original);
        self.is_finished = edits.is_empty();
        if self.is_finished { patch::reformat(&cargo, original, fixed) } else { edits }
    }

    fn old_version(&self) -> Option<String> {
        let origin = self.history.as_ref()?.oldest_origin()?;
        origin.may_precede(TARGET.major, TARGET.minor).then_some(origin.requirement)
    }

    fn recall_old_version(&mut self, version: &str) {
        self.recalled = Releases::parse(version);
    }

    fn assume_installed(&mut self) {
        self.assumes_installed = true;
    }
}

impl RustChecker {
    fn read_history(&self, project: &Project) -> History {
        let mut cargo = Cargo::read(project);
        if self.assumes_installed {
            cargo.drop_outdated_locks();
        }
        History { cargo, recalled: self.recalled.clone() }
    }

    fn refresh(&mut self, project: &Project) {
        for source in project.sources.values().filter(|source| is_rust(source)) {
            self.files.update(source);
        }
    }
}

/// Code can use rmcp only if a manifest names it.
fn may_use_rmcp(project: &Project) -> bool {
    let is_deciding = |source: &Source| !project.has_manifest || lowercase_name(source.path()) == "cargo.toml";
    project.sources.values().any(|source| is_deciding(source) && source.text().contains("rmcp"))
}

fn is_rust(source: &Source) -> bool {
    lowercase_name(source.path()).ends_with(".rs")
}
