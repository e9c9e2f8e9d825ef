//! The `mcp-migrate` command. Its interface is the command line; see `docs/architecture.md` for the code.

mod analysis;
mod cli;
mod control;
mod finding;
mod fix;
mod launch;
mod migration;
mod other_sdks;
mod probe;
mod project;
mod protocol;
mod python;
mod report;
mod rule;
mod rust;
mod source;

pub use cli::run;
