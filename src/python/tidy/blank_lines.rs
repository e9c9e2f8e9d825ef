//! The blank lines around changed code, as ruff and black want them.

use std::ops::{Range, RangeInclusive};

use super::document::{Document, Line};
use crate::tree::diff::Hunk;

pub fn adjust(old: &Document, new: &mut Document, hunks: &[Hunk]) {
    for hunk in hunks {
        let is_line_for_line = hunk.old.len() == hunk.new.len();
        let was_regular = || gaps(old, &hunk.old).all(|index| regular_gap(&old.lines, index) == old.lines[index].above);
        if is_line_for_line && !was_regular() {
            continue;
        }
        for index in gaps(new, &hunk.new) {
            if !is_line_for_line && follows_imports(&new.lines, index) && hunk.new.contains(&index) {
                // A formatter allows two blank lines here, and isort only before a definition.
                new.lines[index].above = new.lines[index].above.trim_start_matches('\n').to_owned().into();
            }
            new.lines[index].above = regular_gap(&new.lines, index).into();
        }
        if hunk.new.end == new.lines.len() && !is_line_for_line && new.tail.len() > 1 && new.tail.trim().is_empty() {
            new.tail = "\n".into();
        }
    }
}

/// The lines whose gap above touches these lines.
fn gaps(document: &Document, lines: &Range<usize>) -> Range<usize> {
    lines.start..document.lines.len().min(lines.end + 1)
}

fn follows_imports(lines: &[Line], index: usize) -> bool {
    index > 0 && lines[index - 1].is_import() && !lines[index].is_import() && lines[index - 1].indentation().is_empty()
}

/// What stands above a line, with as many blank lines as are allowed there.
fn regular_gap(lines: &[Line], index: usize) -> String {
    let line = &lines[index];
    let above = Vec::from_iter(line.above.split_inclusive('\n'));
    let is_blank = |text: &&str| text.trim().is_empty();
    // Comments that are indented further end the block before.
    let is_deeper = |text: &&str| !is_blank(text) && text.len() - text.trim_start().len() > line.indentation().len();
    let after_block = above.iter().rposition(is_deeper).map_or(0, |last| last + 1);
    // Comments that touch the code before, and not the code after, belong to the former.
    let first_blank = above[after_block..].iter().position(is_blank);
    let is_fixed_to_start = index == 0 || lines[index - 1].is_import() || lines[index - 1].opens_block;
    let start = after_block + first_blank.filter(|_| !is_fixed_to_start).unwrap_or(0);
    let count = above[start..].iter().copied().take_while(is_blank).count();
    let allowed = allowed_blank_lines(lines, index);
    let wanted = count.clamp(*allowed.start(), *allowed.end());
    [above[..start].concat(), "\n".repeat(wanted), above[start + count..].concat()].concat()
}

fn allowed_blank_lines(lines: &[Line], index: usize) -> RangeInclusive<usize> {
    let line = &lines[index];
    let Some(previous) = lines[..index].last() else { return 0..=0 };
    let most = if line.indentation().is_empty() { 2 } else { 1 };
    let starts_definition = line.is_definition() || line.is_decorator();
    let is_beside = previous.indentation() == line.indentation();
    let is_clause = line.opens_block && matches!(line.first_word(), "elif" | "else" | "except" | "finally" | "case");
    let follows_stub = previous.first_word() == "def" && previous.code.ends_with("...");
    let opens_module_or_class = |at: usize| at == 0 || lines[at - 1].first_word() == "class";
    if previous.is_decorator() {
        0..=0
    } else if previous.opens_block && previous.is_definition() {
        0..=1
    } else if previous.opens_block {
        let count = usize::from(starts_definition && !line.has_comment_above());
        count..=count
    } else if is_clause {
        usize::from(follows_definition(lines, index))..=most
    } else if starts_definition && follows_stub && is_beside {
        0..=most
    } else if starts_definition || follows_definition(lines, index) {
        most..=most
    } else if is_beside && previous.is_import() && (!line.is_import() || line.has_comment_above()) {
        1..=most
    } else if is_beside && previous.is_docstring() && opens_module_or_class(index - 1) {
        1..=1
    } else {
        0..=most
    }
}

/// Does a function or a class end just before this line?
fn follows_definition(lines: &[Line], index: usize) -> bool {
    let own_depth = lines[index].indentation().len();
    let mut depth = usize::MAX;
    for earlier in lines[..index].iter().rev() {
        let earlier_depth = earlier.indentation().len();
        if earlier_depth < depth && earlier_depth >= own_depth && earlier.is_definition() {
            return true;
        }
        depth = depth.min(earlier_depth);
        if depth <= own_depth {
            break;
        }
    }
    false
}
