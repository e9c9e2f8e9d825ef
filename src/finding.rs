//! What a check says about a place, as plain data.

use crate::rule::Rule;
pub use crate::source::{Edit, Location, Problem};

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    /// What breaks, and for whom. One line, in lower case, with no full stop.
    pub message: String,
    pub location: Location,
    /// Causes and consequences elsewhere, possibly in other files.
    pub labels: Vec<Label>,
    /// What to write instead. May span lines, to show code.
    pub help: Option<String>,
    pub fix: Option<Fix>,
    /// The source does not show whether this place breaks. The summary counts these.
    pub is_undecided: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Deprecated, or a risk that the source cannot prove.
    Warning,
    /// Fails or answers differently on the new SDK or for a 2026-07-28 client.
    Error,
}

#[derive(Clone, Debug)]
pub struct Label {
    pub location: Location,
    pub text: String,
}

/// Edits that are applied together or not at all. Fixes may share identical edits, such as an import.
#[derive(Clone, Debug)]
pub struct Fix {
    pub safety: Safety,
    pub edits: Vec<Edit>,
    /// What the summary must tell the user once this fix is applied.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// Keeps behaviour.
    Safe,
    /// Likely right, but changes something.
    Unsafe,
}

impl Finding {
    pub fn new(rule: Rule, severity: Severity, location: Location, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { rule, severity, message, location, labels: Vec::new(), help: None, fix: None, is_undecided: false }
    }

    pub fn error(rule: Rule, location: Location, message: impl Into<String>) -> Self {
        Self::new(rule, Severity::Error, location, message)
    }

    pub fn warning(rule: Rule, location: Location, message: impl Into<String>) -> Self {
        Self::new(rule, Severity::Warning, location, message)
    }

    /// A warning for a place that may break, where the model cannot tell.
    pub fn undecided(rule: Rule, location: Location, message: impl Into<String>) -> Self {
        Self { is_undecided: true, ..Self::warning(rule, location, message) }
    }

    pub fn label(mut self, location: Location, text: impl Into<String>) -> Self {
        self.labels.push(Label { location, text: text.into() });
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn fix(mut self, fix: impl Into<Option<Fix>>) -> Self {
        self.fix = fix.into();
        self
    }
}

impl Fix {
    pub fn new(safety: Safety, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { safety, edits: edits.into_iter().collect(), notes: Vec::new() }
    }

    pub fn safe(edits: impl IntoIterator<Item = Edit>) -> Self {
        Self::new(Safety::Safe, edits)
    }

    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }
}
