//! The commands in Dockerfiles, scripts, workflows and client configurations, for every language to read.
//! Nothing here knows what a command does, and no variable is expanded.

pub mod client_config;
mod data;
pub mod dockerfile;
mod findings;
mod kind;
mod shell;
mod values;
mod word;

use std::sync::Arc;

use crate::finding::Problem;
use crate::project::lowercase_name;
use crate::source::Source;
pub use findings::check_server;
pub use kind::{Kind, is_editable_text, is_launch_file, may_concern_server};
use shell::Dialect;
pub use word::{Command, Quoting, Word};

/// Commands whose arguments are only shown or searched for.
const PRINTERS: [&str; 7] = ["echo", "printf", "rem", "::", "write-host", "write-output", "grep"];

/// Every command of a file, those inside `sh -c "..."` included.
pub fn commands(source: &Arc<Source>) -> Result<Vec<Command>, Problem> {
    let commands = match Kind::of(source.path()).or_else(|| Kind::by_extension(source.path())) {
        Some(Kind::Script) => script_commands(source),
        Some(Kind::Text) if source.path().extension().is_none() && starts_shell(source.text()) => {
            script_commands(source)
        }
        Some(Kind::Dockerfile) => dockerfile::commands(source),
        Some(Kind::Workflow | Kind::ClientConfig | Kind::Data) => data::commands(&values::parse(source)?),
        Some(Kind::Text | Kind::Document) | None => Vec::new(),
    };
    Ok(shell::with_inner_commands(commands))
}

pub fn is_printer(program: &str) -> bool {
    PRINTERS.iter().any(|printer| program.trim_start_matches('@').eq_ignore_ascii_case(printer))
}

fn starts_shell(text: &str) -> bool {
    let first_line = text.lines().next().unwrap_or_default();
    first_line.starts_with("#!") && first_line.split_whitespace().any(shell::is_shell)
}

fn script_commands(source: &Arc<Source>) -> Vec<Command> {
    let escape = match lowercase_name(source.path()).rsplit('.').next() {
        Some("ps1") => '`',
        Some("bat" | "cmd") => '^',
        _ => '\\',
    };
    shell::commands(source, 0..source.text().len(), Dialect { escape, ..Dialect::POSIX })
}
