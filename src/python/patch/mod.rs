//! Builds a fix for Python source, in the style of the file that it edits.

mod beside;
mod code;
mod derive;
mod imports;
mod list;
mod pieces;
mod registration;
mod statements;

use super::model::Model;
use super::syntax::{File, Kind, Node};
use crate::finding::{Edit, Fix, Safety};
pub use derive::Subclass;
pub use imports::{import_line, is_import};
pub use list::List;
pub use pieces::chosen;
pub use statements::{indent_unit, own_lines, reindented};

pub struct Patch<'a, 'm> {
    pub model: &'m Model<'a>,
    edits: Vec<Edit>,
}

impl<'a, 'm> Patch<'a, 'm> {
    pub fn new(model: &'m Model<'a>) -> Self {
        Self { model, edits: Vec::new() }
    }

    pub fn add(&mut self, edit: Edit) {
        self.edits.push(edit);
    }

    pub fn replace(&mut self, node: Node, text: impl Into<String>) {
        let text = text.into();
        let (before, after) = (&node.file.text()[..node.start()], &node.file.text()[node.end()..]);
        self.add(node.location().replace([gap(before, &text), &text, gap(&text, after)].concat()));
    }

    /// Replaces the identifier of a name, attribute, keyword or definition.
    pub fn rename(&mut self, node: Node, name: impl Into<String>) {
        self.add(node.name_location().replace(name));
    }

    /// Leaves the node's own text open to other fixes.
    pub fn wrap(&mut self, node: Node, before: impl Into<String>, after: impl Into<String>) {
        let before = before.into();
        self.add(node.location().insert_before([gap(&node.file.text()[..node.start()], &before), &before].concat()));
        self.add(node.location().insert_after(after));
    }

    /// Appends `.member` or the like to an expression, in parentheses if it needs them.
    pub fn append(&mut self, node: Node, suffix: &str) {
        let (open, close) = if node.is_atom() { ("", "") } else { ("(", ")") };
        self.wrap(node, open, format!("{close}{suffix}"));
    }

    pub fn fix(self, safety: Safety) -> Fix {
        Fix::new(safety, self.edits)
    }

    pub fn safe(self) -> Fix {
        self.fix(Safety::Safe)
    }

    pub fn into_edits(self) -> Vec<Edit> {
        self.edits
    }
}

/// A keyword needs no space before a bracket or a quote, as in `raise(Error)`, but does before a name in their place.
fn gap(left: &str, right: &str) -> &'static str {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    if left.ends_with(is_in_word) && right.starts_with(is_in_word) { " " } else { "" }
}

/// A string literal, in the quotes that the file prefers.
pub fn quoted(near: Node, text: &str) -> String {
    let around = near.ancestors().find(|node| node.is(Kind::FString)).and_then(|string| string.text().chars().last());
    let quote = if around.map_or_else(|| prefers_single_quotes(near.file), |outer| outer == '"') { '\'' } else { '"' };
    let escaped = |letter: char| match letter {
        '\\' => "\\\\".to_owned(),
        '\n' => "\\n".to_owned(),
        _ if letter == quote => format!("\\{quote}"),
        _ if letter.is_control() => format!("\\x{:02x}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("{quote}{}{quote}", text.chars().map(escaped).collect::<String>())
}

pub fn prefers_single_quotes(file: &File) -> bool {
    // A formatter that prefers double quotes still writes single ones around a double quote, and within an f-string.
    let is_free_choice = |string: &Node| {
        let has_both_quotes = string.text().contains('"') && string.text().contains('\'');
        !has_both_quotes && !string.parent().is_docstring() && !string.ancestors().any(|node| node.is(Kind::FString))
    };
    let strings = file.all(Kind::String).filter(is_free_choice).take(50);
    let (single, double): (Vec<_>, Vec<_>) = strings.partition(|string| string.text().ends_with('\''));
    single.len() > double.len()
}

/// `wanted`, or that with a number after it, such that nothing in the file binds or reads it.
pub fn free_name(near: Node, wanted: &str) -> String {
    let is_free = |name: &String| {
        let is_variable = |node: Node| !matches!(node.kind(), Kind::Attribute | Kind::Keyword);
        !near.file.named(name).any(is_variable) && near.file.root().bindings(name).next().is_none()
    };
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(is_free).unwrap_or_default()
}
