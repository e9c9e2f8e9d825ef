//! The stdio transport: a message on each line, to and from a child process.

use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::{Event, Transport, is_message, parse, queue, receive_by};
use crate::probe::exchange::{Failure, Request};
use crate::probe::size::MAX_BYTES;
use crate::probe::target::program_name;
use crate::runner::{Launch, Pipes, Process, Tail};

const STDERR_BYTES: usize = 16 << 10;
const NOISE_SAMPLES: usize = 5;
/// How long a server has to exit by itself. Buffered output, which may be noise, is written only then.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);
/// How often to look whether the server has died while a child of its own keeps stdout open.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

pub struct Stdio {
    process: Process,
    stdin: Option<Sender<String>>,
    stdout: Receiver<Vec<u8>>,
    stderr: Tail,
    noise: Noise,
    has_spoken: bool,
    is_stuck: bool,
}

/// The lines on stdout that were no message.
#[derive(Default)]
pub struct Noise {
    pub lines: usize,
    pub samples: Vec<String>,
    pub start: Stage,
}

/// When the first line of noise came.
#[derive(Clone, Copy, Default)]
pub enum Stage {
    #[default]
    BeforeFirstMessage,
    Serving,
    /// After the server's input was closed, as when it flushes a buffer.
    Exiting,
}

impl Stdio {
    pub fn start(launch: &Launch) -> Result<Self, String> {
        let (process, Pipes { stdin: mut input, stdout: output, stderr: errors }) =
            Process::start(launch).map_err(|error| format!("cannot start `{}`: {error}", program_name(launch)))?;
        let (stdin, unwritten) = mpsc::channel::<String>();
        thread::spawn(move || unwritten.iter().try_for_each(|line| input.write_all(line.as_bytes())));

        let (lines, stdout) = queue();
        thread::spawn(move || {
            let mut output = BufReader::new(output);
            loop {
                let mut line = Vec::new();
                let read = output.by_ref().take(MAX_BYTES as u64 + 1).read_until(b'\n', &mut line);
                if !matches!(read, Ok(1..)) || lines.send(line).is_err() {
                    return;
                }
            }
        });

        let stderr = Tail::of(errors, STDERR_BYTES);
        let noise = Noise::default();
        Ok(Self { process, stdin: Some(stdin), stdout, stderr, noise, has_spoken: false, is_stuck: false })
    }

    /// `None` for a line of noise.
    fn read_line(&mut self, line: &[u8]) -> Option<Event> {
        match parse(line) {
            Event::Message(message) => {
                self.has_spoken = true;
                return Some(Event::Message(message));
            }
            oversized @ Event::Failed(Failure::Oversized) => return Some(oversized),
            broken if line.starts_with(b"{\"jsonrpc\"") => return Some(broken),
            _ => {}
        }
        // Output with no line end is glued to the front of the next message.
        let glued = memchr::memmem::find_iter(line, b"{\"").take(8).find_map(|start| {
            serde_json::from_slice::<Value>(&line[start..]).ok().filter(is_message).map(|message| (start, message))
        });
        let noise = glued.as_ref().map_or(line, |(start, _)| &line[..*start]);
        if self.noise.lines == 0 && self.has_spoken {
            self.noise.start = if self.stdin.is_some() { Stage::Serving } else { Stage::Exiting };
        }
        self.noise.lines += 1;
        if self.noise.samples.len() < NOISE_SAMPLES {
            self.noise.samples.push(String::from_utf8_lossy(noise.trim_ascii_end()).into_owned());
        }
        glued.map(|(_, message)| Event::Message(message))
    }

    fn exited(&mut self) -> Failure {
        let status = self.process.wait(TIME_TO_EXIT);
        self.stderr.wait_for_end(POLL_INTERVAL);
        Failure::Exited(status)
    }
}

impl Transport for Stdio {
    fn ask(&mut self, request: &Request) {
        self.tell(request);
    }

    fn tell(&mut self, message: &Request) {
        if let Some(stdin) = &self.stdin {
            // A closed pipe shows as the server's exit.
            let _ = stdin.send(format!("{}\n", message.body));
        }
    }

    fn receive(&mut self, deadline: Instant) -> Event {
        let mut was_dead = false;
        let event = loop {
            match receive_by(&self.stdout, deadline.min(Instant::now() + POLL_INTERVAL)) {
                Ok(line) => match self.read_line(&line) {
                    Some(event) => break event,
                    None => continue,
                },
                Err(RecvTimeoutError::Timeout) if Instant::now() >= deadline => break Event::Failed(Failure::Silent),
                Err(RecvTimeoutError::Timeout) if !was_dead => was_dead = self.process.has_failed(),
                Err(_) => break Event::Failed(self.exited()),
            }
        };
        self.is_stuck = matches!(event, Event::Failed(Failure::Silent | Failure::Oversized));
        event
    }

    fn stderr(&self) -> String {
        self.stderr.text()
    }

    fn close(&mut self) -> Option<Noise> {
        self.stdin = None;
        if !self.is_stuck {
            let deadline = Instant::now() + TIME_TO_EXIT;
            while let Ok(line) = receive_by(&self.stdout, deadline) {
                self.read_line(&line);
            }
            self.process.wait(deadline.saturating_duration_since(Instant::now()));
        }
        Some(std::mem::take(&mut self.noise)).filter(|noise| noise.lines > 0)
    }
}
