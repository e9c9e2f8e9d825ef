//! One project's way from check to fixed form: apply what can be applied, and check again until nothing is left.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use super::open_errors::{self, OpenErrors, WithOpenErrors};
use crate::control::{Control, Hidden};
use crate::finding::{Finding, Problem, Safety, Severity};
use crate::fix::{self, Batch, Change};
use crate::language::{Analysis, Checker, Inventory, Language};
use crate::project::Project;
use crate::rule::Rule;
use crate::source::Source;
use crate::wording::{counted, shell_word, shown};

const MAX_PASSES: usize = 50;

#[derive(Debug, Default)]
pub struct Outcome {
    pub root: PathBuf,
    /// What the project used before any fix.
    pub found: Option<Inventory>,
    /// The check of the project after the fixes.
    pub left: Pass,
    pub fixed: Fixed,
    /// What the file of open errors must now hold for this project. `None` leaves it as it is.
    pub open: Option<OpenErrors>,
}

/// One check of a project.
#[derive(Debug, Default)]
pub struct Pass {
    pub analysis: Analysis,
    pub hidden: Hidden,
}

#[derive(Debug, Default)]
pub struct Fixed {
    pub counts: BTreeMap<Rule, usize>,
    pub changes: Vec<Change>,
    pub notes: Vec<String>,
    pub install_commands: Vec<String>,
}

/// Checks a project and, if asked to, fixes it in memory.
pub fn migrate(project: &Project, language: &dyn Language, control: &Control, should_fix: bool) -> Outcome {
    isolated(project, || {
        let open = OpenErrors::read(&project.root, language.name())?;
        let checker = WithOpenErrors::checker(&open, || language.checker());
        Migration { original: project, language, checker, control, known_open: open }.run(should_fix)
    })
}

/// The same for `--pin-only`. `None` if the language has nothing to pin.
pub fn pin(project: &Project, language: &dyn Language, control: &Control, should_fix: bool) -> Option<Outcome> {
    let checker = language.pin_checker()?;
    let mut migration = Migration { original: project, language, checker, control, known_open: OpenErrors::default() };
    Some(Outcome { open: None, ..isolated(project, || migration.run(should_fix)) })
}

/// A failure or a panic costs this project alone.
fn isolated(project: &Project, work: impl FnOnce() -> Result<Outcome, Problem>) -> Outcome {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
        Err(Problem::new(&project.root, "mcp-migrate crashed on this project and left it as it is; please report this"))
    });
    outcome.unwrap_or_else(|problem| {
        let analysis = Analysis { problems: vec![problem], ..Analysis::default() };
        Outcome { root: project.root.clone(), left: Pass { analysis, ..Pass::default() }, ..Outcome::default() }
    })
}

struct Migration<'a> {
    original: &'a Project,
    language: &'a dyn Language,
    checker: Box<dyn Checker>,
    control: &'a Control,
    /// What an earlier run left open.
    known_open: OpenErrors,
}

/// A project with every fix made that can be.
struct Settled {
    project: Project,
    last: Pass,
    fixed: Fixed,
}

impl Migration<'_> {
    fn run(&mut self, should_fix: bool) -> Result<Outcome, Problem> {
        let project = self.original;
        let left = self.check(project)?;
        let found = left.analysis.inventory.clone();
        let mut outcome = Outcome { root: project.root.clone(), found, left, ..Outcome::default() };
        // A file that could not be read may hold part of what must move.
        let may_fix = should_fix && outcome.left.analysis.problems.is_empty();
        let refusal = if may_fix { self.fix(&mut outcome) } else { None };
        let Pass { analysis, hidden } = &mut outcome.left;
        for findings in [&mut analysis.findings, &mut hidden.suppressed, &mut hidden.ignored, &mut hidden.baselined] {
            findings.retain(|finding| project.is_named(finding.location.source.path()));
        }
        analysis.skipped.retain(|problem| project.is_named(&problem.path));
        analysis.findings.extend(refusal);
        Ok(outcome)
    }

    /// Brings the outcome of the first check up to the fixed project, or returns why the fixes must not be written.
    fn fix(&mut self, outcome: &mut Outcome) -> Option<Finding> {
        let settled = match self.settle(&outcome.left) {
            Ok(settled) => settled,
            Err(problem) => {
                outcome.left.analysis.problems.push(problem);
                return None;
            }
        };
        let is_wanted = |settled: &Settled| settled.fixed.changes.iter().any(|change| self.is_asked_for(change));
        let Some(Settled { project, last, mut fixed }) = settled.filter(is_wanted) else {
            // Errors that were mended by hand leave the file.
            if !self.known_open.is_empty() && self.original.is_named(&self.original.root) {
                outcome.open = Some(self.open_errors(&outcome.left, self.original));
            }
            return None;
        };
        if let Some(refusal) = self.partial_project(&outcome.left, &last, &fixed) {
            return Some(refusal);
        }
        let open = self.open_errors(&last, &project);
        fixed.notes.extend(held_back_note(&last.hidden));
        if !open.is_empty() && self.known_open.is_empty() {
            let file = shown(&project.root.join(open_errors::FILE_NAME));
            fixed.notes.push(format!("Commit `{file}` too: it keeps errors open that only the old code could show."));
        }
        let commands = fixed.changes.iter().filter_map(|change| self.language.install_command(&project, &change.path));
        fixed.install_commands = Vec::from_iter(BTreeSet::from_iter(commands));
        (outcome.left, outcome.fixed, outcome.open) = (last, fixed, Some(open));
        None
    }

    fn check(&mut self, project: &Project) -> Result<Pass, Problem> {
        let mut analysis = self.checker.check(project);
        for unreadable in &project.unreadable {
            let Analysis { problems, skipped, .. } = &mut analysis;
            if !problems.iter().chain(&*skipped).any(|problem| problem.path == unreadable.problem.path) {
                if unreadable.may_use_mcp { problems } else { skipped }.push(unreadable.problem.clone());
            }
        }
        let is_run = |rule| self.checker.runs(rule);
        analysis.findings.retain(|finding| is_run(finding.rule));
        let hidden = self.control.sift(project, self.language, &mut analysis, is_run)?;
        Ok(Pass { analysis, hidden })
    }

    /// `None` if there is nothing to fix.
    fn settle(&mut self, first: &Pass) -> Result<Option<Settled>, Problem> {
        if first.analysis.findings.iter().all(|finding| finding.fix.is_none()) {
            return Ok(None);
        }
        let mut project = self.original.clone();
        let mut fixed = Fixed::default();
        let mut latest: Option<Pass> = None;
        for _ in 0..MAX_PASSES {
            let tidying;
            let mut batch = self.select(&latest.as_ref().unwrap_or(first).analysis.findings, &mut fixed)?;
            if batch.is_empty() && latest.is_some() {
                tidying = self.checker.tidy(self.original, &project);
                batch.add(&tidying);
            }
            if batch.is_empty() {
                fixed.changes = fix::changes(self.original, &project)?;
                return Ok(latest.map(|last| Settled { project, last, fixed }));
            }
            let edited = apply(&batch, &mut project)?;
            // The check has parsed the edited files, so the gate comes after it.
            let pass = self.check(&project);
            edited.iter().try_for_each(|source| self.checker.validate(source)).map_err(broken_by_fix)?;
            let mut pass = pass?;
            if let Some(problem) = pass.analysis.problems.pop() {
                return Err(broken_by_fix(problem));
            }
            latest = Some(pass);
        }
        let message = format!("the fixes did not settle in {MAX_PASSES} passes, so none was applied");
        Err(Problem::new(&project.root, message))
    }

    /// The errors of this pass that a later run would miss. A comment settles one for good; a selection, an ignore by
    /// flag or a baseline may not be there next time.
    fn open_errors(&self, last: &Pass, project: &Project) -> OpenErrors {
        let Hidden { deselected, ignored, baselined, .. } = &last.hidden;
        let left = || [&last.analysis.findings, deselected, ignored, baselined].into_iter().flatten();
        let has_errors = left().any(|finding| finding.severity == Severity::Error);
        let old_version = self.checker.old_version().or(self.known_open.old_version().map(str::to_owned));
        let Some(old_version) = old_version.filter(|_| has_errors) else { return OpenErrors::default() };
        let mut later_checker = self.checker.afresh().unwrap_or_else(|| self.language.checker());
        later_checker.assume_installed();
        let evident = later_checker.check(project).findings;
        OpenErrors::of(left(), &evident, &project.root, self.language.name(), &old_version)
    }

    fn select<'a>(&self, findings: &'a [Finding], fixed: &mut Fixed) -> Result<Batch<'a>, Problem> {
        let mut batch = Batch::default();
        for (finding, fix) in findings.iter().filter_map(|finding| Some((finding, finding.fix.as_ref()?))) {
            let is_allowed = fix.safety == Safety::Safe
                || self.control.settings_of_file(finding.location.source.path())?.unsafe_fixes;
            if is_allowed && batch.add(&fix.edits) {
                *fixed.counts.entry(finding.rule).or_default() += 1;
                for note in &fix.notes {
                    if !fixed.notes.contains(note) {
                        fixed.notes.push(note.clone());
                    }
                }
            }
        }
        Ok(batch)
    }

    /// If nothing under the named paths needs a fix, the rest of the project is not this run's business.
    fn is_asked_for(&self, change: &Change) -> bool {
        self.original.is_named(&change.path) || self.original.is_named(&self.original.root)
    }

    /// Making only some of the changes would leave a project that runs on neither SDK.
    fn partial_project(&self, first: &Pass, last: &Pass, fixed: &Fixed) -> Option<Finding> {
        let project = self.original;
        let (cause, command) =
            if let Some(outside) = fixed.changes.iter().find(|change| !project.is_named(&change.path)) {
                // A link may lead out of the project.
                let beyond = Some(&outside.path).filter(|path| !path.starts_with(&project.root));
                let paths = Vec::from_iter([&project.root].into_iter().chain(beyond).map(|path| shell_word(path)));
                let cause = format!("`{}` must change too, and is outside the named paths", shown(&outside.path));
                (cause, format!("mcp-migrate check {} --fix", paths.join(" ")))
            } else {
                let accepted = last.hidden.baselined.iter().find(|finding| needs_fix(finding))?;
                let cause = format!(
                    "`{}` must change too, and its finding is in the baseline",
                    shown(accepted.location.source.path())
                );
                (cause, format!("mcp-migrate check {} --fix --no-baseline", shell_word(&project.root)))
            };
        let fixable = || first.analysis.findings.iter().filter(|finding| finding.fix.is_some());
        let place = fixable().find(|finding| project.is_named(finding.location.source.path())).or(fixable().next())?;
        let finding =
            Finding::error(Rule::PartialProject, place.location.clone(), format!("nothing was fixed: {cause}"));
        Some(finding.help(format!("run `{command}`")))
    }
}

/// Returns the sources that it edited or added.
fn apply(batch: &Batch, project: &mut Project) -> Result<Vec<Arc<Source>>, Problem> {
    let edited = batch.apply(project)?;
    project.sources.extend(edited.iter().map(|source| (source.path().to_owned(), Arc::clone(source))));
    for path in batch.removed() {
        project.sources.remove(path);
    }
    Ok(edited)
}

fn needs_fix(finding: &Finding) -> bool {
    finding.severity == Severity::Error && finding.fix.as_ref().is_some_and(|fix| fix.safety == Safety::Safe)
}

fn held_back_note(hidden: &Hidden) -> Option<String> {
    let held_back = [&hidden.deselected, &hidden.suppressed, &hidden.ignored].into_iter().flatten();
    let count = held_back.filter(|finding| needs_fix(finding)).count();
    let errors = counted(count, "fixable error");
    (count > 0).then(|| {
        format!("{errors} stayed as you asked, by ignore or selection, so the project may be only partly migrated.")
    })
}

fn broken_by_fix(problem: Problem) -> Problem {
    let message = format!("a fix would break this file, so its project was left as it is: {}", problem.message);
    Problem { message, ..problem }
}
