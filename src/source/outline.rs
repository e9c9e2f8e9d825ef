//! A file's comments, with the statement that each stands beside or above, and its string literals.
//! A language feeds its tokens to an [`OutlineBuilder`].

use std::ops::Range;

use super::Source;

#[derive(Debug)]
pub struct Outline {
    pub comments: Vec<Comment>,
    /// What stands between the quotes of each string, in order.
    pub strings: Vec<Range<usize>>,
}

/// The places in source code that hold text, and no code.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Literals {
    pub comments: Vec<Range<usize>>,
    /// As in an [`Outline`].
    pub strings: Vec<Range<usize>>,
}

#[derive(Debug)]
pub struct Comment {
    pub range: Range<usize>,
    /// The comment's own line, and its statement if it has one.
    pub scope: Range<usize>,
    /// Before all code, and set off from it by a blank line.
    pub is_header: bool,
}

pub struct OutlineBuilder<'a> {
    source: &'a Source,
    strings: Vec<Range<usize>>,
    statements: Vec<Range<usize>>,
    /// Each comment, with the index of its statement.
    comments: Vec<(Range<usize>, Option<usize>)>,
    /// For each block that is open, the statement that it is in the middle of.
    open: Vec<Option<usize>>,
    /// The statement of the latest token of code.
    last: Option<usize>,
    /// The comments from this index on have no code after them yet.
    waiting: usize,
}

impl Outline {
    pub fn into_literals(self) -> Literals {
        Literals { comments: self.comments.into_iter().map(|comment| comment.range).collect(), strings: self.strings }
    }

    /// For manifests and scripts. A statement is a line, with those that a backslash joins to it.
    pub fn of_lines(source: &Source) -> Self {
        let mut outline = OutlineBuilder::new(source);
        let mut start = 0;
        for line in source.text().split('\n') {
            let split = comment_start(line).unwrap_or(line.len());
            let code = line[..split].trim_end();
            if !code.is_empty() {
                outline.code(start..start + code.len());
                if !code.ends_with('\\') {
                    outline.end_statement();
                }
            }
            if split < line.len() {
                outline.comment(start + split..start + line.len());
            }
            start += line.len() + 1;
        }
        outline.finish()
    }
}

impl<'a> OutlineBuilder<'a> {
    pub fn new(source: &'a Source) -> Self {
        let (strings, statements, comments) = Default::default();
        Self { source, strings, statements, comments, open: vec![None], last: None, waiting: 0 }
    }

    /// Starts a block, whose statements lie within the one that is open.
    pub fn open_block(&mut self) {
        self.open.push(None);
    }

    pub fn close_block(&mut self) {
        self.open.pop();
        self.waiting = self.comments.len();
    }

    /// A string literal, with its prefix and quotes.
    pub fn string(&mut self, range: Range<usize>) {
        self.strings.extend(string_content(self.source.text(), range.clone()));
        self.code(range);
    }

    /// Literal text with no quotes of its own, as between the fields of a template.
    pub fn string_part(&mut self, range: Range<usize>) {
        self.strings.push(range);
    }

    /// Any token but a comment or a string.
    pub fn code(&mut self, range: Range<usize>) {
        let Some(open) = self.open.last_mut() else { return };
        let statement = *open.get_or_insert(self.statements.len());
        match self.statements.get_mut(statement) {
            Some(known) => known.end = range.end,
            None => self.statements.push(range),
        }
        for (_, owner) in &mut self.comments[self.waiting..] {
            owner.get_or_insert(statement);
        }
        (self.last, self.waiting) = (Some(statement), self.comments.len());
    }

    pub fn comment(&mut self, range: Range<usize>) {
        let statement = self.last.filter(|_| !self.starts_line(range.start));
        self.comments.push((range, statement));
    }

    pub fn end_statement(&mut self) {
        self.open.last_mut().map(Option::take);
    }

    /// Whether a line ends between the latest token of code and `offset`.
    pub fn starts_line(&self, offset: usize) -> bool {
        self.last.is_none_or(|last| self.statements[last].end <= self.source.line_at(offset).start)
    }

    pub fn finish(self) -> Outline {
        let text = self.source.text();
        let first_code = self.statements.first().map_or(text.len(), |first| first.start);
        let header_end = text[..first_code].rfind("\n\n").unwrap_or_default();
        let comment = |(range, statement): (Range<usize>, Option<usize>)| {
            let line = self.source.line_at(range.start);
            let code = statement.map_or(line.clone(), |statement| self.statements[statement].clone());
            let scope = self.source.line_at(code.start).start.min(line.start)..code.end.max(line.end);
            Comment { is_header: range.end <= header_end, range, scope }
        };
        Outline { comments: self.comments.into_iter().map(comment).collect(), strings: self.strings }
    }
}

/// What stands between the quotes of the string literal at this place.
pub fn string_content(text: &str, range: Range<usize>) -> Option<Range<usize>> {
    let quoted = text[range.clone()].trim_start_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '#');
    let quote = quoted.chars().next()?;
    let opened = quoted.trim_start_matches(quote);
    let start = range.end - opened.len();
    Some(start..start + opened.trim_end_matches('#').trim_end_matches(quote).len())
}

/// Where `#`, `//` or `<!--` begins a word outside double quotes.
fn comment_start(line: &str) -> Option<usize> {
    let (mut is_quoted, mut starts_word) = (false, true);
    line.char_indices().find_map(|(at, character)| {
        let opens =
            starts_word && !is_quoted && ["#", "//", "<!--"].iter().any(|opener| line[at..].starts_with(opener));
        is_quoted ^= character == '"';
        starts_word = character.is_whitespace() || ",\">".contains(character);
        opens.then_some(at)
    })
}
