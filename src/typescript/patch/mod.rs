//! Builds the edits of a fix. New code is written on as few lines as it takes, and each import as a statement of its
//! own: `tidy` merges the imports and breaks long lines once all fixes are made.

mod formatter;
mod helpers;
mod imports;
mod layout;
mod merge;
mod reflow;
mod tidy;

use std::ops::Range;

use super::model::Model;
use super::syntax::{File, Kind, Node};
use crate::finding::{Edit, Fix};
pub use helpers::Helper;
pub use layout::{moved_text, rewritten};
pub use tidy::tidy;

pub struct Patch<'m, 'a> {
    pub model: &'m Model<'a>,
    edits: Vec<Edit>,
    names: Vec<(Node<'a>, String)>,
}

impl<'m, 'a> Patch<'m, 'a> {
    pub fn new(model: &'m Model<'a>) -> Self {
        Self { model, edits: Vec::new(), names: Vec::new() }
    }

    pub fn safe(self) -> Fix {
        self.model.additions.borrow_mut().names.extend(self.names);
        Fix::safe(self.edits)
    }

    /// A name for a declaration of this fix: the first of `wanted` that neither the file nor another fix has.
    pub fn new_name(&mut self, file: &'a File, wanted: &[&str]) -> String {
        let promised = &self.model.additions.borrow().names;
        let is_unused = |name: &String| is_free(file, name) && !promised.contains(&(file.root(), name.clone()));
        let name = candidates(wanted).find(is_unused).unwrap_or_default();
        self.names.push((file.root(), name.clone()));
        name
    }

    pub fn replace(&mut self, node: Node, text: impl Into<String>) {
        self.edits.push(node.location().replace(text));
    }

    pub fn replace_range(&mut self, file: &File, range: Range<usize>, text: impl Into<String>) {
        self.edits.push(file.source.at(range).replace(text));
    }

    pub fn insert_before(&mut self, node: Node, text: impl Into<String>) {
        self.edits.push(node.location().insert_before(text));
    }

    pub fn insert_after(&mut self, node: Node, text: impl Into<String>) {
        self.edits.push(node.location().insert_after(text));
    }

    /// Puts `before` and `after` around an expression. `{ name }` becomes `{ name: before(name) }`.
    pub fn wrap(&mut self, expression: Node, before: &str, after: &str) {
        let key = if expression.parent().is_shorthand() { format!("{}: ", expression.text()) } else { String::new() };
        self.insert_before(expression, key + before);
        self.insert_after(expression, after);
    }

    /// Replaces a use of a name, also where it is short for a property or an export.
    pub fn rename(&mut self, reference: Node, new: &str) {
        let (parent, old) = (reference.parent(), reference.text());
        match parent.kind() {
            _ if old == new => {}
            _ if parent.is_shorthand() => self.replace(reference, format!("{old}: {new}")),
            Kind::ExportSpecifier if parent.end() == reference.end() => {
                self.replace(reference, format!("{new} as {old}"))
            }
            _ => self.replace(reference, new),
        }
    }

    /// Puts lines of code, which start at the margin, above a statement and its comments.
    /// If `code` ends with a line end, an empty line follows it.
    pub fn insert_above(&mut self, statement: Node, code: &str) {
        let (start, indentation) = (statement.start_with_comments(), statement.indentation());
        let lines = crate::tree::layout::indented(code, indentation);
        self.replace_range(statement.file, start..start, format!("{}{indentation}", lines.trim_start()));
    }

    /// Removes a statement with its line. Its comments stay.
    pub fn remove_statement(&mut self, statement: Node) {
        if statement.has_comment() {
            self.replace_statement(statement, "");
        } else {
            self.remove_lines(statement, statement.range());
        }
    }

    /// The same for several. Those on neighbouring lines go together, so that no two empty lines are left to meet.
    pub fn remove_statements(&mut self, mut statements: Vec<Node>) {
        statements.sort_unstable();
        let are_neighbours = |one: &Node, next: &Node| {
            let is_on_next_line = || one.file.text()[one.end()..next.start()].trim_matches([' ', '\t']) == "\n";
            one.next_sibling() == Some(*next) && is_on_next_line() && !one.has_comment() && !next.has_comment()
        };
        for run in statements.chunk_by(are_neighbours) {
            match *run {
                [first, .., last] => self.remove_lines(first, first.start()..last.end()),
                _ => self.remove_statement(run[0]),
            }
        }
    }

    /// Replaces a statement with one line of code. The comments that were inside it go above that.
    pub fn replace_statement(&mut self, statement: Node, code: &str) {
        let comments = statement.file.comments_in(statement.range()).iter();
        let lines = comments.map(|comment| &statement.file.text()[comment.clone()]).chain([code]);
        let lines = Vec::from_iter(lines.filter(|line| !line.is_empty()));
        self.replace(statement, lines.join(&format!("\n{}", statement.indentation())));
    }

    /// Removes a range that starts with this statement or its comments, and the lines that it leaves empty.
    pub fn remove_lines(&mut self, statement: Node, range: Range<usize>) {
        self.replace_range(statement.file, layout::with_lines(statement, range), "");
    }

    /// Removes an argument or a property that is not the first.
    pub fn remove_item(&mut self, argument: Node) {
        match (argument.next_sibling(), argument.previous_sibling()) {
            (Some(next), _) => self.edits.push(match argument.file.comments_in(argument.end()..next.start()) {
                [] => argument.file.source.at(argument.start()..next.start()).delete(),
                _ => crate::tree::list::removal(&argument.location()),
            }),
            _ => self.edits.push(crate::tree::list::removal_without_trailing_comma(&argument.location())),
        }
    }
}

/// `wanted`, or that with a number, such that it hides no name of the file and none hides it.
pub fn free_name(file: &File, wanted: &str) -> String {
    candidates(&[wanted]).find(|name| is_free(file, name)).unwrap_or_default()
}

fn candidates(wanted: &[&str]) -> impl Iterator<Item = String> {
    wanted.iter().map(|&name| name.to_owned()).chain((2..).map(|number| format!("{}{number}", wanted[0])))
}

fn is_free(file: &File, name: &str) -> bool {
    !file.text().contains(name) || file.bindings().all(|binding| binding.text() != name)
}
