//! Words, names and styles that the formats share.

use clap::builder::styling::{AnsiColor, Style};

use super::safety;
use crate::finding::{Finding, Location, Safety, Severity};
use crate::wording::{printable, shown};

pub const ERROR: Style = AnsiColor::Red.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const HINT: Style = AnsiColor::Cyan.on_default();
pub const BOLD: Style = Style::new().bold();

pub fn place(location: &Location) -> String {
    let at = location.position();
    format!("{}:{}:{}", printable(&shown(location.source.path())), at.line, at.column)
}

pub fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
    }
}

pub fn safety_name(safety: Safety) -> &'static str {
    match safety {
        Safety::Safe => "safe",
        Safety::Unsafe => "unsafe",
    }
}

/// The flags that apply a fix.
pub fn fix_flags(safety: Safety) -> &'static str {
    match safety {
        Safety::Safe => "--fix",
        Safety::Unsafe => "--fix --unsafe-fixes",
    }
}

/// "error[rule]".
pub fn heading(finding: &Finding) -> String {
    let style = if finding.severity == Severity::Error { ERROR } else { WARNING };
    format!("{style}{}[{}]{style:#}", severity_name(finding.severity), finding.rule.name())
}

/// The message, the labels and the advice, for formats that have one field for them all.
pub fn explanation(finding: &Finding) -> String {
    let labels = finding.labels.iter().map(|label| format!("{}: {}", place(&label.location), label.text));
    let help = finding.help.iter().map(|help| format!("help: {help}"));
    std::iter::once(finding.message.clone()).chain(labels).chain(help).collect::<Vec<_>>().join("\n")
}

pub fn concise(findings: &[Finding]) -> String {
    let line = |finding: &Finding| {
        let fix = safety(finding).map(|safety| format!(" {HINT}[{}]{HINT:#}", fix_flags(safety))).unwrap_or_default();
        let (place, message) = (place(&finding.location), printable(&finding.message));
        format!("{BOLD}{place}{BOLD:#}: {} {message}{fix}\n", heading(finding))
    };
    findings.iter().map(line).collect()
}
