//! The `mcp-migrate` command. Its interface is the command line; see `docs/architecture.md` for the code.

mod cli;
mod control;
mod discovery;
mod finding;
mod fix;
mod language;
mod languages;
mod launch;
mod migration;
mod other_sdks;
mod probe;
mod project;
mod protocol;
mod python;
mod redaction;
mod report;
mod rule;
mod runner;
mod rust;
mod source;
mod tree;
mod typescript;
mod verify;
mod wording;

pub use cli::run;
