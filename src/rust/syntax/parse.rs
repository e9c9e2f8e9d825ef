//! From tokens to the entries of a tree.
//!
//! The parser leaves the arguments of macros and attributes as bare tokens. Here each run of them that reads as an
//! item, expression or pattern becomes a subtree of its `TOKEN_TREE`, so rules need no second way to look at code.

use ra_ap_parser::SyntaxKind::{self, *};
use ra_ap_parser::{Input, Output, PrefixEntryPoint, Step, TopEntryPoint};

use super::Entry;
use super::lex::{EDITION, MAX_NESTING, Token, invalid, too_deep};
use crate::finding::Problem;
use crate::source::Source;

/// Each level of macros within macros is parsed once more, so the deepest stay tokens.
const MAX_MACRO_DEPTH: usize = 24;
/// After so many failures in a row, a macro's arguments are taken for a language of its own.
const MAX_ATTEMPTS: usize = 16;
/// A level of nesting takes a few levels of the tree, and a chain of calls or operators takes one for each link.
const MAX_TREE_DEPTH: usize = 4 * MAX_NESTING;

pub fn parse(source: &Source, tokens: &[Token]) -> Result<Vec<Entry>, Problem> {
    let mut builder =
        Builder { source, entries: Vec::with_capacity(tokens.len() * 3), open: 0, depth: 0, end: 0, macros: 0 };
    let output = TopEntryPoint::SourceFile.parse(&builder.input(tokens));
    builder.add(&output, tokens)?;
    Ok(builder.entries)
}

struct Builder<'a> {
    source: &'a Source,
    entries: Vec<Entry>,
    /// The innermost node that is not finished, and how many such there are.
    open: u32,
    depth: usize,
    /// Where the last token ends.
    end: u32,
    macros: usize,
}

impl Builder<'_> {
    fn input(&self, tokens: &[Token]) -> Input {
        let mut input = Input::with_capacity(tokens.len());
        for (index, token) in tokens.iter().enumerate() {
            if token.kind == IDENT {
                let text = &self.source.text()[token.start as usize..token.end as usize];
                input.push_ident(SyntaxKind::from_contextual_keyword(text, EDITION).unwrap_or(IDENT), EDITION);
            } else {
                input.push(token.kind, EDITION);
                if tokens.get(index + 1).is_some_and(|next| next.start == token.end) {
                    input.was_joint();
                }
            }
        }
        input
    }

    /// Adds what the parser made of the first of these tokens, and says how many it used.
    fn add(&mut self, output: &Output, tokens: &[Token]) -> Result<usize, Problem> {
        let (mut used, mut steps) = (0, output.iter());
        while let Some(step) = steps.next() {
            let offset = tokens.get(used).map_or(self.source.text().len(), |token| token.start as usize);
            match step {
                Step::Enter { kind: TOKEN_TREE } if tokens.get(used).is_some_and(|token| token.width > 0) => {
                    let group = &tokens[used..=used + tokens[used].width as usize];
                    self.add_group(group)?;
                    used += group.len();
                    skip_node(&mut steps);
                }
                Step::Enter { .. } if self.depth > MAX_TREE_DEPTH => return Err(too_deep(self.source, offset)),
                Step::Enter { kind } => self.enter(kind, offset as u32),
                Step::Exit => self.exit(),
                Step::Token { kind, n_input_tokens } => {
                    used += usize::from(n_input_tokens);
                    self.leaf(Token { kind, start: offset as u32, ..tokens[used - 1] });
                }
                Step::FloatSplit { .. } => return Err(invalid(self.source, offset, "expected a field")),
                Step::Error { msg } => return Err(invalid(self.source, offset, msg)),
            }
        }
        Ok(used)
    }

    fn add_group(&mut self, group: &[Token]) -> Result<(), Problem> {
        self.enter(TOKEN_TREE, group[0].start);
        self.leaf(group[0]);
        self.macros += 1;
        let mut rest = &group[1..group.len() - 1];
        let is_code = self.macros <= MAX_MACRO_DEPTH;
        while !rest.is_empty() {
            let (mut piece, after) = rest.split_at(if is_code { piece_length(rest) } else { rest.len() });
            let mut failures = if is_code { 0 } else { MAX_ATTEMPTS };
            while let Some(&first) = piece.first() {
                let parsed = if failures < MAX_ATTEMPTS { self.parse_prefix(piece) } else { None };
                let used = match parsed {
                    Some(output) => self.add(&output, piece)?,
                    None if first.width > 0 && is_code => {
                        self.add_group(&piece[..=first.width as usize])?;
                        first.width as usize + 1
                    }
                    None => {
                        self.leaf(first);
                        1
                    }
                };
                // A long piece is read again for each part of it.
                failures += usize::from(used < 4 || piece.len() > 64 * used);
                piece = &piece[used..];
            }
            rest = after;
        }
        self.macros -= 1;
        self.leaf(group[group.len() - 1]);
        self.exit();
        Ok(())
    }

    fn parse_prefix(&self, tokens: &[Token]) -> Option<Output> {
        use PrefixEntryPoint::{Expr, Item, PatTop, Path, Stmt};
        let readings: &[PrefixEntryPoint] = match tokens[0].kind {
            COMMA | SEMICOLON | COLON | EQ | R_ANGLE | DOLLAR | DOT => return None,
            POUND | PUB_KW | FN_KW | IMPL_KW | STRUCT_KW | ENUM_KW | USE_KW | MOD_KW | TRAIT_KW | TYPE_KW => &[Item],
            CONST_KW | STATIC_KW | ASYNC_KW | UNSAFE_KW => &[Item, Expr],
            LET_KW => &[Stmt, Expr],
            IDENT if self.expects_pattern() => &[PatTop, Expr, Path],
            IDENT => &[Expr, PatTop, Path],
            _ => &[Expr, PatTop],
        };
        let input = self.input(tokens);
        readings.iter().map(|reading| reading.parse(&input)).find(|output| {
            output.iter().any(|step| matches!(step, Step::Token { .. }))
                && !output.iter().any(|step| matches!(step, Step::Error { .. } | Step::FloatSplit { .. }))
        })
    }

    /// Whether this is the second argument of `matches!` or of a macro named like it.
    fn expects_pattern(&self) -> bool {
        let group = self.entries[self.open as usize];
        self.source.text()[..group.start as usize].ends_with("matches!")
            && self.entries[self.entries.len() - 1].kind == COMMA
    }

    fn enter(&mut self, kind: SyntaxKind, start: u32) {
        let index = self.entries.len() as u32;
        self.entries.push(Entry { kind, start, end: start, parent: self.open, after: index + 1 });
        (self.open, self.depth) = (index, self.depth + 1);
    }

    fn exit(&mut self) {
        let after = self.entries.len() as u32;
        let entry = &mut self.entries[self.open as usize];
        // A node with no token ends where it starts, and takes the nodes around it that far.
        self.end = self.end.max(entry.start);
        (entry.end, entry.after) = (self.end, after);
        (self.open, self.depth) = (entry.parent, self.depth - 1);
    }

    fn leaf(&mut self, token: Token) {
        let Token { kind, start, end, .. } = token;
        self.entries.push(Entry { kind, start, end, parent: self.open, after: self.entries.len() as u32 + 1 });
        self.end = end;
    }
}

fn skip_node<'a>(steps: &mut impl Iterator<Item = Step<'a>>) {
    let mut depth = 1;
    while depth > 0 {
        match steps.next() {
            Some(Step::Enter { .. }) => depth += 1,
            Some(Step::Exit) | None => depth -= 1,
            Some(_) => {}
        }
    }
}

/// Up to and with the next separator that is not within brackets, generic arguments or a closure's parameters.
fn piece_length(tokens: &[Token]) -> usize {
    let (mut index, mut angles, mut in_parameters) = (0, 0_usize, false);
    while let Some(token) = tokens.get(index) {
        let previous = index.checked_sub(1).map(|before| tokens[before]);
        match token.kind {
            SEMICOLON => return index + 1,
            COMMA if angles == 0 && !in_parameters => return index + 1,
            L_ANGLE if previous.is_some_and(|previous| previous.end == token.start) => angles += 1,
            R_ANGLE => angles = angles.saturating_sub(1),
            PIPE => in_parameters = !in_parameters && previous.is_none_or(|previous| previous.kind == MOVE_KW),
            L_CURLY if tokens.get(index + token.width as usize + 1).is_some_and(|next| starts_item(next.kind)) => {
                return index + token.width as usize + 1;
            }
            _ => {}
        }
        index += token.width as usize + 1;
    }
    tokens.len()
}

fn starts_item(kind: SyntaxKind) -> bool {
    matches!(kind, POUND | PUB_KW | FN_KW | IMPL_KW | STRUCT_KW | ENUM_KW | MOD_KW | ASYNC_KW | LET_KW)
}
