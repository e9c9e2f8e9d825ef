//! What is printed after the findings: failures, projects, totals, notes and next steps.

use std::path::Path;

use super::text::{BOLD, ERROR, GOOD, WARNING, fix_flags, severity_name};
use super::{Report, safety};
use crate::finding::{Safety, Severity};
use crate::fix::Change;
use crate::language::Inventory;
use crate::migration::{Mode, Survey};
use crate::wording::{counted, printable, printable_lines, shown};

/// Longer lists of projects and of skipped files are cut short.
const MAX_LISTED: usize = 8;

pub fn failures(report: &Report, show_all: bool) -> String {
    let skipped = report.skipped.iter().map(|problem| format!("{WARNING}skipped:{WARNING:#} {problem}"));
    let problems = report.problems.iter().map(|problem| format!("{ERROR}error:{ERROR:#} {problem}"));
    listed(skipped, show_all, "skipped file").into_iter().chain(problems).map(|line| line + "\n").collect()
}

/// Names the files whose changes a patch leaves out.
pub fn withheld(paths: &[&Path]) -> String {
    let reason = "its change stands beside what looks like a credential; `--fix` makes it";
    let line = |path: &&Path| format!("{WARNING}not in the patch:{WARNING:#} {}: {reason}\n", printable(&shown(path)));
    paths.iter().map(line).collect()
}

pub fn closing(report: &Report, show_all: bool) -> String {
    let mut lines = Vec::new();
    if let Some(survey) = &report.survey {
        let projects = survey.projects.iter().map(|project| project_line(&project.root, &project.inventory));
        lines.extend(listed(projects, show_all, "project"));
        lines.extend(fixed_line(survey));
    }
    lines.push(verdict(report));
    lines.extend(report.notes.iter().map(|note| format!("{BOLD}Note:{BOLD:#} {}", indented(note, 6))));
    if !report.next_steps.is_empty() {
        lines.push(format!("{BOLD}Next:{BOLD:#}"));
        lines.extend(
            report.next_steps.iter().zip(1..).map(|(step, number)| format!("  {number}. {}", indented(step, 5))),
        );
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

fn indented(text: &str, width: usize) -> String {
    printable_lines(text).replace('\n', &format!("\n{:width$}", ""))
}

fn listed(lines: impl ExactSizeIterator<Item = String>, show_all: bool, noun: &str) -> Vec<String> {
    let count = lines.len();
    if show_all || count <= MAX_LISTED + 1 {
        return lines.collect();
    }
    let rest = format!("… and {} more {noun}s (`--verbose` shows all)", count - MAX_LISTED);
    lines.take(MAX_LISTED).chain([rest]).collect()
}

fn project_line(root: &Path, inventory: &Inventory) -> String {
    let transports = inventory.transports.iter().map(ToString::to_string);
    let unread = inventory.manifest_only.then(|| "source not read".to_owned());
    let facts: Vec<_> =
        [sdk(inventory)].into_iter().chain(transports).chain(handlers(inventory)).chain(unread).collect();
    format!("Project {BOLD}{}{BOLD:#}: {}", printable(&shown(root)), printable(&facts.join(", ")))
}

/// "mcp >=1.2". A requirement may or may not begin with its package's name.
pub fn sdk(inventory: &Inventory) -> String {
    let package = &inventory.sdk;
    match inventory.requirement.as_deref().map(str::trim) {
        None => format!("{package} (no version declared)"),
        Some(requirement) if requirement.to_lowercase().starts_with(&package.to_lowercase()) => requirement.to_owned(),
        Some(requirement) => format!("{package} {requirement}").trim_end().to_owned(),
    }
}

pub fn handlers(inventory: &Inventory) -> impl Iterator<Item = String> {
    [(inventory.tools, "tool"), (inventory.resources, "resource"), (inventory.prompts, "prompt")]
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, noun)| counted(count, noun))
}

fn fixed_line(survey: &Survey) -> Option<String> {
    let named = |verb: &str, adjective: &str, is_meant: fn(&Change) -> bool| {
        let paths =
            Vec::from_iter(survey.changes.iter().filter(|change| is_meant(change)).map(|change| shown(&change.path)));
        match paths.len() {
            0 => String::new(),
            1..=3 => format!(", {verb} {}", printable(&paths.join(", "))),
            count => format!(", {count} of them {adjective}"),
        }
    };
    let added = named("adding", "new", |change| change.before.is_none());
    let removed = named("removing", "removed", |change| change.after.is_none());
    let verb = if survey.mode == Mode::Preview { "Would fix" } else { "Fixed" };
    let (findings, files) = (counted(survey.fixed.values().sum(), "finding"), counted(survey.changes.len(), "file"));
    (!survey.changes.is_empty()).then(|| format!("{GOOD}{verb}{GOOD:#} {findings} in {files}{added}{removed}."))
}

/// How the run came out, in a sentence or two.
pub fn verdict(report: &Report) -> String {
    let survey = report.survey.as_ref();
    let was_fixed = survey.is_some_and(|survey| !survey.changes.is_empty());
    let totals =
        Vec::from_iter([Severity::Error, Severity::Warning].into_iter().filter_map(|severity| total(report, severity)));
    let mut sentences = Vec::new();
    if !totals.is_empty() {
        let opening = if was_fixed { "Left:" } else { "Found" };
        sentences.push(format!("{opening} {}.", totals.join(" and ")));
    }
    let undecided = report.findings.iter().filter(|finding| finding.is_undecided).count();
    if undecided > 0 {
        let places = counted(undecided, "place");
        sentences.push(format!("{WARNING}Could not tell{WARNING:#} from the source whether {places} will break."));
    }
    if !report.problems.is_empty() {
        sentences.push(format!("{ERROR}Not finished:{ERROR:#} {} above.", counted(report.problems.len(), "failure")));
    }
    if sentences.is_empty() {
        sentences.push(match survey.map(|survey| &survey.projects[..]) {
            Some([]) => "No MCP code found.".to_owned(),
            Some(projects) if projects.iter().any(|project| project.inventory.manifest_only) => {
                "No findings in what was read.".to_owned()
            }
            _ if was_fixed => format!("{GOOD}Nothing is left to fix.{GOOD:#}"),
            _ => format!("{GOOD}{}{GOOD:#}", report.success.unwrap_or("All checks passed.")),
        });
    }
    sentences.extend(survey.and_then(hidden));
    sentences.join(" ")
}

/// "5 errors (3 fixable with `--fix`, 2 for a person)". The parts add up to the total.
fn total(report: &Report, severity: Severity) -> Option<String> {
    let findings = Vec::from_iter(report.findings.iter().filter(|finding| finding.severity == severity));
    let count = |wanted| findings.iter().filter(|finding| safety(finding) == wanted).count();
    let mut parts: Vec<_> = [Safety::Safe, Safety::Unsafe]
        .into_iter()
        .filter(|&safety| count(Some(safety)) > 0)
        .map(|safety| format!("{} fixable with `{}`", count(Some(safety)), fix_flags(safety)))
        .collect();
    if !parts.is_empty() && count(None) > 0 {
        parts.push(format!("{} for a person", count(None)));
    }
    let parts = if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) };
    let style = if severity == Severity::Error { ERROR } else { WARNING };
    let total = counted(findings.len(), severity_name(severity));
    (!findings.is_empty()).then(|| format!("{style}{total}{style:#}{parts}"))
}

fn hidden(survey: &Survey) -> Option<String> {
    let parts: Vec<_> = [(survey.ignored, "ignored"), (survey.baselined, "in the baseline")]
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, why)| format!("{count} {why}"))
        .collect();
    (!parts.is_empty()).then(|| format!("Not shown: {}.", parts.join(", ")))
}
