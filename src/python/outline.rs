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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::python::syntax::File;

    #[test]
    fn a_file_that_only_parses_as_python_is_not_taken_for_code() {
        let source = Source::new("requirements.txt", "mcp\n");
        File::parse(&source).unwrap();
        assert_eq!(source.literals.get(), None);
    }

    #[test]
    fn a_parse_leaves_the_strings_and_comments_that_the_outline_has() {
        let text = "# one\nrun(b'two', r\"three\", f'four{x!r:>{\"five\"}}', t'six', '''seven\n''')  # eight\n";
        let source = Source::new("server.py", text);
        File::parse(&source).unwrap();
        let literals = source.literals.get().unwrap();
        assert_eq!(*literals, outline(&source).unwrap().into_literals());
        let strings = Vec::from_iter(literals.strings.iter().map(|range| &text[range.clone()]));
        assert_eq!(strings, ["two", "three", "four", ">", "five", "six", "seven\n"]);
    }
}
