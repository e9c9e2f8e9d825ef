//! Rust: parsing, the model of a crate, and the rules for rmcp.

mod api;
mod cargo;
mod inventory;
mod language;
mod model;
mod outline;
mod patch;
mod rules;
mod syntax;

use crate::finding::{Edit, Problem};
use crate::language::{Analysis, Checker};
use crate::project::{Project, lowercase_name};
use crate::source::Source;
use crate::source::toml::Toml;
use cargo::Cargo;
pub use language::RustLanguage;
use model::{Files, Model};

#[derive(Default)]
struct RustChecker {
    original: Option<Cargo>,
    /// Kept from pass to pass, so that only the files that a fix changed are parsed again.
    files: Files,
    /// rustfmt has had the last word on the layout.
    is_finished: bool,
}

impl Checker for RustChecker {
    fn check(&mut self, project: &Project) -> Analysis {
        if !may_use_rmcp(project) {
            return Analysis::default();
        }
        self.refresh(project);
        let cargo = Cargo::read(project);
        let model = Model::new(&cargo, self.original.get_or_insert_with(|| Cargo::read(project)), &self.files);
        let (findings, inventory) = (rules::check(&model), inventory::take(&model));
        let broken = model.files().filter_map(|file| Some((file.problem()?.clone(), model.matters(file))));
        let (problems, skipped): (Vec<_>, Vec<_>) = broken.partition(|&(_, matters)| matters);
        let [problems, skipped] =
            [problems, skipped].map(|list| Vec::from_iter(list.into_iter().map(|(problem, _)| problem)));
        Analysis { findings, inventory, problems: [cargo.problems.clone(), problems].concat(), skipped }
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
        if self.is_finished {
            return Vec::new();
        }
        let cargo = Cargo::read(fixed);
        let edits = patch::tidy(&Model::new(&cargo, &cargo, &self.files), original);
        self.is_finished = edits.is_empty();
        if self.is_finished { patch::reformat(&cargo, original, fixed) } else { edits }
    }
}

impl RustChecker {
    fn refresh(&mut self, project: &Project) {
        for source in project.sources.values().filter(|source| is_rust(source)) {
            self.files.update(source);
        }
    }
}

/// Code can use rmcp only if a manifest names it.
fn may_use_rmcp(project: &Project) -> bool {
    let deciding = project
        .sources
        .values()
        .filter(|source| !project.has_manifest || lowercase_name(source.path()) == "cargo.toml");
    deciding.into_iter().any(|source| source.text().contains("rmcp"))
}

fn is_rust(source: &Source) -> bool {
    lowercase_name(source.path()).ends_with(".rs")
}
