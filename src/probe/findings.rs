//! Turns what the checks notice into findings that show the request and the answer.

use std::cell::RefCell;

use super::exchange::Exchange;
use super::target::Target;
use super::transcript::{self, one_line};
use crate::finding::{Finding, Severity};
use crate::rule::Rule;
use crate::source::Source;
use crate::wording::counted;

const MAX_PER_RULE: usize = 100;
const MAX_MESSAGE_CHARACTERS: usize = 300;

/// Something wrong with an exchange.
pub struct Flaw {
    rule: Rule,
    severity: Severity,
    message: String,
    help: Option<String>,
    focus: String,
    place: Option<String>,
    names_methods: bool,
}

pub struct Findings<'a> {
    target: &'a Target,
    entries: RefCell<Vec<Entry>>,
}

struct Entry {
    finding: Finding,
    /// The methods whose answers share this flaw, if its message is to name them.
    methods: Vec<String>,
    /// Further findings of this rule, past the limit.
    dropped: usize,
}

impl Flaw {
    pub fn new(rule: Rule, severity: Severity, message: impl Into<String>) -> Self {
        let (message, focus) = (message.into(), String::new());
        Self { rule, severity, message, help: None, focus, place: None, names_methods: false }
    }

    pub fn error(rule: Rule, message: impl Into<String>) -> Self {
        Self::new(rule, Severity::Error, message)
    }

    pub fn warning(rule: Rule, message: impl Into<String>) -> Self {
        Self::new(rule, Severity::Warning, message)
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// A JSON pointer to the part of the answer to show.
    pub fn focus(self, pointer: impl Into<String>) -> Self {
        Self { focus: pointer.into(), ..self }
    }

    /// For a request that went to another URL than the server's.
    pub fn at(self, url: impl ToString) -> Self {
        Self { place: Some(url.to_string()), ..self }
    }

    /// One finding for all the methods that have this flaw, which its message lists.
    pub fn across_methods(self) -> Self {
        Self { names_methods: true, ..self }
    }
}

impl<'a> Findings<'a> {
    pub fn new(target: &'a Target) -> Self {
        Self { target, entries: RefCell::default() }
    }

    pub fn add(&self, exchange: &Exchange, flaw: Flaw) {
        let request = &exchange.request;
        self.insert(&flaw, flaw.names_methods.then(|| request.method()), |message| {
            let sent = transcript::request(self.target, flaw.place.as_deref(), request);
            let text = format!("{sent}\n\n{}", transcript::answer(self.target, exchange, &flaw.focus));
            let source = Source::new(&self.target.name, text);
            let answer = source.at(sent.len() + 2..source.text().len());
            Finding::new(flaw.rule, flaw.severity, answer.clone(), message)
                .label(source.at(0..sent.len()), "request")
                .label(answer, "answer")
        });
    }

    /// For output that answers no request.
    pub fn add_output(&self, lines: Vec<String>, flaw: Flaw) {
        self.insert(&flaw, None, |message| {
            let lines = lines.iter().map(|line| self.target.secrets.mask_output(line)).collect();
            let source = Source::new(&self.target.name, transcript::finished(self.target, lines));
            let output = source.at(0..source.text().len());
            Finding::new(flaw.rule, flaw.severity, output.clone(), message).label(output, "stdout")
        });
    }

    fn insert(&self, flaw: &Flaw, method: Option<&str>, finding: impl FnOnce(String) -> Finding) {
        let secrets = &self.target.secrets;
        let message = one_line(&secrets.mask(&flaw.message), MAX_MESSAGE_CHARACTERS);
        let mut entries = self.entries.borrow_mut();
        let mut of_rule: Vec<_> = entries.iter_mut().filter(|entry| entry.finding.rule == flaw.rule).collect();
        if let Some(same) = of_rule.iter_mut().find(|entry| entry.finding.message == message) {
            let new = method.filter(|method| !same.methods.iter().any(|known| known == method));
            same.methods.extend(new.map(str::to_owned));
        } else if let Some(last) = of_rule.get_mut(MAX_PER_RULE - 1) {
            last.dropped += 1;
            last.finding.severity = last.finding.severity.max(flaw.severity);
        } else {
            let finding = Finding { help: flaw.help.as_ref().map(|help| secrets.mask(help)), ..finding(message) };
            entries.push(Entry { finding, methods: Vec::from_iter(method.map(str::to_owned)), dropped: 0 });
        }
    }

    pub fn has(&self, rule: Rule) -> bool {
        self.entries.borrow().iter().any(|entry| entry.finding.rule == rule)
    }

    pub fn into_vec(self) -> Vec<Finding> {
        let finish = |Entry { mut finding, methods, dropped }| {
            if !methods.is_empty() {
                finding.message += &format!(" ({})", methods.join(", "));
            }
            if dropped > 0 {
                finding.message += &format!("; {} of this rule not shown", counted(dropped, "further finding"));
            }
            finding
        };
        self.entries.into_inner().into_iter().map(finish).collect()
    }
}
