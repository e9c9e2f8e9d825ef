//! Moves code to another depth of indentation.

use std::ops::Range;

use crate::typescript::syntax::{Kind, Node};

/// The text of `range`, which is `node` or that with its comments, for a line with this indentation.
/// The first line gets none. What is inside a string is left as it is.
pub fn moved_text(node: Node, range: Range<usize>, indentation: &str) -> String {
    rewritten(node, range, indentation, &[])
}

/// Like [`moved_text`], with replacements that are in order and do not overlap.
pub fn rewritten(
    node: Node,
    range: Range<usize>,
    indentation: &str,
    replacements: &[(Range<usize>, String)],
) -> String {
    let (text, old) = (node.file.text(), node.file.source.indentation_at(range.start));
    let around = node.ancestors().find(|outer| outer.start() <= range.start && range.end <= outer.end());
    let near = around.unwrap_or(node).children().filter(|child| child.end() > range.start && child.start() < range.end);
    let is_text = |part: &Node| matches!(part.kind(), Kind::TemplateLiteral | Kind::StringLiteral | Kind::JSXText);
    let strings = Vec::from_iter(
        near.flat_map(Node::descendants).chain([node]).filter(is_text).filter(|part| part.is_multiline()),
    );
    let copy = |part: Range<usize>, into: &mut String| {
        let mut offset = part.start;
        for line in text[part.clone()].split_inclusive('\n') {
            let is_in_string = strings.iter().any(|string| string.start() < offset && offset < string.end());
            let is_moved = offset > part.start && !is_in_string && line != "\n";
            match line.strip_prefix(old).filter(|_| is_moved) {
                Some(code) => into.extend([indentation, code]),
                None => into.push_str(line),
            }
            offset += line.len();
        }
    };
    let (mut result, mut done) = (String::new(), range.start);
    for (replaced, new) in replacements {
        copy(done..replaced.start, &mut result);
        result.push_str(new);
        done = replaced.end;
    }
    copy(done..range.end, &mut result);
    result
}

/// Widens the range of a statement to its lines, if nothing else is on them, and to an empty line that would be left
/// over at the edge of the block or beside another.
pub fn with_lines(statement: Node, range: Range<usize>) -> Range<usize> {
    let (source, text) = (&statement.file.source, statement.file.text());
    let (start, end) = (source.line_at(range.start).start, source.line_at(range.end).end);
    if !text[start..range.start].trim().is_empty() || !text[range.end..end].trim().is_empty() {
        return range.start..end - text[range.end..end].trim_start().len();
    }
    let (before, end) = (&text[..start], text.len().min(end + 1));
    let follows_gap = before.is_empty() || before.ends_with("\n\n") || before.ends_with("{\n");
    start..end + usize::from(follows_gap && text[end..].starts_with('\n'))
}
