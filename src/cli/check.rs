//! `mcp-migrate check`.

use std::io;
use std::path::PathBuf;

use super::Exit;
use crate::control::Flags;
use crate::migration::{self, Mode, Request};
use crate::report::{self, Report};

#[derive(clap::Args)]
pub struct Args {
    /// Files or folders to check
    #[arg(default_value = ".")]
    paths: Vec<PathBuf>,
    /// Apply the fixes that keep behaviour
    #[arg(long)]
    fix: bool,
    /// Print the fixes as a patch and write nothing
    #[arg(long)]
    diff: bool,
    /// Only report an `mcp` requirement that floats to 2.x under 1.x code; with --fix, cap it
    #[arg(long)]
    pin_only: bool,
    /// Exit with 0 even if errors remain
    #[arg(long)]
    exit_zero: bool,
    /// Exit with 1 if a file was changed
    #[arg(long, conflicts_with = "exit_zero")]
    exit_non_zero_on_fix: bool,
    #[command(flatten)]
    control: Flags,
    #[command(flatten)]
    output: report::Options,
}

pub fn run(args: &Args) -> io::Result<Exit> {
    args.output.check()?;
    let mode = match (args.diff, args.fix) {
        (true, _) => Mode::Preview,
        (false, true) => Mode::Fix,
        (false, false) => Mode::Check,
    };
    let request = Request { paths: &args.paths, flags: &args.control, mode, pin_only: args.pin_only };
    let checked = migration::run(&request)?;
    let fails_on_changes = !checked.survey.changes.is_empty() && (args.diff || args.exit_non_zero_on_fix);
    let has_fatal_warning = checked.has_fatal_warning;
    let report = Report::of_check(checked, &request);
    if args.diff { report.print_patch(&args.output) } else { report.print(&args.output) }?;
    let exit = Exit::of(&report);
    // The process is about to end, and freeing each finding takes time.
    std::mem::forget(report);
    Ok(match exit {
        Exit::Failed => Exit::Failed,
        _ if args.exit_zero => Exit::Clean,
        _ if fails_on_changes || has_fatal_warning => Exit::ErrorsRemain,
        exit => exit,
    })
}
