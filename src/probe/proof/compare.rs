//! Holds a server to a recording, once for each era.

use std::collections::HashSet;

use serde_json::Value;

use super::interview::{Interview, kind};
use super::{Difference, Recording, difference, normalize};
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
        let old_clients = &recording.protocol_version;
        if let Some(initialize) = refusal.filter(|_| old_clients.as_str() < VERSION) {
            let message = format!("{old_clients} clients were served, and are now refused");
            probe.findings.add(initialize, Flaw::error(Rule::ChangedAnswer, message));
            let handshake = Difference::for_all_clients("handshake", "served".into(), "refused".into());
            probe.differences.borrow_mut().push(Difference { clients: old_clients.clone(), ..handshake });
        }
        let clients = Vec::from_iter(self.interviews.iter().map(|(version, _)| version.as_str())).join(" and ");
        drop(self);
        if !probe.findings.has(Rule::ChangedAnswer) {
            probe.note(format!("As in {}, for {clients} clients: {}.", shown(&recording.path), recording.contents()));
        }
        probe.notes.borrow_mut().extend(recording.unstable_note());
    }

    /// A difference that both eras have is reported once.
    fn report(&self, subject: &str) {
        let mut found: Vec<(Difference, &Interview)> = Vec::new();
        for (version, interview) in &self.interviews {
            let Some((before, after)) = self.change(subject, interview) else { continue };
            match found.iter_mut().find(|(known, _)| known.before == before && known.after == after) {
                Some((known, _)) => known.clients += &format!(" and {version}"),
                None => found.push((
                    Difference { subject: subject.to_owned(), clients: version.clone(), before, after },
                    interview,
                )),
            }
        }
        for (difference, interview) in found {
            let (exchange, pointer) = interview.evidence(subject);
            let help = format!("- {}\n+ now\n{}", shown(&self.recording.path), difference.diff());
            let flaw = Flaw::error(Rule::ChangedAnswer, difference.message()).focus(pointer).help(help);
            self.probe.findings.add(exchange, flaw);
            self.probe.differences.borrow_mut().push(difference);
        }
    }

    /// The old and the new answer, less all that is not compared, if they differ.
    fn change(&self, subject: &str, interview: &Interview) -> Option<(Value, Value)> {
        let (recorded, given) = (self.recording.answer(subject), interview.answers.get(subject));
        // These are asked only of a sample, or only over HTTP.
        if matches!(kind(subject), "read" | "get" | "host") && (recorded.is_none() || given.is_none()) {
            return None;
        }
        // A recording from a file may be of a run that was given other values, or that masked fewer.
        let is_from_file = !self.recording.path.as_os_str().is_empty();
        let masked_again = recorded.filter(|_| is_from_file).map(|answer| self.probe.target.secrets.mask_json(answer));
        let mut before = self.recording.normalized(subject, masked_again.as_ref().or(recorded));
        let mut after = self.recording.normalized(subject, given);
        let mut excused = self.recording.unstable(subject);
        excused.extend(normalize::excused_places(kind(subject), &before, &after));
        if is_from_file {
            excused.extend(difference::places_where(&before, &after, differ_only_where_hidden));
        }
        for place in &excused {
            difference::blank(&mut before, place);
            difference::blank(&mut after, place);
        }
        (before != after).then_some((before, after))
    }
}

impl Drop for Comparison<'_> {
    fn drop(&mut self) {
        let given = self.interviews.iter().flat_map(|(_, interview)| interview.answers.keys().map(String::as_str));
        let mut seen = HashSet::new();
        for subject in self.recording.subjects().chain(given).filter(|subject| seen.insert(*subject)) {
            self.report(subject);
        }
    }
}
