//! How a Python project is installed and started.

mod entries;
mod environment;
mod packages;
mod requirements;

use std::collections::BTreeSet;

use bumpalo::Bump;

use super::PythonChecker;
use super::manifest::{Code, FASTMCP_MAJORS};
use super::model::Model;
use super::modules::Modules;
use super::outline::outline;
use super::syntax::{Kind, Node};
use crate::language::Checker;
use crate::project::Project;
use crate::runner::{Generation, Installed, Job, Toolchain};
use environment::Environment;

const NEW_FASTMCP: u64 = *FASTMCP_MAJORS.end();
/// A shorter piece of a message could turn up in any text.
const MIN_MESSAGE_BYTES: usize = 5;

pub struct PythonToolchain;

/// The package that a project is built on.
#[derive(Clone, Copy)]
enum Sdk {
    Official(Generation),
    /// The standalone package, and the major version that the code is for.
    Fastmcp {
        major: u64,
    },
}

impl Toolchain for PythonToolchain {
    fn generation(&self, project: &Project) -> Generation {
        match Sdk::of(project) {
            Sdk::Official(generation) => generation,
            Sdk::Fastmcp { major } if major < NEW_FASTMCP => Generation::Old,
            Sdk::Fastmcp { .. } => Generation::New,
        }
    }

    fn install(&self, job: &Job) -> Result<Installed, String> {
        let sdk = Sdk::of(job.project);
        let environment = Environment::create(job, sdk)?;
        let (entries, imports) = with_model(job.project, |model, modules| {
            let imports =
                model.all(Kind::Alias).filter(|&alias| !model.is_test(alias) && !model.is_import_guarded(alias));
            let imports = BTreeSet::from_iter(imports.filter_map(|alias| model.import_path(alias)));
            (entries::find(job.project, model, modules, &environment), imports)
        });
        let contents = packages::inspect(job, &environment, &imports)?;
        Ok(Installed {
            sdk: contents.packages.get(sdk.package()).map(|version| format!("{} {version}", sdk.package())),
            programs: Some(environment.programs()),
            environment: environment.variables(),
            entries,
            findings: contents.findings(),
            interpreter: Some(contents.interpreter),
            packages: contents.packages,
        })
    }

    fn own_error_texts(&self, project: &Project) -> Option<Vec<String>> {
        Some(with_model(project, |model, _| {
            // The message is often put together in the statement before, or in the exception's class.
            let raising = model.all(Kind::Raise).flat_map(|raise| [Some(raise), message_before(raise)]).flatten();
            let is_exception = |class: &Node| class.name().ends_with("Error") || class.name().ends_with("Exception");
            let places = Vec::from_iter(raising.chain(model.all(Kind::Class).filter(is_exception)));
            let mut texts = Vec::new();
            for file in &model.files {
                let strings = outline(&file.source).map(|outline| outline.strings).unwrap_or_default();
                let own_places = Vec::from_iter(places.iter().filter(|place| place.file.path() == file.path()));
                let is_message = |start: usize| own_places.iter().any(|place| place.range().contains(&start));
                let messages = strings.into_iter().filter(|string| is_message(string.start));
                let pieces = messages.flat_map(|message| file.text()[message].split(['{', '}', '%', '\\']));
                texts.extend(pieces.map(str::trim).filter(|piece| piece.len() >= MIN_MESSAGE_BYTES).map(str::to_owned));
            }
            texts
        }))
    }
}

fn message_before(raise: Node) -> Option<Node> {
    let has_text = raise.text().contains(['"', '\'']);
    raise.previous_sibling().filter(|before| !has_text && before.is(Kind::Assign))
}

impl Sdk {
    fn of(project: &Project) -> Self {
        let mut checker = PythonChecker::default();
        checker.check(project);
        let origin = checker.origin.expect("a check settles the origin");
        if let Some(fastmcp) = origin.fastmcp {
            return Self::Fastmcp { major: fastmcp.major };
        }
        let is_old_allowed = origin.declared.allows_old || origin.declared.requirement.is_none();
        // Once the requirement has moved, so has the project, even if some of its code has not.
        Self::Official(match origin.code {
            _ if !is_old_allowed => Generation::New,
            _ if origin.is_migrating() => Generation::Old,
            Code::New => Generation::New,
            _ => Generation::Either,
        })
    }

    fn package(self) -> &'static str {
        match self {
            Self::Official(_) => "mcp",
            Self::Fastmcp { .. } => "fastmcp",
        }
    }

    /// The requirement that holds an installation to a generation.
    fn bound(self, generation: Generation) -> String {
        match (self, generation) {
            (Self::Official(_), Generation::Old) => "mcp<2".to_owned(),
            (Self::Official(_), _) => "mcp>=2".to_owned(),
            (Self::Fastmcp { major }, Generation::Old) => format!("fastmcp<{}", major + 1),
            (Self::Fastmcp { .. }, _) => format!("fastmcp>={NEW_FASTMCP}"),
        }
    }
}

/// With every file parsed, since the one that starts a server need not mention MCP.
fn with_model<T>(project: &Project, work: impl for<'a> FnOnce(&Model<'a>, &Modules<'a>) -> T) -> T {
    let (modules, arena) = (Modules::of(project), Bump::new());
    let mut checker = PythonChecker::default();
    checker.check(project);
    let loaded = checker.loader.load(project, &modules, true);
    work(&Model::new(project, &modules, &loaded.files, checker.installed, &checker.styles, &arena), &modules)
}
