//! The commands in YAML files, such as CI workflows and Compose files.

use std::sync::Arc;

use super::shell::{self, Dialect};
use super::word::{Command, Quoting, Word};
use crate::finding::Problem;
use crate::source::Source;
use crate::source::yaml::{Scalar, ScalarStyle, Yaml};

/// Their value is a script, or a list of scripts.
const SCRIPT_KEYS: [&str; 4] = ["run", "script", "before_script", "after_script"];
/// Their value is a script, or the words of a single command.
const COMMAND_KEYS: [&str; 2] = ["command", "entrypoint"];

pub fn commands(source: &Arc<Source>) -> Result<Vec<Command>, Problem> {
    let mut commands = Vec::new();
    for document in Yaml::parse(source)? {
        collect(&document, &mut commands);
    }
    Ok(commands)
}

fn collect(node: &Yaml, commands: &mut Vec<Command>) {
    for (key, value) in node.entries() {
        let scalars: Vec<_> = value.items().iter().chain([value]).filter_map(Yaml::as_scalar).collect();
        if COMMAND_KEYS.contains(&key) {
            commands.extend(in_words(&scalars));
        } else if SCRIPT_KEYS.contains(&key) {
            commands.extend(scalars.into_iter().flat_map(in_script));
        }
        collect(value, commands);
    }
    for item in node.items() {
        collect(item, commands);
    }
}

/// A list is the words of one command, up to a script: its first item if that has spaces, or the one after `-c`.
fn in_words(items: &[&Scalar]) -> Vec<Command> {
    let starts_script = |&index: &usize| {
        let follows_flag = || shell::is_script_flag(&items[index - 1].value);
        items[index].value.contains(char::is_whitespace) && (index == 0 || follows_flag())
    };
    let (words, scripts) = items.split_at((0..items.len()).find(starts_script).unwrap_or(items.len()));
    let command: Command = words.iter().map(|item| word(item)).collect();
    let scripts = scripts.iter().flat_map(|script| in_script(script));
    Some(command).filter(|command| !command.is_empty()).into_iter().chain(scripts).collect()
}

fn word(item: &Scalar) -> Word {
    let quoting = if item.is_in_flow { Quoting::Element } else { Quoting::Item };
    Word::new(item.location.clone(), item.value.clone(), quoting)
}

fn in_script(script: &Scalar) -> Vec<Command> {
    let (source, range) = (&script.location.source, script.location.range.clone());
    let folded = Dialect { folds_lines: true, ..Dialect::POSIX };
    let below_header = source.line_at(range.start).end.min(range.end)..range.end;
    match script.style {
        ScalarStyle::Literal => shell::commands(source, below_header, Dialect::POSIX),
        ScalarStyle::Folded => shell::commands(source, below_header, folded),
        ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted => shell::in_quotes(&script.location, folded),
        ScalarStyle::Plain => {
            let mut commands = shell::commands(source, range.clone(), folded);
            for word in commands.iter_mut().flatten().filter(|_| script.is_in_flow) {
                word.bare_scalar = Some(range.clone());
            }
            commands
        }
    }
}
