//! Lines and their indentation.

use std::sync::Arc;

use super::{Node, Tree, diff};
use crate::finding::Edit;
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

/// The edits that give a source a new text. Only lines that differ are replaced, so the others keep their line ends.
pub fn edits_towards(source: &Arc<Source>, new_text: &str) -> Vec<Edit> {
    if source.text() == new_text {
        return Vec::new();
    }
    let [old_lines, new_lines] = [source.text(), new_text].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let starts = old_lines.iter().scan(0, |end, line| Some(std::mem::replace(end, *end + line.len())));
    let starts = Vec::from_iter(starts.chain([source.text().len()]));
    let edit = |diff::Hunk { old, new }| source.at(starts[old.start]..starts[old.end]).replace(new_lines[new].concat());
    diff::hunks(&old_lines, &new_lines).into_iter().map(edit).collect()
}
