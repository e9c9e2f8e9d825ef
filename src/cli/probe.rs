//! `mcp-migrate probe`.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Exit;
use crate::finding::Problem;
use crate::probe::{self, Plan, Probed, Recording, Server, Target, Task};
use crate::report::{self, Report};
use crate::runner::{self, Launch};
use crate::wording::shown;

const MAX_TIMEOUT_SECONDS: f64 = 86_400.0;

pub const AFTER_HELP: &str = "\
Examples:
  mcp-migrate probe https://example.com/mcp --header \"Authorization: Bearer $TOKEN\"
  mcp-migrate probe -- python server.py
  mcp-migrate probe --record before.json --calls calls.json -- python server.py
  mcp-migrate probe --compare before.json --calls calls.json -- python server.py

Exit codes: 0 speaks 2026-07-28 correctly, 1 does not, 2 could not be reached, started or authorised.";

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("target").required(true))]
pub struct Args {
    /// The server's HTTP endpoint
    #[arg(group = "target")]
    url: Option<String>,
    /// A command that starts the server on stdio
    #[arg(last = true, group = "target")]
    command: Vec<String>,
    /// Probe the servers of a client's configuration, such as .mcp.json or .vscode/mcp.json
    #[arg(long, group = "target", value_name = "FILE")]
    config: Option<PathBuf>,
    /// Probe only this server of the configuration
    #[arg(long, conflicts_with_all = ["url", "command"], value_name = "NAME")]
    server: Option<String>,
    /// Send this header with each request; its value is never shown or recorded
    #[arg(long, short = 'H', value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// How long to wait for each answer
    #[arg(long, default_value = "30", value_name = "SECONDS", value_parser = seconds)]
    timeout: Duration,
    /// Make the tool calls in this JSON list of {"name", "arguments", "answers"}; without it no tool is run
    #[arg(long, value_name = "FILE")]
    calls: Option<PathBuf>,
    /// Save what the server says, before a migration; each call is made twice
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Report what the server says differently from a recording; each call is made once in each era
    #[arg(long, conflicts_with = "record", value_name = "FILE")]
    compare: Option<PathBuf>,
    #[command(flatten)]
    output: report::Options,
}

pub fn run(args: &Args) -> io::Result<Exit> {
    args.output.check()?;
    runner::stop_on_interrupt()?;
    let mut report = Report { success: args.record.as_ref().map(|_| "The recording is saved."), ..Report::default() };
    let mut servers = Vec::new();
    if let Err(problem) = probe_all(args, &mut report, &mut servers) {
        report.problems.push(problem);
    }
    report.details.insert("servers".to_owned(), serde_json::json!(servers));
    report.print(&args.output)?;
    Ok(Exit::of(&report))
}

fn probe_all(args: &Args, report: &mut Report, servers: &mut Vec<Server>) -> Result<(), Problem> {
    let targets = targets(args)?;
    let calls = args.calls.as_deref().map(probe::calls::read).transpose()?.unwrap_or_default();
    let recording = args.compare.as_deref().map(Recording::read).transpose()?;
    let task = match (&args.record, &recording) {
        (Some(path), _) => Recording::check_destination(path).map(|()| Task::Record)?,
        (_, Some(recording)) => Task::Compare(recording),
        _ => Task::Check,
    };
    for target in targets {
        match target {
            Ok(mut target) => {
                for (name, value) in headers(&args.header)? {
                    target.set_header(&name, &value).map_err(|reason| Problem::new("--header", reason))?;
                }
                target.secrets.add_calls(&calls);
                recording.iter().try_for_each(|recording| recording.check_calls(&target, &calls))?;
                let probed = probe::run(&target, Plan { task, calls: &calls, timeout: args.timeout, restart: None });
                if let Some(path) = &args.record {
                    save_recording(&probed, path, report);
                }
                report.headlines.push(probed.headline);
                report.findings.extend(probed.findings);
                report.problems.extend(probed.failure.map(|reason| Problem::new(&target.name, reason)));
                report.notes.extend(probed.notes);
                servers.push(probed.server);
            }
            Err(problem) => report.problems.push(problem),
        }
    }
    Ok(())
}

fn save_recording(probed: &Probed, path: &Path, report: &mut Report) {
    match &probed.recording {
        Some(recording) => match recording.write(path) {
            Ok(()) => report.notes.push(format!("Recorded {} in {}.", recording.contents(), shown(path))),
            Err(error) => report.problems.push(Problem::new(path, format!("cannot write it: {error}"))),
        },
        None if probed.failure.is_none() => report.problems.push(Problem::new(path, "nothing was recorded")),
        None => {}
    }
}

fn targets(args: &Args) -> Result<Vec<Result<Target, Problem>>, Problem> {
    if let Some(path) = &args.config {
        let targets = probe::config::read(path, args.server.as_deref())?;
        let is_for_one =
            !args.header.is_empty() || args.calls.is_some() || args.record.is_some() || args.compare.is_some();
        if is_for_one && targets.len() > 1 {
            let message =
                "`--header`, `--calls`, `--record` and `--compare` are for one server; name it with `--server`";
            return Err(Problem::new(path, message));
        }
        return Ok(targets);
    }
    let target = match Launch::of_words(&args.command) {
        Some(launch) => Target::stdio(launch),
        None => Target::http(args.url.as_deref().unwrap_or_default()).map_err(|reason| {
            Problem::new("URL", format!("{reason}; to start a server on stdio, put `--` before its command"))
        })?,
    };
    Ok(vec![Ok(target)])
}

/// Not left to clap, whose errors would quote the credential.
pub fn headers(lines: &[String]) -> Result<Vec<(String, String)>, Problem> {
    let split = |line: &String| line.split_once(':').map(|(name, value)| (name.to_owned(), value.to_owned()));
    lines
        .iter()
        .map(split)
        .collect::<Option<_>>()
        .ok_or_else(|| Problem::new("--header", "write it as \"Name: value\""))
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|&seconds| seconds > 0.0 && seconds <= MAX_TIMEOUT_SECONDS);
    seconds.map(Duration::from_secs_f64).ok_or_else(|| format!("give a number above 0, up to {MAX_TIMEOUT_SECONDS}"))
}
