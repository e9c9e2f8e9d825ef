//! Reading a project's files into memory.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use rayon::iter::Either;
use rayon::prelude::*;

use crate::language::Language;
use crate::project::{Project, Unreadable, mentions_mcp};
use crate::source::{Problem, Source};

const MAX_FILE_BYTES: u64 = 16 << 20;

pub fn add_files(project: &mut Project, language: &dyn Language, paths: Vec<&Path>) {
    let (sources, unreadable): (Vec<_>, Vec<_>) =
        paths.into_par_iter().partition_map(|path| match read(path, language) {
            Ok(source) => Either::Left((path.to_owned(), source)),
            Err(unreadable) => Either::Right(unreadable),
        });
    project.sources.append(&mut sources.into_iter().collect());
    project.unreadable.extend(unreadable);
}

pub fn read(path: &Path, language: &dyn Language) -> Result<Arc<Source>, Unreadable> {
    let bytes = read_within_limit(path)
        .map_err(|error| Unreadable { problem: Problem::new(path, error), may_use_mcp: true })?;
    let may_use_mcp = mentions_mcp(&bytes);
    let dialect = language.dialect(path, &bytes);
    Source::decode_as(dialect, path.to_owned(), bytes).map_err(|problem| Unreadable { problem, may_use_mcp })
}

fn read_within_limit(path: &Path) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    if size > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(io::Error::other(format!("larger than the limit of {limit} MiB; `--exclude` passes over it")));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}
