//! Puts back the comments that fixes deleted along with code, so that no rule has to think of them.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::document::{Document, Line};
use crate::python::sdk::support_file::SCRIPT_COMMENT;
use crate::python::syntax::File;
use crate::tree::diff::Hunk;

/// Comments that start so are for a tool, and mean something else on another line.
const DIRECTIVES: [&str; 11] =
    ["type:", "noqa", "pyright:", "ty:", "pylint:", "pragma:", "nosec", "fmt:", "isort:", "ruff:", "mcp-migrate:"];

/// A comment of the old file that no changed file has any more.
pub struct Lost<'a> {
    text: &'a str,
    /// The logical line that it stood in, beside or above.
    line: usize,
    /// The code beside it, or else on the next line of text.
    subject: &'a str,
    /// If that line is an assignment: its start, with the `=`.
    target: Option<&'a str>,
}

/// For each pair of an old and a new file, what the old one lost. A comment may have moved to another file.
pub fn lost<'a>(pairs: &[(&'a File, &File)]) -> Vec<Vec<Lost<'a>>> {
    let mut moved: FxHashMap<&str, usize> = FxHashMap::default();
    let mut missing_by_file = Vec::new();
    for &(old, new) in pairs {
        let mut kept: FxHashMap<&str, usize> = FxHashMap::default();
        prose_comments(new).for_each(|(text, _)| *kept.entry(text).or_default() += 1);
        // Of equal comments, those beside the same code as before are the ones that stayed.
        let new_subjects =
            rustc_hash::FxHashSet::from_iter(prose_comments(new).map(|(text, at)| (text, subject(new, &at))));
        let (stayed, others): (Vec<_>, Vec<_>) =
            prose_comments(old).partition(|(text, at)| new_subjects.contains(&(*text, subject(old, at))));
        let mut missing = Vec::from_iter(stayed.into_iter().chain(others).filter(|(text, _)| !take(&mut kept, text)));
        missing.sort_by_key(|(_, at)| at.start);
        kept.into_iter().for_each(|(text, count)| *moved.entry(text).or_default() += count);
        missing_by_file.push((old, missing));
    }
    let lost_in = |(old, missing): (&'a File, Vec<(&'a str, Range<usize>)>)| {
        let gone = missing.into_iter().filter(|(text, _)| !take(&mut moved, text));
        let line_of = |at: usize| old.lines.logical.partition_point(|line| usize::from(line.range.end()) <= at);
        let target_of = |line: usize| {
            let code = &old.text()[old.lines.logical.get(line)?.range];
            code.split_inclusive(['=', '(', '\n']).next().filter(|start| start.ends_with('='))
        };
        let lost = |(text, at): (&'a str, Range<usize>)| {
            let line = line_of(at.start);
            Lost { text, line, subject: subject(old, &at), target: target_of(line) }
        };
        gone.map(lost).collect()
    };
    missing_by_file.into_iter().map(lost_in).collect()
}

fn take(counts: &mut FxHashMap<&str, usize>, text: &str) -> bool {
    counts.get_mut(text).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}

/// The comments that are written for people, without any directive after them.
fn prose_comments(file: &File) -> impl Iterator<Item = (&str, Range<usize>)> {
    // Fixes edit the requirements in a script's metadata, which is a block of comments.
    let mut is_metadata = false;
    file.lines.comments.iter().filter_map(move |&range| {
        let text = &file.text()[range];
        if text.starts_with("# ///") {
            is_metadata = text.trim_end() != "# ///";
        }
        let prose = without_directives(text);
        (!is_metadata && !prose.is_empty() && prose != SCRIPT_COMMENT).then(|| (prose, range.into()))
    })
}

pub fn without_directives(comment: &str) -> &str {
    let is_directive = |&at: &usize| DIRECTIVES.iter().any(|word| comment[at + 1..].trim_start().starts_with(word));
    let end = comment.match_indices('#').map(|(at, _)| at).find(is_directive);
    comment[..end.unwrap_or(comment.len())].trim_end()
}

fn subject<'a>(file: &'a File, comment: &Range<usize>) -> &'a str {
    let text = file.text();
    let beside = text[file.source.line_at(comment.start).start..comment.start].trim();
    let below = || text[comment.end..].lines().map(str::trim).find(|line| !line.starts_with('#') && !line.is_empty());
    let code = if beside.is_empty() { below().unwrap_or_default() } else { beside };
    code.trim_end_matches(',')
}

/// Each goes above the code that it was about, if a fix wrote that elsewhere in the file, and else where it was.
pub fn restore(lost: &[Lost], new: &mut Document, hunks: &[Hunk]) {
    for comment in lost {
        let mut changed = hunks.iter().flat_map(|hunk| hunk.new.clone());
        let is_telling = comment.subject.contains(char::is_alphabetic);
        let with_subject = changed.find(|&index| is_telling && new.lines[index].code.contains(comment.subject));
        let own_hunk = hunks.iter().find(|hunk| hunk.old.contains(&comment.line));
        let same_assignment = own_hunk.zip(comment.target).and_then(|(hunk, target)| {
            hunk.new.clone().find(|&index| new.lines[index].code.trim_start().starts_with(target))
        });
        let index = with_subject.or(same_assignment).unwrap_or_else(|| new_index(comment.line, hunks));
        match new.lines.get_mut(index) {
            Some(line) => add(line, comment),
            None => new.tail = format!("{}\n{}\n", new.tail.trim_end(), comment.text).into(),
        }
    }
}

fn add(line: &mut Line, comment: &Lost) {
    // A line of text that holds the subject alone may still be inside a string, if the code has any of several lines.
    let has_long_string = line.code.contains("\"\"\"") || line.code.contains("'''") || line.code.contains("\\\n");
    let is_subject = |text: &&str| text.trim().trim_end_matches(',') == comment.subject;
    match line.code.lines().skip(1).find(is_subject).filter(|_| !has_long_string) {
        Some(own_line) => {
            let indentation = &own_line[..own_line.len() - own_line.trim_start().len()];
            let commented = format!("\n{indentation}{}\n{own_line}", comment.text);
            line.code = line.code.replacen(&format!("\n{own_line}"), &commented, 1).into();
        }
        None => line.add_comment_above(comment.text),
    }
}

/// The line of the new document that stands where this one of the old document stood.
fn new_index(old_index: usize, hunks: &[Hunk]) -> usize {
    match hunks[..hunks.partition_point(|hunk| hunk.old.start <= old_index)].last() {
        Some(hunk) if old_index < hunk.old.end => {
            hunk.new.start + (old_index - hunk.old.start).min(hunk.new.len().saturating_sub(1))
        }
        Some(hunk) => hunk.new.end + (old_index - hunk.old.end),
        None => old_index,
    }
}
