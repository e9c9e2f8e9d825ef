//! A file's text as rules see it: decoded, without a BOM, and with LF line ends.
//! Edits are made against that view and land in the original bytes.

mod encoding;
pub mod json;
pub mod lines;
mod location;
pub mod outline;
mod problem;
pub mod template;
#[cfg(test)]
mod tests;
pub mod toml;
pub mod yaml;

use std::ffi::OsStr;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

pub use encoding::Dialect;
use encoding::Encoding;
pub use location::{Edit, Location};
pub use problem::Problem;

#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    path_order: Box<[u8]>,
    text: String,
    encoding: Encoding,
    dialect: Dialect,
    is_file: bool,
    /// The line ends that are not LF in the file, by their offsets in `text`.
    other_ends: Vec<(usize, &'static str)>,
    line_starts: OnceLock<Vec<usize>>,
    /// A parser may leave these here, so that a report need not parse the file again to hide them.
    pub literals: OnceLock<outline::Literals>,
}

/// One-based, with columns counted in characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Source {
    pub fn decode(path: PathBuf, bytes: Vec<u8>) -> Result<Arc<Self>, Problem> {
        Self::decode_as(Dialect::PLAIN, path, bytes)
    }

    pub fn decode_as(dialect: Dialect, path: PathBuf, bytes: Vec<u8>) -> Result<Arc<Self>, Problem> {
        let (encoding, text) = Encoding::decode(&path, bytes, dialect)?;
        Ok(Arc::new(Self { is_file: true, ..Self::from_raw(path, text, encoding, dialect) }))
    }

    /// Text that was not read from a file, such as a module that a fix adds.
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self::from_raw(path.into(), text.into(), Encoding::default(), Dialect::PLAIN))
    }

    fn from_raw(path: PathBuf, raw: String, encoding: Encoding, dialect: Dialect) -> Self {
        let cr_ends_lines = || dialect.lone_cr_ends_line || memchr::memchr(b'\n', raw.as_bytes()).is_none();
        let cr_ends_lines = std::cell::LazyCell::new(cr_ends_lines);
        let (mut text, mut other_ends, mut done) = (String::new(), Vec::new(), 0);
        for at in memchr::memchr_iter(b'\r', raw.as_bytes()) {
            let end = if raw[at..].starts_with("\r\n") { "\r\n" } else { "\r" };
            if end == "\r\n" || *cr_ends_lines {
                text.push_str(&raw[done..at]);
                other_ends.push((text.len(), end));
                text.push('\n');
                done = at + end.len();
            }
        }
        let text = if other_ends.is_empty() { raw } else { text + &raw[done..] };
        let parts = path.iter().map(OsStr::as_encoded_bytes);
        let path_order = Vec::from_iter(parts).join(&0).into();
        Self {
            path,
            path_order,
            text,
            encoding,
            dialect,
            is_file: false,
            other_ends,
            line_starts: OnceLock::new(),
            literals: OnceLock::new(),
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Sorts as the path does, and is much quicker to compare.
    pub fn path_order(&self) -> &[u8] {
        &self.path_order
    }

    /// Was the text read from one of the user's files, and not made by this program?
    pub fn is_file(&self) -> bool {
        self.is_file
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn at(self: &Arc<Self>, range: Range<usize>) -> Location {
        Location { source: Arc::clone(self), range }
    }

    pub fn position(&self, offset: usize) -> Position {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        Position { line, column: self.text[starts[line - 1]..offset].chars().count() + 1 }
    }

    fn position_of_end(&self) -> Position {
        self.position(self.text.len())
    }

    /// The line that holds `offset`, without its line end.
    pub fn line_at(&self, offset: usize) -> Range<usize> {
        let starts = self.line_starts();
        let line = starts.partition_point(|&start| start <= offset);
        starts[line - 1]..starts.get(line).map_or(self.text.len(), |next| next - 1)
    }

    /// The leading whitespace of the line that holds `offset`.
    pub fn indentation_at(&self, offset: usize) -> &str {
        let line = &self.text[self.line_at(offset)];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            std::iter::once(0).chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1)).collect()
        })
    }

    /// The file's usual line end.
    pub fn newline(&self) -> &'static str {
        let is_mostly_lf = self.other_ends.len() * 2 < self.line_starts().len();
        if is_mostly_lf { "\n" } else { self.other_ends[self.other_ends.len() / 2].1 }
    }

    /// The source after these replacements, which are sorted and do not overlap.
    /// Untouched lines keep their ends, and new lines take the file's usual one.
    pub fn edited<'a>(&self, edits: impl IntoIterator<Item = (Range<usize>, &'a str)>) -> Arc<Self> {
        let newline = self.newline();
        let mut raw = String::with_capacity(self.text.len());
        let mut done = 0;
        for (range, text) in edits {
            let pairs = self.text[range.clone()].chars().zip(text.chars());
            let unchanged: usize = pairs.take_while(|(old, new)| old == new).map(|(old, _)| old.len_utf8()).sum();
            self.push_raw(done..range.start + unchanged, &mut raw);
            raw.push_str(&text[unchanged..].replace('\n', newline));
            done = range.end;
        }
        self.push_raw(done..self.text.len(), &mut raw);
        Arc::new(Self { is_file: self.is_file, ..Self::from_raw(self.path.clone(), raw, self.encoding, self.dialect) })
    }

    fn push_raw(&self, range: Range<usize>, raw: &mut String) {
        let first = self.other_ends.partition_point(|&(at, _)| at < range.start);
        let mut done = range.start;
        for &(at, end) in self.other_ends[first..].iter().take_while(|&&(at, _)| at < range.end) {
            raw.push_str(&self.text[done..at]);
            raw.push_str(end);
            done = at + 1;
        }
        raw.push_str(&self.text[done..range.end]);
    }

    /// The file's content, in its own encoding and with its own line ends.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Problem> {
        let mut raw = String::with_capacity(self.text.len() + self.other_ends.len());
        self.push_raw(0..self.text.len(), &mut raw);
        self.encoding.encode(&self.path, raw)
    }
}
