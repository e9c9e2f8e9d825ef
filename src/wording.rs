//! Paths, counts and users' text, as messages show them.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

static WORKING_FOLDER: LazyLock<PathBuf> = LazyLock::new(|| Path::new(".").canonicalize().unwrap_or_default());

/// A path as the user would type it: relative to the working directory where it lies below that.
pub fn shown(path: &Path) -> String {
    match relative(path).to_string_lossy() {
        name if name.is_empty() => ".".to_owned(),
        name if cfg!(windows) => name.trim_start_matches(r"\\?\").replace('\\', "/"),
        name => name.into_owned(),
    }
}

/// A path to paste into a shell.
pub fn shell_word(path: &Path) -> String {
    let name = shown(path);
    let is_plain = name.chars().all(|character| character.is_alphanumeric() || "/._-+@:".contains(character));
    if is_plain { name } else { format!("'{}'", name.replace('\'', r"'\''")) }
}

pub fn relative(path: &Path) -> &Path {
    path.strip_prefix(&*WORKING_FOLDER).unwrap_or(path)
}

/// Text from a file or a server, without the characters that would command a terminal or break the line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_unsafe = |character: char| {
        (character.is_control() && character != '\t')
            || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    if text.contains(is_unsafe) { text.replace(is_unsafe, "\u{fffd}").into() } else { text.into() }
}

pub fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// "1 file", "2 files".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A path for a file that is shared through version control: relative to `folder`, with `/` on every system.
pub fn portable_path(path: &Path, folder: &Path) -> String {
    let shared = path.components().zip(folder.components()).take_while(|(ours, theirs)| ours == theirs).count();
    let steps = folder.components().skip(shared).map(|_| Component::ParentDir).chain(path.components().skip(shared));
    steps.map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
}
