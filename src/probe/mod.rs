//! Talks to a running server, and returns what it found as data.

pub mod calls;
mod checks;
pub mod config;
mod discovery;
pub mod env_file;
mod era;
mod exchange;
mod findings;
mod header_parameters;
mod json_file;
mod listing;
mod no_protocol;
mod presence;
mod proof;
mod requests;
mod schema;
mod script;
mod secrets;
mod session;
mod size;
mod target;
mod transcript;
mod transport;
mod url;

use std::cell::RefCell;
use std::time::{Duration, Instant};

use serde::Serialize;

use crate::finding::{Finding, Severity};
use calls::Call;
use era::Eras;
use exchange::Exchange;
use findings::{Findings, Flaw};
use proof::Comparison;

pub use checks::failure::is_noise_among_messages;
pub use presence::{Presence, answers_greeting, greeting_line, presence};
pub use proof::{Difference, Recording};
pub use secrets::Secrets;
pub use target::{Endpoint, Target, command_name};

const MAX_SENTENCE_CHARACTERS: usize = 500;

#[derive(Clone, Copy)]
pub struct Plan<'a> {
    pub task: Task<'a>,
    pub calls: &'a [Call],
    pub timeout: Duration,
    /// Puts the server back as it was at its start, before a later client makes the same calls.
    pub restart: Option<Restart<'a>>,
}

pub type Restart<'a> = &'a dyn Fn() -> Result<(), String>;

#[derive(Clone, Copy)]
pub enum Task<'a> {
    Check,
    Record,
    /// Checks as well.
    Compare(&'a Recording),
}

/// What came of one run against one server. It holds no credential.
pub struct Probed {
    pub server: Server,
    /// The server's name, and what it speaks.
    pub headline: String,
    pub findings: Vec<Finding>,
    /// Why the server could not be reached, started or authorised.
    pub failure: Option<String>,
    /// Whole sentences.
    pub notes: Vec<String>,
    /// For `Task::Record`, if the server answered everything.
    pub recording: Option<Recording>,
    /// For `Task::Compare`. Each is among the findings too.
    pub differences: Vec<Difference>,
    /// False if the probe stopped early.
    pub is_complete: bool,
}

/// A server's entry in the JSON output.
#[derive(Serialize)]
pub struct Server {
    name: String,
    transport: &'static str,
    era: Option<&'static str>,
    pub versions: Vec<String>,
}

/// The state of one run.
struct Probe<'a> {
    target: &'a Target,
    calls: &'a [Call],
    timeout: Duration,
    findings: Findings<'a>,
    notes: RefCell<Vec<String>>,
    differences: RefCell<Vec<Difference>>,
    restart: Option<Restart<'a>>,
}

/// Why a run ends early.
enum Stop {
    /// A finding says why.
    Reported,
    /// The server could not be reached, started or authorised.
    Failed(String),
}

pub fn run(target: &Target, plan: Plan) -> Probed {
    let probe = Probe::new(target, plan);
    let mut eras = Eras::default();
    let mut recording = None;
    let ending = match plan.task {
        Task::Check => check(&probe, &mut eras, None),
        Task::Compare(recorded) => check(&probe, &mut eras, Some(Comparison::new(&probe, recorded))),
        Task::Record => proof::record(&probe, &mut eras).map(|made| recording = Some(made)),
    };
    let showable = |text: &str| transcript::one_line(&target.secrets.mask(text), MAX_SENTENCE_CHARACTERS);
    let is_complete = ending.is_ok();
    let mut failure = None;
    match ending {
        Ok(()) => {}
        Err(Stop::Failed(reason)) => failure = Some(showable(&reason)),
        Err(Stop::Reported) => probe.note(format!("The probe of {} stopped early, so more may be wrong.", target.name)),
    }
    let mut findings = probe.findings.into_vec();
    if recording.is_some() {
        // The old server is allowed its faults.
        findings.iter_mut().for_each(|finding| finding.severity = Severity::Warning);
    }
    let server = Server {
        name: target.name.clone(),
        transport: if target.remote().is_some() { "http" } else { "stdio" },
        era: eras.name(),
        versions: eras.versions().into_iter().map(showable).collect(),
    };
    let headline = format!("{}: {}", target.name, showable(&eras.to_string()));
    let notes = probe.notes.take().iter().map(|note| showable(note)).collect();
    Probed { server, headline, findings, failure, notes, recording, differences: probe.differences.take(), is_complete }
}

/// Sessions follow one another, since a server may hold a lock or a port.
fn check<'a>(probe: &'a Probe<'a>, eras: &mut Eras, mut comparison: Option<Comparison<'a>>) -> Result<(), Stop> {
    let modern = match eras.try_modern(probe)? {
        Ok(mut modern) => {
            let is_name_checked = !probe.is_http() || checks::check_name(&mut modern)?;
            match &mut comparison {
                Some(comparison) => comparison.interview(&mut modern)?,
                None => checks::make_calls(&mut modern)?,
            }
            Ok(checks::first_session(modern, is_name_checked)?)
        }
        Err(discover) => Err(discover),
    };
    let refusal = match (eras.try_legacy(probe)?, &modern) {
        (Ok(mut legacy), _) => {
            if let Err(discover) = &modern {
                eras.report_legacy_only(discover, &mut legacy);
            }
            match &mut comparison {
                Some(comparison) => comparison.interview(&mut legacy)?,
                None if modern.is_err() => checks::make_calls(&mut legacy)?,
                None => {}
            }
            None
        }
        (Err(initialize), Err(discover)) => return Err(no_protocol::report(probe, discover, &initialize)),
        (Err(initialize), Ok(_)) => Some(initialize),
    };
    if let Some(comparison) = comparison {
        comparison.conclude(refusal.as_deref());
    }
    match modern {
        Ok(overview) => checks::later_session(probe, &overview, refusal.as_deref()),
        Err(_) => Ok(()),
    }
}

impl<'a> Probe<'a> {
    fn new(target: &'a Target, Plan { calls, timeout, restart, .. }: Plan<'a>) -> Self {
        let findings = Findings::new(target);
        Self { target, calls, timeout, findings, notes: RefCell::default(), differences: RefCell::default(), restart }
    }

    fn deadline(&self) -> Instant {
        Instant::now() + self.timeout
    }

    fn is_http(&self) -> bool {
        self.target.remote().is_some()
    }

    fn note(&self, sentence: String) {
        self.notes.borrow_mut().push(sentence);
    }

    /// Reports a flaw after which the other checks would mean nothing.
    fn stop(&self, exchange: &Exchange, flaw: Flaw) -> Stop {
        self.findings.add(exchange, flaw);
        Stop::Reported
    }
}
