//! The comments, statements and strings of a file.

use super::syntax::{File, Kind, Node};
use crate::source::outline::{Comment, Outline};

pub fn outline(file: &File) -> Outline {
    let (source, text) = (&file.source, file.text());
    // What a comment can stand beside or above, in order.
    let is_unit = |node: &Node| {
        let is_in_list =
            node.parent().is_block() || matches!(node.parent().kind(), Kind::ClassBody | Kind::ObjectExpression);
        !node.is_root() && !node.is(Kind::Hashbang) && (is_in_list || node.starts_line() && node.passed_to().is_some())
    };
    let units = Vec::from_iter(file.root().descendants().filter(is_unit));
    let first_code = units.first().map_or(text.len(), |first| first.start());
    let header_end = text[..first_code].rfind("\n\n").unwrap_or_default();
    let comment = |range: &std::ops::Range<usize>| {
        let line = source.line_at(range.start);
        let next = units.partition_point(|unit| unit.start() < range.start);
        let unit = if text[line.start..range.start].trim().is_empty() {
            units.get(next).copied().filter(|unit| unit.parent().start() <= range.start || unit.parent().is_root())
        } else {
            let around = next.checked_sub(1).into_iter().flat_map(|previous| units[previous].ancestors());
            let on_line = around.filter(is_unit).filter(|unit| unit.end() >= line.start);
            on_line.clone().take_while(|unit| unit.start() >= line.start).last().or(on_line.clone().next())
        };
        let code = unit.map_or(line.clone(), Node::range);
        let scope = source.line_at(code.start).start.min(line.start)..code.end.max(line.end);
        Comment { range: range.clone(), scope, is_header: range.end <= header_end }
    };
    let string = |node: Node| match node.kind() {
        Kind::StringLiteral => Some(node.start() + 1..node.end() - 1),
        Kind::TemplateElement => Some(node.range()),
        _ => None,
    };
    let mut strings = Vec::from_iter(file.root().descendants().filter_map(string));
    strings.sort_by_key(|range| range.start);
    Outline { comments: file.comments.iter().map(comment).collect(), strings }
}
