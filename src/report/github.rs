//! `--output-format github`: workflow commands that annotate a pull request.

use super::Report;
use super::text::{explanation, place, severity_name};
use crate::finding::{Finding, Problem};
use crate::wording::{printable_lines, shown};

pub fn annotations(report: &Report) -> String {
    let headlines = report.headlines.iter().map(|line| command("notice", &[("title", "mcp-migrate".to_owned())], line));
    headlines.chain(report.findings.iter().map(finding)).chain(report.problems.iter().map(problem)).collect()
}

fn finding(finding: &Finding) -> String {
    let location = &finding.location;
    let (start, end) = (location.position(), location.source.position(location.range.end));
    let mut properties = vec![
        ("title", format!("mcp-migrate ({})", finding.rule.name())),
        ("file", shown(location.source.path())),
        ("line", start.line.to_string()),
        ("endLine", end.line.to_string()),
    ];
    // GitHub takes columns only for an annotation on one line.
    if start.line == end.line {
        properties.extend([("col", start.column.to_string()), ("endColumn", end.column.to_string())]);
    }
    // The job's log shows the message alone, so it repeats the place.
    command(severity_name(finding.severity), &properties, &format!("{}: {}", place(location), explanation(finding)))
}

fn problem(problem: &Problem) -> String {
    let mut properties = vec![("title", "mcp-migrate".to_owned()), ("file", shown(&problem.path))];
    properties.extend(problem.position.map(|at| ("line", at.line.to_string())));
    command("error", &properties, &problem.to_string())
}

fn command(name: &str, properties: &[(&str, String)], message: &str) -> String {
    let property =
        |(key, value): &(&str, String)| format!("{key}={}", escaped(value).replace(':', "%3A").replace(',', "%2C"));
    format!("::{name} {}::{}\n", properties.iter().map(property).collect::<Vec<_>>().join(","), escaped(message))
}

fn escaped(text: &str) -> String {
    printable_lines(text).replace('%', "%25").replace('\n', "%0A")
}
