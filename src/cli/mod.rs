//! The command line.

mod check;
mod probe;
mod rule;
mod verify;

use std::io;
use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{CommandFactory, Parser, Subcommand};

use crate::control::Selector;
use crate::finding::Severity;
use crate::redaction::ELLIPSIS;
use crate::report::{self, Report};

/// Parsers and the models recurse over syntax, and the nesting limits assume this much stack.
const STACK_BYTES: usize = 256 << 20;

const EXIT_CODES: &str = "Exit codes: 0 no errors, 1 errors remain, 2 something could not be checked or written.";

#[derive(Parser)]
#[command(version, about, after_help = EXIT_CODES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find what breaks on the new SDK or for 2026-07-28 clients, and fix it with --fix
    #[command(after_help = EXIT_CODES)]
    Check(check::Args),
    /// Install and run the old and the new version of a server, and compare their answers
    #[command(after_help = verify::AFTER_HELP)]
    Verify(verify::Args),
    /// Test a running server against the 2026-07-28 protocol
    #[command(after_help = probe::AFTER_HELP)]
    Probe(probe::Args),
    /// Explain a rule, or list them all
    Rule(rule::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Clean = 0,
    ErrorsRemain = 1,
    Failed = 2,
}

impl Exit {
    pub fn of(report: &Report) -> Self {
        if !report.problems.is_empty() {
            Self::Failed
        } else if report.count(Severity::Error) > 0 {
            Self::ErrorsRemain
        } else {
            Self::Clean
        }
    }
}

/// Runs `mcp-migrate` with the arguments of this process.
pub fn run() -> ExitCode {
    let command = Cli::try_parse().unwrap_or_else(|error| without_stray_value(error).exit()).command;
    // The panic hook has printed the cause by the time that it is caught.
    let exit = std::panic::catch_unwind(|| dispatch(command)).unwrap_or(Ok(Exit::Failed));
    ExitCode::from(exit.unwrap_or_else(|error| {
        report::print_error(&error.to_string());
        Exit::Failed
    }) as u8)
}

/// A word that fits nowhere may be the token of a header that lacks its quotes.
fn without_stray_value(mut error: clap::Error) -> clap::Error {
    let is_value = error.get(ContextKind::InvalidArg).is_some_and(|word| !word.to_string().starts_with('-'));
    if error.kind() == ErrorKind::UnknownArgument && is_value {
        error.insert(ContextKind::InvalidArg, ContextValue::String(ELLIPSIS.to_owned()));
    }
    error
}

fn dispatch(command: Command) -> io::Result<Exit> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build().map_err(|error| {
        let size = STACK_BYTES >> 20;
        io::Error::other(format!(
            "cannot start threads, which reserve {size} MiB of address space each: {error}; RAYON_NUM_THREADS=1 starts fewer"
        ))
    })?;
    pool.install(|| match command {
        Command::Check(args) => check::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Probe(args) => probe::run(&args),
        Command::Rule(args) => rule::run(&args),
        Command::Completions { shell } => print_completions(shell),
    })
}

fn print_completions(shell: clap_complete::Shell) -> io::Result<Exit> {
    let with_rule_names = |argument: clap::Arg| match argument.get_id().as_str() {
        "select" | "ignore" | "rules" => argument.value_parser(Vec::from_iter(Selector::names())),
        _ => argument,
    };
    let mut command = Cli::command().mut_subcommands(|command| command.mut_args(with_rule_names));
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, env!("CARGO_PKG_NAME"), &mut script);
    // For bash, clap_complete 4.6 spells a hyphen in the command's name in two ways, and then completes nothing.
    let script = String::from_utf8_lossy(&script).replace("mcp__subcmd__migrate", "mcp__migrate");
    report::print(script.as_bytes()).map(|()| Exit::Clean)
}
