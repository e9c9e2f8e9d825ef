//! What the tree does not show: where logical lines start and end, and where the comments and strings are.

use ruff_python_ast::token::{TokenKind, Tokens};
use ruff_text_size::{Ranged, TextRange};

use crate::source::outline::{Literals, string_content};

/// A simple statement, a decorator, or the header of a block. It may take several lines of text.
pub struct LogicalLine {
    /// From its first token to the end of its last line of text, with any comment there.
    pub range: TextRange,
    /// It ends in a colon, and an indented block follows.
    pub opens_block: bool,
}

#[derive(Default)]
pub struct Lines {
    pub logical: Vec<LogicalLine>,
    pub comments: Vec<TextRange>,
}

impl Lines {
    pub fn of(text: &str, tokens: &Tokens) -> (Self, Literals) {
        let (mut lines, mut strings) = (Self::default(), Vec::new());
        let mut start = None;
        let mut opens_block = false;
        for token in tokens.iter() {
            match token.kind() {
                TokenKind::Comment => lines.comments.push(token.range()),
                TokenKind::Newline => {
                    let range = start.take().map(|start| TextRange::new(start, token.start()));
                    lines.logical.extend(range.map(|range| LogicalLine { range, opens_block }));
                }
                TokenKind::NonLogicalNewline | TokenKind::Indent | TokenKind::Dedent => {}
                kind => {
                    start.get_or_insert(token.start());
                    opens_block = kind == TokenKind::Colon;
                    match kind {
                        TokenKind::String => strings.extend(string_content(text, token.range().into())),
                        TokenKind::FStringMiddle | TokenKind::TStringMiddle => strings.push(token.range().into()),
                        _ => {}
                    }
                }
            }
        }
        let comments = lines.comments.iter().map(|&comment| comment.into()).collect();
        (lines, Literals { comments, strings })
    }
}
