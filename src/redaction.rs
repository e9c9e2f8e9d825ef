//! What may be shown of the user's files. Logs are kept and baselines are committed, and any value may be a credential.
//!
//! So values are hidden, without a guess at which are secret. Of source code that is every string and comment. Of a
//! manifest or launch file it is all but the words that a finding marks.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::finding::{Finding, Location};
use crate::source::Source;
use crate::{languages, launch};

pub const ELLIPSIS: &str = "…";

/// Remembers what is hidden in each file, since finding out means reading its tokens.
#[derive(Default)]
pub struct Redactor {
    /// By the source's address, which holding the source keeps unique. `None` for a file that is not source code.
    values: FxHashMap<usize, (Arc<Source>, Option<Ranges>)>,
}

type Ranges = Vec<Range<usize>>;

/// Some lines of a file, with the parts that are not to be shown.
pub struct Redacted<'a> {
    source: &'a Source,
    /// In order, and apart.
    hidden: Vec<Range<usize>>,
}

impl Redactor {
    /// Reads these files at once, on all cores.
    pub fn prepared_for<'a>(sources: impl Iterator<Item = &'a Arc<Source>>) -> Self {
        let distinct: FxHashMap<_, _> = sources.map(|source| (Arc::as_ptr(source).addr(), source)).collect();
        let read =
            |(address, source): (usize, &Arc<Source>)| (address, (Arc::clone(source), strings_and_comments(source)));
        Self { values: distinct.into_par_iter().map(read).collect() }
    }

    /// Is there anything to see of this file but the marked places?
    pub fn shows_context(&mut self, source: &Arc<Source>) -> bool {
        !source.is_file() || self.values_in(source).is_some()
    }

    /// `lines` of a file in which `marks` are underlined. A string is shown if `finding` quotes it anyway.
    pub fn lines<'a>(
        &mut self,
        source: &'a Arc<Source>,
        lines: Range<usize>,
        marks: &[Range<usize>],
        finding: Option<&Finding>,
    ) -> Redacted<'a> {
        if !source.is_file() {
            return Redacted { source, hidden: Vec::new() };
        }
        let Some(values) = self.values_in(source) else {
            return Redacted { source, hidden: all_but_marks(source.text(), lines, marks) };
        };
        let first = values.partition_point(|value| value.end <= lines.start);
        let within = values[first..].iter().take_while(|value| value.start < lines.end);
        let is_quoted =
            |value: &Range<usize>| finding.is_some_and(|finding| quotes(finding, &source.text()[value.clone()]));
        Redacted { source, hidden: within.filter(|value| !is_quoted(value)).cloned().collect() }
    }

    /// The text of one place.
    pub fn place(&mut self, location: &Location, finding: Option<&Finding>) -> String {
        let range = &location.range;
        self.lines(&location.source, range.clone(), std::slice::from_ref(range), finding).text(range.clone())
    }

    fn values_in(&mut self, source: &Arc<Source>) -> Option<&[Range<usize>]> {
        let entry = self.values.entry(Arc::as_ptr(source).addr());
        entry.or_insert_with(|| (Arc::clone(source), strings_and_comments(source))).1.as_deref()
    }
}

impl Redacted<'_> {
    /// The text of a range, with an ellipsis for what is hidden on each line.
    pub fn text(&self, range: Range<usize>) -> String {
        let text = self.source.text();
        let (mut shown, mut done) = (String::new(), range.start);
        for hidden in self.hidden.iter().filter(|hidden| hidden.start < range.end && range.start < hidden.end) {
            let (start, end) = (hidden.start.max(done), hidden.end.min(range.end));
            shown += &text[done..start];
            for line in text[start..end].split_inclusive('\n') {
                let (indented, trimmed) = (line.trim_start(), line.trim());
                shown += &line[..line.len() - indented.len()];
                shown += if trimmed.is_empty() { "" } else { ELLIPSIS };
                shown += &indented[trimmed.len()..];
            }
            done = end;
        }
        shown + &text[done..range.end]
    }
}

fn strings_and_comments(source: &Source) -> Option<Vec<Range<usize>>> {
    let literals = source.literals.get().cloned().or_else(|| Some(languages::outline(source)?.into_literals()))?;
    let without_opener = |comment: Range<usize>| {
        let body = source.text()[comment.clone()].trim_start_matches(['#', '/', '*', '!']);
        comment.end - body.len()..comment.end
    };
    let mut values = literals.strings;
    values.extend(literals.comments.into_iter().map(without_opener));
    values.sort_unstable_by_key(|value| value.start);
    Some(values)
}

/// A marked place that spans lines is a whole entry or command, and only its first line is shown.
fn all_but_marks(text: &str, lines: Range<usize>, marks: &[Range<usize>]) -> Vec<Range<usize>> {
    let mut marks = marks.to_vec();
    marks.sort_unstable_by_key(|mark| mark.start);
    let (mut hidden, mut done) = (Vec::new(), lines.start);
    for mark in marks {
        let start = mark.start.max(done);
        let marked = text[start..mark.end.max(start)].split('\n').next().unwrap_or_default();
        hidden.push(done..start);
        for url in urls(marked) {
            let private = [url.user, url.path.start..url.query.end];
            hidden.extend(private.map(|part| start + part.start..start + part.end));
        }
        done = start + marked.len();
    }
    hidden.push(done..lines.end.max(done));
    hidden.retain(|range| !range.is_empty());
    hidden
}

fn quotes(finding: &Finding, value: &str) -> bool {
    let mut spans = finding.message.split('`').skip(1).step_by(2);
    !value.contains("://") && spans.any(|span| span.trim_matches(['"', '\'']) == value)
}

/// A message without the user, password and query of any URL in it.
pub fn without_url_credentials(text: &str) -> String {
    let (mut shown, mut done) = (String::new(), 0);
    for part in urls(text).flat_map(|url| [url.user, url.query]).filter(|part| !part.is_empty()) {
        shown.extend([&text[done..part.start], ELLIPSIS]);
        done = part.end;
    }
    shown + &text[done..]
}

/// The parts of a URL in which credentials are passed, without the characters that set them off.
struct Url {
    user: Range<usize>,
    path: Range<usize>,
    query: Range<usize>,
}

fn urls(text: &str) -> impl Iterator<Item = Url> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let start = done + text[done..].find("://")? + "://".len();
        let url = text[start..].split(|next: char| next.is_whitespace() || "\"'`".contains(next)).next()?;
        let end = start + url.len();
        let query = url.find(['?', '#']).map_or(end, |at| start + at + 1);
        // A password may hold a slash that should have been escaped, and a git URL ends in `@revision`.
        let first_at = text[start..query].find('@').map_or(start, |at| start + at);
        let path = text[first_at..query].find('/').map_or(query, |at| first_at + at + 1);
        let has_user = first_at > start && (path < query || !text[start..first_at].contains('/'));
        let url = if has_user {
            let user_end = text[start..path].rfind('@').map_or(first_at, |at| start + at);
            Url { user: start..user_end, path: path..query, query: query..end }
        } else {
            let path = text[start..query].find('/').map_or(query, |at| start + at + 1);
            Url { user: start..start, path: path..query, query: query..end }
        };
        done = end;
        Some(url)
    })
}

const CREDENTIAL_WORDS: [&str; 9] = ["auth", "bearer", "credential", "key", "pass", "pat", "pwd", "secret", "token"];
const MIN_CREDENTIAL_BYTES: usize = 6;

/// For patches and edits, which are of no use with their values hidden: does this line have the look of a credential?
/// That is a URL with a user or a query, or a literal value after a name such as `token`.
pub fn looks_secret(path: &Path, line: &str) -> bool {
    if urls(line).any(|url| !url.user.is_empty() || line[url.query].contains('=')) {
        return true;
    }
    let mut words = line.split(|next: char| !next.is_alphanumeric());
    let is_telling = |word: &&str| {
        let word = word.to_ascii_lowercase();
        CREDENTIAL_WORDS.iter().any(|known| word.ends_with(known) || (known.len() > 3 && word.starts_with(known)))
    };
    let Some(name) = words.find(is_telling) else { return false };
    let after_name = &line[name.as_ptr().addr() - line.as_ptr().addr() + name.len()..];
    let after_name = after_name.trim_start_matches(|next: char| next.is_alphanumeric() || "_-".contains(next));
    let value = after_name.trim_start_matches([' ', '\t', '"', '\'', ':', '=', ',']);
    let separator_bytes = after_name.len() - value.len();
    let value = value.strip_prefix("Bearer ").or(value.strip_prefix("Basic ")).unwrap_or(value);
    let literal = value.split(|next: char| next.is_whitespace() || "\"',".contains(next)).next().unwrap_or_default();
    let is_computed = literal.contains(['$', '(', '[', '{', '<', ')']);
    let separator = &after_name[..separator_bytes];
    // In source code, a bare word after a name is a variable or a type.
    let is_assigned = if launch::is_launch_file(path) {
        !separator.is_empty()
    } else {
        separator.contains(['=', ':']) && separator.ends_with(['"', '\''])
    };
    is_assigned && literal.len() >= MIN_CREDENTIAL_BYTES && !is_computed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_in_a_message_loses_its_user_and_query() {
        for (text, shown) in [
            ("`https://ann:pw@host/a?k=v` and more", "`https://…@host/a?…` and more"),
            ("git+https://host/sdk.git@v1.9", "git+https://host/sdk.git@v1.9"),
            ("git+https://ann:p/w@host/sdk.git@v1.9", "git+https://…@host/sdk.git@v1.9"),
            ("redis://:p@ss@host", "redis://…@host"),
            ("see https://example.com/guide", "see https://example.com/guide"),
        ] {
            assert_eq!(without_url_credentials(text), shown);
        }
    }

    #[test]
    fn a_line_looks_secret_by_a_literal_after_a_telling_name() {
        for line in ["ENV API_KEY=abcdef", r#""Authorization": "Bearer abcdef""#, r#""--token", "abcdef""#, "x://a:b@c"]
        {
            assert!(looks_secret(Path::new("Dockerfile"), line), "{line}");
        }
        for line in ["ENV API_KEY=$KEY", "token = read_token()", "ENV PATH=/usr/bin", "https://example.com/a", "pass"] {
            assert!(!looks_secret(Path::new("Dockerfile"), line), "{line}");
        }
    }
}
