//! Proves a migration: records what the old server says, and compares the new one with that.

mod changed_answer;
mod compare;
mod difference;
mod interview;
mod normalize;
mod recording;

use std::thread;
use std::time::Duration;

use super::era::{Eras, Greeted};
use super::exchange::Exchange;
use super::{Probe, Stop, no_protocol};
use interview::Interview;

pub use changed_answer::Difference;
pub use compare::Comparison;
pub use recording::Recording;

/// Long enough for a timestamp in whole seconds to differ between the two runs.
const BETWEEN_RUNS: Duration = Duration::from_secs(1);

/// Interviews the server twice, to learn which values change by themselves.
pub fn record<'a>(probe: &'a Probe<'a>, eras: &mut Eras) -> Result<Recording, Stop> {
    let declined = eras.try_modern(probe)?.err();
    let (first, version) = {
        let mut greeted = greet(probe, eras, declined.as_deref())?;
        (Interview::conduct(&mut greeted)?, greeted.session.version().to_owned())
    };
    thread::sleep(BETWEEN_RUNS);
    let second = Interview::conduct(&mut greet(probe, eras, declined.as_deref())?)?;
    for (call, number) in probe.calls.iter().zip(1..) {
        if !first.answers.contains_key(&format!("tool {}", call.name)) {
            probe.note(format!("Call {number} is of `{}`, a tool that the server does not list.", call.name));
        }
    }
    let recording = Recording::new(probe, &version, first.answers, second.answers);
    probe.notes.borrow_mut().extend(recording.unstable_note());
    Ok(recording)
}

/// As an old client where the server allows it, since those are the clients that it has.
fn greet<'a>(probe: &'a Probe<'a>, eras: &mut Eras, declined: Option<&Exchange>) -> Result<Greeted<'a>, Stop> {
    let initialize = match eras.try_legacy(probe)? {
        Ok(legacy) => return Ok(legacy),
        Err(initialize) => initialize,
    };
    match declined {
        Some(discover) => Err(no_protocol::report(probe, discover, &initialize)),
        None => eras.try_modern(probe)?.map_err(|discover| no_protocol::report(probe, &discover, &initialize)),
    }
}
