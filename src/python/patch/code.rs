//! Writes new functions and classes from templates, and finds a place for them.

use super::statements::own_lines;
use super::{Patch, indent_unit, quoted};
use crate::python::syntax::{Kind, Node};
use crate::tree::layout::indented;

impl<'a> Patch<'a, '_> {
    /// Fills in a template for use at a place. `@{module.name}` and `@{module}` are imported, and the four spaces of
    /// an indentation and the double quotes of a string become the file's own.
    ///
    /// A line that ends in `# if CODE` is written only where the project's ruff has that rule on, and one that ends in
    /// `# unless CODE` only elsewhere.
    pub fn code(&mut self, at: Node<'a>, template: &str) -> String {
        let (unit, quote) = (indent_unit(at), &quoted(at.file.root(), "")[..1]);
        let restyle = |line: &str| {
            let code = line.trim_start_matches(' ');
            let indentation = unit.repeat((line.len() - code.len()) / 4);
            indentation + &if code.contains("\"\"\"") { code.to_owned() } else { code.replace('"', quote) }
        };
        let wanted =
            template.lines().filter_map(|line| match (line.rsplit_once("  # if "), line.rsplit_once("  # unless ")) {
                (Some((code, lint)), _) => self.model.is_linted_by(at, lint).then_some(code),
                (_, Some((code, lint))) => (!self.model.is_linted_by(at, lint)).then_some(code),
                _ => Some(line),
            });
        let restyled = Vec::from_iter(wanted.map(restyle)).join("\n");
        let mut pieces = restyled.split("@{");
        let mut code = pieces.next().unwrap_or_default().to_owned();
        for (path, rest) in pieces.filter_map(|piece| piece.split_once('}')) {
            code += &match path.rsplit_once('.') {
                Some(("collections.abc", name)) if is_taken_from_typing(at, name) => name.to_owned(),
                Some((module, name)) => self.import(at, module, name),
                None => self.import_module(at, path),
            };
            code += rest;
        }
        code
    }

    /// Puts paragraphs of code, such as definitions, above a statement and its comments.
    #[must_use]
    pub fn define_before(&mut self, statement: Node, paragraphs: &[String]) -> Option<()> {
        let (text, gap) = (statement.file.text(), gap_at(statement));
        let floor = statement.previous_sibling().map_or(statement.start(), Node::end);
        let mut start = own_lines(statement)?.start;
        let above = text[floor.min(start)..start].split_inclusive('\n').rev();
        let comments = above.take_while(|line| line.trim_start().starts_with('#'));
        let is_on_own_line = |comment: &&str| !text[floor.min(start)..].starts_with(comment);
        start -= comments.filter(is_on_own_line).map(str::len).sum::<usize>();
        let blank_lines = text[..start].chars().rev().take_while(|&letter| letter == '\n').count().saturating_sub(1);
        let opens_block = statement.previous_sibling().is_none_or(|previous| previous.role() != statement.role());
        let lead = if opens_block { "" } else { &gap[blank_lines.min(gap.len())..] };
        let code = format!("{lead}{}{gap}", joined(statement, paragraphs));
        self.add(statement.file.source.at(start..start).replace(code));
        Some(())
    }

    /// Puts paragraphs of code below a statement, and below the comments that end its body.
    #[must_use]
    pub fn define_after(&mut self, statement: Node, paragraphs: &[String]) -> Option<()> {
        let text = statement.file.text();
        let mut end = own_lines(statement)?.end;
        let inner = format!("{}{}", statement.indentation(), indent_unit(statement));
        let is_inner_comment = |line: &&str| line.starts_with(&inner) && line.trim_start().starts_with('#');
        end += text[end..].split_inclusive('\n').take_while(is_inner_comment).map(str::len).sum::<usize>();
        let code = format!("{}{}", gap_at(statement), joined(statement, paragraphs));
        let code = if text[..end].ends_with('\n') { code } else { format!("\n{}", code.trim_end()) };
        self.add(statement.file.source.at(end..end).replace(code));
        Some(())
    }
}

/// `typing` has the classes of `collections.abc` too.
fn is_taken_from_typing(at: Node, name: &str) -> bool {
    let is_from_typing = |binding: Node| {
        let import = binding.parent();
        import.is(Kind::ImportFrom) && import.name() == "typing" && import.parent().is(Kind::Module) && import < at
    };
    at.file.root().bindings(name).any(is_from_typing)
}

/// The blank lines around a definition that stands beside this statement.
fn gap_at(statement: Node) -> &'static str {
    if statement.parent().is(Kind::Module) { "\n\n" } else { "\n" }
}

fn joined(statement: Node, paragraphs: &[String]) -> String {
    let paragraphs = paragraphs
        .iter()
        .filter(|paragraph| !paragraph.is_empty())
        .map(|paragraph| indented(paragraph, statement.indentation()));
    Vec::from_iter(paragraphs).join(gap_at(statement))
}
