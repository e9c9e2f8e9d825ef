//! The comments, statements and strings of a Python file.

use ruff_python_ast::token::TokenKind;
use ruff_text_size::Ranged;

use crate::source::Source;
use crate::source::outline::{Outline, OutlineBuilder};

/// A statement is a logical line, so of a compound statement only the header, with its decorators.
pub fn outline(source: &Source) -> Option<Outline> {
    let module = ruff_python_parser::parse_module(source.text()).ok()?;
    let mut outline = OutlineBuilder::new(source);
    let mut is_decorator = None;
    for token in module.tokens() {
        let range = token.range().into();
        match token.kind() {
            TokenKind::Comment => outline.comment(range),
            TokenKind::Newline if is_decorator.take() != Some(true) => outline.end_statement(),
            TokenKind::Newline | TokenKind::NonLogicalNewline | TokenKind::Indent | TokenKind::Dedent => {}
            TokenKind::String => outline.string(range),
            TokenKind::FStringMiddle | TokenKind::TStringMiddle => outline.string_part(range),
            kind => {
                is_decorator.get_or_insert(kind == TokenKind::At);
                outline.code(range);
            }
        }
    }
    Some(outline.finish())
}
