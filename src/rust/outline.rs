//! The comments, statements and strings of a Rust file.

use ra_ap_parser::{Edition, LexedStr, SyntaxKind, T};

use crate::source::Source;
use crate::source::outline::{Outline, OutlineBuilder};

/// A statement is what `#[allow]` would cover there: a statement, an item, a field or a match arm, with its blocks.
/// Tokens are enough to tell, and work inside macros too.
pub fn outline(source: &Source) -> Outline {
    let tokens = LexedStr::new(Edition::CURRENT, source.text());
    let mut outline = OutlineBuilder::new(source);
    let mut brackets = Vec::new();
    // The last token ends its statement, unless the next one carries it on.
    let mut may_end = false;
    for index in (0..tokens.len()).filter(|&index| tokens.kind(index) != SyntaxKind::WHITESPACE) {
        let (kind, range) = (tokens.kind(index), tokens.text_range(index));
        if kind == SyntaxKind::COMMENT {
            outline.comment(range);
            continue;
        }
        if may_end && outline.starts_line(range.start) && !matches!(kind, T![else] | T![.] | T![?] | T!['{']) {
            outline.end_statement();
        }
        if matches!(kind, T!['}'] | T![')'] | T![']']) && brackets.pop() == Some(T!['{']) {
            outline.close_block();
        }
        match kind {
            SyntaxKind::STRING | SyntaxKind::BYTE_STRING | SyntaxKind::C_STRING => outline.string(range),
            _ => outline.code(range),
        }
        if matches!(kind, T!['{'] | T!['('] | T!['[']) {
            brackets.push(kind);
        }
        if kind == T!['{'] {
            outline.open_block();
        }
        may_end = matches!(kind, T![;] | T![,] | T!['}']) && brackets.last().is_none_or(|&open| open == T!['{']);
    }
    outline.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rust::syntax::File;
    use crate::tree::Tree;

    #[test]
    fn a_parse_leaves_the_strings_and_comments_that_the_outline_has() {
        let text = "/// one\nfn run() {\n    print!(\"two\", r#\"three\"#, b\"four\", c\"five\"); /* six */\n}\n";
        let source = Source::new("lib.rs", text);
        File::parse(&source).unwrap();
        let literals = source.literals.get().unwrap();
        assert_eq!(*literals, outline(&source).into_literals());
        assert_eq!([literals.comments.len(), literals.strings.len()], [2, 4]);
    }
}
