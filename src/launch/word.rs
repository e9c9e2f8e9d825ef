//! One argument of a command, and how to write another in its place.

use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::ast::{Array, StringLit, Value};

use crate::finding::Location;
use crate::source::Source;
use crate::source::json::parse_json;
use crate::source::template::Template;

/// A program and its arguments.
pub type Command = Vec<Word>;

#[derive(Clone, Debug)]
pub struct Word {
    /// With its quotes.
    pub location: Location,
    /// What the program receives.
    pub text: String,
    pub quoting: Quoting,
    /// Has a bare `<` or `>` before a version, which the shell takes for a redirection.
    pub is_redirected: bool,
    /// The YAML scalar around the word, if it must get quotes before it can hold a comma.
    pub(super) bare_scalar: Option<Range<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    /// A shell word, to be written with this quote.
    Shell(char),
    /// An element of a JSON array or a YAML flow sequence.
    Element,
    /// An item of a YAML block sequence.
    Item,
    /// The value of a JSON field, beside which no other word can be written.
    Field,
}

impl Word {
    pub fn new(location: Location, text: String, quoting: Quoting) -> Self {
        Self { location, text, quoting, is_redirected: false, bare_scalar: None }
    }

    /// The word as the name of a program: `/opt/venv/bin/pip3.12`, `pip.exe`, a Makefile's `@pip` and `$(PIP)`,
    /// `%PIP%` and `$PIP_CMD` are all `pip`.
    pub fn program(&self) -> String {
        let name = self.text.rsplit(['/', '\\']).next().unwrap_or_default().to_ascii_lowercase();
        let name = name.trim_matches(['@', '-', '$', '%', '{', '}', '(', ')']).trim_end_matches(".exe");
        let name = name.trim_end_matches("_cmd").trim_end_matches("_bin");
        name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.').to_owned()
    }

    /// Rewrites the word as `before`, a gap and `after`, in quotes.
    pub fn replaced(&self, before: &str, after: &str) -> Template {
        let quote = self.quote();
        let escaped = |text: &str| match (self.quoting, quote) {
            (_, '\'') => text.replace('\'', "\""),
            (Quoting::Shell(_), _) => text.replace('"', "\\\""),
            _ => text.replace('\\', "\\\\").replace('"', "\\\""),
        };
        let (before, after) = (format!("{quote}{}", escaped(before)), format!("{}{quote}", escaped(after)));
        self.in_scalar(Template::new(self.location.range.clone(), before, after))
    }

    /// Adds an argument after this word, with an option before it if one is given.
    pub fn followed_by(&self, option: Option<&str>) -> Template {
        let open = self.separator() + &self.opening(option);
        self.in_scalar(Template::insertion(self.location.range.end, open, self.quote()))
    }

    /// Adds an option and its argument before this word.
    pub fn preceded_by(&self, option: &str) -> Template {
        let close = format!("{}{}", self.quote(), self.separator());
        self.in_scalar(Template::insertion(self.location.range.start, self.opening(Some(option)), close))
    }

    /// Widens an edit to put quotes around a bare scalar.
    fn in_scalar(&self, edit: Template) -> Template {
        let Some(scalar) = self.bare_scalar.clone() else { return edit };
        let text = self.location.source.text();
        let before = format!("{}{}", &text[scalar.start..edit.range.start], edit.before).replace('\'', "''");
        let after = format!("{}{}", edit.after, &text[edit.range.end..scalar.end]).replace('\'', "''");
        Template::new(scalar, format!("'{before}"), format!("{after}'"))
    }

    fn opening(&self, option: Option<&str>) -> String {
        let (quote, separator) = (self.quote(), self.separator());
        match (option, self.quoting) {
            (None, _) => quote.to_string(),
            (Some(option), Quoting::Element) => format!("{quote}{option}{quote}{separator}{quote}"),
            (Some(option), _) => format!("{option}{separator}{quote}"),
        }
    }

    /// What parts this word from the next: a new line if it has a line of its own.
    fn separator(&self) -> String {
        let Location { source, range } = &self.location;
        let indentation = source.indentation_at(range.start);
        let starts_line = source.line_at(range.start).start + indentation.len() == range.start;
        let is_continued = source.text()[..range.start].trim_end().ends_with('\\');
        match self.quoting {
            Quoting::Shell(_) => " ".to_owned(),
            Quoting::Element if starts_line && !is_continued => format!(",\n{indentation}"),
            Quoting::Element | Quoting::Field => ", ".to_owned(),
            Quoting::Item => format!("\n{indentation}- "),
        }
    }

    fn quote(&self) -> char {
        match self.quoting {
            Quoting::Shell(quote) => quote,
            _ if self.location.text().starts_with('\'') => '\'',
            _ => '"',
        }
    }

    /// `offset` is where the parsed text starts in the source.
    pub fn of_string(source: &Arc<Source>, offset: usize, string: &StringLit) -> Self {
        let location = source.at(offset + string.range.start..offset + string.range.end);
        Self::new(location, string.value.to_string(), Quoting::Element)
    }

    pub fn of_array(source: &Arc<Source>, offset: usize, array: &Array) -> Vec<Self> {
        array
            .elements
            .iter()
            .filter_map(Value::as_string_lit)
            .map(|string| Self::of_string(source, offset, string))
            .collect()
    }

    /// The words of a command that is written as an array, such as `["uv", "run"]`.
    pub fn of_exec_form(source: &Arc<Source>, range: Range<usize>) -> Option<Vec<Self>> {
        let text = source.text()[range.clone()].replace("\\\n", " \n");
        let value = parse_json(source, &text).ok()??;
        Some(Self::of_array(source, range.start, value.as_array()?))
    }
}
