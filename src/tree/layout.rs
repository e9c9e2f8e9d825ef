//! Lines and their indentation.

use super::{Node, Tree};
use crate::source::Source;

/// Whether only indentation comes before this offset on its line.
pub fn starts_line(source: &Source, offset: usize) -> bool {
    source.line_at(offset).start + source.indentation_at(offset).len() == offset
}

/// The lines of `code`, each with this indentation and a line end. Empty lines stay empty.
pub fn indented(code: &str, indentation: &str) -> String {
    let indent = |line: &str| if line.is_empty() { "\n".to_owned() } else { format!("{indentation}{line}\n") };
    code.split('\n').map(indent).collect()
}

/// `text` with `indentation` taken off each line but the first.
pub fn unindented(text: &str, indentation: &str) -> String {
    text.replace(&format!("\n{indentation}"), "\n")
}

/// One level of indentation, as the first indented block has it. Each block is given with the first node in it.
pub fn indent_unit<'a, File: Tree + 'a>(mut blocks: impl Iterator<Item = (Node<'a, File>, Node<'a, File>)>) -> &'a str {
    let unit = blocks.find_map(|(block, first)| {
        first.indentation().strip_prefix(block.indentation()).filter(|unit| !unit.is_empty())
    });
    unit.unwrap_or("    ")
}
