//! Reads a repository. Nothing here writes to it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::finding::Problem;
use crate::runner::{self, Launch, path_text};

const TIME_LIMIT: Duration = Duration::from_secs(300);

/// `None` outside a repository. One that holds the whole home folder is no project's own.
pub fn root_of(folder: &Path) -> Option<PathBuf> {
    let root = folder.ancestors().find(|above| above.join(".git").exists())?;
    let is_home = std::env::home_dir().and_then(|home| home.canonicalize().ok()).is_some_and(|home| home == root);
    (root == folder || !is_home).then(|| root.to_owned())
}

/// Relative to the repository. Empty if git cannot tell.
pub fn tracked_files(repository: &Path) -> Vec<PathBuf> {
    let listed = git(repository, &["ls-files", "-z"], None).unwrap_or_default();
    listed.split_terminator('\0').map(PathBuf::from).collect()
}

/// The commits that changed something under a path, newest first. Empty if there is none yet.
pub fn history(repository: &Path, path: &Path) -> Result<Vec<String>, Problem> {
    let arguments =
        ["--literal-pathspecs", "rev-list", "--first-parent", "--ignore-missing", "HEAD", "--", &path_text(path)];
    Ok(git(repository, &arguments, None)?.lines().map(str::to_owned).collect())
}

pub fn resolve(repository: &Path, revision: &str) -> Result<String, Problem> {
    let commit = format!("{revision}^{{commit}}");
    let resolved = git(repository, &["rev-parse", "--verify", "--quiet", "--end-of-options", &commit], None);
    let message = format!("`{revision}` is no commit of this repository; in a shallow clone, fetch it first");
    resolved.map(|id| id.trim().to_owned()).map_err(|_| Problem::new("--before", message))
}

/// Such as `commit 1a2b3c4 of 2026-03-01`.
pub fn describe(repository: &Path, commit: &str) -> Result<String, Problem> {
    let arguments = ["log", "-1", "--no-show-signature", "--format=commit %h of %cs", commit];
    Ok(git(repository, &arguments, None)?.trim().to_owned())
}

/// Writes the files of a commit to a folder, in place of what that holds.
pub fn export(repository: &Path, commit: &str, folder: &Path) -> Result<(), Problem> {
    let index = folder.with_extension("index");
    let _ = std::fs::remove_file(&index);
    let _ = std::fs::remove_dir_all(folder);
    git(repository, &["read-tree", commit], Some(&index))?;
    let prefix = format!("--prefix={}/", path_text(folder));
    git(repository, &["checkout-index", "--all", "--force", &prefix], Some(&index)).map(drop)
}

/// `index` takes the place of the repository's own.
fn git(repository: &Path, arguments: &[&str], index: Option<&Path>) -> Result<String, Problem> {
    // These features would write to `.git`, or leave files out.
    let settings =
        ["core.fsmonitor=false", "core.splitIndex=false", "core.sparseCheckout=false", "core.hooksPath=none"];
    let words = settings.iter().flat_map(|setting| ["-c", setting]).chain(arguments.iter().copied());
    let mut command = Launch {
        program: "git".to_owned(),
        arguments: words.map(str::to_owned).collect(),
        folder: Some(repository.to_owned()),
        ..Launch::default()
    };
    command.environment.extend(index.map(|index| ("GIT_INDEX_FILE".to_owned(), path_text(index))));
    command
        .environment
        .extend(repository.parent().map(|above| ("GIT_CEILING_DIRECTORIES".to_owned(), path_text(above))));
    match runner::run(&command, TIME_LIMIT) {
        Ok(finished) if finished.succeeded() => Ok(finished.stdout),
        Ok(finished) => {
            Err(Problem::new(repository, crate::redaction::without_url_credentials(&finished.failure("git"))))
        }
        Err(error) => {
            Err(Problem::new(repository, format!("cannot start `git` ({error}); get it from https://git-scm.com")))
        }
    }
}
