//! The default format: each finding with its source, labels and advice.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use miette::{Diagnostic, GraphicalReportHandler, GraphicalTheme, LabeledSpan, SourceCode};

use super::excerpt::Excerpts;
use super::safety;
use super::text::{BOLD, HINT, fix_flags, heading, place};
use crate::finding::{Finding, Safety, Severity};
use crate::redaction::Redactor;
use crate::wording::{counted, printable, printable_lines};

/// In the order of printing: a terminal shows the end of the output, so what needs a person comes last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Automatic,
    Warning,
    Manual,
}

/// How many of the findings that are not drawn have their place named.
const MAX_PLACES: usize = 5;

pub fn diagnostics(findings: &[Finding], show_all: bool) -> String {
    let mut groups: BTreeMap<_, Vec<&Finding>> = BTreeMap::new();
    let mut first_seen = BTreeMap::new();
    for (index, finding) in findings.iter().enumerate() {
        let order = *first_seen.entry(finding.rule).or_insert(index);
        groups.entry((urgency(finding), order)).or_default().push(finding);
    }
    let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode()).with_wrap_lines(false);
    let mut out = String::new();
    let drawn_and_rest = Vec::from_iter(groups.iter().map(|(&(urgency, _), group)| {
        group.split_at(if show_all { group.len() } else { drawn_count(urgency, group.len()) })
    }));
    let all_drawn = drawn_and_rest.iter().flat_map(|(drawn, _)| *drawn);
    let mut redactor = Redactor::prepared_for(all_drawn.map(|finding| &finding.location.source));
    for (drawn, rest) in drawn_and_rest {
        for finding in drawn {
            draw(&handler, finding, &mut redactor, &mut out);
        }
        if !rest.is_empty() {
            out += &collapsed(rest);
        }
    }
    out
}

fn urgency(finding: &Finding) -> Urgency {
    match (safety(finding), finding.severity) {
        (Some(Safety::Safe), _) => Urgency::Automatic,
        (_, Severity::Warning) => Urgency::Warning,
        (_, Severity::Error) => Urgency::Manual,
    }
}

/// A short run of one rule is drawn whole, and a long one by its first few.
fn drawn_count(urgency: Urgency, count: usize) -> usize {
    let (short_run, few) = match urgency {
        Urgency::Automatic => (3, 1),
        Urgency::Warning => (5, 2),
        Urgency::Manual => (10, 5),
    };
    if count <= short_run { count } else { few }
}

fn draw(handler: &GraphicalReportHandler, finding: &Finding, redactor: &mut Redactor, out: &mut String) {
    let drawing = Drawing { finding, excerpts: Excerpts::of(finding, redactor) };
    if handler.render_report(out, &drawing).is_err() || drawing.excerpts.labels().next().is_none() {
        *out += &format!("    at {}\n", place(&finding.location));
    }
    if let Some(safety) = safety(finding) {
        let caution = if safety == Safety::Unsafe { ", but changes behaviour" } else { "" };
        *out += &format!("  {HINT} fix:{HINT:#} `{}` does this{caution}\n", fix_flags(safety));
    }
    out.push('\n');
}

fn collapsed(rest: &[&Finding]) -> String {
    let files: BTreeSet<_> = rest.iter().map(|finding| finding.location.source.path()).collect();
    let (count, rule, files) = (rest.len(), rest[0].rule.name(), counted(files.len(), "file"));
    let mut lines = format!("  … and {BOLD}{count} more {rule}{BOLD:#} in {files}");
    if urgency(rest[0]) == Urgency::Automatic {
        lines += ", which `--fix` does too";
    }
    lines += " (`--verbose` shows all)\n";
    if urgency(rest[0]) == Urgency::Manual {
        lines.extend(rest.iter().take(MAX_PLACES).map(|finding| format!("    {}\n", place(&finding.location))));
    }
    lines + "\n"
}

#[derive(Debug)]
struct Drawing<'a> {
    finding: &'a Finding,
    excerpts: Excerpts,
}

impl fmt::Display for Drawing<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}: {BOLD}{}{BOLD:#}", heading(self.finding), printable(&self.finding.message))
    }
}

impl std::error::Error for Drawing<'_> {}

impl Diagnostic for Drawing<'_> {
    fn severity(&self) -> Option<miette::Severity> {
        Some(match self.finding.severity {
            Severity::Error => miette::Severity::Error,
            Severity::Warning => miette::Severity::Warning,
        })
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(printable_lines(self.finding.help.as_ref()?)))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpts.labels()))
    }
}
