//! Refuses code that is nested too deeply, before the parser spends memory on it.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

/// CPython's own limit.
const MAX_BRACKETS: usize = 200;
const MAX_TOKENS_IN_A_TERM: usize = 20_000;
pub const MAX_TREE_DEPTH: usize = 3_000;

pub fn refusal(text: &str) -> Option<String> {
    if !looks_deep(text) {
        return None;
    }
    let (mut lexer, mut brackets, mut term) = (lexer::lex(text, Mode::Module), 0_usize, 0);
    loop {
        term += 1;
        match lexer.next_token() {
            TokenKind::EndOfFile => return None,
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => brackets += 1,
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => brackets = brackets.saturating_sub(1),
            TokenKind::Comma | TokenKind::Newline | TokenKind::Semi => term = 0,
            TokenKind::String | TokenKind::Comment | TokenKind::NonLogicalNewline => term -= 1,
            _ => {}
        }
        if brackets > MAX_BRACKETS {
            return Some(format!("brackets are nested deeper than the limit of {MAX_BRACKETS}"));
        }
        if term > MAX_TOKENS_IN_A_TERM {
            return Some(format!("an expression is longer than the limit of {MAX_TOKENS_IN_A_TERM} tokens"));
        }
    }
}

/// Counts in strings and comments too, and a block of text at a time. That is quick, and errs towards a closer look.
fn looks_deep(text: &str) -> bool {
    const BLOCK: usize = 64;
    let (mut brackets, mut term) = (0_usize, 0);
    text.as_bytes().chunks(BLOCK).any(|block| {
        let count = |is_counted: fn(u8) -> bool| {
            usize::from(block.iter().fold(0_u8, |count, &byte| count.wrapping_add(u8::from(is_counted(byte)))))
        };
        let deepest = brackets + count(|byte| (byte == b'(') | (byte == b'[') | (byte == b'{'));
        brackets = deepest.saturating_sub(count(|byte| (byte == b')') | (byte == b']') | (byte == b'}')));
        let longest = term + BLOCK;
        term = if count(|byte| byte == b',') > 0 { BLOCK } else { longest };
        deepest + BLOCK > MAX_BRACKETS || longest > MAX_TOKENS_IN_A_TERM
    })
}
