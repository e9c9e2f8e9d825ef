//! Talks to a running server. Shares only findings and reports with the rest of the crate.

pub mod calls;
mod checks;
pub mod config;
mod discovery;
mod era;
mod exchange;
mod findings;
mod header_parameters;
mod json_file;
mod listing;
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
use std::path::Path;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::finding::{Problem, Severity};
use crate::report::Report;
use calls::Call;
use era::Eras;
use exchange::Exchange;
use findings::{Findings, Flaw};
use proof::Comparison;

pub use proof::Recording;
pub use target::{Launch, Target};
pub use transport::stop_servers_on_interrupt;

pub enum Task<'a> {
    Check,
    Record(&'a Path),
    /// Checks as well.
    Compare(&'a Recording),
}

/// One run against one server.
struct Probe<'a> {
    target: &'a Target,
    calls: &'a [Call],
    timeout: Duration,
    findings: Findings<'a>,
    notes: RefCell<Vec<String>>,
}

/// Why a run ends early.
enum Stop {
    /// A finding says why.
    Reported,
    /// The server could not be reached, started or authorised.
    Failed(String),
}

/// Adds what it finds to `report`, and returns the server's entry for the JSON output.
pub fn run(target: &Target, task: &Task, calls: &[Call], timeout: Duration, report: &mut Report) -> Value {
    let probe = Probe { target, calls, timeout, findings: Findings::new(target), notes: RefCell::default() };
    let mut eras = Eras::default();
    let ending = match task {
        Task::Check => check(&probe, &mut eras, None),
        Task::Compare(recording) => check(&probe, &mut eras, Some(Comparison::new(&probe, recording))),
        Task::Record(path) => proof::record(&probe, &mut eras, path),
    };
    let clean = |text: &str| transcript::one_line(&target.secrets.redact(text), 500);
    match (&ending, task) {
        (Ok(()), _) => {}
        (Err(Stop::Failed(reason)), _) => report.problems.push(Problem::new(&target.name, clean(reason))),
        (Err(Stop::Reported), Task::Record(path)) => report.problems.push(Problem::new(path, "nothing was recorded")),
        (Err(Stop::Reported), _) => {
            probe.note(format!("The probe of {} stopped early, so more may be wrong.", target.name))
        }
    }
    let mut findings = probe.findings.into_vec();
    if ending.is_ok() && matches!(task, Task::Record(_)) {
        // The old server is allowed its faults.
        findings.iter_mut().for_each(|finding| finding.severity = Severity::Warning);
    }
    report.findings.append(&mut findings);
    report.headlines.push(clean(&format!("{}: {eras}", target.name)));
    report.notes.extend(probe.notes.take().iter().map(|note| clean(note)));
    let transport = if target.remote().is_some() { "http" } else { "stdio" };
    let versions = Value::from_iter(eras.versions().into_iter().map(clean));
    json!({"name": target.name, "transport": transport, "era": eras.name(), "versions": versions})
}

/// Sessions follow one another, since a server may hold a lock or a port.
fn check<'a>(probe: &'a Probe<'a>, eras: &mut Eras, mut comparison: Option<Comparison<'a>>) -> Result<(), Stop> {
    let modern = match eras.try_modern(probe)? {
        Ok(mut modern) => {
            if probe.is_http() {
                checks::check_name(&mut modern)?;
            }
            match &mut comparison {
                Some(comparison) => comparison.interview(&mut modern)?,
                None => checks::make_calls(&mut modern)?,
            }
            Ok(checks::first_visit(modern)?)
        }
        Err(discover) => Err(discover),
    };
    let refusal = match (eras.try_legacy(probe)?, &modern) {
        (Ok(mut legacy), _) => {
            if let Err(discover) = &modern {
                eras.report_legacy_only(discover, &mut legacy);
            }
            if let Some(comparison) = &mut comparison {
                comparison.interview(&mut legacy)?;
            }
            None
        }
        (Err(initialize), Err(discover)) => return Err(era::report_neither(probe, discover, &initialize)),
        (Err(initialize), Ok(_)) => Some(initialize),
    };
    if let Some(comparison) = comparison {
        comparison.conclude(refusal.as_deref());
    }
    modern.map_or(Ok(()), |first| checks::second_visit(probe, &first, refusal.as_deref()))
}

impl Probe<'_> {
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
