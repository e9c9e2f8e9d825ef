//! Requirements in manifests and launch files, and the GitHub Action.

#[cfg(unix)]
mod action;
#[path = "../common/mod.rs"]
mod common;
mod declaring;
mod fastmcp;
mod formats;
mod launch;
mod locks;
mod pin;
mod resolver;
mod shapes;
mod shipping;

use common::{Run, Scratch};

const OLD_SERVER: &str = "from mcp.server.fastmcp import FastMCP\n\nserver = FastMCP(\"tides\")\n";
const FIX: [&str; 4] = ["check", "--fix", "--output-format", "json"];
const PIN: [&str; 5] = ["check", "--pin-only", "--fix", "--output-format", "json"];

fn old_server_with_httpx() -> String {
    format!("import httpx\n{OLD_SERVER}")
}

/// Runs a command twice on `server.py` and one more file, which must then read `after`, with no error left.
#[track_caller]
fn assert_rewrites(args: &[&str], server: &str, file: &str, before: &str, after: &str) {
    let project = Scratch::new([("server.py", server), (file, before)]);
    for _ in 0..2 {
        let run = project.run(args);
        assert_eq!(project.read(file), after, "{run:#?}");
        assert_eq!(run.code, 0, "{run:#?}");
    }
}

/// The findings of one rule, each as `severity path: message; help`.
fn reported(run: &Run, rule: &str) -> Vec<String> {
    let findings = run.findings().into_iter().filter(|finding| finding["rule"] == rule);
    let described = |finding: serde_json::Value| {
        let [severity, path, message, help] =
            ["severity", "path", "message", "help"].map(|key| finding[key].as_str().unwrap());
        format!("{severity} {path}: {message}; {help}")
    };
    findings.map(described).collect()
}
