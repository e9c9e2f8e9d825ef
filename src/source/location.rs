//! A range of a file, and a change to it.

use std::ops::Range;
use std::sync::Arc;

use super::{Position, Source};

#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub range: Range<usize>,
}

/// An edit to a source that the project does not hold creates that file.
#[derive(Clone, Debug)]
pub struct Edit {
    pub location: Location,
    pub text: String,
    /// The whole file goes.
    pub removes_file: bool,
}

impl Location {
    pub fn text(&self) -> &str {
        &self.source.text()[self.range.clone()]
    }

    pub fn position(&self) -> Position {
        self.source.position(self.range.start)
    }

    pub fn replace(self, text: impl Into<String>) -> Edit {
        Edit { location: self, text: text.into(), removes_file: false }
    }

    pub fn delete(self) -> Edit {
        self.replace("")
    }

    pub fn insert_before(self, text: impl Into<String>) -> Edit {
        self.source.at(self.range.start..self.range.start).replace(text)
    }

    pub fn insert_after(self, text: impl Into<String>) -> Edit {
        self.source.at(self.range.end..self.range.end).replace(text)
    }
}

impl Edit {
    pub fn remove_file(source: &Arc<Source>) -> Self {
        Self { removes_file: true, ..source.at(0..source.text().len()).delete() }
    }
}
