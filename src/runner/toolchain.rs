//! What a language tells `verify`: which SDK a project is on, how it is installed, and how it is started.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use super::{Launch, run};
use crate::finding::Finding;
use crate::project::Project;

/// Holds a digest of what the last successful installation was made from.
const DONE_FILE: &str = "installed";

pub trait Toolchain: Sync {
    fn generation(&self, project: &Project) -> Generation;

    /// Installs a copy of a project, and builds it. The error ends with the output of the step that failed.
    fn install(&self, job: &Job) -> Result<Installed, String>;

    /// For a language whose fix hides the text of crashes from HTTP clients: the fixed words of the errors that the
    /// project raises itself, which must still be shown.
    fn own_error_texts(&self, _project: &Project) -> Option<Vec<String>> {
        None
    }
}

/// The SDK that a project runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Generation {
    Old,
    /// Its code and its requirement allow both.
    Either,
    New,
}

/// The installation of one version of a project.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    /// As read from the copy, which the installation may change.
    pub project: &'a Project,
    /// `Old` or `New`.
    pub generation: Generation,
    /// A folder for this version's environment. It holds the copy, and is kept from run to run.
    pub home: &'a Path,
    /// A folder that both versions may use.
    pub shared: &'a Path,
    /// The root of the new version's copy, whose needs decide what both versions run on.
    pub new_root: &'a Path,
    /// The old version, when the new one is installed.
    pub old: Option<&'a Installed>,
    /// The command of `--tests`, whose tools must be installed too.
    pub tests: Option<&'a str>,
    /// For each program that is run.
    pub limit: Duration,
}

#[derive(Default)]
pub struct Installed {
    /// Such as `mcp 2.4.1`.
    pub sdk: Option<String>,
    /// The folder of its programs, which goes first in `PATH`.
    pub programs: Option<PathBuf>,
    /// What makes a command use this installation.
    pub environment: BTreeMap<String, String>,
    pub entries: Vec<Entry>,
    /// The program that runs it, if both versions must use the same one.
    pub interpreter: Option<String>,
    /// Names and versions, where a package can be installed in only one version.
    pub packages: BTreeMap<String, String>,
    /// What is wrong with the installed packages.
    pub findings: Vec<Finding>,
}

/// One way to start a server.
#[derive(Clone, Debug)]
pub struct Entry {
    /// As a user would type it. The same in both versions.
    pub label: String,
    /// The program and its arguments, to be run in the project's root.
    pub words: Vec<String>,
    /// The file that it runs.
    pub file: PathBuf,
    /// The words by which a client's configuration may name it.
    pub names: Vec<String>,
    /// The lowest is the likeliest. If two share that place, the user must choose.
    pub rank: u32,
}

impl Job<'_> {
    /// A command in the project's root.
    pub fn command(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Launch {
        // The copy is no repository, and must not be taken for part of one around the cache.
        let environment = BTreeMap::from([("GIT_CEILING_DIRECTORIES".to_owned(), path_text(self.home))]);
        let arguments = arguments.iter().map(ToString::to_string).collect();
        Launch { program: path_text(program.as_ref()), arguments, environment, folder: Some(self.project.root.clone()) }
    }

    /// Returns its stdout. `how_to_get` ends the message for a program that is missing.
    pub fn run(&self, command: &Launch, how_to_get: &str) -> Result<String, String> {
        let program = Path::new(&command.program).file_name().unwrap_or_default().to_string_lossy();
        let is_subcommand = |word: &&String| word.chars().all(char::is_alphabetic) || *word == "-m";
        let subcommands = command.arguments.iter().take_while(is_subcommand).map(String::as_str);
        let name = Vec::from_iter([&*program].into_iter().chain(subcommands)).join(" ");
        match run(command, self.limit) {
            Ok(finished) if finished.succeeded() => Ok(finished.stdout),
            Ok(finished) => Err(finished.failure(&name)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(format!("`{program}` is not installed; {how_to_get}"))
            }
            Err(error) => Err(format!("cannot start `{program}`: {error}")),
        }
    }

    /// Skips the work if it last succeeded with the same inputs, so that a second run needs no network.
    pub fn unless_done(&self, inputs: impl Hash, work: impl FnOnce() -> Result<(), String>) -> Result<(), String> {
        let mut hasher = seahash::SeaHasher::new();
        (env!("CARGO_PKG_VERSION"), inputs).hash(&mut hasher);
        let digest = hasher.finish().to_string();
        if fs::read_to_string(self.home.join(DONE_FILE)).is_ok_and(|last| last == digest) {
            return Ok(());
        }
        self.forget_done()?;
        work()?;
        self.write(DONE_FILE, &digest).map(drop)
    }

    /// Makes the next `unless_done` do its work, as when what it made has been deleted.
    pub fn forget_done(&self) -> Result<(), String> {
        self.write(DONE_FILE, "").map(drop)
    }

    /// Writes a file in `home`, and returns its path.
    pub fn write(&self, name: &str, content: &str) -> Result<String, String> {
        let path = self.home.join(name);
        let written = fs::create_dir_all(path.with_file_name("")).and_then(|()| fs::write(&path, content));
        written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
        Ok(path_text(&path))
    }
}

pub fn path_text(path: &Path) -> String {
    path.to_string_lossy().into_owned()
}
