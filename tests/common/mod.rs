//! Running the built command on a scratch project.
#![allow(dead_code, reason = "each test binary uses its own part")]

pub mod sdk;

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const BINARY: &str = env!("CARGO_BIN_EXE_mcp-migrate");

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub struct Scratch(tempfile::TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new<P: AsRef<Path>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>) -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        // Keeps the search for a project root inside the scratch folder.
        fs::create_dir(scratch.path().join(".git")).unwrap();
        for (name, content) in files {
            scratch.write(name, content);
        }
        scratch
    }

    pub fn copy_of(folder: &Path) -> Self {
        Self::new(files_in(folder))
    }

    /// A case of `testdata/rules/`. Files with `//` comments lose their marks, since a fix lays code out around any comment in it.
    pub fn case(folder: &Path) -> Self {
        let project = Self::copy_of(folder);
        let has_slash_marks = |content: &[u8]| content.windows(5).any(|bytes| bytes == b" //~ ");
        for (path, content) in project.files().iter().filter(|(_, content)| has_slash_marks(content)) {
            let text = String::from_utf8_lossy(content);
            let lines = text.split('\n').map(|line| line.split_once(" //~ ").map_or(line, |(code, _)| code));
            project.write(path, Vec::from_iter(lines).join("\n"));
        }
        project
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path().join(name)).unwrap()
    }

    pub fn files(&self) -> BTreeMap<PathBuf, Vec<u8>> {
        files_in(self.path())
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(BINARY);
        command.args(args).current_dir(self.path());
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(&mut self.command(args))
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    /// The findings of a run with `--output-format json`.
    pub fn findings(&self) -> Vec<serde_json::Value> {
        let report: serde_json::Value = serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:#?}"));
        report["findings"].as_array().unwrap().clone()
    }
}

/// Says what is left out, past the capture of a test's output. With `REQUIRE_TEST_TOOLS` set, nothing may be.
pub fn is_missing(program: &str, suite: &str) -> bool {
    let is_missing = Command::new(program).arg("-v").output().is_err();
    if is_missing {
        assert!(std::env::var_os("REQUIRE_TEST_TOOLS").is_none(), "`{program}` is not installed");
        let notice = format!("left out, since `{program}` is not installed: {suite}\n");
        io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    is_missing
}

pub fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .filter_entry(|entry| entry.file_name() != ".git" && entry.file_name() != "__pycache__")
        .build()
        .map(Result::unwrap)
        .filter(|entry| entry.path().is_file())
        .map(|entry| (entry.path().strip_prefix(folder).unwrap().to_owned(), fs::read(entry.path()).unwrap()))
        .collect()
}
