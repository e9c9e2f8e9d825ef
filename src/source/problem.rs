//! A failure to check or write a file.

use std::path::PathBuf;
use std::{fmt, io};

use super::{Position, Source};
use crate::wording::{printable, printable_lines, shown};

/// Something that could not be checked or written: exit code 2.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub path: PathBuf,
    pub position: Option<Position>,
    pub message: String,
}

impl Problem {
    pub fn new(path: impl Into<PathBuf>, message: impl ToString) -> Self {
        Self { path: path.into(), position: None, message: message.to_string() }
    }

    pub fn at(source: &Source, offset: usize, message: impl ToString) -> Self {
        Self { position: Some(source.position(offset)), ..Self::new(source.path(), message) }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let position = self.position.map(|at| format!(":{}:{}", at.line, at.column)).unwrap_or_default();
        write!(formatter, "{}{position}: {}", printable(&shown(&self.path)), printable_lines(&self.message))
    }
}

impl From<Problem> for io::Error {
    fn from(problem: Problem) -> Self {
        Self::other(problem.to_string())
    }
}
