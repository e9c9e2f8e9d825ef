//! Runs `mcp-migrate verify` for real: on the SDKs of three languages, and on a mock where no SDK is needed.
#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;

mod action;
mod differences;
mod other_languages;
mod project;
mod python;
mod python_packages;
mod starting;
mod versions;
