//! Starts a server, and finds out how it is reached. Requests go only to what the started processes listen at.

use std::collections::BTreeSet;
use std::io::Write;
use std::net::{Ipv4Addr, Ipv6Addr, SocketAddr, TcpStream, ToSocketAddrs};
use std::process::{ChildStdin, ExitStatus};
use std::thread;
use std::time::{Duration, Instant};

use super::entry::Start;
use super::side::Side;
use crate::finding::Problem;
use crate::languages;
use crate::probe::{self, Presence, Secrets, Target};
use crate::runner::{Launch, Pipes, Process, Tail, end_of_output};

const USUAL_PATHS: [&str; 3] = ["/mcp", "/mcp/", "/sse"];
const MAX_PATHS: usize = 40;
const OUTPUT_BYTES: usize = 1 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(40);
/// A server on stdio may open a port for something else before it reads its input.
const TIME_AFTER_FOREIGN_PORT: Duration = Duration::from_secs(15);
/// How a program exits when it has printed its help.
const USAGE_CODES: [i32; 2] = [0, 2];

#[derive(Clone, PartialEq, Eq)]
pub enum Reach {
    Stdio,
    /// With the address that it is bound to, unless the user gave the URL.
    Http {
        url: String,
        bound: Option<SocketAddr>,
    },
}

pub struct NotStarted {
    pub problem: Problem,
    /// It ended the way that a program does which was given no subcommand, or a library that was run.
    pub wants_arguments: bool,
}

/// Dropping it ends the server.
pub struct Running {
    process: Process,
    stdin: ChildStdin,
    stdout: Tail,
    stderr: Tail,
}

/// Starts the server once, to see whether it answers on stdio or listens at a port.
pub fn find(side: &Side, start: &Start) -> Result<Reach, NotStarted> {
    let request = side.context.request;
    (request.progress)(&format!("Starting the {} version", side.name));
    let failed = |cause: &str| side.context.problem(&format!("the {} version cannot be started: {cause}", side.name));
    let launch = side.command(&start.words, &start.variables);
    let secrets = secrets_for(side, start);
    let not_started = |cause: String, wants_arguments| NotStarted {
        problem: failed(&format!("`{}` {}", start.label, secrets.mask_output(&cause))),
        wants_arguments,
    };
    if let Some(url) = request.url {
        Running::listening_at(&launch, url, request.timeout).map_err(|cause| not_started(cause, false))?;
        return Ok(Reach::Http { url: url.to_owned(), bound: None });
    }
    let mut running = Running::start(&launch).map_err(|cause| not_started(cause, false))?;
    // A server that has already gone shows as its exit.
    let _ = running.stdin.write_all(probe::greeting_line().as_bytes());
    let mut deadline = Instant::now() + request.timeout;
    let mut tried = BTreeSet::new();
    while Instant::now() < deadline {
        let exit = running.exit();
        if running.stdout.text().lines().any(probe::answers_greeting) {
            return Ok(Reach::Stdio);
        }
        if let Some(status) = exit {
            let said = (running.stdout.text() + &running.stderr.text()).to_lowercase();
            let has_usage_code = status.code().is_some_and(|code| USAGE_CODES.contains(&code));
            let cause = format!("ends without serving ({status}){}", running.output());
            return Err(not_started(cause, has_usage_code && (said.contains("usage") || said.trim().is_empty())));
        }
        for bound in running.process.listening_addresses().into_iter().filter(|&address| tried.insert(address)) {
            if let Some(url) = endpoint_at(side, bound) {
                return Ok(Reach::Http { url, bound: Some(bound) });
            }
            deadline = deadline.min(Instant::now() + TIME_AFTER_FOREIGN_PORT);
        }
        thread::sleep(POLL_INTERVAL);
    }
    let cause = match tried.first() {
        Some(address) => format!("listens at {address}, where no MCP endpoint was found; name it with `--url`"),
        None => {
            "does not answer on stdio; if it is slow, raise `--timeout`, and if it serves HTTP, pass `--url`".to_owned()
        }
    };
    Err(not_started(cause + &running.output(), false))
}

pub fn secrets_for(side: &Side, start: &Start) -> Secrets {
    let mut secrets = side.secrets();
    secrets.add_arguments(start.configured_arguments(), Some(&side.project.root));
    start.variables.iter().for_each(|(name, value)| secrets.add_setting(name, value));
    secrets
}

pub fn http_target(side: &Side, url: &str, secrets: Secrets) -> Result<Target, String> {
    let mut target = Target::http_with(url, secrets)?;
    for (name, value) in side.context.request.headers {
        target.set_header(name, value)?;
    }
    Ok(target)
}

fn endpoint_at(side: &Side, bound: SocketAddr) -> Option<String> {
    let mut address = bound;
    if bound.ip().is_unspecified() {
        address.set_ip(if bound.is_ipv4() { Ipv4Addr::LOCALHOST.into() } else { Ipv6Addr::LOCALHOST.into() });
    }
    let mut locked = None;
    for path in possible_paths(side) {
        let url = format!("http://{address}{path}");
        match probe::presence(&http_target(side, &url, Secrets::default()).ok()?, side.context.request.timeout / 2) {
            Presence::Server => return Some(url),
            Presence::Unauthorized => locked = locked.or(Some(url)),
            Presence::NotHere => {}
            Presence::NoHttp => break,
        }
    }
    locked
}

/// Each ends in `mcp` or `sse`, or is the root, so that no other route of the application is sent a request.
fn possible_paths(side: &Side) -> Vec<String> {
    let mut written = BTreeSet::new();
    for source in side.project.sources.values() {
        let strings = languages::outline(source).map(|outline| outline.strings).unwrap_or_default();
        let texts = strings.into_iter().map(|string| source.text()[string].trim_end_matches('/'));
        let is_path = |text: &&str| {
            text.starts_with('/')
                && text.chars().all(|character| character.is_ascii_alphanumeric() || "/-_".contains(character))
        };
        written.extend(texts.filter(is_path));
    }
    let endpoints =
        written.iter().filter(|path| path.ends_with("mcp") || path.ends_with("sse")).map(ToString::to_string);
    let mounted = written.iter().map(|path| format!("{path}/mcp"));
    let mut paths = Vec::from_iter(USUAL_PATHS.map(str::to_owned).into_iter().chain(endpoints).chain(["/".to_owned()]));
    paths.extend(mounted);
    paths.truncate(MAX_PATHS);
    paths
}

impl Running {
    /// The error is the end of a sentence about the command.
    fn start(launch: &Launch) -> Result<Self, String> {
        let (process, Pipes { stdin, stdout, stderr }) =
            Process::start(launch).map_err(|error| format!("cannot be run: {error}"))?;
        Ok(Self { process, stdin, stdout: Tail::of(stdout, OUTPUT_BYTES), stderr: Tail::of(stderr, OUTPUT_BYTES) })
    }

    /// Starts a server, and waits until its URL takes connections.
    pub fn listening_at(launch: &Launch, url: &str, timeout: Duration) -> Result<Self, String> {
        let target = Target::http(url)?;
        let host_and_port = target.remote().map(|remote| format!("{}:{}", remote.url.host(), remote.url.port()));
        let addresses = Vec::from_iter(host_and_port.unwrap_or_default().to_socket_addrs().into_iter().flatten());
        let is_listening = || addresses.iter().any(|address| TcpStream::connect_timeout(address, timeout).is_ok());
        let shown_url = &target.name;
        // Otherwise that other server would be compared with itself, and be sent the calls.
        if is_listening() {
            return Err(format!("was not run, since something else already listens at {shown_url}"));
        }
        let running = Self::start(launch)?;
        let deadline = Instant::now() + timeout;
        while !is_listening() {
            if let Some(status) = running.exit().filter(|status| !status.success()) {
                return Err(format!("ends without serving ({status}){}", running.output()));
            }
            if Instant::now() >= deadline {
                return Err(format!("does not listen at {shown_url} in time{}", running.output()));
            }
            thread::sleep(POLL_INTERVAL);
        }
        Ok(running)
    }

    fn exit(&self) -> Option<ExitStatus> {
        let status = self.process.wait(Duration::ZERO)?;
        [&self.stdout, &self.stderr].iter().for_each(|output| output.wait_for_end(10 * POLL_INTERVAL));
        Some(status)
    }

    /// A colon and its last lines, or nothing.
    pub fn output(&self) -> String {
        end_of_output(&[&self.stdout.text(), &self.stderr.text()])
    }
}
