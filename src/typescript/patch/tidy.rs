//! The last step of fixing: imports, long lines, and packages that only an earlier pass needed.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::merge::{merge_imports, raise_imports};
use super::reflow::Reflow;
use crate::finding::Edit;
use crate::fix::Batch;
use crate::project::Project;
use crate::source::Source;
use crate::tree::Tree;
use crate::tree::layout::edits_towards;
use crate::typescript::package::Packages;
use crate::typescript::sdk;
use crate::typescript::syntax::{File, is_code};

const MAX_ROUNDS: usize = 12;

pub fn tidy(original: &Project, fixed: &Project) -> Vec<Edit> {
    let is_changed =
        |source: &&Arc<Source>| original.sources.get(source.path()).is_none_or(|old| old.text() != source.text());
    let changed = Vec::from_iter(fixed.sources.values().filter(|source| is_code(source)).filter(is_changed));
    let tidied: Vec<_> = changed.par_iter().filter_map(|&source| Some((source, tidied(source, original)?))).collect();
    let mut edits = Vec::from_iter(tidied.iter().flat_map(|(source, file)| replacement(source, file.text())));
    let imports = tidied.iter().flat_map(|(_, file)| file.imports().map(move |import| (file.path(), import.module())));
    let imports = Vec::from_iter(imports);
    let (before, after) = (Packages::read(original), Packages::read(fixed));
    for package in after.all() {
        let is_imported = |name: &str| {
            let mut own =
                fixed.sources.values().filter(|source| source.path().starts_with(package.folder()) && is_code(source));
            imports.iter().any(|(path, module)| path.starts_with(package.folder()) && sdk::package_of(module) == name)
                || own.any(|source| !is_changed(&source) && source.text().contains(name))
        };
        // Only the schemas are ever imported for one pass and not the next.
        let core = package.dependency("@modelcontextprotocol/core");
        let added = core.filter(|entry| before.declaration(package.folder(), &entry.name).is_none());
        edits.extend(added.filter(|entry| !is_imported(&entry.name)).map(|entry| package.removal(entry)));
    }
    edits
}

fn tidied(source: &Arc<Source>, original: &Project) -> Option<File> {
    let old = original.sources.get(source.path()).and_then(|old| File::parse(old).ok());
    let mut file = File::parse(source).ok()?;
    if old.is_none() {
        file = edited(&file, &raise_imports(&file), original).unwrap_or(file);
    }
    file = edited(&file, &merge_imports(&file, old.as_ref()), original).unwrap_or(file);
    // The helpers come laid out, so in a new file only the merged imports can be too long.
    let old = old.or_else(|| File::parse(source).ok())?;
    let reflow = Reflow::new(&old, FxHashSet::from_iter(old.text().lines()));
    for _ in 0..MAX_ROUNDS {
        let Some(next) = edited(&file, &reflow.edits(&file), original) else { break };
        file = next;
    }
    Some(file)
}

/// `None` if there is nothing to do. An edit that overlaps an earlier one is left out.
fn edited(file: &File, edits: &[Edit], project: &Project) -> Option<File> {
    let mut batch = Batch::default();
    for edit in edits {
        batch.add(std::slice::from_ref(edit));
    }
    let empty = Project {
        root: project.root.clone(),
        has_manifest: false,
        sources: Default::default(),
        unreadable: Vec::new(),
        named: Arc::clone(&project.named),
    };
    let source = batch.apply(&empty).ok()?.pop().filter(|source| source.text() != file.text())?;
    File::parse(&source).ok()
}

/// Comparing the lines is slow once most have moved, and matters only where a file mixes its line ends.
fn replacement(source: &Arc<Source>, new_text: &str) -> Vec<Edit> {
    let bytes = source.to_bytes().unwrap_or_default();
    let [returns, feeds] = [b'\r', b'\n'].map(|end| memchr::memchr_iter(end, &bytes).count());
    if new_text == source.text() || (returns != 0 && returns != feeds) {
        return edits_towards(source, new_text);
    }
    vec![source.at(0..source.text().len()).replace(new_text)]
}
