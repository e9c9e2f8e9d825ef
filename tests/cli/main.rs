//! The command as its users meet it, whatever the rule.

mod baseline;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod configuration;
mod discovery;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod faults;
mod formats;
mod imported_files;
mod layers;
#[cfg(target_os = "linux")]
mod limits;
mod open_errors;
mod output_file;
mod patch;
mod properties;
mod secrets;
mod source;
mod terminal;
#[cfg(unix)]
mod writing;

use common::{Run, Scratch};
use serde_json::Value;

const SERVER: &str = "from mcp.server.fastmcp import FastMCP\n\nserver = FastMCP(\"tides\")\n";
/// Beside `SERVER`, an `sdk-requirement` error with a safe fix.
const OLD_PIN: &str = "mcp>=1.9,<2\n";
/// In `package.json`, an `old-sdk` error with no fix.
const OLD_PACKAGE: &str = r#"{"dependencies": {"@modelcontextprotocol/sdk": "^1.17.0"}}"#;
/// In `.mcp.json`, an `sse-client-config` warning.
const SSE_CLIENT: &str = r#"{"mcpServers": {"tides": {"type": "sse", "url": "https://tides.example/events"}}}"#;
const OLD_CRATE: &str = "[package]\nname = \"tides\"\nedition = \"2024\"\n\n[dependencies]\nrmcp = \"0.8\"\n";
const NONE: [&str; 0] = [];

fn old_project() -> Scratch {
    Scratch::new([("server.py", SERVER), ("requirements.txt", OLD_PIN)])
}

impl Scratch {
    fn check(&self, args: &[&str]) -> Run {
        self.run(&[&["check"], args].concat())
    }

    fn check_json(&self, args: &[&str]) -> Run {
        self.check(&[args, &["--output-format", "json"]].concat())
    }

    fn check_in(&self, folder: &str, args: &[&str]) -> Run {
        Run::of(self.command(&[&["check"], args].concat()).current_dir(self.path().join(folder)))
    }
}

impl Run {
    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:#?}"))
    }

    /// The path of each finding.
    fn paths(&self) -> Vec<String> {
        self.findings().iter().map(|finding| text(finding, "path")).collect()
    }

    /// `path:line` of each finding of one rule.
    fn places(&self, rule: &str) -> Vec<String> {
        let findings = self.findings().into_iter().filter(|finding| finding["rule"] == rule);
        findings.map(|finding| format!("{}:{}", text(&finding, "path"), finding["line"])).collect()
    }

    #[track_caller]
    fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn says(&self, words: &str) -> &Self {
        assert!(self.stdout.contains(words), "no {words:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn complains(&self, words: &str) -> &Self {
        assert!(self.stderr.contains(words), "no {words:?} on stderr:\n{}{}", self.stdout, self.stderr);
        self
    }
}

fn text(object: &Value, key: &str) -> String {
    object[key].as_str().unwrap_or_else(|| panic!("no {key} in {object:#}")).to_owned()
}

/// Whether a program can be run. If not, says what is left out, past the harness's capture of output.
fn has_program(program: &str, purpose: &str) -> bool {
    use std::io::Write;
    let is_there = std::process::Command::new(program).arg("--version").output().is_ok();
    if !is_there {
        let notice = format!("left out, for want of `{program}`: {purpose}\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    is_there
}
