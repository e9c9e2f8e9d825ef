//! Adds, replaces and removes whole statements.

use std::ops::Range;

use super::Patch;
use crate::python::syntax::{Kind, Node};
use crate::tree::layout::{self, indented};

impl Patch<'_, '_> {
    /// `code` is unindented, and may have several lines. Fails for a statement that shares its line.
    #[must_use]
    pub fn insert_before(&mut self, statement: Node, code: &str) -> Option<()> {
        let start = own_lines(statement)?.start;
        self.add(statement.file.source.at(start..start).replace(indented(code, statement.indentation())));
        Some(())
    }

    #[must_use]
    pub fn insert_after(&mut self, statement: Node, code: &str) -> Option<()> {
        let end = own_lines(statement)?.end;
        let code = indented(code, statement.indentation());
        let ends_line = statement.file.text()[..end].ends_with('\n');
        let code = if ends_line { code } else { format!("\n{}", code.trim_end()) };
        self.add(statement.file.source.at(end..end).replace(code));
        Some(())
    }

    /// Several simple statements may stand where one shares its line; a compound one may not.
    #[must_use]
    pub fn replace_statement(&mut self, statement: Node, code: &str) -> Option<()> {
        if own_lines(statement).is_some() {
            self.replace(statement, indented(code, statement.indentation()).trim());
        } else if code.lines().all(|line| !line.ends_with([':', '(', ','])) {
            self.replace(statement, code.lines().collect::<Vec<_>>().join("; "));
        } else {
            return None;
        }
        Some(())
    }

    /// Leaves `pass` where a block would be empty.
    pub fn remove_statement(&mut self, statement: Node) {
        self.remove_statements(&[statement]);
    }

    pub fn remove_statements(&mut self, statements: &[Node]) {
        for &statement in statements {
            let mut block = statement.parent().children_as(statement.role());
            let empties_block = !statement.parent().is(Kind::Module)
                && block.clone().next() == Some(statement)
                && block.all(|other| statements.contains(&other));
            match own_lines(statement).filter(|_| !empties_block) {
                Some(lines) => self.add(statement.file.source.at(with_gap(statement, lines)).delete()),
                None => self.replace(statement, "pass"),
            }
        }
    }
}

/// The whole lines of a statement, if nothing but a comment shares them.
pub fn own_lines(statement: Node) -> Option<Range<usize>> {
    let (source, text) = (&statement.file.source, statement.file.text());
    let (start, end) = (source.line_at(statement.start()).start, source.line_at(statement.end()).end);
    let rest = text[statement.end()..end].trim_start_matches([' ', '\t', ';']);
    let is_alone = text[start..statement.start()].trim().is_empty() && (rest.is_empty() || rest.starts_with('#'));
    is_alone.then(|| start..text.len().min(end + 1))
}

/// Removing a paragraph takes one of the blank lines around it too.
fn with_gap(statement: Node, lines: Range<usize>) -> Range<usize> {
    let text = statement.file.text();
    if lines.start == 0 && text[lines.end..].starts_with('\n') {
        return 0..lines.end + 1;
    }
    let is_paragraph = text[..lines.start].ends_with("\n\n") && text[lines.end..].starts_with('\n');
    let opens_block = text[..lines.start].ends_with(":\n") && text[lines.end..].starts_with('\n');
    lines.start - usize::from(is_paragraph)..lines.end + usize::from(opens_block)
}

/// A node's text with the indentation of its first line taken off the others. Lines in strings stay as they are,
/// so text that holds a string of several lines must not be indented again.
pub fn reindented(node: Node) -> String {
    layout::unindented(node.text(), node.indentation())
}

/// One level of indentation, as the file has it.
pub fn indent_unit(near: Node<'_>) -> &str {
    let kinds = [Kind::Function, Kind::If, Kind::Class, Kind::Try, Kind::With, Kind::For, Kind::While, Kind::Case];
    let blocks = kinds.into_iter().flat_map(|kind| near.file.all(kind));
    layout::indent_unit(blocks.filter_map(|block| Some((block, block.body().next()?))))
}
