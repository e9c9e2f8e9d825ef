//! The instructions of a Dockerfile.

use std::ops::Range;
use std::sync::Arc;

use super::shell::{self, Dialect};
use super::word::{Command, Word};
use crate::source::Source;
use crate::source::lines::lines;

const MAX_OPTIONS: usize = 8;

pub struct Instruction {
    /// In upper case.
    pub name: String,
    pub start: usize,
    /// With continued lines and any here-document.
    pub arguments: Range<usize>,
}

pub fn commands(source: &Arc<Source>) -> Vec<Command> {
    let mut commands = Vec::new();
    let mut entrypoint = Vec::new();
    for instruction in instructions(source.text()) {
        match instruction.name.as_str() {
            "RUN" => commands.extend(instruction.commands(source)),
            "FROM" => commands.push(std::mem::take(&mut entrypoint)),
            // `CMD` continues the command line of `ENTRYPOINT`.
            "ENTRYPOINT" | "CMD" => match Word::of_exec_form(source, instruction.arguments.clone()) {
                Some(words) => entrypoint.extend(words),
                None => commands.extend(instruction.commands(source)),
            },
            _ => {}
        }
    }
    commands.push(entrypoint);
    commands.retain(|words| !words.is_empty());
    commands
}

pub fn instructions(text: &str) -> Vec<Instruction> {
    let escape = escape(text);
    let mut instructions = Vec::new();
    let mut lines = lines(text, 0..text.len());
    let is_significant = |line: &Range<usize>| text[line.clone()].trim_start().starts_with(|c| c != '#');
    while let Some(first) = lines.find(is_significant) {
        let mut end = first.end;
        while text[..end].trim_end().ends_with(escape)
            && let Some(next) = lines.find(is_significant)
        {
            end = next.end;
        }
        if let Some(delimiter) = here_document(&text[first.start..end]) {
            end = lines.find(|line| text[line.clone()].trim() == delimiter).map_or(text.len(), |line| line.end);
        }
        let whole = text[first.start..end].trim_start();
        let (name, arguments) = whole.split_once(char::is_whitespace).unwrap_or((whole, ""));
        instructions.push(Instruction {
            name: name.to_ascii_uppercase(),
            start: end - whole.len(),
            arguments: end - arguments.len()..end,
        });
    }
    instructions
}

impl Instruction {
    pub fn commands(&self, source: &Arc<Source>) -> Vec<Command> {
        let Range { start, end } = self.arguments;
        let dialect = Dialect { escape: escape(source.text()), allows_gaps: true, ..Dialect::POSIX };
        // Options such as `--chown=app` stand before the array.
        let in_exec_form = source.text()[start..end].match_indices('[').take(MAX_OPTIONS).find_map(|(at, _)| {
            let words = Word::of_exec_form(source, start + at..end)?;
            let options = shell::commands(source, start..start + at, dialect).concat();
            options.iter().all(|option| option.text.starts_with("--")).then(|| vec![[options, words].concat()])
        });
        in_exec_form.unwrap_or_else(|| shell::commands(source, start..end, dialect))
    }
}

fn escape(text: &str) -> char {
    let mut directives = text.lines().take(3).take_while(|line| line.starts_with('#'));
    if directives.any(|line| line.replace(' ', "") == "#escape=`") { '`' } else { '\\' }
}

fn here_document(instruction: &str) -> Option<&str> {
    let word = instruction.split_whitespace().find_map(|word| word.strip_prefix("<<"))?;
    Some(word.trim_matches(['-', '"', '\'']))
        .filter(|delimiter| delimiter.starts_with(|c: char| c.is_alphabetic() || c == '_'))
}
