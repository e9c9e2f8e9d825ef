//! The result of `verify`, as a report.

use super::Report;
use crate::finding::{Finding, Severity};
use crate::verify::{DifferenceEntry, Facts, Request, Server, Status, Verified, Version};
use crate::wording::counted;

const MAX_NAMED: usize = 8;

impl Report {
    pub fn of_verification(verified: Verified, request: &Request) -> Self {
        let Verified { findings, problems, notes, facts } = verified;
        let mut report = Self { findings, problems, success: Some(success(&facts, request)), ..Self::default() };
        report.headlines.extend(facts.before.as_ref().map(|version| version_line("Before", version)));
        report.headlines.extend(facts.after.as_ref().map(|version| version_line("After", version)));
        report.headlines.extend(facts.server.iter().flat_map(server_lines));
        report.headlines.extend(tests_line(&facts));
        report.notes.extend(facts.server.as_ref().and_then(uncalled_note));
        report.notes.extend(facts.differences.iter().filter_map(excused_note));
        report.notes.extend(notes);
        // The closing line then counts the findings, and would leave the user to wonder about the answers.
        let is_about_answers = |finding: &Finding| {
            finding.severity == Severity::Error && ["probe", "verify"].contains(&finding.rule.group())
        };
        let is_same = facts.server.is_some() && !report.findings.iter().any(is_about_answers);
        if is_same && !report.findings.is_empty() && report.problems.is_empty() {
            report.notes.insert(0, success(&facts, request).to_owned());
        }
        report.details.insert("verification".to_owned(), serde_json::json!(facts));
        report.hide_url_credentials();
        report
    }
}

fn success(facts: &Facts, request: &Request) -> &'static str {
    match &facts.server {
        _ if request.write_calls.is_some() => "The list of calls is written. Nothing was compared.",
        _ if request.install_only => "Both versions are installed. Nothing was compared.",
        None => "No test that passed before fails now.",
        Some(_) if !facts.differences.is_empty() => "The server answers as before, apart from what is noted.",
        Some(server) if server.tools > 0 && server.tools_called == 0 => "The server's lists are as before.",
        Some(_) => "The server answers as before.",
    }
}

fn version_line(heading: &str, Version { source, sdk }: &Version) -> String {
    format!("{heading}: {source}{}", sdk.as_ref().map(|sdk| format!(", on {sdk}")).unwrap_or_default())
}

fn server_lines(server: &Server) -> [String; 2] {
    let transport = if server.transport == "http" { "over HTTP" } else { "on stdio" };
    let called = format!("{} of {} called", server.tools_called, counted(server.tools, "tool"));
    [
        format!("Started: `{}`, {transport}", server.command),
        format!("Compared for {} clients: {} ({called})", server.clients.join(" and "), server.compared),
    ]
}

fn tests_line(facts: &Facts) -> Option<String> {
    let tests = facts.tests.as_ref()?;
    Some(match tests.passed_before.zip(tests.passed_after) {
        Some((before, after)) => format!("Tests: {before} passed before, and {after} pass now"),
        None => "Tests: run in both versions; the runner does not name those that pass".to_owned(),
    })
}

fn uncalled_note(server: &Server) -> Option<String> {
    (server.tools > 0 && server.tools_called == 0).then(|| {
        "No tool was called, so what the tools do is not compared. `--write-calls calls.json` starts a list of calls."
            .to_owned()
    })
}

fn excused_note(difference: &DifferenceEntry) -> Option<String> {
    let mut subjects = Vec::from_iter(difference.subjects.iter().take(MAX_NAMED).cloned());
    subjects.extend(difference.subjects.len().checked_sub(MAX_NAMED + 1).map(|more| format!("{} more", more + 1)));
    let subjects = subjects.join(", ");
    match difference.status {
        Status::Differs => None,
        Status::Intended => Some(format!(
            "Changed on purpose: over HTTP, the text of a crash no longer reaches the client, in {subjects}."
        )),
        Status::Accepted => Some(format!("Accepted as {}: the difference in {subjects}.", difference.id)),
    }
}
