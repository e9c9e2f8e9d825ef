//! A project in a git repository, with a cache of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

use crate::common::{Run, Scratch, files_in, repository, sdk};

pub const OLD_GO: &str = "module example.test/shop\n\nrequire github.com/modelcontextprotocol/go-sdk v1.2.0\n";
pub const NEW_GO: &str = "module example.test/shop\n\nrequire github.com/modelcontextprotocol/go-sdk v1.7.0\n";

pub struct Project {
    pub folder: Scratch,
    /// Outside the project. Holds the cache.
    pub outside: tempfile::TempDir,
}

pub struct Verified {
    pub run: Run,
    pub report: Value,
}

impl Project {
    pub fn new(folder: Scratch) -> Self {
        let project = Self { folder, outside: tempfile::tempdir().unwrap() };
        project.git(&["init", "--quiet"]);
        project.commit();
        project
    }

    pub fn copy_of(path: &str) -> Self {
        Self::new(Scratch::copy_of(&repository().join(path)))
    }

    /// A Go project that has moved since its last commit. `sh serve.sh` starts the probe's mock, with these arguments.
    pub fn with_mock(before: &str, after: &str) -> Self {
        let project = Self::new(Scratch::new([("go.mod", OLD_GO), ("serve.sh", &mock_script(before))]));
        project.folder.write("go.mod", NEW_GO);
        project.folder.write("serve.sh", mock_script(after));
        project
    }

    pub fn git(&self, arguments: &[&str]) -> String {
        let author = ["-c", "user.name=Test", "-c", "user.email=test@example.test", "-c", "commit.gpgSign=false"];
        let run = Run::of(Command::new("git").args(author).args(arguments).current_dir(self.folder.path()));
        assert_eq!(run.code, 0, "{run:#?}");
        run.stdout.trim().to_owned()
    }

    /// Returns its short id.
    pub fn commit(&self) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--quiet", "--allow-empty", "--message", "Change"]);
        self.git(&["rev-parse", "--short", "HEAD"])
    }

    pub fn replace(&self, file: &str, old: &str, new: &str) {
        let text = self.folder.read(file);
        assert!(text.contains(old), "{text}");
        self.folder.write(file, text.replace(old, new));
    }

    /// Exists after a first run.
    pub fn cache(&self) -> PathBuf {
        std::fs::read_dir(self.outside.path().join("mcp-migrate")).unwrap().next().unwrap().unwrap().path()
    }

    /// Those in `.git` too.
    pub fn all_files(&self) -> [BTreeMap<PathBuf, Vec<u8>>; 2] {
        [self.folder.files(), files_in(&self.folder.path().join(".git"))]
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = self.folder.command(&[&["verify"], arguments].concat());
        command.env("XDG_CACHE_HOME", self.outside.path());
        command
    }

    /// uv is on the path, with a cache that all tests share.
    pub fn json_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(&[&["--output-format", "json"], arguments].concat());
        let uv = sdk::python(&["uv"]);
        let path = format!("{}:{}", std::env::var("PATH").unwrap(), uv.parent().unwrap().display());
        command.env("PATH", path).env("UV_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("uv"));
        command
    }

    pub fn verify(&self, arguments: &[&str]) -> Verified {
        Verified::of(&mut self.json_command(arguments))
    }

    pub fn verify_mock(&self, options: &[&str]) -> Verified {
        self.verify(&[options, &["--", "sh", "serve.sh"]].concat())
    }
}

pub fn mock_script(arguments: &str) -> String {
    let mock = repository().join("testdata/probe/mock/mock.py");
    format!("exec {:?} {mock:?} {arguments}\n", sdk::python(&[]))
}

pub fn free_port() -> u16 {
    std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

impl Verified {
    pub fn of(command: &mut Command) -> Self {
        let run = Run::of(command);
        Self { report: run.stdout.parse().unwrap_or_else(|_| panic!("{run:#?}")), run }
    }

    /// Holds the run to this exit code, and to errors of just these rules.
    #[track_caller]
    pub fn ends(&self, code: i32, rules: &[&str]) -> &Self {
        let errors = self.findings().iter().filter(|finding| finding["severity"] == "error");
        let found = BTreeSet::from_iter(errors.map(|finding| finding["rule"].as_str().unwrap()));
        assert_eq!((self.run.code, found), (code, rules.iter().copied().collect()), "{}", self.run.stdout);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.run.stdout.replace("\\\"", "\"").contains(words), "expected {words:?} in:\n{}", self.run.stdout);
        self
    }

    #[track_caller]
    pub fn never_says(&self, words: &str) -> &Self {
        assert!(!self.run.stdout.contains(words) && !self.run.stderr.contains(words), "{:#?}", self.run);
        self
    }

    pub fn findings(&self) -> &[Value] {
        self.report["findings"].as_array().unwrap()
    }

    /// A field below `verification`, by its JSON pointer.
    #[track_caller]
    pub fn fact(&self, pointer: &str) -> &Value {
        self.report["verification"].pointer(pointer).unwrap_or_else(|| panic!("{}", self.run.stdout))
    }
}
