//! Holds the Rust rules to the real rmcp: what they fix must compile, and what they report must happen.

#[path = "../common/mod.rs"]
mod common;

mod cases;
mod client;
mod fixes;
mod program;
mod projects;
mod questions;
mod silent;
