//! Holds a server to a recording, once for each era.

use std::collections::HashSet;

use serde_json::Value;

use super::interview::{Interview, kind};
use super::{Recording, difference, normalize};
use crate::probe::era::Greeted;
use crate::probe::exchange::Exchange;
use crate::probe::findings::Flaw;
use crate::probe::secrets::differ_only_where_hidden;
use crate::probe::{Probe, Stop};
use crate::protocol::VERSION;
use crate::rule::Rule;
use crate::wording::shown;

/// Dropping it reports the differences, so that they are not lost when the probe stops early.
pub struct Comparison<'a> {
    probe: &'a Probe<'a>,
    recording: &'a Recording,
    /// Each with its protocol version.
    interviews: Vec<(String, Interview<'a>)>,
}

#[derive(PartialEq)]
struct Change {
    before: Value,
    after: Value,
}

impl<'a> Comparison<'a> {
    pub fn new(probe: &'a Probe<'a>, recording: &'a Recording) -> Self {
        Self { probe, recording, interviews: Vec::new() }
    }

    pub fn interview(&mut self, greeted: &mut Greeted<'a>) -> Result<(), Stop> {
        self.interviews.push((greeted.session.version().to_owned(), Interview::conduct(greeted)?));
        Ok(())
    }

    /// `refusal` is the answer to `initialize`, if the server declined it.
    pub fn conclude(self, refusal: Option<&Exchange>) {
        let (probe, recording) = (self.probe, self.recording);
        if let Some(initialize) = refusal.filter(|_| recording.protocol_version.as_str() < VERSION) {
            let message = format!("{} clients were served, and are now refused", recording.protocol_version);
            probe.findings.add(initialize, Flaw::error(Rule::ChangedAnswer, message));
        }
        let clients = versions(self.interviews.iter());
        drop(self);
        if !probe.findings.has(Rule::ChangedAnswer) {
            probe.note(format!("As in {}, for {clients} clients: {}.", shown(&recording.path), recording.contents()));
        }
        super::note_unstable(probe, recording);
    }

    fn report(&self, subject: &str) {
        let changes: Vec<_> = self.interviews.iter().map(|(_, interview)| self.change(subject, interview)).collect();
        for (change, (_, interview)) in changes.iter().zip(&self.interviews) {
            let Some(Change { before, after }) = change else { continue };
            let alike = self.interviews.iter().zip(&changes).filter(|(_, other)| *other == change);
            let clients = versions(alike.map(|(interview, _)| interview));
            let title = title(subject);
            let message = match difference::places(before, after).iter().min_by_key(|place| rank(place)) {
                _ if before.is_null() => format!("{title} is new for {clients} clients"),
                _ if after.is_null() => format!("{title} is gone for {clients} clients"),
                place => {
                    let detail = difference::sentence(before, after, place.map_or("", String::as_str));
                    format!("{title} differs for {clients} clients: {detail}")
                }
            };
            let (exchange, pointer) = interview.evidence(subject);
            let help = format!("- {}\n+ now\n{}", shown(&self.recording.path), difference::diff(before, after));
            self.probe.findings.add(exchange, Flaw::error(Rule::ChangedAnswer, message).focus(pointer).help(help));
        }
    }

    fn change(&self, subject: &str, interview: &Interview) -> Option<Change> {
        let (recorded, given) = (self.recording.answer(subject), interview.answers.get(subject));
        // These are asked only of a sample, or only over HTTP.
        if matches!(kind(subject), "read" | "get" | "host") && (recorded.is_none() || given.is_none()) {
            return None;
        }
        // The recording may be from a run that was given other values, or that masked fewer.
        let recorded = recorded.map(|answer| self.probe.target.secrets.mask_json(answer));
        let mut before = self.recording.normalized(subject, recorded.as_ref());
        let mut after = self.recording.normalized(subject, given);
        let mut excused = self.recording.unstable(subject);
        excused.extend(normalize::excused_places(kind(subject), &before, &after));
        excused.extend(difference::places_where(&before, &after, differ_only_where_hidden));
        for place in &excused {
            difference::blank(&mut before, place);
            difference::blank(&mut after, place);
        }
        (before != after).then_some(Change { before, after })
    }
}

impl Drop for Comparison<'_> {
    fn drop(&mut self) {
        let given = self.interviews.iter().flat_map(|(_, interview)| interview.answers.keys().map(String::as_str));
        let mut seen = HashSet::new();
        self.recording
            .subjects()
            .chain(given)
            .filter(|subject| seen.insert(*subject))
            .for_each(|subject| self.report(subject));
    }
}

/// Which of several differences to name. A call that now fails also loses its content, which says less.
fn rank(place: &str) -> usize {
    let telling = ["/error", "/content", "/isError"];
    telling.iter().position(|start| place.starts_with(start)).unwrap_or(telling.len())
}

fn versions<'a>(interviews: impl Iterator<Item = &'a (String, Interview<'a>)>) -> String {
    Vec::from_iter(interviews.map(|(version, _)| version.as_str())).join(" and ")
}

fn title(subject: &str) -> String {
    match subject.split_once(' ').unwrap_or((subject, "")) {
        ("server", _) => "the server's description of itself".to_owned(),
        ("host", _) => "the answer to a foreign `Host`".to_owned(),
        ("read", uri) => format!("the content of `{uri}`"),
        ("get", name) => format!("the text of the prompt `{name}`"),
        ("call", rest) if let Some((number, name)) = rest.split_once(' ') => format!("call {number}, of `{name}`,"),
        (noun, name) => format!("the {noun} `{name}`"),
    }
}
