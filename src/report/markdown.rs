//! `--output-format markdown`: the migration plan, for a pull request or an issue.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::text::fix_flags;
use super::{Report, safety, statistics, stream, summary};
use crate::finding::{Finding, Location, Safety, Severity};
use crate::migration::{Survey, Surveyed};
use crate::rule::Rule;
use crate::wording::{printable, printable_lines, shown};

#[derive(Deserialize)]
struct Plan {
    step: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    title: String,
    /// Names of rules and of groups; `*` stands for every rule that no step names.
    rules: Vec<String>,
}

pub fn plan(report: &Report) -> String {
    let title = if report.survey.is_some() { "# Migration plan for MCP 2026-07-28" } else { "# MCP 2026-07-28 report" };
    let mut blocks = vec![title.to_owned()];
    let headlines = Vec::from_iter(report.headlines.iter().map(|line| bullet(line)));
    blocks.extend((!headlines.is_empty()).then(|| headlines.join("\n")));
    blocks.push(prose(&stream::plain(&summary::verdict(report))));
    blocks.extend(section("Not checked", report.problems.iter().map(|problem| failure(&problem.to_string()))));
    match &report.survey {
        Some(survey) => {
            blocks.extend(table("Inventory", INVENTORY_COLUMNS, survey.projects.iter().map(inventory_row)));
            blocks.extend(automatic(report, survey));
            blocks.extend(manual(report, survey));
        }
        None => blocks.extend(section("Findings", tasks(report.findings.iter()).into_iter())),
    }
    blocks.extend(section("Notes", report.notes.iter().map(|note| bullet(note))));
    blocks.join("\n\n") + "\n"
}

const INVENTORY_COLUMNS: &[&str] = &["Project", "SDK", "Transport", "Handlers", "Features in use"];

fn inventory_row(Surveyed { root, inventory, .. }: &Surveyed) -> Vec<String> {
    let list = |items: Vec<String>| match items.join(", ") {
        _ if inventory.manifest_only => "source not read".to_owned(),
        list if list.is_empty() => "none found".to_owned(),
        list => list,
    };
    vec![
        code(&shown(root)),
        code(&summary::sdk(inventory)),
        list(inventory.transports.iter().map(ToString::to_string).collect()),
        list(summary::handlers(inventory).collect()),
        list(inventory.features.iter().map(ToString::to_string).collect()),
    ]
}

fn automatic(report: &Report, survey: &Survey) -> Option<String> {
    let fixable = statistics::tallies(report.findings.iter().filter(|finding| safety(finding) == Some(Safety::Safe)));
    let done = survey.fixed.iter().map(|(&rule, &count)| (rule, count, "fixed"));
    let open = fixable.iter().map(|(rule, tally)| (*rule, tally.count, "run `mcp-migrate check --fix`"));
    let row = |(rule, count, state): (Rule, usize, &str)| {
        vec![code(rule.name()), rule.summary().to_owned(), count.to_string(), state.to_owned()]
    };
    table("Automatic", &["Rule", "What", "Places", "State"], done.chain(open).map(row))
}

fn manual(report: &Report, survey: &Survey) -> Vec<String> {
    let steps = steps();
    let mut blocks = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let is_here =
            |finding: &&Finding| safety(finding) != Some(Safety::Safe) && step_of(finding.rule, &steps) == index;
        let mut items = tasks(report.findings.iter().filter(is_here));
        if index + 1 == steps.len() && !survey.projects.is_empty() {
            items.extend(TESTS.map(|test| format!("- [ ] {test}")));
        }
        if !items.is_empty() {
            blocks.push(format!("### {}. {}\n\n{}", blocks.len() + 1, step.title, items.join("\n")));
        }
    }
    if !blocks.is_empty() {
        blocks.insert(0, "## Needs a person".to_owned());
    }
    blocks
}

const TESTS: [&str; 2] = [
    "Prove that the server answers as it did before: `mcp-migrate verify`",
    "Check the deployed server through its proxy, if it has one: `mcp-migrate probe URL`",
];

fn steps() -> Vec<Step> {
    let plan: Plan = toml::from_str(include_str!("../../rules/plan.toml")).expect("a test reads the plan");
    plan.step
}

fn step_of(rule: Rule, steps: &[Step]) -> usize {
    let naming = |name: &str| steps.iter().position(|step| step.rules.iter().any(|listed| listed == name));
    [rule.name(), rule.group(), "*"].into_iter().find_map(naming).unwrap_or_default()
}

/// A checkbox for each finding. Advice that several findings of a rule share is given once.
fn tasks<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<String> {
    let mut groups: BTreeMap<_, Vec<&Finding>> = BTreeMap::new();
    for finding in findings {
        groups.entry((std::cmp::Reverse(finding.severity), finding.rule)).or_default().push(finding);
    }
    let mut tasks = Vec::new();
    for group in groups.values() {
        let mut last_help = None;
        for finding in group {
            let help = finding.help.as_deref();
            tasks.push(task(finding, help.filter(|_| help != last_help)));
            last_help = help;
        }
    }
    tasks
}

fn task(finding: &Finding, help: Option<&str>) -> String {
    let warning = if finding.severity == Severity::Warning { ", warning" } else { "" };
    let (message, rule) = (prose(&finding.message), finding.rule.name());
    let mut lines = vec![format!("- [ ] {}: {message} (`{rule}`{warning})", line_of(&finding.location))];
    lines
        .extend(finding.labels.iter().map(|label| format!("  - {}: {}", line_of(&label.location), prose(&label.text))));
    match help.map(printable_lines) {
        Some(help) if help.contains('\n') => lines.push(fenced(&help)),
        Some(help) => lines.push(format!("  - Help: {}", prose(&help))),
        None => {}
    }
    lines
        .extend(safety(finding).map(|safety| format!("  - `{}` does this, but changes behaviour.", fix_flags(safety))));
    lines.join("\n")
}

/// The lines after the first are a program's output.
fn failure(text: &str) -> String {
    text.split_once('\n')
        .map_or_else(|| bullet(text), |(first, output)| format!("{}\n{}", bullet(first), fenced(output)))
}

/// A block of text below an item of a list.
fn fenced(text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text).max(2) + 1);
    Vec::from_iter(format!("{fence}text\n{text}\n{fence}").lines().map(|line| format!("  {line}"))).join("\n")
}

fn line_of(location: &Location) -> String {
    code(&format!("{}:{}", shown(location.source.path()), location.position().line))
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> Option<String> {
    let lines: Vec<_> = lines.collect();
    (!lines.is_empty()).then(|| format!("## {title}\n\n{}", lines.join("\n")))
}

fn table(title: &str, columns: &[&str], rows: impl Iterator<Item = Vec<String>>) -> Option<String> {
    let row = |cells: Vec<String>| {
        format!("| {} |", Vec::from_iter(cells.iter().map(|cell| cell.replace('|', "\\|"))).join(" | "))
    };
    let mut rows = rows.map(row).peekable();
    rows.peek()?;
    let head = [format!("| {} |", columns.join(" | ")), format!("{}|", "|---".repeat(columns.len()))];
    section(title, head.into_iter().chain(rows))
}

fn bullet(text: &str) -> String {
    format!("- {}", prose(text))
}

/// One line in which only `code spans` are markup.
fn prose(text: &str) -> String {
    let text = printable_lines(text).replace('\n', " ");
    let parts: Vec<_> = text.split('`').collect();
    let has_spans = parts.len() % 2 == 1 && !text.contains("``");
    if !has_spans {
        return escaped(&text);
    }
    let part = |(index, part): (usize, &&str)| if index % 2 == 1 { format!("`{part}`") } else { escaped(part) };
    parts.iter().enumerate().map(part).collect()
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for character in text.chars() {
        if r"\`*_[]<>&~#!$".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

fn code(text: &str) -> String {
    let fence = "`".repeat(longest_backtick_run(text) + 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", printable(text))
}

fn longest_backtick_run(text: &str) -> usize {
    text.split(|character| character != '`').map(str::len).max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_in_a_message_stays_text() {
        assert_eq!(prose("`a<b>` and <img src=x> [x](y)"), r"`a<b>` and \<img src=x\> \[x\](y)");
        assert_eq!(prose("odd ` <b>\n# title"), r"odd \` \<b\> \# title");
        assert_eq!(code("a`b.py"), "`` a`b.py ``");
    }
}
