//! A file as a list of logical lines, which can be changed and moved without parsing it again.

use std::borrow::Cow;

use crate::python::syntax::File;
use crate::tree::diff::{self, Hunk};

pub struct Document<'a> {
    pub lines: Vec<Line<'a>>,
    /// What follows the last line's code: its line end, then any blank lines and comments.
    pub tail: Cow<'a, str>,
}

#[derive(Clone)]
pub struct Line<'a> {
    /// The blank lines and comments before the code, each with its line end.
    pub above: Cow<'a, str>,
    /// With its indentation and the comment after it, and without the last line end.
    pub code: Cow<'a, str>,
    pub opens_block: bool,
}

impl<'a> Document<'a> {
    pub fn of(file: &'a File) -> Self {
        let text = file.text();
        let mut lines = Vec::with_capacity(file.lines.logical.len());
        let mut previous_end = None;
        for logical in &file.lines.logical {
            let above_start = previous_end.map_or(0, |end| end + 1);
            let start = text[..logical.range.start().into()].rfind('\n').map_or(0, |line_end| line_end + 1);
            let end = usize::from(logical.range.end());
            let (above, code) = (text[above_start..start].into(), text[start..end].into());
            lines.push(Line { above, code, opens_block: logical.opens_block });
            previous_end = Some(end);
        }
        Self { lines, tail: text[previous_end.unwrap_or(0)..].into() }
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        for (index, line) in self.lines.iter().enumerate() {
            text.extend([if index == 0 { "" } else { "\n" }, &line.above, &line.code]);
        }
        text + &self.tail
    }

    /// Where the code differs from that of an older document. Comments and blank lines above it are not compared.
    pub fn hunks_since(&self, old: &Document) -> Vec<Hunk> {
        let old_codes = Vec::from_iter(old.lines.iter().map(|line| &*line.code));
        let new_codes = Vec::from_iter(self.lines.iter().map(|line| &*line.code));
        diff::hunks(&old_codes, &new_codes)
    }
}

impl Line<'_> {
    pub fn indentation(&self) -> &str {
        &self.code[..self.code.len() - self.code.trim_start_matches([' ', '\t']).len()]
    }

    /// The keyword or name that the code starts with, after any `async`.
    pub fn first_word(&self) -> &str {
        let code = self.code.trim_start();
        let code = code.strip_prefix("async ").unwrap_or(code).trim_start();
        code.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap_or_default()
    }

    pub fn is_import(&self) -> bool {
        matches!(self.first_word(), "import" | "from")
    }

    pub fn is_decorator(&self) -> bool {
        self.code.trim_start().starts_with('@')
    }

    pub fn is_definition(&self) -> bool {
        matches!(self.first_word(), "def" | "class")
    }

    pub fn is_docstring(&self) -> bool {
        let code = self.code.trim().trim_start_matches(['r', 'u']);
        ["\"\"\"", "'''"].iter().any(|quotes| code.starts_with(quotes))
    }

    pub fn has_comment_above(&self) -> bool {
        self.above.contains('#')
    }

    /// Puts a comment on a line of its own, directly above the code.
    pub fn add_comment_above(&mut self, comment: &str) {
        self.above = format!("{}{}{comment}\n", self.above, self.indentation()).into();
    }

    /// The columns of its longest line of text, as the formatter counts them.
    pub fn width(&self) -> usize {
        let columns = |letter| match letter {
            '\t' => 4,
            '\x0c' => 0,
            _ => 1,
        };
        self.code.lines().map(|line| line.chars().map(columns).sum()).max().unwrap_or_default()
    }
}
