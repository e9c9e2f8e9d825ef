//! Chooses the command that starts a version's server.

use std::collections::BTreeMap;
use std::path::Path;

use super::serving::{self, NotStarted, Reach};
use super::side::Side;
use crate::finding::Problem;
use crate::launch;
use crate::probe::{self, Endpoint};
use crate::runner::{Entry, Launch, path_text};

const GIVE_COMMAND: &str = "give the command that starts it after `--`";

/// A command, before it is placed in a copy.
#[derive(Clone)]
pub struct Start {
    /// Holds no credential.
    pub label: String,
    pub words: Vec<String>,
    /// From a client's configuration.
    pub variables: BTreeMap<String, String>,
    /// How many of the words at the end are from there.
    pub configured_words: usize,
}

impl Start {
    fn of(entry: &Entry) -> Self {
        Self { label: entry.label.clone(), words: entry.words.clone(), variables: BTreeMap::new(), configured_words: 0 }
    }

    pub fn configured_arguments(&self) -> &[String] {
        &self.words[self.words.len() - self.configured_words..]
    }
}

/// The user's command, or else the likeliest entry that starts a server.
pub fn find(side: &Side) -> Result<(Start, Reach), Problem> {
    let request = side.context.request;
    if let Some(mut given) = Launch::of_words(request.command) {
        given.folder = Some(side.project.root.clone());
        let label = probe::command_name(&given);
        return start(
            side,
            Start { label, words: request.command.to_vec(), variables: BTreeMap::new(), configured_words: 0 },
        );
    }
    let entries = named_entries(side);
    // A configuration may be a sample whose values do not work, so a failure here is not the last word.
    if let [configured] = &from_client_configurations(side, &entries)[..]
        && let Ok(reach) = serving::find(side, configured)
    {
        return Ok((configured.clone(), reach));
    }
    let mut first_failure: Option<NotStarted> = None;
    for equals in entries.chunk_by(|first, second| first.rank == second.rank) {
        let [entry] = equals else {
            if first_failure.is_some() {
                break;
            }
            let labels = String::from_iter(equals.iter().map(|entry| format!("\n    {}", entry.label)));
            return Err(side
                .context
                .problem(&format!("the server can be started in several ways; {GIVE_COMMAND}:{labels}")));
        };
        let failure = match serving::find(side, &Start::of(entry)) {
            Ok(reach) => return Ok((Start::of(entry), reach)),
            Err(failure) => failure,
        };
        // A program that wants a subcommand may be passed over. One that crashes may not: it is what the user runs.
        let may_be_passed_over = failure.wants_arguments;
        first_failure.get_or_insert(failure);
        if !may_be_passed_over {
            break;
        }
    }
    Err(first_failure.map_or_else(
        || side.context.problem(&format!("found no way to start a server; {GIVE_COMMAND}")),
        |failure| failure.problem,
    ))
}

/// Starts the new version the way that the old one was started, unless that way is gone.
pub fn find_again(new: &Side, old: &Side, old_start: &Start) -> Result<(Start, Reach), Problem> {
    let (old_home, new_home) = (path_text(&old.home), path_text(&new.home));
    let moved = |text: &str| text.replace(&old_home, &new_home);
    let mut same = old_start.clone();
    same.words = old_start.words.iter().map(|word| moved(word)).collect();
    same.variables.values_mut().for_each(|value| *value = moved(value));
    let labelled = |side: &'_ Side| side.installed.entries.iter().find(|entry| entry.label == same.label).cloned();
    match (labelled(old), labelled(new)) {
        _ if !new.context.request.command.is_empty() => {}
        (_, Some(entry)) => same.words = [&entry.words, same.configured_arguments()].concat(),
        (Some(entry), None) if !Path::new(&moved(&path_text(&entry.file))).exists() => return find(new),
        _ => {}
    }
    start(new, same)
}

fn start(side: &Side, start: Start) -> Result<(Start, Reach), Problem> {
    let reach = serving::find(side, &start).map_err(|failure| failure.problem)?;
    Ok((start, reach))
}

/// The likeliest first. A path that names a file or a part of the project narrows them down.
fn named_entries<'a>(side: &'a Side) -> Vec<&'a Entry> {
    let subject = &side.context.subject;
    let named = subject.path_in(&side.checkout.folder, &subject.named);
    let mut entries = Vec::from_iter(&side.installed.entries);
    if entries.iter().any(|entry| entry.file.starts_with(&named)) {
        entries.retain(|entry| entry.file.starts_with(&named));
    }
    entries.sort_by_key(|entry| entry.rank);
    entries
}

/// The entries that the project's own configurations start, with the arguments and variables that they give.
fn from_client_configurations(side: &Side, entries: &[&Entry]) -> Vec<Start> {
    let files = side.project.sources.keys().filter(|path| launch::Kind::of(path) == Some(launch::Kind::ClientConfig));
    let targets = files.flat_map(|file| probe::config::read(file, None).unwrap_or_default()).flatten();
    let mut starts = Vec::new();
    for target in targets {
        let Endpoint::Stdio(launch) = target.endpoint else { continue };
        let words = [vec![launch.program], launch.arguments].concat();
        let naming =
            entries.iter().find_map(|&entry| Some((entry, words.iter().rposition(|word| names(side, word, entry))?)));
        if let Some((entry, position)) = naming {
            let arguments = &words[position + 1..];
            let words = [&entry.words, arguments].concat();
            starts.push(Start {
                words,
                variables: launch.environment,
                configured_words: arguments.len(),
                ..Start::of(entry)
            });
        }
    }
    starts.dedup_by(|later, earlier| later.label == earlier.label);
    starts
}

/// A configuration also lists the servers that the project's developers use, whose files may have the same names.
fn names(side: &Side, word: &str, entry: &Entry) -> bool {
    let path = Path::new(word);
    let is_own = [side.context.subject.base(), &side.checkout.folder].iter().any(|folder| path.starts_with(folder));
    let is_foreign = path.is_absolute() && path.exists() && !is_own;
    !is_foreign && entry.names.iter().any(|name| path.ends_with(name))
}
