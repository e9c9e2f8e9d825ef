//! The SDK's name where no reader looks, such as in a shell variable, a computed list or a document.

use std::path::Path;
use std::sync::Arc;

use memchr::memmem;

use super::importers::{Files, is_test};
use super::kind::Kind;
use super::list::Manifests;
use super::requirement::Requirement;
use crate::launch;
use crate::project::{Project, lowercase_name};
use crate::python::syntax::{self, File, Node};
use crate::source::Source;
use crate::source::lines::content;

const MAX_REQUIREMENT_BYTES: usize = 100;
/// Each mention is compared with its whole line, which in generated files can be the whole file.
const MAX_LINE_BYTES: usize = 10_000;
const INSTALL_WORDS: [&str; 4] = ["install ", "--with", "--from", " add "];
const PRINT_CALLS: [&str; 3] = ["print(", "console.", "Error("];
/// The functions of Python that run a command line.
const RUNNERS: [&str; 8] = ["system", "popen", "Popen", "run", "call", "check_call", "check_output", "getoutput"];
/// Documents that tell of the past.
const HISTORIES: [&str; 6] = ["change", "history", "news", "release", "migrat", "upgrad"];

/// A word that starts with `mcp` or `fastmcp`, outside comments.
pub struct Mention {
    pub start: usize,
    /// False in a document, or in a command that only prints it.
    pub is_in_force: bool,
}

/// A version bound on the SDK or on `fastmcp`.
pub struct Bound {
    pub requirement: Requirement,
    /// False if it may be mere text.
    pub is_installed: bool,
}

/// Those that are in no list that was read.
pub fn bounds(files: Files, manifests: &Manifests) -> Vec<Bound> {
    let listed = manifests.lists.iter().flat_map(|list| &list.requirements).filter(|listed| listed.is_sdk_or_fastmcp());
    let known = Vec::from_iter(listed.map(|listed| &listed.location));
    let mut bounds = Vec::new();
    for source in &manifests.mentioning {
        let kind = Kind::of_source(source);
        if matches!(kind, Some(Kind::Lock | Kind::Requirements)) || manifests.is_compiled(source.path()) {
            continue;
        }
        for mention in in_text(files.project, source) {
            let Some(requirement) = bound_at(source, mention.start) else { continue };
            if known.iter().any(|place| place.source.path() == source.path() && place.range.contains(&mention.start)) {
                continue;
            }
            let is_installed = match kind {
                Some(Kind::Python | Kind::SetupPy) => is_installed_by_python(files, &requirement),
                Some(Kind::Launch(launch::Kind::Script | launch::Kind::Dockerfile)) => Some(true),
                _ => Some(is_whole_value(&requirement) || is_in_install_command(&requirement)),
            };
            let bound = |is_installed| Bound { requirement, is_installed: is_installed && mention.is_in_force };
            bounds.extend(is_installed.map(bound));
        }
    }
    bounds
}

pub fn in_text(project: &Project, source: &Source) -> Vec<Mention> {
    let text = source.text();
    let names = memmem::find_iter(text.as_bytes(), "mcp");
    let starts = names.map(|at| text[..at].strip_suffix("fast").map_or(at, str::len));
    let is_word_start =
        |&at: &usize| !text[..at].ends_with(|last: char| last.is_alphanumeric() || "-_./@".contains(last));
    let mut starts = starts.filter(is_word_start).peekable();
    if starts.peek().is_none() {
        return Vec::new();
    }
    let is_document = is_document(project, source.path());
    if is_document && HISTORIES.iter().any(|word| lowercase_name(source.path()).contains(word)) {
        return Vec::new();
    }
    let may_be_notes = may_be_notes(source.path());
    let mention = |start: usize| {
        let line = Some(source.line_at(start)).filter(|line| line.len() <= MAX_LINE_BYTES)?;
        let before = &text[line.start..start];
        let is_comment = !content(text, line).contains(&start) || before.trim_start().starts_with("//");
        let command = before.rsplit(['&', '|']).next().unwrap_or(before);
        let is_printed =
            command.split_whitespace().any(launch::is_printer) || PRINT_CALLS.iter().any(|call| command.contains(call));
        // Such a file may also be a list of packages, whose lines start with their names.
        let is_sentence = may_be_notes && !before.is_empty();
        (!is_comment).then_some(Mention { start, is_in_force: !is_document && !is_printed && !is_sentence })
    };
    starts.filter_map(mention).collect()
}

/// Written for a reader, or as data for a test.
pub fn is_document(project: &Project, path: &Path) -> bool {
    let is_prose = launch::Kind::by_extension(path) == Some(launch::Kind::Document);
    matches!(Kind::of(path), Some(Kind::Python) | None) && (is_prose || is_test(project, path))
}

/// As `notes.txt` and `INSTALL` are.
fn may_be_notes(path: &Path) -> bool {
    let is_in_capitals = path.file_name().is_some_and(|name| name == name.to_ascii_uppercase());
    Kind::of(path).is_none() && path.extension().map_or(is_in_capitals, |extension| extension == "txt")
}

fn bound_at(source: &Arc<Source>, start: usize) -> Option<Requirement> {
    let text = source.text();
    let rest = &text[start..text.floor_char_boundary(start + MAX_REQUIREMENT_BYTES)];
    let is_operator = |next: char| "<>=~!,".contains(next);
    let is_part = |&(at, next): &(usize, char)| match next {
        ' ' => rest[..at].ends_with(is_operator) || rest[at + 1..].starts_with(is_operator),
        _ => next.is_ascii_alphanumeric() || is_operator(next) || "-_[].*".contains(next),
    };
    // A comma may also start the next package, or the rest of a sentence.
    let ends_list = |&(at, next): &(usize, char)| {
        next == ','
            && !rest[at + 1..].trim_start().starts_with(is_operator)
            && rest[..at].contains(is_operator)
            && rest[..at].matches('[').count() == rest[..at].matches(']').count()
    };
    let end = rest.char_indices().find(|place| !is_part(place) || ends_list(place)).map_or(rest.len(), |(at, _)| at);
    let word = rest[..end].trim_end_matches([' ', ',', '.', ']']);
    if !word.contains(['<', '>', '~']) && !word.contains("==") {
        return None;
    }
    let requirement = Requirement::at(source.at(start..start + word.len()))?;
    (requirement.is_sdk_or_fastmcp() && requirement.frozen.is_none()).then_some(requirement)
}

/// As in `SDK = "mcp<2"` and `- mcp<2`, and not within a sentence.
fn is_whole_value(Requirement { location, .. }: &Requirement) -> bool {
    let line = location.source.line_at(location.range.start);
    let text = location.source.text();
    let before = text[line.start..location.range.start].trim_end();
    let after = text[content(text, location.range.end..line.end)].trim_start();
    let opens = before.is_empty() || before.ends_with(['"', '\'', '=', ':', '-', '[', ',']);
    opens && (after.is_empty() || after.starts_with(['"', '\'', ';', ',', ']', '\\']))
}

fn is_in_install_command(Requirement { location, .. }: &Requirement) -> bool {
    let line = location.source.line_at(location.range.start);
    let before = &location.source.text()[line.start..location.range.start];
    INSTALL_WORDS.iter().any(|word| before.contains(word))
}

/// `None` for a docstring, and for code that only looks like a bound, as `mcp == 1` does.
fn is_installed_by_python(files: Files, requirement: &Requirement) -> Option<bool> {
    let file = (files.parse)(&requirement.location.source).ok()?;
    let start = requirement.location.range.start;
    let string = string_at(&file, start)?;
    let starts_string = file.text()[string.start()..start].trim_start_matches(char::is_alphabetic).len() == 1;
    let is_command = is_in_install_command(requirement) && is_run(string);
    Some(is_command || (starts_string && is_whole_value(requirement)))
}

/// The string literal that holds an offset, unless it is a docstring.
pub fn string_at(file: &File, offset: usize) -> Option<Node<'_>> {
    let mut strings = file.all(syntax::Kind::String).chain(file.all(syntax::Kind::FString));
    strings.find(|string| string.range().contains(&offset)).filter(|string| !string.parent().is_docstring())
}

fn is_run(string: Node) -> bool {
    let assigned = string.assigned_to().filter(|target| target.is(syntax::Kind::Name));
    let mut uses = assigned.into_iter().flat_map(Node::reads).chain([string]);
    uses.any(|used| used.local_ancestors().any(|outer| RUNNERS.contains(&outer.callee_name())))
}
