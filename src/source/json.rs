//! JSON documents whose values know their place in the source.

use jsonc_parser::ast::Value;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::{Problem, Source};

/// Allows comments and trailing commas, as editors do in their configuration. `None` for an empty document.
pub fn parse_json<'a>(source: &Source, text: &'a str) -> Result<Option<Value<'a>>, Problem> {
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    match jsonc_parser::parse_to_ast(text, &CollectOptions::default(), &options) {
        Ok(parsed) => Ok(parsed.value),
        Err(error) => {
            let at = source.text().floor_char_boundary(error.range().start);
            Err(Problem::at(source, at, format!("not valid JSON: {}", error.kind())))
        }
    }
}
