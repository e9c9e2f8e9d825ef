//! Checking and fixing the projects under some paths. The result is data, which `report` turns into text.

mod open_errors;
mod project;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::control::{Baseline, Control, Flags};
use crate::discovery::{self, Discovery};
use crate::finding::{Finding, Problem, Severity};
use crate::fix::{self, Change};
use crate::language::{Inventory, Language};
use crate::rule::Rule;
use crate::{languages, launch};
use open_errors::OpenErrors;
use project::Outcome;

pub struct Request<'a> {
    pub paths: &'a [PathBuf],
    pub flags: &'a Flags,
    pub mode: Mode,
    /// Keep each project running on its old SDK, and do not move it.
    pub pin_only: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Check,
    /// Fix in memory, and write nothing.
    Preview,
    Fix,
}

#[derive(Default)]
pub struct Checked {
    /// What is left after any fix, by place.
    pub findings: Vec<Finding>,
    /// What could not be checked or written.
    pub problems: Vec<Problem>,
    /// What could not be checked, and has no bearing on the migration.
    pub skipped: Vec<Problem>,
    /// A warning is left in a folder whose settings say that warnings fail the run.
    pub has_fatal_warning: bool,
    pub survey: Survey,
}

/// The projects that were found, and what was done to them.
#[derive(Debug, Default)]
pub struct Survey {
    pub mode: Mode,
    /// Those with MCP code.
    pub projects: Vec<Surveyed>,
    pub fixed: BTreeMap<Rule, usize>,
    pub changes: Vec<Change>,
    /// Findings that comments and per-file ignores hide.
    pub ignored: usize,
    pub baselined: usize,
}

/// One project with MCP code.
pub struct Surveyed {
    pub root: PathBuf,
    pub language: &'static dyn Language,
    /// What it used before any fix.
    pub inventory: Inventory,
    /// A fix changed a file of it.
    pub is_changed: bool,
    /// What the user must know of its fixes, in whole sentences.
    pub notes: Vec<String>,
    /// What makes its changed manifests take effect, as run in its root.
    pub install_commands: Vec<String>,
}

impl std::fmt::Debug for Surveyed {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{} project at {}", self.language.name(), self.root.display())
    }
}

pub fn run(request: &Request) -> Result<Checked, Problem> {
    let control = Control::new(request.flags)?;
    let is_writing = request.mode == Mode::Fix;
    let discovery = discover(request.paths, &control, is_writing)?;
    let mut checked = migrate_all(request, &discovery, &control, request.mode != Mode::Check);
    let changes = &mut checked.survey.changes;
    let written = fix::merge(changes).and_then(|()| if is_writing { fix::write(changes) } else { Ok(()) });
    if let Err(problem) = written {
        // The files are as they were, and the result must describe those.
        checked = migrate_all(request, &discovery, &control, false);
        checked.problems.push(problem);
    }
    if let Some(path) = request.flags.write_baseline.as_ref().filter(|_| checked.problems.is_empty()) {
        Baseline::write(path, &checked.findings, &discovery.named)?;
        checked.survey.baselined = std::mem::take(&mut checked.findings).len();
    }
    checked.has_fatal_warning = has_fatal_warning(&checked.findings, &control)?;
    checked.survey.mode = request.mode;
    Ok(checked)
}

/// Is this a file that a check reads, and a fix may change?
pub fn is_input(path: &Path) -> bool {
    languages::claiming(path).is_some() || path.ends_with(open_errors::FILE_NAME)
}

/// Finds the projects, and deals with any that a killed `--fix` left behind.
fn discover(paths: &[PathBuf], control: &Control, is_writing: bool) -> Result<Discovery, Problem> {
    let find = || discovery::discover(paths, &|path: &Path| control.excludes(path));
    let mut discovery = find()?;
    let mut interruptions = Vec::new();
    let mut was_undone = false;
    for root in discovery.roots() {
        control.check_baseline(root)?;
        if is_writing {
            was_undone |=
                fix::recover(root, &discovery.named, |path| is_input(path) || launch::is_editable_text(path))?;
        } else {
            interruptions.extend(fix::interruption(root));
        }
    }
    discovery.problems.append(&mut interruptions);
    if was_undone { find() } else { Ok(discovery) }
}

fn migrate_all(request: &Request, discovery: &Discovery, control: &Control, should_fix: bool) -> Checked {
    let excludes = |path: &Path| control.excludes(path);
    let outcomes = discovery.projects(&excludes).filter_map(|(language, project)| {
        let is_whole = !discovery.problems.iter().any(|problem| problem.path.starts_with(&project.root));
        let should_fix = should_fix && is_whole;
        let outcome = if request.pin_only {
            project::pin(&project, language, control, should_fix)?
        } else {
            project::migrate(&project, language, control, should_fix)
        };
        Some((language, outcome))
    });
    let mut outcomes: Vec<_> = outcomes.collect();
    outcomes.sort_by_cached_key(|(language, outcome)| (outcome.root.clone(), language.name()));
    gather(discovery, outcomes)
}

fn gather(discovery: &Discovery, outcomes: Vec<(&'static dyn Language, Outcome)>) -> Checked {
    let mut checked =
        Checked { problems: discovery.problems.clone(), skipped: discovery.skipped.clone(), ..Checked::default() };
    let mut open_errors: BTreeMap<PathBuf, Vec<(&str, OpenErrors)>> = BTreeMap::new();
    let survey = &mut checked.survey;
    for (language, Outcome { root, found, left, fixed, open }) in outcomes {
        if let Some(open) = open {
            open_errors.entry(root.clone()).or_default().push((language.name(), open));
        }
        survey.projects.extend(found.map(|inventory| Surveyed {
            root,
            language,
            inventory,
            is_changed: !fixed.changes.is_empty(),
            notes: fixed.notes,
            install_commands: fixed.install_commands,
        }));
        for (rule, count) in fixed.counts {
            *survey.fixed.entry(rule).or_default() += count;
        }
        survey.changes.extend(fixed.changes);
        survey.ignored += left.hidden.suppressed.len() + left.hidden.ignored.len();
        survey.baselined += left.hidden.baselined.len();
        checked.findings.extend(left.analysis.findings);
        checked.problems.extend(left.analysis.problems);
        checked.skipped.extend(left.analysis.skipped);
    }
    for (root, by_language) in open_errors {
        match open_errors::change(&root, by_language) {
            Ok(change) => survey.changes.extend(change),
            Err(problem) => checked.problems.push(problem),
        }
    }
    checked.findings.sort_by(|first, second| order(first).cmp(&order(second)));
    checked.findings.dedup_by(|later, earlier| order(later) == order(earlier) && later.message == earlier.message);
    for problems in [&mut checked.problems, &mut checked.skipped] {
        problems.sort_by(|first, second| first.path.cmp(&second.path));
        problems.dedup();
    }
    checked
}

fn order(finding: &Finding) -> impl Ord {
    (finding.location.source.path_order(), finding.location.range.start, finding.rule)
}

fn has_fatal_warning(findings: &[Finding], control: &Control) -> Result<bool, Problem> {
    for warning in findings.iter().filter(|finding| finding.severity == Severity::Warning) {
        if control.settings_of_file(warning.location.source.path())?.fail_on_warnings {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests;
