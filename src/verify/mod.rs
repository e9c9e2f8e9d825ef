//! Builds the old and the new version of a project, runs both, and compares what they say. The result is data.

mod accepted;
mod cache;
mod checkout;
mod comparison;
mod differences;
mod entry;
mod files;
mod git;
mod serving;
mod side;
mod starter_calls;
mod subject;
mod test_suite;
mod versions;

use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use crate::finding::{Finding, Problem, Severity};
use crate::probe::Secrets;
use crate::probe::calls::{self, Call};
use crate::rule::Rule;
use crate::source::Source;
use crate::wording::counted;
use cache::Cache;
use side::Side;
use subject::Subject;

pub struct Request<'a> {
    pub path: &'a Path,
    /// The commit of the old version.
    pub before: Option<&'a str>,
    pub calls: Option<&'a Path>,
    /// Write a list of calls here, and compare nothing.
    pub write_calls: Option<&'a Path>,
    /// A shell command that runs the project's tests.
    pub tests: Option<&'a str>,
    /// What starts the server. Empty if that is to be found out.
    pub command: &'a [String],
    pub url: Option<&'a str>,
    /// Names and values.
    pub headers: &'a [(String, String)],
    /// The ids of the differences to accept from now on, or `all`.
    pub accept: &'a [String],
    pub install_only: bool,
    pub cache: Option<&'a Path>,
    /// For the server to start, and for each answer.
    pub timeout: Duration,
    /// For each step of an installation, and for each run of the tests.
    pub build_timeout: Duration,
    /// Is told each step as it begins.
    pub progress: &'a (dyn Fn(&str) + Sync),
}

/// It holds no credential.
#[derive(Default)]
pub struct Verified {
    pub findings: Vec<Finding>,
    /// What could not be built or started.
    pub problems: Vec<Problem>,
    /// Whole sentences.
    pub notes: Vec<String>,
    pub facts: Facts,
}

/// What was compared. `docs/verify.md` describes each field.
#[derive(Default, Serialize)]
pub struct Facts {
    pub before: Option<Version>,
    pub after: Option<Version>,
    pub server: Option<Server>,
    pub tests: Option<test_suite::Counts>,
    pub differences: Vec<differences::Entry>,
}

#[derive(Serialize)]
pub struct Version {
    /// Such as `the working tree`.
    pub source: String,
    pub sdk: Option<String>,
}

#[derive(Serialize)]
pub struct Server {
    pub command: String,
    pub transport: &'static str,
    /// Such as `3 tools, 1 prompt, 0 resources and 2 calls`.
    pub compared: String,
    pub clients: Vec<String>,
    pub tools: usize,
    pub tools_called: usize,
}

pub use differences::{Entry as DifferenceEntry, Status};

/// What every step needs.
struct Context<'a> {
    request: &'a Request<'a>,
    subject: Subject,
    cache: Cache,
    calls: Vec<Call>,
    secrets: Secrets,
}

pub fn run(request: &Request) -> Verified {
    let mut verified = Verified::default();
    if let Err(problem) = Context::new(request).and_then(|context| verify(&context, &mut verified)) {
        verified.problems.push(problem);
    }
    verified
}

fn verify(context: &Context, verified: &mut Verified) -> Result<(), Problem> {
    let request = context.request;
    let versions = versions::choose(context)?;
    verified.facts.before = Some(Version { source: versions.old.description.clone(), sdk: None });
    let mut old = Side::check_out(context, "old", versions.old)?;
    let mut new = Side::check_out(context, "new", versions.new)?;
    if let Some(path) = request.write_calls {
        old.install_as_old(&new)?;
        verified.facts.before = Some(old.version());
        return starter_calls::write(&old, path, verified);
    }
    verified.facts.after = Some(new.version());
    let (errors, warnings): (Vec<_>, Vec<_>) =
        versions.findings.iter().cloned().partition(|finding| finding.severity == Severity::Error);
    verified.findings = errors;
    verified.notes = versions.notes;
    if !warnings.is_empty() {
        let count = counted(warnings.len(), "warning");
        verified.notes.push(format!("`mcp-migrate check` also has {count} for the new version."));
    }
    if new.is_on_old_sdk() {
        return not_moved(context, verified);
    }

    old.install_as_old(&new)?;
    verified.facts.before = Some(old.version());
    new.install_as_new(&old)?;
    verified.facts.after = Some(new.version());
    verified.findings.extend(new.installed.findings.iter().cloned());
    verified.findings.extend(downgrades(&old, &new));
    if request.install_only {
        return Ok(());
    }

    let is_tests_only = request.tests.is_some() && request.command.is_empty() && !context.subject.has_server();
    let compared = if is_tests_only {
        verified.notes.push("The project has no server, so only its tests were compared.".to_owned());
        Ok(())
    } else {
        comparison::run(&old, &new, &versions.findings, verified)
    };
    // The tests may tell why the server does not start.
    verified.problems.extend(compared.err());
    request.tests.map_or(Ok(()), |command| test_suite::compare(&old, &new, command, verified))
}

fn not_moved(context: &Context, verified: &mut Verified) -> Result<(), Problem> {
    let fact = "`--fix` cannot move this project to the new SDK, so there is nothing to compare yet";
    if verified.findings.is_empty() {
        return Err(context.problem(&format!("{fact}; `mcp-migrate check` says why")));
    }
    verified.notes.push(format!("{fact}. Mend the errors, and run this again."));
    Ok(())
}

/// An installer may go back to a release of a package from before that package capped the SDK.
fn downgrades(old: &Side, new: &Side) -> Vec<Finding> {
    let release = |version: &str| Vec::from_iter(version.split('.').map_while(|number| number.parse::<u64>().ok()));
    let mut findings = Vec::new();
    for (name, now) in &new.installed.packages {
        let Some(before) = old.installed.packages.get(name).filter(|before| release(now) < release(before)) else {
            continue;
        };
        let source = Source::new(name, format!("{name} {now}"));
        let message = format!("the move takes `{name}` back from {before} to {now}");
        let help =
            format!("if the project needs the later release, require `{name}>={before}` to see what conflicts with it");
        findings.push(Finding::warning(Rule::DowngradedPackage, source.at(0..source.text().len()), message).help(help));
    }
    findings
}

impl<'a> Context<'a> {
    fn new(request: &'a Request<'a>) -> Result<Self, Problem> {
        let calls = request.calls.map(calls::read).transpose()?.unwrap_or_default();
        if let Some(path) = request.write_calls.filter(|path| path.exists()) {
            return Err(Problem::new(path, "it exists, and `--write-calls` does not overwrite a file"));
        }
        (request.progress)("Reading the project");
        let subject = Subject::find(request.path)?;
        let mut secrets = Secrets::default();
        secrets.add_inherited_environment();
        secrets.add_arguments(request.command.get(1..).unwrap_or_default(), Some(subject.root()));
        subject.settings.iter().for_each(|(name, value)| secrets.add_setting(name, value));
        secrets.add_calls(&calls);
        let cache = Cache::open(request.cache, subject.root())?;
        Ok(Self { request, subject, cache, calls, secrets })
    }

    fn problem(&self, message: &str) -> Problem {
        Problem::new(self.subject.root(), message)
    }
}
