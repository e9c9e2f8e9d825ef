//! One project's way from check to fixed form: apply what can be applied, and check again until nothing is left.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use crate::analysis::{Analysis, Checker, Inventory};
use crate::control::{Control, Hidden};
use crate::finding::{Finding, Problem, Safety, Severity};
use crate::fix::{self, Batch, Change};
use crate::project::{Ecosystem, Project};
use crate::report::{counted, shell_word, shown};
use crate::rule::Rule;
use crate::{other_sdks, python, rust};

const MAX_PASSES: usize = 50;

#[derive(Debug, Default)]
pub struct Outcome {
    pub root: PathBuf,
    /// What the project used before any fix.
    pub found: Option<Inventory>,
    /// The check of the project after the fixes.
    pub left: Pass,
    pub fixed: Fixed,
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
}

pub fn checker_for(project: &Project) -> Box<dyn Checker> {
    match project.ecosystem {
        Ecosystem::Python => Box::new(python::PythonChecker::default()),
        Ecosystem::Rust => Box::new(rust::RustChecker::default()),
        Ecosystem::Other => Box::new(other_sdks::OtherSdkChecker),
    }
}

/// Checks a project and, if asked to, fixes it in memory. A panic costs this project alone.
pub fn migrate(project: &Project, checker: &mut dyn Checker, control: &Control, should_fix: bool) -> Outcome {
    let mut migration = Migration { original: project, checker, control };
    let outcome = catch_unwind(AssertUnwindSafe(|| migration.run(should_fix))).unwrap_or_else(|_| {
        Err(Problem::new(&project.root, "mcp-migrate crashed on this project and left it as it is; please report this"))
    });
    outcome.unwrap_or_else(|problem| {
        let analysis = Analysis { problems: vec![problem], ..Analysis::default() };
        Outcome { root: project.root.clone(), left: Pass { analysis, ..Pass::default() }, ..Outcome::default() }
    })
}

struct Migration<'a> {
    original: &'a Project,
    checker: &'a mut dyn Checker,
    control: &'a Control,
}

impl Migration<'_> {
    fn run(&mut self, should_fix: bool) -> Result<Outcome, Problem> {
        let project = self.original;
        let mut left = self.check(project)?;
        let (found, mut fixed, mut refusal) = (left.analysis.inventory.clone(), Fixed::default(), None);
        // A file that could not be read may hold part of what must move.
        if should_fix && left.analysis.problems.is_empty() {
            match self.settle(&left) {
                Ok(Some((last, done))) if done.changes.iter().any(|change| self.is_asked_for(change)) => {
                    refusal = self.partial_project(&left, &last, &done);
                    if refusal.is_none() {
                        (left, fixed) = (last, done);
                        fixed.notes.extend(held_back_note(&left.hidden));
                    }
                }
                Ok(_) => {}
                Err(problem) => left.analysis.problems.push(problem),
            }
        }
        for findings in [&mut left.analysis.findings, &mut left.hidden.ignored, &mut left.hidden.baselined] {
            findings.retain(|finding| project.is_named(finding.location.source.path()));
        }
        left.analysis.skipped.retain(|problem| project.is_named(&problem.path));
        left.analysis.findings.extend(refusal);
        Ok(Outcome { root: project.root.clone(), found, left, fixed })
    }

    fn check(&mut self, project: &Project) -> Result<Pass, Problem> {
        let mut analysis = self.checker.check(project);
        for unreadable in &project.unreadable {
            let Analysis { problems, skipped, .. } = &mut analysis;
            if !problems.iter().chain(&*skipped).any(|problem| problem.path == unreadable.problem.path) {
                if unreadable.may_use_mcp { problems } else { skipped }.push(unreadable.problem.clone());
            }
        }
        let is_run = |rule| (rule == Rule::UnboundedRequirement) == project.pin_only;
        analysis.findings.retain(|finding| is_run(finding.rule));
        let hidden = self.control.sift(project, &mut analysis, is_run)?;
        Ok(Pass { analysis, hidden })
    }

    /// `None` if there is nothing to fix.
    fn settle(&mut self, first: &Pass) -> Result<Option<(Pass, Fixed)>, Problem> {
        if first.analysis.findings.iter().all(|finding| finding.fix.is_none()) {
            return Ok(None);
        }
        let mut project = self.original.clone();
        let mut fixed = Fixed::default();
        let mut latest: Option<Pass> = None;
        for _ in 0..MAX_PASSES {
            let mut edited =
                self.select(&latest.as_ref().unwrap_or(first).analysis.findings, &mut fixed)?.apply(&project)?;
            if edited.is_empty() && latest.is_some() {
                let edits = self.checker.tidy(self.original, &project);
                let mut batch = Batch::default();
                batch.add(&edits);
                edited = batch.apply(&project)?;
            }
            if edited.is_empty() {
                fixed.changes = fix::changes(self.original, &project)?;
                fixed.notes.extend(latest.as_ref().and_then(|last| fading_note(last, &project)));
                return Ok(latest.map(|last| (last, fixed)));
            }
            for source in edited {
                self.checker.validate(&source).map_err(broken_by_fix)?;
                project.sources.insert(source.path().to_owned(), source);
            }
            let mut pass = self.check(&project)?;
            if let Some(problem) = pass.analysis.problems.pop() {
                return Err(broken_by_fix(problem));
            }
            latest = Some(pass);
        }
        Err(Problem::new(
            &project.root,
            format!("the fixes did not settle in {MAX_PASSES} passes, so none was applied"),
        ))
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

fn needs_fix(finding: &Finding) -> bool {
    finding.severity == Severity::Error && finding.fix.as_ref().is_some_and(|fix| fix.safety == Safety::Safe)
}

fn held_back_note(hidden: &Hidden) -> Option<String> {
    let count = hidden.deselected.iter().chain(&hidden.ignored).filter(|finding| needs_fix(finding)).count();
    let errors = counted(count, "fixable error");
    (count > 0).then(|| {
        format!("{errors} stayed as you asked, by ignore or selection, so the project may be only partly migrated.")
    })
}

/// Some errors follow from what the code did on the old SDK, which a later run cannot know.
fn fading_note(last: &Pass, fixed: &Project) -> Option<String> {
    let errors = |findings: &[Finding]| -> BTreeSet<_> {
        let errors = findings.iter().filter(|finding| finding.severity == Severity::Error);
        errors.map(|it| (it.rule, it.location.source.path().to_owned(), it.location.range.start)).collect()
    };
    let now = Some(errors(&last.analysis.findings)).filter(|errors| !errors.is_empty())?;
    let fading = &now - &errors(&checker_for(fixed).check(fixed).findings);
    let rules = Vec::from_iter(BTreeSet::from_iter(fading.iter().map(|(rule, ..)| format!("`{}`", rule.name()))));
    let (count, rules) = (counted(fading.len(), "error"), rules.join(", "));
    (!fading.is_empty()).then(|| {
        format!("Keep this report: a later run sees only migrated code, and cannot be sure of {count} ({rules}).")
    })
}

fn broken_by_fix(problem: Problem) -> Problem {
    let message = format!("a fix would break this file, so its project was left as it is: {}", problem.message);
    Problem { message, ..problem }
}

#[cfg(test)]
mod tests;
