//! The tokens that the parser reads, and the limit that keeps it from overflowing the stack.

use std::ops::Range;

use ra_ap_parser::SyntaxKind::{self, *};
use ra_ap_parser::{Edition, LexedStr};

use crate::finding::Problem;
use crate::source::Source;
use crate::source::outline::{Literals, string_content};

/// Reads the syntax of 2024 too, and leaves `gen` free for the earlier editions.
pub const EDITION: Edition = Edition::Edition2021;
pub const MAX_NESTING: usize = 1000;

#[derive(Clone, Copy)]
pub struct Token {
    pub kind: SyntaxKind,
    pub start: u32,
    pub end: u32,
    /// For an opening bracket, how many tokens further its partner is.
    pub width: u32,
}

pub struct Lexed {
    pub tokens: Vec<Token>,
    pub comments: Vec<Range<usize>>,
}

impl Lexed {
    pub fn literals(&self, text: &str) -> Literals {
        let strings = self.tokens.iter().filter(|token| matches!(token.kind, STRING | BYTE_STRING | C_STRING));
        let strings = strings.filter_map(|token| string_content(text, token.start as usize..token.end as usize));
        Literals { comments: self.comments.clone(), strings: strings.collect() }
    }
}

pub fn lex(source: &Source) -> Result<Lexed, Problem> {
    let raw = LexedStr::new(EDITION, source.text());
    if let Some((index, message)) = raw.errors().next() {
        return Err(invalid(source, raw.text_start(index), message));
    }
    let mut lexed = Lexed { tokens: Vec::with_capacity(raw.len()), comments: Vec::new() };
    for index in 0..raw.len() {
        match raw.kind(index) {
            COMMENT => lexed.comments.push(raw.text_range(index)),
            WHITESPACE | SHEBANG | FRONTMATTER => {}
            kind => push(&mut lexed.tokens, kind, raw.text_range(index), source.text()),
        }
    }
    pair_brackets(source, &mut lexed.tokens)?;
    Ok(lexed)
}

fn push(tokens: &mut Vec<Token>, kind: SyntaxKind, range: Range<usize>, text: &str) {
    let token = |kind, start: usize, end: usize| Token { kind, start: start as u32, end: end as u32, width: 0 };
    let dot = if kind == FLOAT_NUMBER { text[range.clone()].find('.') } else { None };
    match (tokens.as_mut_slice(), kind, dot) {
        // To the body of a macro, `$name` is one more name.
        ([.., last], IDENT | CRATE_KW, _) if last.kind == DOLLAR => *last = token(kind, last.start as usize, range.end),
        // In `pair.0.1`, the lexer sees a float.
        ([.., before, last], FLOAT_NUMBER, Some(dot)) if last.kind == DOT && before.kind != DOT => {
            let dot = range.start + dot;
            tokens.extend([token(INT_NUMBER, range.start, dot), token(DOT, dot, dot + 1)]);
            tokens.extend((dot + 1 < range.end).then(|| token(INT_NUMBER, dot + 1, range.end)));
        }
        _ => tokens.push(token(kind, range.start, range.end)),
    }
}

/// What may still be open at one level of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    opening: usize,
    outside: usize,
    /// Operators and keywords whose operand is parsed by recursion.
    prefixes: usize,
    angles: usize,
    /// The two counts above, as they were at the last `if`. Its `else` ends what its condition opened.
    at_last_if: (usize, usize),
}

impl Level {
    fn end_statement(&mut self) {
        *self = Self { opening: self.opening, outside: self.outside, ..Self::default() };
    }
}

fn pair_brackets(source: &Source, tokens: &mut [Token]) -> Result<(), Problem> {
    let (mut outer, mut level) = (Vec::new(), Level::default());
    for index in 0..tokens.len() {
        let Token { kind, start, .. } = tokens[index];
        let (previous, next) = (tokens[index.saturating_sub(1)].kind, tokens.get(index + 1).map(|next| next.kind));
        let follows_operand = matches!(previous, IDENT | R_PAREN | R_BRACK | R_CURLY) || previous.is_literal();
        match kind {
            L_PAREN | L_BRACK | L_CURLY => {
                outer.push(level);
                let outside = level.outside + level.prefixes + level.angles + 1;
                level = Level { opening: index, outside, ..Level::default() };
            }
            R_PAREN | R_BRACK | R_CURLY => {
                let opening = &mut tokens[level.opening];
                let is_pair =
                    matches!((opening.kind, kind), (L_PAREN, R_PAREN) | (L_BRACK, R_BRACK) | (L_CURLY, R_CURLY));
                opening.width = (index - level.opening) as u32;
                let closed = outer.pop().filter(|_| is_pair);
                level = closed.ok_or_else(|| invalid(source, start as usize, "this bracket closes nothing"))?;
                match (kind, next) {
                    (R_CURLY, Some(ELSE_KW)) => (level.prefixes, level.angles) = level.at_last_if,
                    (R_CURLY, _) => level.end_statement(),
                    _ => {}
                }
            }
            SEMICOLON => level.end_statement(),
            IF_KW => {
                level.prefixes += 1;
                level.at_last_if = (level.prefixes, level.angles);
            }
            COMMA => level.prefixes = 0,
            L_ANGLE if !previous.is_literal() => level.angles += 1,
            R_ANGLE if previous != MINUS => level.angles = level.angles.saturating_sub(1),
            R_ANGLE | EQ | AT | RETURN_KW | BREAK_KW | YIELD_KW | BECOME_KW | MATCH_KW | WHILE_KW | FOR_KW | BOX_KW
            | IMPL_KW | DYN_KW => level.prefixes += 1,
            BANG | MINUS | STAR | AMP | PIPE | DOT if !follows_operand => level.prefixes += 1,
            _ => {}
        }
        if level.outside + level.prefixes + level.angles > MAX_NESTING {
            return Err(too_deep(source, start as usize));
        }
    }
    match outer.is_empty() {
        true => Ok(()),
        false => Err(invalid(source, tokens[level.opening].start as usize, "this bracket is never closed")),
    }
}

pub fn invalid(source: &Source, offset: usize, cause: &str) -> Problem {
    Problem::at(source, offset, format!("not valid Rust: {cause}"))
}

pub fn too_deep(source: &Source, offset: usize) -> Problem {
    Problem::at(
        source,
        offset,
        format!("nested deeper than the limit of {MAX_NESTING} levels, where each `else if` is one"),
    )
}
