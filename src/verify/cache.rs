//! The folder, outside the project, that keeps its copies and environments from run to run.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::finding::Problem;

/// Backup tools pass over a folder that holds this file, and so does the copying of a project.
pub const TAG_FILE: &str = "CACHEDIR.TAG";
const TAG: &str = "Signature: 8a477f597d28d172789f06886806bc55\n";

pub struct Cache {
    pub folder: PathBuf,
    /// A second run on the same project waits until this is closed.
    _lock: File,
}

impl Cache {
    pub fn open(chosen: Option<&Path>, project: &Path) -> Result<Self, Problem> {
        let parent = chosen.map(Path::to_owned).or_else(default_folder);
        let parent = parent
            .ok_or_else(|| Problem::new(project, "there is no home folder to keep a cache in; pass `--cache-dir`"))?;
        let name = project.file_name().unwrap_or_default().to_string_lossy();
        // Installers read some characters in a path as syntax.
        let name = name.replace(|character: char| !character.is_ascii_alphanumeric(), "-");
        let digest = seahash::hash(project.as_os_str().as_encoded_bytes());
        let folder = parent.join(format!("{name}-{digest:016x}"));
        Self::create(&folder).map_err(|error| Problem::new(folder, format!("cannot use this cache: {error}")))
    }

    fn create(folder: &Path) -> io::Result<Self> {
        let mut builder = DirBuilder::new();
        // The copies hold the project's private files while they run.
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(folder)?;
        fs::write(folder.join(TAG_FILE), TAG)?;
        fence(folder)?;
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        Ok(Self { folder: folder.canonicalize()?, _lock: lock })
    }
}

/// Ends the search for a project's root, settings and lock file, which would otherwise go on above this folder.
pub fn fence(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder.join(".git"))
}

fn default_folder() -> Option<PathBuf> {
    let variable = std::env::var_os(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" });
    let caches = variable.filter(|value| !value.is_empty()).map(PathBuf::from);
    Some(caches.or_else(|| Some(std::env::home_dir()?.join(".cache")))?.join("mcp-migrate"))
}
