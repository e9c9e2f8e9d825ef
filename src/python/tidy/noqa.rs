//! Takes back the `noqa` that excused the size of a function, once fixes have made that function small enough.

use super::document::Document;
use crate::python::style::{SIZE_RULES, Settings, SizeRule};
use crate::python::syntax::{File, Kind, Node};

/// The rule that reports a `noqa` with nothing to excuse.
const UNUSED_NOQA: &str = "RUF100";

pub fn drop_needless(settings: &Settings, old_file: &File, new_file: &File, new: &mut Document) {
    if !settings.lints.has(UNUSED_NOQA) {
        return;
    }
    for function in new_file.all(Kind::Function) {
        let name_start = function.name_location().range.start;
        let Some(comment) = comment_on_line(new_file, name_start) else { continue };
        let old_namesakes = || old_file.named(function.name()).filter(|namesake| namesake.is(Kind::Function));
        let has_shrunk = |(rule, limit): &(&SizeRule, Option<usize>)| {
            let is_too_large = |function: Node| (rule.size_of)(function) > limit.unwrap_or(rule.default_limit);
            !is_too_large(function) && old_namesakes().any(is_too_large)
        };
        let needless = SIZE_RULES.iter().zip(settings.size_limits).filter(has_shrunk);
        let kept = needless.fold(comment.to_owned(), |comment, (rule, _)| without_code(&comment, rule.code));
        if kept != comment {
            let index = new_file.lines.logical.partition_point(|line| usize::from(line.range.end()) <= name_start);
            let line = &mut new.lines[index];
            let Some((before, after)) = line.code.split_once(comment) else { continue };
            line.code = [if kept.is_empty() { before.trim_end() } else { before }, &kept, after].concat().into();
        }
    }
}

fn comment_on_line(file: &File, offset: usize) -> Option<&str> {
    let comments = &file.lines.comments;
    let comment = comments.get(comments.partition_point(|comment| usize::from(comment.start()) < offset))?;
    (!file.text()[offset..comment.start().into()].contains('\n')).then(|| &file.text()[*comment])
}

/// With its last code the `noqa` goes too, unless a reason follows it.
fn without_code(comment: &str, code: &str) -> String {
    let Some((before, rest)) = comment.split_once("# noqa:") else { return comment.to_owned() };
    let is_in_list = |letter: char| letter.is_ascii_uppercase() || letter.is_ascii_digit() || ", ".contains(letter);
    let (list, after) = rest.split_at(rest.find(|letter| !is_in_list(letter)).unwrap_or(rest.len()));
    let (removed, kept): (Vec<_>, Vec<_>) = list.split(',').map(str::trim).partition(|&listed| listed == code);
    let gap = &list[list.trim_end().len()..];
    match (removed.is_empty(), kept.is_empty()) {
        (true, _) => comment.to_owned(),
        (false, false) => format!("{before}# noqa: {}{gap}{after}", kept.join(", ")),
        (false, true) if after.is_empty() || after.starts_with('#') => format!("{before}{after}").trim_end().to_owned(),
        (false, true) => format!("{before}# {}", after.trim_start_matches(['-', ' '])),
    }
}
