//! Writing Rust: the names, the imports and the layout of the code that fixes add.

mod builder;
pub mod layout;
mod rustfmt;
mod tidy;
mod use_tree;

pub use builder::Patch;
pub use rustfmt::reformat;
pub use tidy::tidy;

use super::syntax::Node;
use super::syntax::SyntaxKind::*;
use crate::finding::Edit;
use crate::tree::list;

/// Removes an item of a list with its comma, or a statement with its line.
pub fn removal(node: Node) -> Edit {
    list::removal(&node.location())
}

/// Removes an item with its doc comment, and with the empty line that set it apart.
pub fn item_removal(item: Node) -> Edit {
    let Some(before) = item.previous_sibling().filter(|_| item.starts_line()) else { return removal(item) };
    let source = &item.file.source;
    let start = source.line_at(before.end()).end;
    let after = &source.text()[item.end()..];
    let end = item.end() + usize::from(before.is(L_CURLY) && after.starts_with("\n\n"));
    item.at(start..end).delete()
}

/// Removes one name from a `use`, and the whole item if that was all of it.
pub fn import_removal(leaf: Node) -> Edit {
    removal(leaf.parent().only(USE).unwrap_or(leaf))
}

/// Adds a `use` below another, with the same visibility and attributes.
pub fn import_beside(item: Node, path: &str) -> Option<Edit> {
    let opening = item.at(item.start()..item.child(USE_TREE)?.start());
    Some(item.location().insert_after(format!("\n{}{}{path};", item.indentation(), opening.text())))
}

/// Adds an item at the end of a list in brackets, on a line of its own if the others have theirs.
pub fn appended(list: Node, item: &str) -> Vec<Edit> {
    let children: Vec<_> = list.children().collect();
    let [.., last, closing] = children[..] else { return Vec::new() };
    let is_empty = children.len() == 2;
    let is_whole_arm =
        last.is(MATCH_ARM) && (last.child(COMMA).is_some() || last.body().is_some_and(|body| body.is(BLOCK_EXPR)));
    let comma = if is_empty || last.is(COMMA) || is_whole_arm { "" } else { "," };
    if !closing.starts_line() {
        let gap = if is_empty && !last.is(L_CURLY) { "" } else { " " };
        return vec![last.location().insert_after(format!("{comma}{gap}{item}"))];
    }
    let ending = if item.starts_with("..") { "" } else { "," };
    let line = format!("{}{}{item}{ending}\n", closing.indentation(), layout::indent_unit(list));
    vec![last.location().insert_after(comma), list.at(list.file.source.line_at(closing.start())).insert_before(line)]
}

/// Adds `key = value` or a flag to an attribute.
pub fn with_argument(attribute: Node, argument: &str) -> Vec<Edit> {
    match attribute.descendants_of(TOKEN_TREE).next() {
        Some(list) => appended(list, argument),
        None => Vec::from_iter(attribute.name_node().map(|name| name.location().insert_after(format!("({argument})")))),
    }
}
