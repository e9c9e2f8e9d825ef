//! The places other than `from _mcp_compat import ...` that name a support module.

use std::sync::Arc;

use crate::finding::Edit;
use crate::project::Project;
use crate::python::files::is_python_source;
use crate::python::model::Model;
use crate::python::syntax::{File, Kind, Node};
use crate::source::Source;
use crate::tree::list;

/// As by `import _mcp_compat`, `import *` or `patch("notes._mcp_compat.Server")`. Any part may then be in use.
pub fn is_used_without_import_of_names(model: &Model, module: &File) -> bool {
    let stem = stem_of(module);
    let names_module = |node: Node| match node.kind() {
        Kind::Alias if node.name() == "*" => node.parent().name().ends_with(stem),
        Kind::Alias => node.name().ends_with(stem),
        _ => node.text().contains(stem) && !node.parent().is_docstring(),
    };
    let mut files = model.files.iter().filter(|file| file.text().contains(stem) && !file.path().ends_with("setup.py"));
    files.any(|file| file.all(Kind::Alias).chain(file.all(Kind::String)).any(names_module))
}

/// The edits that take the module out of the packaging and the Dockerfiles. `None` if one has to be edited by hand.
pub fn removals(project: &Project, module: &File) -> Option<Vec<Edit>> {
    let is_packaging = |source: &&Arc<Source>| !is_python_source(source) || source.path().ends_with("setup.py");
    let mut edits = Vec::new();
    for source in project.sources.values().filter(is_packaging) {
        for (offset, _) in source.text().match_indices(stem_of(module)) {
            edits.push(removal(source, offset)?);
        }
    }
    Some(edits)
}

fn removal(source: &Arc<Source>, offset: usize) -> Option<Edit> {
    let (text, line) = (source.text(), source.line_at(offset));
    let is_in_path = |letter: char| letter.is_alphanumeric() || "/._-".contains(letter);
    let start = text[..offset].trim_end_matches(is_in_path).len();
    let end = text.len() - text[offset..].trim_start_matches(is_in_path).len();
    let words: Vec<_> = text[line.clone()].split_whitespace().filter(|word| !word.starts_with("--")).collect();
    if words.first().is_some_and(|word| ["ADD", "COPY"].contains(word)) {
        let is_plain = !text[line.clone()].contains(['"', '\\']);
        let range = if words.len() == 3 { line.start..text.len().min(line.end + 1) } else { start..end + 1 };
        return (is_plain && (words.len() == 3 || end < line.end)).then(|| source.at(range).delete());
    }
    let before = text[..start].strip_suffix(['"', '\''])?.trim_end();
    let after = text[end..].strip_prefix(['"', '\''])?.trim_start();
    let is_element = before.ends_with(['[', ',']) && after.starts_with([']', ',']);
    is_element.then(|| list::removal_without_trailing_comma(&source.at(start - 1..end + 1)))
}

fn stem_of(module: &File) -> &str {
    module.path().file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}
