//! Groups the differences between the two servers, and turns those that the user must see to into findings.

use std::ops::Range;

use serde::Serialize;
use serde_json::Value;

use super::Verified;
use super::accepted::Accepted;
use super::side::Side;
use crate::finding::{Finding, Location, Problem};
use crate::probe::Difference;
use crate::project::Project;
use crate::rule::Rule;
use crate::source::Source;

const MAX_NAMED: usize = 5;
const MAX_LABELS: usize = 3;
/// What stands before the name of a function, in the languages whose tools are named after one.
const DEFINING_WORDS: [&str; 2] = ["def", "fn"];
/// All that a client is told of a crash whose text is hidden.
const STOCK_ERRORS: [&str; 3] = ["Error executing tool", "Error calling tool", "Internal"];

/// A group of like differences, for the JSON output.
#[derive(Serialize)]
pub struct Entry {
    pub id: String,
    pub status: Status,
    /// Such as `the tool `lend``.
    pub subjects: Vec<String>,
    pub clients: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Differs,
    /// The fix makes this change on purpose.
    Intended,
    Accepted,
}

/// `checked` is what `check` says of the new version.
pub fn report(
    old: &Side,
    differences: &[Difference],
    is_http: bool,
    checked: &[Finding],
    verified: &mut Verified,
) -> Result<(), Problem> {
    let subject = &old.context.subject;
    // While `check` finds that the project's own messages are hidden, any hidden text may be one of them.
    let hides_only_crashes = is_http && checked.iter().all(|finding| finding.rule != Rule::HiddenException);
    let own_errors = (hides_only_crashes && !differences.is_empty())
        .then(|| subject.language.toolchain().own_error_texts(&old.project));
    let own_errors = own_errors.flatten();
    let is_intended =
        |difference: &Difference| own_errors.as_ref().is_some_and(|own| hides_crash_text(difference, own));

    let mut groups: Vec<(String, Vec<&Difference>)> = Vec::new();
    for difference in differences {
        let key = if is_intended(difference) { String::new() } else { signature(difference) };
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, group)) => group.push(difference),
            None => groups.push((key, vec![difference])),
        }
    }
    let mut accepted = Accepted::read(subject.root(), old.context.request.accept)?;
    for (key, group) in &groups {
        let mut subjects = Vec::from_iter(group.iter().map(|difference| difference.title()));
        subjects.dedup();
        let names = std::collections::BTreeSet::from_iter(group.iter().map(|difference| difference.name()));
        let id = format!("{:016x}", seahash::hash(format!("{names:?}{key}").as_bytes()))[..8].to_owned();
        let status = if is_intended(group[0]) {
            Status::Intended
        } else if accepted.includes(&id, &subjects[0]) {
            Status::Accepted
        } else {
            verified.findings.push(finding(&subject.project, group, &id, checked));
            Status::Differs
        };
        verified.facts.differences.push(Entry { id, status, subjects, clients: group[0].clients.clone() });
    }
    verified.notes.extend(accepted.save()?);
    Ok(())
}

/// Equal for differences that change the same places in the same way, whichever tool they are about.
fn signature(difference: &Difference) -> String {
    let name = difference.name();
    let without_name =
        |value: &Value| if name.is_empty() { value.to_string() } else { value.to_string().replace(name, "") };
    let changes = difference
        .changes()
        .into_iter()
        .map(|(place, old, new)| format!("{place} {} {}\n", without_name(old), without_name(new)));
    format!("{} {}\n{}", difference.kind(), difference.clients, String::from_iter(changes))
}

/// Whether a call failed in both versions, and all that the client is no longer told is the text of a crash.
fn hides_crash_text(difference: &Difference, own_errors: &[String]) -> bool {
    let [(place, Value::String(old), Value::String(new))] = &difference.changes()[..] else { return false };
    let is_error_text =
        place == "/error/message" || (place == "/content/0/text" && difference.after["isError"] == true);
    let said = new.strip_prefix(STOCK_ERRORS[0]).and_then(|rest| rest.trim_start().strip_prefix(difference.name()));
    let is_stock = said == Some("") || (said.is_none() && STOCK_ERRORS.iter().any(|start| new.starts_with(start)));
    // A failed request to another service keeps its status, and loses its URL.
    let mut numbers = new.split(|next: char| !next.is_ascii_digit());
    let keeps_status = old.contains("://") && numbers.any(|number| number.len() == 3 && old.contains(number));
    let loses_own_words = own_errors.iter().any(|words| old.contains(words) && !new.contains(words));
    is_error_text && (is_stock || keeps_status) && !loses_own_words
}

fn finding(project: &Project, group: &[&Difference], id: &str, checked: &[Finding]) -> Finding {
    let first = group[0];
    let mut message = first.message();
    if let [_, others @ ..] = group
        && !others.is_empty()
    {
        let mut named = Vec::from_iter(others.iter().take(MAX_NAMED).map(|other| other.title()));
        named.extend((others.len() > MAX_NAMED).then(|| format!("{} more", others.len() - MAX_NAMED)));
        message += &format!("; likewise {}", named.join(", "));
    }
    let definition = definition_of(project, first.name());
    let location = definition.clone().unwrap_or_else(|| {
        let source = Source::new(&project.root, first.title());
        source.at(0..source.text().len())
    });
    let help = format!("- before\n+ after\n{}\nif this is intended, pass `--accept {id}`", first.diff());
    let finding = Finding::error(Rule::ChangedAnswer, location, message).help(help);
    let causes =
        checked.iter().filter(|cause| definition.as_ref().is_some_and(|definition| is_about(cause, definition)));
    causes.take(MAX_LABELS).fold(finding, |finding, cause| {
        finding.label(cause.location.clone(), format!("`{}` may be the cause: {}", cause.rule.name(), cause.message))
    })
}

/// The function of that name, or else the string that declares the name.
fn definition_of(project: &Project, name: &str) -> Option<Location> {
    let is_test = |source: &&std::sync::Arc<Source>| {
        source.path().strip_prefix(&project.root).is_ok_and(|path| path.to_string_lossy().contains("test"))
    };
    let (tests, others): (Vec<_>, Vec<_>) = project.sources.values().partition(is_test);
    let functions = DEFINING_WORDS.map(|word| format!("{word} {name}("));
    let strings = ['"', '\''].map(|quote| format!("{quote}{name}{quote}"));
    let mut sources = others.into_iter().chain(tests).filter(|_| !name.is_empty());
    let locate = |source: &std::sync::Arc<Source>, spellings: &[String]| {
        let (start, spelling) =
            spellings.iter().find_map(|spelling| Some((source.text().find(spelling)?, spelling)))?;
        let start = start + spelling.rfind(name)?;
        Some(source.at(start..start + name.len()))
    };
    let function = sources.clone().find_map(|source| locate(source, &functions));
    function.or_else(|| {
        sources.find_map(|source| locate(source, &strings).filter(|_| !crate::launch::is_launch_file(source.path())))
    })
}

/// Whether a finding lies in a definition, which is found again in the finding's own text of the file.
fn is_about(finding: &Finding, definition: &Location) -> bool {
    let first_line = definition.source.text()[definition.source.line_at(definition.range.start)].trim();
    let mut places = [&finding.location].into_iter().chain(finding.labels.iter().map(|label| &label.location));
    places.any(|place| {
        let start = place.source.text().find(first_line).filter(|_| place.source.path() == definition.source.path());
        start.is_some_and(|start| block_at(&place.source, start).contains(&place.range.start))
    })
}

/// A line, and the lines below it that are indented further.
fn block_at(source: &Source, offset: usize) -> Range<usize> {
    let (first, depth) = (source.line_at(offset), source.indentation_at(offset).len());
    let is_inside = |line: &&str| {
        let code = line.trim_start();
        code.is_empty() || code.starts_with(')') || line.len() - code.len() > depth
    };
    let below: usize = source.text()[first.end..].split_inclusive('\n').take_while(is_inside).map(str::len).sum();
    first.start..first.end + below
}
