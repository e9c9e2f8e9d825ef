//! Runs projects on the real `mcp` 1.x, fixes them, and holds them to the same answers on the real 2.x.

mod clients;
#[path = "../common/mod.rs"]
mod common;
mod error_texts;
mod harness;
mod native_fixes;
mod retirement;
mod support_module;
mod support_placement;
mod tables;
