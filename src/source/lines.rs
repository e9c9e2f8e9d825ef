//! Lines and quoted strings, for the formats that have no parser of their own.

use std::ops::Range;

use super::Location;

/// The lines in a range of the text, without their ends.
pub fn lines(text: &str, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    text[range.clone()].split_inclusive('\n').scan(range.start, |next, line| {
        let start = std::mem::replace(next, *next + line.len());
        Some(start..start + line.trim_end_matches('\n').len())
    })
}

/// The range without surrounding whitespace or a comment, which starts at a `#` after whitespace.
pub fn content(text: &str, range: Range<usize>) -> Range<usize> {
    let line = text[range.clone()].trim_start();
    let start = range.end - line.len();
    let is_comment = |&at: &usize| at == 0 || line[..at].ends_with(char::is_whitespace);
    let end = line.match_indices('#').map(|(at, _)| at).find(is_comment).unwrap_or(line.len());
    start..start + line[..end].trim_end().len()
}

/// What lies between the quotes of a string literal on one line.
pub fn unquoted(literal: &Location) -> Option<Location> {
    let text = literal.text();
    let prefix = text.find(['"', '\'']).filter(|_| !text.contains('\n'))?;
    let quote = &text[prefix..=prefix];
    let is_triple = text.len() - prefix >= 6 && text[prefix..].starts_with(&quote.repeat(3));
    let width = if is_triple { 3 } else { 1 };
    let inside = literal.range.start + prefix + width..literal.range.end - width;
    (inside.start <= inside.end && text.ends_with(&quote.repeat(width))).then(|| literal.source.at(inside))
}
