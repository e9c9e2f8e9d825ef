//! Findings as text for people and for programs. Knows no rule.
//!
//! A command fills in a [`Report`], and prints it with the [`Options`] that it flattens into its arguments.

mod advice;
mod diff;
mod excerpt;
mod full;
mod github;
mod json;
mod markdown;
mod output_file;
mod sarif;
mod statistics;
mod stream;
mod summary;
mod text;
mod verification;

use std::io;
use std::path::PathBuf;

use crate::finding::{Finding, Problem, Safety, Severity};
use crate::migration::{Checked, Request, Survey};
use crate::redaction::without_url_credentials;
use crate::wording::printable;

pub use stream::{print, print_error};

#[derive(Debug, Default)]
pub struct Report {
    /// Lines that come before the findings, such as which protocol versions a server speaks.
    pub headlines: Vec<String>,
    /// Printed in this order. A source need not be a file: `Source::new(url, transcript)` shows an exchange.
    pub findings: Vec<Finding>,
    /// What could not be checked or written.
    pub problems: Vec<Problem>,
    /// What could not be checked, and does not affect the exit code.
    pub skipped: Vec<Problem>,
    /// What a run with no finding ends on, if it was no check.
    pub success: Option<&'static str>,
    /// Whole sentences for the closing summary.
    pub notes: Vec<String>,
    /// What to do next, in order, as whole sentences.
    pub next_steps: Vec<String>,
    /// More fields for the JSON object.
    pub details: serde_json::Map<String, serde_json::Value>,
    /// `None` unless source was checked.
    pub survey: Option<Survey>,
}

#[derive(Debug, clap::Args)]
#[group(id = "output")]
#[command(next_help_heading = "Output")]
pub struct Options {
    /// How to print findings
    #[arg(long, value_enum, default_value_t, value_name = "FORMAT")]
    pub output_format: Format,
    /// Write the findings to a file instead of stdout
    #[arg(long, short, value_name = "FILE")]
    output_file: Option<PathBuf>,
    /// Count the findings of each rule instead of listing them
    #[arg(long)]
    statistics: bool,
    /// Print findings and failures, but no summary
    #[arg(long, short)]
    quiet: bool,
    /// Show every finding and project, however many there are
    #[arg(long, short, conflicts_with = "quiet")]
    verbose: bool,
    /// When to use colour
    #[arg(long, value_enum, default_value_t, value_name = "WHEN")]
    color: clap::ColorChoice,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Source, labels and advice
    #[default]
    Full,
    /// One line a finding
    Concise,
    /// One object, with the edits of each fix
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// A migration plan for a pull request
    Markdown,
}

impl Options {
    /// Refuses flags that contradict each other, before any work is done.
    pub fn check(&self) -> io::Result<()> {
        if self.statistics && !matches!(self.output_format, Format::Full | Format::Concise | Format::Json) {
            return Err(io::Error::other("`--statistics` prints only the formats full, concise and json"));
        }
        self.output_file.as_deref().map_or(Ok(()), output_file::check)
    }
}

impl Report {
    pub fn of_check(checked: Checked, request: &Request) -> Self {
        let Checked { findings, problems, skipped, survey, .. } = checked;
        let mut report = Self { findings, problems, skipped, ..Self::default() };
        report.notes = advice::notes(&report, &survey, request);
        report.next_steps = advice::next_steps(&report, &survey, request);
        report.survey = Some(survey);
        report.hide_url_credentials();
        report
    }

    /// A rule may quote a requirement or an address in what it says.
    fn hide_url_credentials(&mut self) {
        let mut texts = Vec::from_iter(&mut self.notes);
        for finding in &mut self.findings {
            texts.push(&mut finding.message);
            texts.extend(&mut finding.help);
            texts.extend(finding.labels.iter_mut().map(|label| &mut label.text));
            texts.extend(finding.fix.iter_mut().flat_map(|fix| &mut fix.notes));
        }
        texts.extend(self.problems.iter_mut().chain(&mut self.skipped).map(|problem| &mut problem.message));
        let projects = self.survey.iter_mut().flat_map(|survey| &mut survey.projects);
        texts.extend(projects.filter_map(|project| project.inventory.requirement.as_mut()));
        for text in texts.into_iter().filter(|text| text.contains("://")) {
            *text = without_url_credentials(text);
        }
    }

    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.severity == severity).count()
    }

    /// Findings go to stdout and failures to stderr. A closed pipe is no error.
    pub fn print(&self, options: &Options) -> io::Result<()> {
        let (body, summary) = (self.body(options), self.summary(options));
        let is_for_people = matches!(options.output_format, Format::Full | Format::Concise);
        match &options.output_file {
            Some(path) => output_file::write(path, stream::plain(&body).as_bytes())?,
            None => stream::styled(io::stdout(), &body, options.color)?,
        }
        stream::styled(io::stderr(), &summary::failures(self, options.verbose), options.color)?;
        if is_for_people {
            stream::styled(io::stdout(), &summary, options.color)
        } else if options.output_format == Format::Github || options.output_file.is_some() {
            stream::styled(io::stderr(), &summary, options.color)
        } else {
            Ok(())
        }
    }

    /// Prints the changes as a patch, and all else to stderr.
    pub fn print_patch(&self, options: &Options) -> io::Result<()> {
        let changes = self.survey.as_ref().map_or(&[][..], |survey| &survey.changes);
        let diff::Patch { bytes: patch, withheld } = diff::patch(changes);
        match &options.output_file {
            Some(path) => output_file::write(path, &patch)?,
            None => print(&patch)?,
        }
        let failures = summary::failures(self, options.verbose) + &summary::withheld(&withheld);
        let rest = text::concise(&self.findings) + &failures + &self.summary(options);
        stream::styled(io::stderr(), &rest, options.color)
    }

    fn body(&self, options: &Options) -> String {
        let headlines = || self.headlines.iter().map(|line| format!("{}\n", printable(line))).collect::<String>();
        match options.output_format {
            Format::Json if options.statistics => statistics::json(&self.findings),
            _ if options.statistics => statistics::table(&self.findings),
            Format::Full => headlines() + &full::diagnostics(&self.findings, options.verbose),
            Format::Concise => headlines() + &text::concise(&self.findings),
            Format::Json => json::document(self),
            Format::Sarif => sarif::log(self),
            Format::Github => github::annotations(self),
            Format::Markdown => markdown::plan(self),
        }
    }

    fn summary(&self, options: &Options) -> String {
        if options.quiet { String::new() } else { summary::closing(self, options.verbose) }
    }
}

fn safety(finding: &Finding) -> Option<Safety> {
    finding.fix.as_ref().map(|fix| fix.safety)
}
