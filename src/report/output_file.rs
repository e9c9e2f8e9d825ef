//! `--output-file`, which never takes the place of a project's own file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::finding::Problem;
use crate::{control, fix, migration};

/// Enough of a file to tell a baseline from a report.
const SAMPLE_BYTES: u64 = 64 << 10;

/// Refuses a file that a check reads, by its own name or a link's.
pub fn check(path: &Path) -> io::Result<()> {
    let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else { return Ok(()) };
    let mut sample = Vec::new();
    File::open(&real).and_then(|file| file.take(SAMPLE_BYTES).read_to_end(&mut sample)).map_err(failure(path))?;
    let is_input = |name: &Path| migration::is_input(name) || control::is_configuration(name);
    if !sample.is_empty() && (is_input(path) || is_input(&real) || control::Baseline::is_one(&sample)) {
        let message = "this file is part of a project, so `--output-file` does not overwrite it; name another";
        return Err(Problem::new(path, message).into());
    }
    Ok(())
}

pub fn write(path: &Path, content: &[u8]) -> io::Result<()> {
    let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
    folder.and_then(|()| fix::replace_file(path, content)).map_err(failure(path))
}

fn failure(path: &Path) -> impl Fn(io::Error) -> io::Error {
    move |error| Problem::new(path, error).into()
}
