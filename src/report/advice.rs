//! What `check` tells the user to know, and to do next.

use std::collections::BTreeMap;
use std::path::Path;

use super::Report;
use super::diff::patch_folder;
use crate::control::Flags;
use crate::finding::{Finding, Safety, Severity};
use crate::migration::{Mode, Request, Survey, Surveyed};
use crate::rule::Rule;
use crate::wording::{counted, shell_word, shown};

/// A longer list of projects is summed up.
const MAX_NAMED: usize = 3;
/// Past this many changed projects, they share one set of steps.
const MAX_PROJECTS_WITH_STEPS: usize = 8;

pub fn notes(report: &Report, survey: &Survey, request: &Request) -> Vec<String> {
    let mut notes = notes_of_fixes(survey);
    if let Some(path) = request.flags.write_baseline.as_ref().filter(|_| report.problems.is_empty()) {
        notes.push(format!("Wrote the baseline `{}`.", shown(path)));
    }
    let unread = Vec::from_iter(survey.projects.iter().filter(|project| project.inventory.manifest_only));
    if !unread.is_empty() {
        notes.push(format!(
            "The source of {} was not read, only the manifest, so it may still break. \
            `mcp-migrate probe` tests a running server in any language.",
            named(&unread)
        ));
    }
    notes
}

/// Each note once. Among several projects, it begins with those that it is about.
fn notes_of_fixes(survey: &Survey) -> Vec<String> {
    let mut subjects: Vec<(&String, Vec<&Surveyed>)> = Vec::new();
    for project in &survey.projects {
        for note in &project.notes {
            match subjects.iter_mut().find(|(known, _)| *known == note) {
                Some((_, projects)) => projects.push(project),
                None => subjects.push((note, vec![project])),
            }
        }
    }
    let worded = |(note, projects): (&String, Vec<&Surveyed>)| match survey.projects.len() {
        1 => note.clone(),
        _ => format!("In {}: {note}", named(&projects)),
    };
    subjects.into_iter().map(worded).collect()
}

/// "`a`, `b`, `c` and 2 more projects".
fn named(projects: &[&Surveyed]) -> String {
    let mut roots = Vec::from_iter(projects.iter().map(|project| format!("`{}`", shown(&project.root))));
    roots.dedup();
    match roots.len().saturating_sub(MAX_NAMED) {
        0 => roots.join(", "),
        more => format!("{} and {}", roots[..MAX_NAMED].join(", "), counted(more, "more project")),
    }
}

pub fn next_steps(report: &Report, survey: &Survey, request: &Request) -> Vec<String> {
    let is_automatic = |finding: &&Finding| finding.fix.as_ref().is_some_and(|fix| fix.safety == Safety::Safe);
    let (automatic, mut manual): (Vec<_>, Vec<_>) = report.findings.iter().partition(is_automatic);
    manual.retain(|finding| finding.severity == Severity::Error);
    let changed = Vec::from_iter(survey.projects.iter().filter(|project| project.is_changed));
    let mut steps = Vec::new();
    if !report.problems.is_empty() {
        let step = "Deal with the failures above: `--fix` leaves a project alone until all of it can be checked.";
        steps.push(step.to_owned());
    }
    match survey.mode {
        Mode::Check if !automatic.is_empty() => steps.push(fix_step(survey, request)),
        Mode::Preview if !survey.changes.is_empty() => steps.push(fix_step(survey, request)),
        _ => {}
    }
    steps.extend(manual_step(&manual, survey));
    if survey.mode != Mode::Fix || changed.is_empty() {
        return steps;
    }
    if request.pin_only {
        steps.push("The project now stays on its old SDK. `mcp-migrate check` shows what moving it takes.".to_owned());
    } else if changed.len() > MAX_PROJECTS_WITH_STEPS {
        steps.push("Reinstall each project, refreshing any lock file.".to_owned());
        steps.push("Prove that each answers as before: `mcp-migrate verify FOLDER`.".to_owned());
    } else {
        steps.extend(changed.into_iter().flat_map(steps_after_fix));
    }
    steps
}

fn fix_step(survey: &Survey, request: &Request) -> String {
    let paths = request.paths.iter().filter(|&path| path != ".").map(|path| format!(" {}", shell_word(path)));
    let paths = String::from_iter(paths);
    let mode = if request.pin_only { " --pin-only" } else { "" };
    let is_preview = survey.mode == Mode::Preview;
    // Without the flags that chose the findings, the command would fix others.
    let command = match (*request.flags == Flags::default(), is_preview) {
        (true, _) => format!("`mcp-migrate check{paths}{mode} --fix`"),
        (false, false) => "the same command with `--fix`".to_owned(),
        (false, true) => "the same command with `--fix` in place of `--diff`".to_owned(),
    };
    match patch_folder(&survey.changes) {
        Some(folder) => format!("Run `git apply` in `{}` on this patch, or {command} here.", shown(folder)),
        None if is_preview => format!("Run {command}."),
        None => format!("Run {command} (`--diff` shows the changes first)."),
    }
}

fn manual_step(errors: &[&Finding], survey: &Survey) -> Option<String> {
    // A conflicting pin, or else an error with no fix at all, may be what holds the others back.
    let urgency = |finding: &&&Finding| {
        (finding.rule != Rule::ConflictingPin, finding.fix.is_some(), finding.rule == Rule::StaleLock)
    };
    let explained = errors.iter().filter(|finding| finding.rule != Rule::PartialProject);
    let rule = explained.min_by_key(urgency)?.rule.name();
    let offer = match errors.iter().filter(|finding| finding.fix.is_some()).count() {
        0 => String::new(),
        count => format!(" `--diff --unsafe-fixes` shows a likely fix for {count}."),
    };
    let (total, places) = (counted(errors.len(), "error"), by_project(errors, survey));
    Some(format!("Fix {total} by hand{places}; start with what `mcp-migrate rule {rule}` explains.{offer}"))
}

/// " (2 in `a`, 1 in `b`)", among several projects.
fn by_project(errors: &[&Finding], survey: &Survey) -> String {
    let mut counts: BTreeMap<&Path, usize> = BTreeMap::new();
    for error in errors {
        let roots = survey.projects.iter().map(|project| project.root.as_path());
        let Some(root) = roots.filter(|root| error.location.source.path().starts_with(root)).max() else {
            return String::new();
        };
        *counts.entry(root).or_default() += 1;
    }
    if survey.projects.len() == 1 || counts.len() > MAX_PROJECTS_WITH_STEPS {
        return String::new();
    }
    let parts = Vec::from_iter(counts.iter().map(|(root, count)| format!("{count} in `{}`", shown(root))));
    format!(" ({})", parts.join(", "))
}

fn steps_after_fix(project: &Surveyed) -> Vec<String> {
    let is_here = shown(&project.root) == ".";
    let folder = if is_here { String::new() } else { format!(" in `{}`", shown(&project.root)) };
    let argument = if is_here { String::new() } else { format!(" {}", shell_word(&project.root)) };
    let mut steps = Vec::new();
    if !project.install_commands.is_empty() {
        let commands = Vec::from_iter(project.install_commands.iter().map(|command| format!("`{command}`")));
        steps.push(format!("Reinstall{folder}, refreshing any lock file: {}.", commands.join(", ")));
    }
    steps.push(if project.inventory.has_server() {
        format!("Prove that the server{folder} answers as before: `mcp-migrate verify{argument}`.")
    } else {
        format!("Run the tests{folder} on the old and the new SDK: `mcp-migrate verify{argument} --tests COMMAND`.")
    });
    steps
}
