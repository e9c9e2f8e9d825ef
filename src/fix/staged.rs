//! A file's next content, written beside it, so that one rename puts it in place whole.

use std::fs::{self, File};
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use rustc_hash::FxBuildHasher;
use tempfile::TempPath;

/// Removed when it is dropped.
pub struct Staged {
    copy: TempPath,
    target: PathBuf,
    replaces: bool,
}

impl Staged {
    /// The name follows from the target's alone, so what a killed run left behind can be found.
    pub fn path_for(target: &Path) -> PathBuf {
        let hash = FxBuildHasher.hash_one(target.file_name().unwrap_or_default().as_encoded_bytes());
        target.with_file_name(format!(".mcp-migrate-{hash:016x}.tmp"))
    }

    pub fn new(target: &Path, content: &[u8], replaces: bool) -> io::Result<Self> {
        let path = Self::path_for(target);
        remove_if_present(&path)?;
        let mut file = if replaces { create_private(&path) } else { File::create_new(&path) }?;
        let copy = TempPath::try_from_path(path)?;
        file.write_all(content)?;
        if replaces {
            let metadata = fs::metadata(target)?;
            keep_owner(&file, &metadata);
            file.set_permissions(metadata.permissions())?;
        }
        file.sync_data()?;
        Ok(Self { copy, target: target.to_owned(), replaces })
    }

    pub fn commit(self) -> io::Result<()> {
        Ok(if self.replaces { self.copy.persist(self.target) } else { self.copy.persist_noclobber(self.target) }?)
    }
}

/// Writes a file whole, or leaves what was there. A link stays a link, and a device or pipe is written to.
pub fn replace_file(path: &Path, content: &[u8]) -> io::Result<()> {
    if !path.exists() {
        return Staged::new(path, content, false)?.commit();
    }
    if !path.is_file() {
        return fs::write(path, content);
    }
    // A rename would replace a read-only file without complaint.
    File::options().write(true).open(path)?;
    Staged::new(&path.canonicalize()?, content, true)?.commit()
}

/// For copies of the user's files, which may hold secrets.
pub fn create_private(path: &Path) -> io::Result<File> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path)
}

/// Matters when root runs the fix, as in a container. Anyone else may not give a file away, and keeps it.
#[cfg(unix)]
fn keep_owner(file: &File, original: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ =
        fchown(file, Some(original.uid()), Some(original.gid())).or_else(|_| fchown(file, None, Some(original.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}

/// `None` if there is no such file.
pub fn content(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        result => result.map(Some),
    }
}

pub fn remove_if_present(path: &Path) -> io::Result<()> {
    if path.symlink_metadata().is_ok() { fs::remove_file(path) } else { Ok(()) }
}
