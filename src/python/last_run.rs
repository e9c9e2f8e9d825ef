//! What the source rules found when they last ran. They need not run again after a pass that changed no code: one
//! that edited only manifests, or only tidied.

use std::sync::Arc;

use super::syntax::File;
use crate::finding::{Finding, Location};
use crate::language::Inventory;
use crate::project::Project;
use crate::tree::layout::edits_towards;

pub struct LastRun {
    /// By path.
    pub files: Vec<Arc<File>>,
    pub findings: Vec<Finding>,
    pub inventory: Option<Inventory>,
    pub floor: u64,
    /// The edits since then change only the layout and unused imports.
    pub was_only_tidied: bool,
}

impl LastRun {
    /// The same results for the files as they are now, if they still hold.
    pub fn carried_over(mut self, project: &Project, files: &[Arc<File>]) -> Option<Self> {
        if !self.files.iter().map(|file| file.path()).eq(files.iter().map(|file| file.path())) {
            return None;
        }
        for (old, new) in self.files.iter().zip(files).filter(|(old, new)| !Arc::ptr_eq(old, new)) {
            // The edits of a fix may rest on an import that is gone.
            if !self.was_only_tidied || self.findings.iter().any(|finding| finding.fix.is_some()) {
                return None;
            }
            let locations = self.findings.iter_mut().flat_map(|finding| {
                std::iter::once(&mut finding.location).chain(finding.labels.iter_mut().map(|label| &mut label.location))
            });
            move_locations(
                locations.filter(|location| Arc::ptr_eq(&location.source, &old.source)).collect(),
                old,
                new,
            )?;
        }
        // Some rules point at launch files, which are not among these.
        let is_current = |location: &Location| {
            project.sources.get(location.source.path()).is_some_and(|source| Arc::ptr_eq(source, &location.source))
        };
        let holds = |finding: &Finding| {
            let edits = finding.fix.iter().flat_map(|fix| &fix.edits).map(|edit| &edit.location);
            finding.labels.iter().map(|label| &label.location).chain(edits).chain([&finding.location]).all(is_current)
        };
        self.findings.iter().all(holds).then(|| Self { files: files.to_vec(), was_only_tidied: false, ..self })
    }
}

/// Fails if one is on a line that changed.
fn move_locations(locations: Vec<&mut Location>, old: &File, new: &File) -> Option<()> {
    let edits = if locations.is_empty() { Vec::new() } else { edits_towards(&old.source, new.text()) };
    for location in locations {
        let (start, length) = (location.range.start, location.range.len());
        let (before, after) = edits.split_at(edits.partition_point(|edit| edit.location.range.end <= start));
        if after.first().is_some_and(|edit| edit.location.range.start < location.range.end) {
            return None;
        }
        let added: usize = before.iter().map(|edit| edit.text.len()).sum();
        let removed: usize = before.iter().map(|edit| edit.location.range.len()).sum();
        let start = start + added - removed;
        *location = new.source.at(start..start + length);
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn a_place_moves_with_its_line_and_is_lost_if_that_changes() {
        let texts = ["import a\nkept()\nf( 1 )\n", "import a\n\nkept()\nf(1)\n"];
        let [old, new] = texts.map(|text| File::parse(&Source::new("server.py", text)).unwrap());
        let mut kept = old.source.at(9..13);
        assert!(move_locations(vec![&mut kept], &old, &new).is_some());
        assert_eq!((kept.text(), kept.position().line), ("kept", 3));
        assert!(move_locations(vec![&mut old.source.at(16..17)], &old, &new).is_none());
    }
}
