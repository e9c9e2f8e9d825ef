//! `mcp-migrate verify`.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::Exit;
use super::probe::{headers, seconds};
use crate::report::{self, Report};
use crate::{runner, verify};

pub const AFTER_HELP: &str = "\
This installs the project's dependencies and runs its code, with your environment and its .env file.
Use it only on a project that you trust. It works on copies, and changes none of your files.

Examples:
  mcp-migrate verify --write-calls calls.json
  mcp-migrate verify --calls calls.json --tests pytest
  mcp-migrate verify --before main -- python server.py --transport http

Exit codes: 0 answers as before, 1 differs or errors remain, 2 could not be built or started.";

#[derive(clap::Args)]
pub struct Args {
    /// The project, or the file that starts its server
    #[arg(default_value = ".")]
    path: PathBuf,
    /// The command that starts the server, as run in the project's root [default: found in the project]
    #[arg(last = true)]
    command: Vec<String>,
    /// Take this commit as the old version [default: the working tree, or the last commit on the old SDK]
    #[arg(long, value_name = "REV")]
    before: Option<String>,
    /// Make the tool calls in this JSON list, twice in each version; without it no tool is run
    #[arg(long, value_name = "FILE")]
    calls: Option<PathBuf>,
    /// Write a first list of calls from the tools' schemas, and compare nothing
    #[arg(long, value_name = "FILE", conflicts_with_all = ["calls", "tests", "accept", "install_only"])]
    write_calls: Option<PathBuf>,
    /// Run this shell command in both versions, and report the tests that stop passing
    #[arg(long, value_name = "COMMAND")]
    tests: Option<String>,
    /// Where the started server is reached over HTTP [default: found from the port that it opens]
    #[arg(long)]
    url: Option<String>,
    /// Send this header with each HTTP request; its value is never shown
    #[arg(long, short = 'H', value_name = "NAME: VALUE")]
    header: Vec<String>,
    /// Accept these differences, or `all`, in this run and in later ones
    #[arg(long, value_name = "IDS", value_delimiter = ',')]
    accept: Vec<String>,
    /// Install both versions and stop, so that the next run needs no network
    #[arg(long, conflicts_with = "accept")]
    install_only: bool,
    /// Where to keep the copies and environments [default: mcp-migrate in your cache folder]
    #[arg(long, value_name = "FOLDER")]
    cache_dir: Option<PathBuf>,
    /// How long to wait for the server to start, and for each answer
    #[arg(long, default_value = "60", value_name = "SECONDS", value_parser = seconds)]
    timeout: Duration,
    /// How long each step of an installation, and each run of the tests, may take
    #[arg(long, default_value = "1800", value_name = "SECONDS", value_parser = seconds)]
    build_timeout: Duration,
    #[command(flatten)]
    output: report::Options,
}

pub fn run(args: &Args) -> io::Result<Exit> {
    args.output.check()?;
    runner::stop_on_interrupt()?;
    // It is drawn only on a terminal.
    let spinner = ProgressBar::new_spinner();
    spinner.set_style(ProgressStyle::with_template("{spinner} {msg} ({elapsed})").map_err(io::Error::other)?);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let request = verify::Request {
        path: &args.path,
        before: args.before.as_deref(),
        calls: args.calls.as_deref(),
        write_calls: args.write_calls.as_deref(),
        tests: args.tests.as_deref(),
        command: &args.command,
        url: args.url.as_deref(),
        headers: &headers(&args.header)?,
        accept: &args.accept,
        install_only: args.install_only,
        cache: args.cache_dir.as_deref(),
        timeout: args.timeout,
        build_timeout: args.build_timeout,
        progress: &|step| spinner.set_message(step.to_owned()),
    };
    let report = Report::of_verification(verify::run(&request), &request);
    spinner.finish_and_clear();
    report.print(&args.output)?;
    Ok(Exit::of(&report))
}
