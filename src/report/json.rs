//! `--output-format json`. `docs/output.md` describes each field.

use serde_json::{Value, json};

use super::Report;
use super::text::{safety_name, severity_name};
use crate::finding::{Edit, Finding, Fix, Location, Problem};
use crate::migration::{Survey, Surveyed};
use crate::redaction::{Redactor, looks_secret};
use crate::wording::shown;

/// Goes up when a field is removed or changes its meaning, not when one is added.
pub const VERSION: u32 = 1;
const MAX_SNIPPET_BYTES: usize = 4096;

pub fn document(report: &Report) -> String {
    let mut redactor = Redactor::default();
    let mut document = json!({
        "version": VERSION,
        "findings": Value::from_iter(report.findings.iter().map(|found| finding(found, &mut redactor))),
        "problems": Value::from_iter(report.problems.iter().map(problem)),
        "skipped": Value::from_iter(report.skipped.iter().map(problem)),
        "notes": report.notes,
        "next_steps": report.next_steps,
    });
    if let Some(found) = &report.survey {
        document = joined(document, survey(found));
    }
    printed(&joined(document, report.details.clone().into()))
}

/// JSON leaves DEL and the C1 controls as they are, and a terminal would obey them.
pub fn printed(value: &Value) -> String {
    let mut text = String::new();
    for character in format!("{value:#}\n").chars() {
        match character {
            '\u{7f}'..='\u{9f}' => text += &format!("\\u{:04x}", u32::from(character)),
            _ => text.push(character),
        }
    }
    text
}

pub(super) fn finding(finding: &Finding, redactor: &mut Redactor) -> Value {
    let what = json!({
        "rule": finding.rule.name(),
        "severity": severity_name(finding.severity),
        "undecided": finding.is_undecided,
        "message": finding.message,
    });
    let mut quoted = |location: &Location| {
        let text = redactor.place(location, Some(finding));
        joined(span(location), json!({"snippet": text[..text.floor_char_boundary(MAX_SNIPPET_BYTES)]}))
    };
    let place = quoted(&finding.location);
    let labels = finding.labels.iter().map(|label| joined(json!({"text": label.text}), quoted(&label.location)));
    let advice =
        json!({"labels": Value::from_iter(labels), "help": finding.help, "fix": finding.fix.as_ref().map(fix)});
    joined(joined(what, place), advice)
}

fn fix(fix: &Fix) -> Value {
    let edit = |Edit { location, text, removes_file }: &Edit| {
        joined(span(location), json!({"old": location.text(), "new": text, "removes_file": removes_file}))
    };
    let edits = Value::from_iter(showable_edits(fix).iter().map(edit));
    json!({"safety": safety_name(fix.safety), "edits": edits, "notes": fix.notes})
}

/// All of a fix's edits, or none if one of them would show what looks like a credential.
pub(super) fn showable_edits(fix: &Fix) -> &[Edit] {
    let shows_secret = |Edit { location, text, .. }: &Edit| {
        location.text().lines().chain(text.lines()).any(|line| looks_secret(location.source.path(), line))
    };
    if fix.edits.iter().any(shows_secret) { &[] } else { &fix.edits }
}

fn span(location: &Location) -> Value {
    let (start, end) = (location.position(), location.source.position(location.range.end));
    json!({
        "path": shown(location.source.path()),
        "line": start.line,
        "column": start.column,
        "end_line": end.line,
        "end_column": end.column,
    })
}

fn problem(problem: &Problem) -> Value {
    json!({
        "path": shown(&problem.path),
        "line": problem.position.map(|at| at.line),
        "column": problem.position.map(|at| at.column),
        "message": problem.message,
    })
}

fn survey(survey: &Survey) -> Value {
    json!({
        "projects": Value::from_iter(survey.projects.iter().map(project)),
        "fixed": Value::from_iter(survey.fixed.iter().map(|(rule, &count)| (rule.name(), count))),
        "changed_files": Value::from_iter(survey.changes.iter().map(|change| shown(&change.path))),
        "ignored": survey.ignored,
        "baselined": survey.baselined,
    })
}

fn project(Surveyed { root, inventory, .. }: &Surveyed) -> Value {
    json!({
        "path": shown(root),
        "sdk": inventory.sdk,
        "requirement": inventory.requirement,
        "source_read": !inventory.manifest_only,
        "transports": inventory.transports,
        "tools": inventory.tools,
        "resources": inventory.resources,
        "prompts": inventory.prompts,
        "features": inventory.features,
    })
}

/// The fields of two objects in one.
fn joined(mut first: Value, second: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (first.as_object_mut(), second) {
        fields.extend(more);
    }
    first
}
