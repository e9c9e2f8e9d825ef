//! The commands in YAML, JSON and TOML, such as CI workflows, task files and the manifests of plugins.

use super::shell::{self, Dialect};
use super::word::{Command, Quoting, Word};
use crate::source::yaml::{Scalar, ScalarStyle, Yaml};

/// A key with one of these in it holds a script, a list of scripts, or the words of one command.
const COMMAND_WORDS: [&str; 11] =
    ["run", "script", "cmd", "command", "entrypoint", "exec", "install", "shell", "bash", "setup", "build"];
/// Every string below one of these is a script, whatever its own key.
const SCRIPT_TABLES: [&str; 3] = ["scripts", "tasks", "hooks"];
/// Keys that hold text for a reader, even though `description` has `script` in it.
const PROSE_KEYS: [&str; 4] = ["description", "desc", "help", "name"];

pub fn commands(documents: &[Yaml]) -> Vec<Command> {
    let mut commands = Vec::new();
    for document in documents {
        collect(document, false, &mut commands);
    }
    commands
}

fn collect(node: &Yaml, is_in_scripts: bool, commands: &mut Vec<Command>) {
    let arguments = node.get("args").map(scalars).unwrap_or_default();
    commands.extend(in_registry_entry(node));
    for (key, value) in node.entries() {
        let key = key.to_ascii_lowercase();
        let holds_command = is_in_scripts || COMMAND_WORDS.iter().any(|word| key.contains(word));
        if key == "args" && node.get("command").is_none() {
            commands.extend(in_words(&arguments, 0));
        } else if key == "command" && !arguments.is_empty() {
            // The program's path may have a space in it.
            commands.extend(in_words(&[scalars(value), arguments.clone()].concat(), 1));
        } else if key == "commandfunction" {
            commands.extend(value.as_scalar().map(in_javascript));
        } else if key == "command" || key == "entrypoint" {
            commands.extend(in_words(&scalars(value), 0));
        } else if holds_command && key != "args" && !PROSE_KEYS.iter().any(|prose| key.ends_with(prose)) {
            commands.extend(in_scripts_or_words(&scalars(value)));
        }
        collect(value, SCRIPT_TABLES.contains(&key.as_str()), commands);
    }
    for item in node.items() {
        collect(item, false, commands);
    }
}

fn scalars(value: &Yaml) -> Vec<&Scalar> {
    value.items().iter().chain([value]).filter_map(Yaml::as_scalar).collect()
}

fn has_space(scalar: &Scalar) -> bool {
    scalar.value.contains(char::is_whitespace)
}

fn in_scripts_or_words(items: &[&Scalar]) -> Vec<Command> {
    if items.iter().any(|item| has_space(item)) {
        items.iter().flat_map(|script| in_script(script)).collect()
    } else {
        in_words(items, 0)
    }
}

/// A list is the words of one command, up to a script: its first item if that has spaces, or the one after `-c`.
/// The first `plain_items` are words in any case.
fn in_words(items: &[&Scalar], plain_items: usize) -> Vec<Command> {
    let starts_script = |&index: &usize| {
        let follows_flag = || shell::is_script_flag(&items[index - 1].value);
        has_space(items[index]) && (index == 0 || follows_flag())
    };
    let (words, scripts) = items.split_at((plain_items..items.len()).find(starts_script).unwrap_or(items.len()));
    let command: Command = words.iter().map(|item| word(item)).collect();
    let scripts = scripts.iter().flat_map(|script| in_script(script));
    Some(command).filter(|command| !command.is_empty()).into_iter().chain(scripts).collect()
}

/// A package in the registry's `server.json`, which a client starts with `uvx`.
fn in_registry_entry(package: &Yaml) -> Option<Command> {
    let field = |node: &Yaml, keys: &[&str]| {
        let scalar = keys.iter().find_map(|key| node.get(key)?.as_scalar())?;
        Some(Word { quoting: Quoting::Field, ..word(scalar) })
    };
    let arguments = package.get("runtimeArguments").or_else(|| package.get("runtime_arguments"))?.items();
    let options =
        arguments.iter().flat_map(|argument| [field(argument, &["name"]), field(argument, &["value", "default"])]);
    let identifier = field(package, &["identifier", "name"]);
    let default_program = || Some(Word { text: "uvx".to_owned(), ..identifier.clone()? });
    let program = field(package, &["runtimeHint", "runtime_hint"]).or_else(default_program);
    Some([program].into_iter().chain(options).chain([identifier]).flatten().collect())
}

/// Smithery's `(config) => ({ command: "uv", args: ["run"] })`: its string literals, in order.
fn in_javascript(function: &Scalar) -> Command {
    let (source, range) = (&function.location.source, &function.location.range);
    let own_quote = function.location.text().chars().next().filter(|_| function.is_quoted());
    let is_quote = |next: char| ['"', '\''].contains(&next) && Some(next) != own_quote;
    let mut words = Vec::new();
    let mut done = range.start;
    while let Some(start) = source.text()[done..range.end].find(is_quote).map(|at| done + at) {
        let (quote, rest) = source.text()[start..range.end].split_at(1);
        done = start + 1;
        // An apostrophe in a comment is not closed on its line.
        if let Some((text, _)) = rest.split_once(quote).filter(|(text, _)| !text.contains('\n')) {
            done += text.len() + 1;
            words.push(Word::new(source.at(start..done), text.to_owned(), Quoting::Element));
        }
    }
    words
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
