//! Lays out new code the way rustfmt does by default.
//!
//! Code is held without the indentation of its first line, and gets that of its place when it is put there.

use crate::finding::Edit;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;
use crate::tree::layout;

pub const MAX_WIDTH: usize = 100;
/// The widest that a chain, or the arguments of a call, may be on one line.
const SHORT_WIDTH: usize = 60;
/// Stands for a line end within a literal, after which nothing may be inserted.
const VERBATIM_NEWLINE: char = '\u{FFFF}';
/// Stands for one level of indentation.
const LEVEL: char = '\u{FFFE}';

/// One level of indentation in this node's file.
pub fn indent_unit(node: Node<'_>) -> &str {
    let blocks = node.file.root().descendants().filter(|block| matches!(block.kind(), STMT_LIST | ASSOC_ITEM_LIST));
    let outermost = blocks.filter(|block| block.indentation().is_empty());
    // The first child is the opening brace.
    layout::indent_unit(outermost.filter_map(|block| Some((block, block.children().nth(1)?))))
}

/// The text of a node, ready to be moved.
pub fn code(node: Node) -> String {
    let text = node.file.source.text();
    let (mut result, mut done) = (String::new(), node.start());
    for literal in node.descendants().filter(|token| token.kind().is_literal()) {
        result += &layout::unindented(&text[done..literal.start()], node.indentation());
        result += &literal.text().replace('\n', &VERBATIM_NEWLINE.to_string());
        done = literal.end();
    }
    result + &layout::unindented(&text[done..node.end()], node.indentation())
}

/// The same, in parentheses if a method could not be called on it otherwise.
pub fn operand(node: Node) -> String {
    if is_operand(node) { code(node) } else { format!("({})", code(node)) }
}

pub fn is_operand(node: Node) -> bool {
    let tight = [PATH_EXPR, CALL_EXPR, METHOD_CALL_EXPR, FIELD_EXPR, TRY_EXPR, AWAIT_EXPR, MACRO_EXPR, RECORD_EXPR];
    tight.contains(&node.kind()) || matches!(node.kind(), LITERAL | PAREN_EXPR | INDEX_EXPR | ARRAY_EXPR)
}

pub fn indented(code: &str) -> String {
    format!("{LEVEL}{}", code.replace('\n', &format!("\n{LEVEL}")))
}

/// Code that is indented by four spaces, ready to take the indentation of another file.
pub fn from_template(code: &str) -> String {
    code.replace("    ", &LEVEL.to_string())
}

pub fn block(opening: &str, lines: &[String], closing: &str) -> String {
    format!("{opening}\n{}\n{closing}", indented(&lines.join("\n")))
}

/// The code as it reads at the indentation of a node.
pub fn rendered(place: Node, code: &str) -> String {
    let lines = code.split('\n').enumerate().map(|(number, line)| match line.trim_start_matches(LEVEL) {
        _ if number == 0 => line.to_owned(),
        "" => String::new(),
        _ => format!("{}{line}", place.indentation()),
    });
    Vec::from_iter(lines).join("\n").replace(LEVEL, indent_unit(place)).replace(VERBATIM_NEWLINE, "\n")
}

pub fn replacement(node: Node, code: &str) -> Edit {
    node.replace(rendered(node, code))
}

/// The columns that are left on a node's line, from its start.
pub fn room(node: Node) -> usize {
    let start = node.file.source.line_at(node.start()).start;
    MAX_WIDTH.saturating_sub(width(&node.file.source.text()[start..node.start()]) + 1)
}

/// The columns that are left on a new line under a node's.
pub fn room_below(node: Node) -> usize {
    MAX_WIDTH.saturating_sub(width(node.indentation()))
}

pub fn width(text: &str) -> usize {
    text.chars().take(2 * MAX_WIDTH).map(|letter| if letter == '\t' || letter == LEVEL { 4 } else { 1 }).sum()
}

fn is_one_line(code: &str) -> bool {
    !code.contains(['\n', VERBATIM_NEWLINE])
}

pub fn call(callee: &str, arguments: &[String], room: usize) -> String {
    let joined = arguments.join(", ");
    let flat = format!("{callee}({joined})");
    let fits = width(flat.split('\n').next().unwrap_or_default()) <= room;
    let is_lone_word = arguments.len() == 1 && (joined.ends_with('"') || !joined.contains('('));
    let is_short = is_one_line(&joined) && (is_lone_word || width(&joined) <= SHORT_WIDTH);
    // A lone argument that opens a bracket on its first line stays beside the callee.
    let opens_bracket = joined.split_once('\n').is_some_and(|(first, _)| first.ends_with(['(', '[', '{']));
    let stays_beside = arguments.len() == 1 && opens_bracket;
    if joined.is_empty() || (fits && (is_short || stays_beside)) {
        return flat;
    }
    block(&format!("{callee}("), &Vec::from_iter(arguments.iter().map(|argument| format!("{argument},"))), ")")
}

/// A value and the methods that are called on it in turn, each with one argument.
pub fn chain(start: String, methods: &[(String, String)], room: usize, room_below: usize) -> String {
    let link =
        |(name, argument): &(String, String), room| call(&format!(".{name}"), std::slice::from_ref(argument), room);
    let flat: String = methods.iter().map(|method| link(method, room)).fold(start.clone(), |all, link| all + &link);
    let limit = if methods.len() > 1 { room.min(SHORT_WIDTH) } else { room };
    if is_one_line(&flat) && width(&flat) <= limit {
        return flat;
    }
    let is_closed = start.ends_with("\n)");
    let lines = methods.iter().map(|method| match is_closed {
        true => link(method, room_below),
        false => indented(&link(method, room_below.saturating_sub(4))),
    });
    lines.fold(start, |all, line| all + "\n" + &line)
}

/// Calls one more method on an expression, on a line of its own if the chain is laid out so.
pub fn suffixed(node: Node, suffix: &str) -> Vec<Edit> {
    if !is_operand(node) {
        return vec![
            node.location().insert_before("("),
            node.location().insert_after(rendered(node, &format!("){suffix}"))),
        ];
    }
    let closing = node.descendants().next_back().filter(|last| last.starts_line() && last.is(R_PAREN));
    let last_link = node.chain().find_map(|link| link.child(DOT)).filter(|dot| dot.starts_line());
    let text = match last_link.or(closing) {
        Some(above) => rendered(above, &format!("\n{suffix}")),
        None => rendered(node, suffix),
    };
    vec![node.location().insert_after(text)]
}
