//! Asks an environment what it holds. The installed SDK decides which names exist, and not a table of ours.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::environment::Environment;
use crate::finding::{Finding, Severity};
use crate::rule::Rule;
use crate::runner::Job;
use crate::source::Source;

#[derive(Deserialize)]
pub struct Contents {
    /// The one that the environment was made from.
    pub interpreter: String,
    pub packages: BTreeMap<String, String>,
    outdated: Vec<Outdated>,
}

/// A package that was written for `mcp` 1.x, and lets 2.x be installed.
#[derive(Deserialize)]
struct Outdated {
    package: String,
    file: String,
    /// What that file imports, and the SDK lacks.
    missing: String,
    /// An import of the project's own that fails because of it.
    broken_import: Option<String>,
}

/// `imports` are the dotted paths that the project imports.
pub fn inspect(job: &Job, environment: &Environment, imports: &BTreeSet<String>) -> Result<Contents, String> {
    let script = job.write("inspect_environment.py", include_str!("inspect_environment.py"))?;
    let mut command = job.command(environment.python(), &["-I", &script]);
    command.arguments.extend(imports.iter().cloned());
    let output = job.run(&command, "delete the cache, and run this again")?;
    let last_line = output.lines().last().unwrap_or_default();
    serde_json::from_str(last_line).map_err(|error| format!("cannot list the installed packages: {error}"))
}

impl Contents {
    pub fn findings(&self) -> Vec<Finding> {
        self.outdated.iter().map(|outdated| self.finding(outdated)).collect()
    }

    fn finding(&self, Outdated { package, file, missing, broken_import }: &Outdated) -> Finding {
        let version = self.packages.get(package).map_or("", String::as_str);
        let (severity, effect) = match broken_import {
            Some(import) => (Severity::Error, format!("so the project's import of `{import}` fails")),
            None => (Severity::Warning, "so that module of it cannot be loaded".to_owned()),
        };
        let source = Source::new(file, missing);
        let message = format!("`{package}` {version} imports `{missing}`, which `mcp` 2 lacks, {effect}");
        Finding::new(Rule::OutdatedPackage, severity, source.at(0..missing.len()), message).help(format!(
            "it sets no cap on `mcp`; upgrade or replace `{package}`, or stay on `mcp<2` until it has moved"
        ))
    }
}
