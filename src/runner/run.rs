//! Runs a program to its end.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

use super::{Launch, Pipes, Process, Tail};

const MAX_OUTPUT_BYTES: usize = 64 << 20;
const SHOWN_LINES: usize = 30;
const MAX_LINE_BYTES: usize = 2000;
const TIME_TO_DRAIN: Duration = Duration::from_secs(2);

pub struct Finished {
    /// `None` if it was stopped at the time limit.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

pub fn run(launch: &Launch, limit: Duration) -> io::Result<Finished> {
    let (process, Pipes { stdin, stdout, stderr }) = Process::start(launch)?;
    // Nobody is there to answer a question.
    drop(stdin);
    let outputs = [Tail::of(stdout, MAX_OUTPUT_BYTES), Tail::of(stderr, MAX_OUTPUT_BYTES)];
    let status = process.wait(limit);
    drop(process);
    let [stdout, stderr] = outputs.map(|output| {
        output.wait_for_end(TIME_TO_DRAIN);
        output.text()
    });
    Ok(Finished { status, stdout, stderr })
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// A sentence on how `name` failed, followed by the end of its output.
    pub fn failure(&self, name: &str) -> String {
        let how = if self.status.is_some() { "failed" } else { "did not finish in time (`--build-timeout`)" };
        format!("`{name}` {how}{}", end_of_output(&[&self.stdout, &self.stderr]))
    }
}

/// A colon and the last lines of these outputs, or nothing if they are empty.
///
/// No word is cut, since half a credential could not be recognised and masked.
pub fn end_of_output(outputs: &[&str]) -> String {
    let lines = Vec::from_iter(outputs.iter().flat_map(|output| output.lines()).filter(|line| !line.trim().is_empty()));
    let mut shown = String::new();
    for line in &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
        let line = anstream::adapter::strip_str(line).to_string();
        let kept = match line.floor_char_boundary(MAX_LINE_BYTES) {
            end if end == line.len() => &line,
            end => line[..end].trim_end_matches(|character: char| !character.is_whitespace()),
        };
        shown.extend([if shown.is_empty() { ":" } else { "" }, "\n    ", kept]);
    }
    shown
}
