//! Adds to and removes from a list whose items are separated by commas. Comments stay where they are.

use super::layout::starts_line;
use crate::finding::{Edit, Location};

/// Adds items after the last one, each on a line of its own if that has one.
pub fn addition(last: Location, items: impl IntoIterator<Item = impl AsRef<str>>) -> Edit {
    let (source, start) = (&last.source, last.range.start);
    let gap = if starts_line(source, start) { format!("\n{}", source.indentation_at(start)) } else { " ".to_owned() };
    let added: String = items.into_iter().map(|item| format!(",{gap}{}", item.as_ref())).collect();
    last.insert_after(added)
}

/// Removes an item with the comma after it, and with its lines if nothing else is on them.
pub fn removal(item: &Location) -> Edit {
    let (source, text) = (&item.source, item.source.text());
    let line_end = source.line_at(item.range.end).end;
    let after = text[item.range.end..line_end].trim_start();
    let kept = after.strip_prefix(',').map_or(after, str::trim_start);
    let range = if kept.is_empty() && starts_line(source, item.range.start) {
        source.line_at(item.range.start).start..text.len().min(line_end + 1)
    } else {
        item.range.start..line_end - kept.len()
    };
    source.at(range).delete()
}

/// Like [`removal`], but the last item of a line takes the comma before it. Two such edits of one list may overlap.
pub fn removal_without_trailing_comma(item: &Location) -> Edit {
    let (source, text) = (&item.source, item.source.text());
    let has_own_comma = text[item.range.end..].trim_start_matches([' ', '\t']).starts_with(',');
    match text[..item.range.start].trim_end_matches([' ', '\t']).strip_suffix(',') {
        Some(before) if !has_own_comma => source.at(before.len()..item.range.end).delete(),
        _ => removal(item),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    /// The text after an edit of its item `b`.
    fn edited(text: &str, edit: impl Fn(Location) -> Edit) -> String {
        let source = Source::new("list", text);
        let start = text.find('b').unwrap();
        let edit = edit(source.at(start..start + 1));
        source.edited([(edit.location.range, edit.text.as_str())]).text().to_owned()
    }

    #[test]
    fn an_added_item_is_laid_out_like_the_last() {
        let add = |last| addition(last, ["c"]);
        assert_eq!(edited("[a, b]", add), "[a, b, c]");
        assert_eq!(edited("[\n\ta,\n\tb,\n]", add), "[\n\ta,\n\tb,\n\tc,\n]");
    }

    #[test]
    fn a_removed_item_takes_one_comma_and_no_comment() {
        let remove = |item: Location| removal_without_trailing_comma(&item);
        assert_eq!(edited("[a, b, c]", remove), "[a, c]");
        assert_eq!(edited("[a, b]", remove), "[a]");
        assert_eq!(edited("[\n  a,\n  b,\n]", remove), "[\n  a,\n]");
        assert_eq!(edited("[\n  b, # why\n]", remove), "[\n  # why\n]");
    }
}
