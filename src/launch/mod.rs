//! The commands in Dockerfiles, scripts, workflows and client configurations, for every language to read.
//! Nothing here knows what a command does, and no variable is expanded.

pub mod client_config;
pub mod dockerfile;
mod findings;
mod kind;
mod shell;
mod word;
mod yaml;

use std::sync::Arc;

use crate::finding::Problem;
use crate::project::lowercase_name;
use crate::source::Source;
pub use findings::check_server;
pub use kind::{Kind, is_launch_file};
use shell::Dialect;
pub use word::{Command, Quoting, Word};

/// Every command of a launch file, those inside `sh -c "..."` included. Other files have none.
pub fn commands(source: &Arc<Source>) -> Result<Vec<Command>, Problem> {
    let commands = match Kind::of(source.path()) {
        Some(Kind::Script) => script_commands(source),
        Some(Kind::Dockerfile) => dockerfile::commands(source),
        Some(Kind::Workflow) => yaml::commands(source)?,
        Some(Kind::ClientConfig) => {
            return Ok(client_config::servers(source)?.iter().flat_map(client_config::Server::commands).collect());
        }
        None => Vec::new(),
    };
    Ok(shell::with_inner_commands(commands))
}

fn script_commands(source: &Arc<Source>) -> Vec<Command> {
    let escape = match lowercase_name(source.path()).rsplit('.').next() {
        Some("ps1") => '`',
        Some("bat" | "cmd") => '^',
        _ => '\\',
    };
    shell::commands(source, 0..source.text().len(), Dialect { escape, ..Dialect::POSIX })
}
