//! What the text of a file shows before it is parsed. Each answer errs towards a closer look.

use memchr::memmem;
use rustc_hash::FxHashSet;

use crate::protocol::method;
use crate::python::sdk;

/// The methods by which a server that is written by hand is known.
pub const TELLING_METHODS: [&str; 4] =
    [method::CALL_TOOL, method::TOOLS.method, method::READ_RESOURCE, method::DISCOVER];

pub fn speaks_of_mcp(text: &str) -> bool {
    let bytes = text.as_bytes();
    let starts_mcp = |at: usize| {
        let before = &bytes[..at];
        let starts_word = !before.last().is_some_and(u8::is_ascii_alphabetic) || before.ends_with(b"fast");
        bytes[at].eq_ignore_ascii_case(&b'm') && (starts_word || bytes[at..].starts_with(b"MC"))
    };
    // `cp` is the rarer part of the word.
    let mut ends = ["cp", "CP"].into_iter().flat_map(|pair| memmem::find_iter(bytes, pair));
    ends.any(|at| at > 0 && starts_mcp(at - 1))
        || TELLING_METHODS.iter().any(|method| memmem::find(bytes, method.as_bytes()).is_some())
}

/// A plug-in may be handed the SDK's models, and a test may imitate them, with no import that shows it.
pub fn spells_model_field(text: &str) -> bool {
    let endings = ["isError", "putSchema", "structuredContent", "mimeType", "Template", "nextCursor", "Hint"];
    let word_ending_at = |end: usize| text[..end].rsplit(|letter: char| !letter.is_ascii_alphabetic()).next();
    endings.iter().any(|ending| {
        let mut ends = memmem::find_iter(text.as_bytes(), ending).map(|start| start + ending.len());
        ends.any(|end| word_ending_at(end).is_some_and(sdk::is_camel_field))
    })
}

/// For a file that does not parse.
pub fn may_use_sdk(text: &str) -> bool {
    let words = import_words(text);
    ["mcp", "fastmcp"].iter().any(|sdk| words.contains(sdk)) || text.contains("@mcp.") || text.contains(".tool(")
}

/// The names in what may be import statements, and `.` if one is relative.
pub fn import_words(text: &str) -> FxHashSet<&str> {
    let mut words = FxHashSet::default();
    for statement in import_statements(text) {
        words.extend(statement.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
        words.extend(statement.contains("from .").then_some("."));
    }
    words
}

/// Each line that holds the word `import`, with the lines that continue it.
pub fn import_statements(text: &str) -> Vec<&str> {
    let (mut statements, mut done) = (Vec::new(), 0);
    for at in memmem::find_iter(text.as_bytes(), "import") {
        if at < done {
            continue;
        }
        let start = text[done..at].rfind('\n').map_or(done, |line_end| done + line_end + 1);
        done = start;
        let mut is_in_brackets = false;
        for line in text[start..].split_inclusive('\n') {
            done += line.len();
            let code = line.split('#').next().unwrap_or(line).trim_end();
            let opens_brackets = code.contains("import (") || code.contains("import(");
            is_in_brackets = (is_in_brackets || opens_brackets) && !code.contains(')');
            if !is_in_brackets && !code.ends_with('\\') {
                break;
            }
        }
        statements.push(&text[start..done]);
    }
    statements
}

/// What a statement may import, as pairs of a module with its leading dots and a name in that module.
pub fn possible_imports(statement: &str) -> Vec<(&str, Option<&str>)> {
    let is_separator = |letter: char| !letter.is_alphanumeric() && !"_.".contains(letter);
    let mut imports = Vec::new();
    for part in statement.split(';') {
        let words = Vec::from_iter(part.split(is_separator).filter(|word| !word.is_empty()));
        match words[..] {
            ["from", module, "import", ref names @ ..] => {
                imports.push((module, None));
                imports.extend(names.iter().map(|&name| (module, Some(name))));
            }
            _ => {
                let module = words.iter().skip_while(|&&word| word != "from").nth(1);
                imports.extend(words.iter().map(|&word| (word, None)));
                imports
                    .extend(module.into_iter().flat_map(|&module| words.iter().map(move |&name| (module, Some(name)))));
            }
        }
    }
    imports
}
