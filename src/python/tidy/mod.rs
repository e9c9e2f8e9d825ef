//! Makes fixed files look as if their author had written them. Runs when no fix is left, so that rules need only
//! write code that is right: its imports, comments and layout are settled here.

mod blank_lines;
mod commas;
mod comments;
mod document;
mod format;
mod import;
mod import_blocks;
mod noqa;
#[cfg(test)]
mod tests;
mod unused_imports;

use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::modules::Modules;
use super::style::{Settings, Styles};
use super::syntax::File;
use crate::finding::Edit;
use crate::tree::layout::edits_towards;
use comments::Lost;
use document::Document;
use format::Formatter;
pub use import::sort_key;
use import_blocks::Sorter;
pub use unused_imports::removals as unused_imports;

#[derive(Default)]
pub struct Layout {
    /// The text that each file was last given. It needs no second look.
    finished: FxHashMap<PathBuf, String>,
}

impl Layout {
    /// Takes each changed file as it was and as it is.
    pub fn edits(&mut self, modules: &Modules, styles: &Styles, pairs: &[(&File, &File)]) -> Vec<Edit> {
        if pairs.iter().all(|(_, new)| self.is_finished(new)) {
            return Vec::new();
        }
        let mut unfinished = Vec::from_iter(pairs.iter().copied().zip(comments::lost(pairs)));
        unfinished.retain(|((_, new), _)| !self.is_finished(new));
        let settings = Vec::from_iter(unfinished.iter().map(|((_, new), _)| styles.of(new.path())));
        let texts_and_edits = unfinished.par_iter().zip(settings).map(|(((old, new), lost), settings)| {
            let text = laid_out(modules, &settings, old, new, lost);
            let edits = edits_towards(&new.source, &text);
            ((new.path().to_owned(), text), edits)
        });
        let (texts, edits): (Vec<_>, Vec<_>) = texts_and_edits.unzip();
        self.finished.extend(texts);
        edits.into_iter().flatten().collect()
    }

    fn is_finished(&self, file: &File) -> bool {
        self.finished.get(file.path()).is_some_and(|text| text == file.text())
    }
}

/// Formats a file that is written whole, and not edited.
pub fn edits_of_generated(settings: &Settings, file: &File) -> Vec<Edit> {
    let formatted = Formatter::new(settings, file, &[]).formatted_module(file.text());
    formatted.map(|text| edits_towards(&file.source, &text)).unwrap_or_default()
}

fn laid_out(modules: &Modules, settings: &Settings, old_file: &File, new_file: &File, lost: &[Lost]) -> String {
    let (old, mut new) = (Document::of(old_file), Document::of(new_file));
    noqa::drop_needless(settings, old_file, new_file, &mut new);
    if !lost.is_empty() {
        let hunks = new.hunks_since(&old);
        comments::restore(lost, &mut new, &hunks);
    }
    let section_of = |package: &str| modules.section(new_file.path(), package);
    Sorter { settings: &settings.imports, section_of: &section_of }.tidy(&old, &mut new);
    let hunks = new.hunks_since(&old);
    let formatter = Formatter::new(settings, old_file, &old.lines);
    formatter.indent_first_blocks(&old, &mut new);
    formatter.format_changes(&old, &mut new, &hunks);
    // Stubs have rules of their own for blank lines, and fixes add no definitions to them.
    if new_file.path().extension().is_none_or(|extension| extension != "pyi") {
        blank_lines::adjust(&old, &mut new, &hunks);
    }
    new.text()
}
