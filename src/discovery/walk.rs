//! The files below one path that are of a kind that we read.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use ignore::{DirEntry, WalkBuilder, WalkState};

use crate::finding::Problem;
use crate::language::Language;
use crate::{languages, launch};

/// Says whether the user has excluded a file or folder.
pub type Excludes<'a> = &'a (dyn Fn(&Path) -> Result<bool, Problem> + Sync);

const SKIPPED_FOLDERS: &[&str] = &[
    ".direnv",
    ".eggs",
    ".git",
    ".hg",
    ".ipynb_checkpoints",
    ".jj",
    ".mypy_cache",
    ".nox",
    ".pixi",
    ".pytest_cache",
    ".ruff_cache",
    ".svn",
    ".tox",
    ".venv",
    "__pycache__",
    "__pypackages__",
    "dist-packages",
    "node_modules",
    "site-packages",
];
/// Skipped unless they are a package or a module.
const OUTPUT_FOLDERS: [&str; 4] = ["target", "venv", "dist", "build/lib"];

pub enum Found {
    /// For a link to a file, also where it leads.
    File(PathBuf, &'static dyn Language, Option<PathBuf>),
    /// A file that no language claims, and that may hold commands or versions all the same.
    Text(PathBuf),
    /// Links to folders are not followed, so they cannot loop.
    FolderLink(PathBuf, PathBuf),
    Unlisted(Problem),
}

impl Found {
    /// Also a file of one language that can install a project of another, as a JavaScript launcher can.
    pub fn as_text(&self) -> Option<PathBuf> {
        match self {
            Self::Text(path) => Some(path.clone()),
            Self::File(path, _, None) if launch::Kind::by_extension(path) == Some(launch::Kind::Text) => {
                Some(path.clone())
            }
            _ => None,
        }
    }
}

/// Fails only if the user's exclusions cannot be read.
pub fn walk(path: &Path, depth: Option<usize>, excludes: Excludes) -> Result<Vec<Found>, Problem> {
    // A hook may name a thousand files, and a walk starts threads.
    if path.is_file() {
        return Ok(Vec::from_iter(
            languages::claiming(path).map(|language| Found::File(path.to_owned(), language, None)),
        ));
    }
    let found = walk_with(builder(path, depth).parents(true), path, excludes)?;
    if found.iter().any(|found| !matches!(found, Found::Text(_))) {
        return Ok(found);
    }
    // A folder that the user names is checked even if a `.gitignore` above it covers all that it holds.
    walk_with(builder(path, depth).parents(false), path, excludes)
}

fn builder(path: &Path, depth: Option<usize>) -> WalkBuilder {
    // Within a repository, git does not read the ignore files above it. Outside one, they count all the same.
    let is_in_repository = path.ancestors().any(|folder| folder.join(".git").exists());
    let mut builder = WalkBuilder::new(path);
    builder.hidden(false).require_git(is_in_repository).max_depth(depth).threads(rayon::current_num_threads());
    builder
}

fn walk_with(builder: &WalkBuilder, root: &Path, excludes: Excludes) -> Result<Vec<Found>, Problem> {
    let (sender, receiver) = mpsc::channel();
    builder.build_parallel().run(|| {
        Box::new(|entry| {
            let (found, state) = match entry {
                Ok(entry) => visit(entry, excludes),
                Err(error) => (unlisted(root, &error).map(Ok), WalkState::Continue),
            };
            if found.is_some_and(|found| sender.send(found).is_err()) { WalkState::Quit } else { state }
        })
    });
    receiver.try_iter().collect()
}

fn visit(entry: DirEntry, excludes: Excludes) -> (Option<Result<Found, Problem>>, WalkState) {
    let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
    let language = if is_folder { None } else { languages::claiming(entry.path()) };
    if entry.depth() > 0 && (is_folder || language.is_some() || entry.path_is_symlink()) {
        match excludes(entry.path()) {
            Err(problem) => return (Some(Err(problem)), WalkState::Quit),
            Ok(is_excluded) if is_excluded || (language.is_none() && is_skipped(entry.path())) => {
                return (None, WalkState::Skip);
            }
            Ok(_) => {}
        }
    }
    (classify(entry, language).map(Ok), WalkState::Continue)
}

/// FIFOs, sockets, devices and broken links are nobody's source, and reading one could block.
fn classify(entry: DirEntry, language: Option<&'static dyn Language>) -> Option<Found> {
    if !entry.path_is_symlink() {
        let path = entry.file_type()?.is_file().then(|| entry.into_path())?;
        return match language {
            Some(language) => Some(Found::File(path, language, None)),
            None => launch::Kind::by_extension(&path).map(|_| Found::Text(path)),
        };
    }
    let target = entry.path().canonicalize().ok()?;
    if target.is_dir() {
        return Some(Found::FolderLink(entry.into_path(), target));
    }
    target.is_file().then_some(Found::File(entry.into_path(), language?, Some(target)))
}

pub fn is_skipped(folder: &Path) -> bool {
    let holds = |names: &[&str]| names.iter().any(|name| folder.join(name).exists());
    let is_module = || holds(&["__init__.py", "mod.rs"]) || folder.with_extension("rs").exists();
    // A published npm package may have nothing else.
    let is_beside = |name: &str| folder.with_file_name(name).exists();
    let is_only_source = || {
        folder.ends_with("dist") && is_beside("package.json") && !["src", "pyproject.toml"].into_iter().any(is_beside)
    };
    folder.file_name().is_some_and(|name| SKIPPED_FOLDERS.iter().any(|skipped| name == *skipped))
        || (OUTPUT_FOLDERS.iter().any(|name| folder.ends_with(name)) && !is_module() && !is_only_source())
        || holds(&["pyvenv.cfg", "conda-meta"])
}

/// A bad line in an ignore file is no failure, as git too passes over it.
fn unlisted(root: &Path, error: &ignore::Error) -> Option<Found> {
    fn path_in(error: &ignore::Error) -> Option<&Path> {
        match error {
            ignore::Error::WithPath { path, .. } => Some(path),
            ignore::Error::WithDepth { err, .. } => path_in(err),
            _ => None,
        }
    }
    let path = path_in(error).unwrap_or(root);
    let message = format!("{}; `--exclude` passes over this folder", error.io_error()?.kind());
    path.is_dir().then(|| Found::Unlisted(Problem::new(path, message)))
}
