//! `--output-format sarif`: SARIF 2.1.0.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::text::{explanation, fix_flags, safety_name, severity_name};
use super::{Report, json};
use crate::finding::{Edit, Finding, Fix, Location, Problem};
use crate::rule::Rule;
use crate::wording::{relative, shown};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

pub fn log(report: &Report) -> String {
    let rules = Vec::from_iter(report.findings.iter().map(|finding| finding.rule).collect::<BTreeSet<_>>());
    let problems = report.problems.iter().map(|problem| notification("error", problem));
    let skipped = report.skipped.iter().map(|problem| notification("warning", problem));
    let notes = report.notes.iter().map(|note| json!({"level": "note", "message": message(note)}));
    json::printed(&json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": env!("CARGO_PKG_NAME"),
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Value::from_iter(rules.iter().copied().map(descriptor)),
            }},
            "columnKind": "unicodeCodePoints",
            "invocations": [{
                "executionSuccessful": report.problems.is_empty(),
                "toolExecutionNotifications": Value::from_iter(problems.chain(skipped).chain(notes)),
            }],
            "results": Value::from_iter(report.findings.iter().map(|finding| result(finding, &rules))),
        }],
    }))
}

fn descriptor(rule: Rule) -> Value {
    json!({
        "id": rule.name(),
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.summary()},
        "help": {"text": rule.page(), "markdown": rule.page()},
        "properties": {"tags": [rule.group()]},
    })
}

fn result(finding: &Finding, rules: &[Rule]) -> Value {
    let related = finding.labels.iter().zip(1..).map(
        |(label, id)| json!({"id": id, "physicalLocation": physical(&label.location), "message": message(&label.text)}),
    );
    json!({
        "ruleId": finding.rule.name(),
        "ruleIndex": rules.partition_point(|&rule| rule < finding.rule),
        "level": severity_name(finding.severity),
        "message": message(&explanation(finding)),
        "locations": [{"physicalLocation": physical(&finding.location)}],
        "relatedLocations": Value::from_iter(related),
        "fixes": Value::from_iter(finding.fix.iter().filter(|fix| !fix.edits.is_empty()).map(fix)),
    })
}

fn fix(fix: &Fix) -> Value {
    let mut files: BTreeMap<&Path, Vec<Value>> = BTreeMap::new();
    for Edit { location, text, .. } in super::json::showable_edits(fix) {
        let text = text.replace('\n', location.source.newline());
        let replacement = json!({"deletedRegion": region(location), "insertedContent": {"text": text}});
        files.entry(location.source.path()).or_default().push(replacement);
    }
    let change = |(path, replacements)| json!({"artifactLocation": artifact(path), "replacements": replacements});
    json!({
        "description": {"text": format!("Applied by `mcp-migrate check {}`", fix_flags(fix.safety))},
        "artifactChanges": Value::from_iter(files.into_iter().map(change)),
        "properties": {"safety": safety_name(fix.safety)},
    })
}

fn notification(level: &str, problem: &Problem) -> Value {
    let mut location = json!({"artifactLocation": artifact(&problem.path)});
    if let Some(at) = problem.position {
        location["region"] = json!({"startLine": at.line, "startColumn": at.column});
    }
    json!({"level": level, "message": message(&problem.message), "locations": [{"physicalLocation": location}]})
}

/// In a message, `{0}` would be a placeholder and `[text](target)` a link.
fn message(text: &str) -> Value {
    json!({"text": text.replace('{', "{{").replace('}', "}}").replace("](", "\\](")})
}

fn physical(location: &Location) -> Value {
    json!({"artifactLocation": artifact(location.source.path()), "region": region(location)})
}

fn region(location: &Location) -> Value {
    let (start, end) = (location.position(), location.source.position(location.range.end));
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

fn artifact(path: &Path) -> Value {
    let name = shown(path);
    let escaped = |text| utf8_percent_encode(text, ESCAPED_IN_PATHS).to_string();
    let uri = if relative(path).is_absolute() {
        format!("file:///{}", escaped(name.trim_start_matches('/')))
    } else if name.parse::<ureq::http::Uri>().is_ok_and(|uri| uri.scheme().is_some()) {
        name
    } else {
        escaped(&name)
    };
    json!({"uri": uri})
}
