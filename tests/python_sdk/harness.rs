//! A project from `testdata/python_sdk/<name>/`, before and after `--fix`.
//!
//! Beside its source, a project may hold `calls.json`, the tool calls for `probe --calls`, and `requests.json`, a
//! list of `[method, params]` whose answers must match word for word, error texts included.
#![allow(dead_code, reason = "a test uses its own part")]

use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::common::sdk::{self, MCP_1, MCP_2};
use crate::common::{Run, Scratch, repository};

pub struct Subject {
    pub project: Scratch,
    arguments: Vec<String>,
    http_path: Option<String>,
    notes: tempfile::TempDir,
}

pub fn old_python() -> PathBuf {
    sdk::python(&[MCP_1])
}

pub fn new_python() -> PathBuf {
    sdk::python(&[MCP_2])
}

impl Subject {
    /// A server that `python server.py` starts on stdio.
    pub fn named(name: &str) -> Self {
        Self::of(Scratch::copy_of(&repository().join("testdata/python_sdk").join(name)))
    }

    pub fn of(project: Scratch) -> Self {
        Self { project, arguments: vec!["server.py".to_owned()], http_path: None, notes: tempfile::tempdir().unwrap() }
    }

    /// The interpreter's arguments.
    pub fn started_by(self, arguments: &[&str]) -> Self {
        Self { arguments: arguments.iter().map(ToString::to_string).collect(), ..self }
    }

    /// The server listens on the loopback port in `$PORT`.
    pub fn over_http(self, path: &str) -> Self {
        Self { http_path: Some(path.to_owned()), ..self }
    }

    /// `--fix` leaves no error, and clients of both eras are then told on 2.x what 1.x told them.
    pub fn assert_same_after_fix(&self) {
        let recording = self.notes.path().join("recording.json");
        let recorded = self.probe(&old_python(), "--record", &recording);
        assert!(recording.exists(), "{recorded:#?}");
        let before = self.converse(&old_python(), "2025-11-25");
        self.fix();
        let compared = self.probe(&new_python(), "--compare", &recording);
        assert_eq!(compared.code, 0, "{}{}", compared.stdout, compared.stderr);
        for version in ["2025-11-25", "2026-07-28"] {
            let after = self.converse(&new_python(), version);
            assert_eq!(before.len(), after.len());
            before.iter().zip(&after).for_each(|(before, after)| assert_eq!(before, after, "in {version}"));
        }
    }

    /// The script, which checks itself with `assert`, ends well on 1.x and, once fixed, on 2.x.
    pub fn assert_passes_after_fix(&self) {
        sdk::succeed(&mut self.command(&old_python()));
        self.fix();
        sdk::succeed(&mut self.command(&new_python()));
    }

    pub fn fix(&self) {
        let run = self.project.run(&["check", "--fix"]);
        assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
        let fixed = self.project.files();
        self.project.run(&["check", "--fix"]);
        assert!(self.project.files() == fixed, "a second run changed files");
    }

    /// For each `[method, params]`, the whole answer of a server that keeps no sessions and answers in JSON.
    pub fn post(&self, python: &Path, path: &str, requests: &[(&str, Value)]) -> Vec<String> {
        let server = Listening::start(self.command(python));
        let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
        let ask = |(method, params): &(&str, Value)| {
            let request = agent.post(format!("http://127.0.0.1:{}{path}", server.port));
            let request =
                request.header("Accept", "application/json, text/event-stream").content_type("application/json");
            let body = serde_json::json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params});
            request.send(body.to_string()).unwrap().body_mut().read_to_string().unwrap()
        };
        requests.iter().map(ask).collect()
    }

    pub fn has_support_module(&self) -> bool {
        self.project.path().join("_mcp_compat.py").exists()
    }

    pub fn command(&self, python: &Path) -> Command {
        let mut command = Command::new(python);
        command.args(&self.arguments).current_dir(self.project.path());
        command
    }

    fn probe(&self, python: &Path, flag: &str, recording: &Path) -> Run {
        let mut probe = self.project.command(&["probe", "--timeout", "120", flag]);
        probe.arg(recording);
        if self.project.path().join("calls.json").exists() {
            probe.args(["--calls", "calls.json"]);
        }
        let Some(path) = &self.http_path else { return Run::of(probe.arg("--").arg(python).args(&self.arguments)) };
        let server = Listening::start(self.command(python));
        Run::of(probe.arg(format!("http://127.0.0.1:{}{path}", server.port)))
    }

    /// `[method, params, answer]` for each request of `requests.json`.
    pub fn converse(&self, python: &Path, version: &str) -> Vec<Value> {
        if !self.project.path().join("requests.json").exists() {
            return Vec::new();
        }
        let mut client = Command::new(sdk::system_python());
        client.arg(repository().join("tests/python_sdk/converse.py")).args([version, "requests.json"]);
        let run = Run::of(client.arg(python).args(&self.arguments).current_dir(self.project.path()));
        assert_eq!(run.code, 0, "{}", run.stderr);
        run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

struct Listening {
    child: Child,
    port: u16,
}

impl Listening {
    fn start(mut command: Command) -> Self {
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let child = command.env("PORT", port.to_string()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let mut server = Self { child, port };
        let deadline = Instant::now() + Duration::from_secs(120);
        while TcpStream::connect(("127.0.0.1", port)).is_err() {
            assert!(server.child.try_wait().unwrap().is_none() && Instant::now() < deadline, "{command:?} is not up");
            std::thread::sleep(Duration::from_millis(50));
        }
        server
    }
}

impl Drop for Listening {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
