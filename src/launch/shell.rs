//! Shell text to commands and their words. Nothing is expanded: a variable stays as it is written.

use std::ops::Range;
use std::sync::Arc;

use super::word::{Command, Quoting, Word};
use crate::finding::Location;
use crate::source::Source;
use crate::source::lines::lines;

#[derive(Clone, Copy)]
pub struct Dialect {
    /// Escapes the next character, or continues the line.
    pub escape: char,
    /// A line end is only a space, as in a folded YAML scalar.
    pub folds_lines: bool,
    /// Comments and blank lines may stand between the lines of one command, as in a Dockerfile.
    pub allows_gaps: bool,
    /// The quote around the whole text, which a new word must not use.
    pub enclosed_by: Option<char>,
}

impl Dialect {
    pub const POSIX: Self = Self { escape: '\\', folds_lines: false, allows_gaps: false, enclosed_by: None };
}

struct Lexer<'a> {
    source: &'a Arc<Source>,
    dialect: Dialect,
    /// What is left to read.
    range: Range<usize>,
}

pub fn commands(source: &Arc<Source>, range: Range<usize>, dialect: Dialect) -> Vec<Command> {
    let mut lexer = Lexer { source, dialect, range };
    let mut commands = Vec::new();
    let mut words = Vec::new();
    let mut here_document = None;
    while let Some(next) = lexer.rest().chars().next() {
        if lexer.skip_continuation() {
            lexer.skip_gap();
        } else if next == '#' {
            lexer.skip_while(|c| c != '\n');
        } else if next == '<' || next == '>' {
            let operator = lexer.skip_while(|c| "<>&-".contains(c));
            lexer.skip_while(|c| c == ' ');
            let target = lexer.word();
            // `RUN <<EOF` runs its document; after any other command it is data.
            if matches!(operator, "<<" | "<<-") && words.last().is_some_and(|last| !runs_input(last)) {
                here_document = Some(target.text);
            }
        } else if next.is_whitespace() || lexer.is_separator(next) {
            lexer.range.start += next.len_utf8();
            if lexer.is_separator(next) {
                commands.push(std::mem::take(&mut words));
            }
            if let Some(delimiter) = here_document.take_if(|_| next == '\n') {
                lexer.skip_document(&delimiter);
            }
        } else {
            words.push(lexer.word());
        }
    }
    commands.push(words);
    commands.retain(|words| !words.is_empty());
    commands
}

/// Adds the commands in the script of each `sh -c "..."`.
pub fn with_inner_commands(mut commands: Vec<Command>) -> Vec<Command> {
    let runs_script = |call: &&[Word]| is_shell(&call[0].text) && is_script_flag(&call[1].text);
    let calls = commands.iter().filter_map(|words| words.windows(3).find(runs_script));
    let inner: Vec<_> = calls.flat_map(|call| in_quotes(&call[2].location, Dialect::POSIX)).collect();
    commands.extend(inner);
    commands
}

/// `-c`, alone or after other letters as in `-lc`.
pub fn is_script_flag(word: &str) -> bool {
    word.starts_with('-') && word.ends_with('c')
}

/// The commands in a string, given with its quotes.
pub fn in_quotes(script: &Location, dialect: Dialect) -> Vec<Command> {
    let encloses = |&quote: &char| script.text().strip_prefix(quote).is_some_and(|inside| inside.ends_with(quote));
    let Some(quote) = ['"', '\''].into_iter().find(encloses) else { return Vec::new() };
    let inside = script.range.start + 1..script.range.end - 1;
    commands(&script.source, inside, Dialect { enclosed_by: Some(quote), ..dialect })
}

pub fn is_shell(program: &str) -> bool {
    matches!(program.rsplit('/').next(), Some("sh" | "bash" | "zsh" | "dash" | "ash"))
}

fn runs_input(word: &Word) -> bool {
    is_shell(&word.text) || word.text.starts_with("--mount")
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a str {
        &self.source.text()[self.range.clone()]
    }

    fn is_separator(&self, c: char) -> bool {
        match c {
            '\n' => !self.dialect.folds_lines,
            _ => ";&|()`".contains(c) && c != self.dialect.escape,
        }
    }

    fn skip_while(&mut self, is_skipped: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest();
        let skipped = &rest[..rest.len() - rest.trim_start_matches(is_skipped).len()];
        self.range.start += skipped.len();
        skipped
    }

    fn skip_continuation(&mut self) -> bool {
        let after = self
            .rest()
            .strip_prefix(self.dialect.escape)
            .and_then(|rest| rest.trim_start_matches(' ').strip_prefix('\n'));
        after.inspect(|after| self.range.start = self.range.end - after.len()).is_some()
    }

    fn skip_gap(&mut self) {
        while self.dialect.allows_gaps && self.rest().trim_start_matches([' ', '\t']).starts_with(['#', '\n']) {
            self.range.start += self.rest().find('\n').map_or(self.range.len(), |end| end + 1);
        }
    }

    fn skip_document(&mut self, delimiter: &str) {
        let text = self.source.text();
        if delimiter.starts_with(|c: char| c.is_alphabetic() || c == '_') {
            let last = lines(text, self.range.clone()).find(|line| text[line.clone()].trim() == delimiter);
            self.range.start = last.map_or(self.range.end, |line| line.end);
        }
    }

    fn word(&mut self) -> Word {
        let start = self.range.start;
        let mut text = String::new();
        let mut is_redirected = false;
        while let Some(next) = self.rest().chars().next() {
            let after = &self.rest()[next.len_utf8()..];
            let is_continuation = next == self.dialect.escape && after.trim_start_matches(' ').starts_with('\n');
            if next.is_whitespace() || self.is_separator(next) || is_continuation {
                break;
            }
            if next == '<' || next == '>' {
                if text.is_empty() || !after.starts_with(|c: char| c == '=' || c.is_ascii_digit()) {
                    break;
                }
                is_redirected = true;
            }
            let length = self
                .quoted(&mut text)
                .or_else(|| self.escaped(&mut text))
                .or_else(|| self.make_variable(&mut text))
                .unwrap_or_else(|| {
                    text.push(next);
                    next.len_utf8()
                });
            self.range.start += length;
        }
        let location = self.source.at(start..self.range.start);
        let quote = match self.dialect.enclosed_by {
            Some('"') => '\'',
            None if location.text().ends_with('\'') => '\'',
            _ => '"',
        };
        Word { is_redirected, ..Word::new(location, text, Quoting::Shell(quote)) }
    }

    /// Reads a quoted part into `text`, and gives its length. A quote that nothing closes is a plain character.
    fn quoted(&self, text: &mut String) -> Option<usize> {
        let rest = self.rest();
        let quote = match self.dialect.enclosed_by {
            Some('"') if rest.starts_with("\\\"") => "\\\"",
            Some('\'') if rest.starts_with("''") => "''",
            _ => ["\"", "'"].into_iter().find(|quote| rest.starts_with(quote))?,
        };
        let inside = &rest[quote.len()..];
        let is_escaped = |at: usize| {
            quote == "\"" && inside[..at].chars().rev().take_while(|&c| c == self.dialect.escape).count() % 2 == 1
        };
        let end = inside.match_indices(quote).map(|(at, _)| at).find(|&at| !is_escaped(at))?;
        // An apostrophe in prose, as in a `REM` line or a Makefile's help, must not swallow the commands below.
        if quote == "'" && text.ends_with(char::is_alphabetic) && inside[..end].contains('\n') {
            return None;
        }
        text.push_str(&inside[..end].replace("\\\"", "\""));
        Some(end + 2 * quote.len())
    }

    /// `$(NAME)`, whose brackets part no commands.
    fn make_variable(&self, text: &mut String) -> Option<usize> {
        let rest = self.rest();
        let after = rest.strip_prefix("$(")?.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let length = rest.len() - after.strip_prefix(')')?.len();
        text.push_str(&rest[..length]);
        Some(length)
    }

    fn escaped(&self, text: &mut String) -> Option<usize> {
        let escaped = self.rest().strip_prefix(self.dialect.escape)?.chars().next()?;
        text.push(escaped);
        Some(1 + escaped.len_utf8())
    }
}
