//! What a rule is given, and where it leaves what it finds.

use std::cell::RefCell;

use crate::finding::Finding;
use crate::rule::Rule;
use crate::rust::model::Model;

pub struct Context<'a, 'm> {
    pub model: &'m Model<'a>,
    findings: RefCell<Vec<Finding>>,
}

impl<'a, 'm> Context<'a, 'm> {
    pub fn new(model: &'m Model<'a>) -> Self {
        Self { model, findings: RefCell::default() }
    }

    pub fn report(&self, finding: Finding) {
        self.findings.borrow_mut().push(finding);
    }

    pub fn report_all(&self, findings: impl IntoIterator<Item = Finding>) {
        findings.into_iter().for_each(|finding| self.report(finding));
    }

    /// Takes the fixes off all that has been reported so far.
    pub fn withdraw_fixes(&self) {
        self.findings.borrow_mut().iter_mut().for_each(|finding| finding.fix = None);
    }

    pub fn into_findings(self) -> Vec<Finding> {
        self.findings.into_inner()
    }
}

/// A finding that every language words alike, under the name that its rule has for rmcp.
pub fn under_rule(rule: Rule, finding: Finding) -> Finding {
    Finding { rule, ..finding }
}

/// The same finding, for a place of which the model cannot tell whether it breaks.
pub fn undecided(finding: Finding, condition: &str) -> Finding {
    let message = format!("{condition}, {}", finding.message);
    let Finding { rule, location, labels, help, .. } = finding;
    Finding { labels, help, ..Finding::undecided(rule, location, message) }
}
