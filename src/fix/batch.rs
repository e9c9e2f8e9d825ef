//! The fixes of one pass that can be applied together.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use crate::finding::{Edit, Location, Problem};
use crate::project::Project;
use crate::source::Source;

#[derive(Default)]
pub struct Batch<'a> {
    files: BTreeMap<&'a Path, FileEdits<'a>>,
}

struct FileEdits<'a> {
    source: &'a Source,
    /// Texts by range. Only an empty range can hold several: insertions, in the order they came.
    texts: BTreeMap<(usize, usize), Vec<&'a str>>,
    is_removed: bool,
}

impl<'a> Batch<'a> {
    /// Takes all of a fix's edits, or none if one overlaps an edit taken earlier. That fix waits for the next pass.
    pub fn add(&mut self, edits: &'a [Edit]) -> bool {
        let clashes = |edit: &Edit| self.files.get(edit.location.source.path()).is_some_and(|file| file.clashes(edit));
        let edits = outermost(edits);
        if edits.iter().copied().any(clashes) {
            return false;
        }
        for Edit { location, text, removes_file } in edits {
            let source = &*location.source;
            let file = self.files.entry(source.path()).or_insert_with(|| FileEdits {
                source,
                texts: BTreeMap::new(),
                is_removed: false,
            });
            file.is_removed |= removes_file;
            let texts = file.texts.entry((location.range.start, location.range.end)).or_default();
            if !texts.contains(&text.as_str()) {
                texts.push(text);
            }
        }
        true
    }

    /// Edits to a source that the project does not hold make a new file, which may not displace one that it does.
    pub fn apply(&self, project: &Project) -> Result<Vec<Arc<Source>>, Problem> {
        let apply = |file: &FileEdits| match project.sources.get(file.source.path()) {
            Some(held) if held.text() != file.source.text() => Err(super::name_taken(file.source)),
            _ => Ok(file.apply()),
        };
        self.files.values().filter(|file| !file.is_removed).map(apply).collect()
    }

    pub fn removed(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().filter(|(_, file)| file.is_removed).map(|(&path, _)| path)
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }
}

impl FileEdits<'_> {
    fn clashes(&self, edit: &Edit) -> bool {
        let (start, end) = (edit.location.range.start, edit.location.range.end);
        if let Some(texts) = self.texts.get(&(start, end)) {
            return start != end && texts[0] != edit.text;
        }
        self.texts.range(..(end, 0)).next_back().is_some_and(|(&(_, taken_end), _)| taken_end > start)
    }

    fn apply(&self) -> Arc<Source> {
        let edits =
            self.texts.iter().flat_map(|(&(start, end), texts)| texts.iter().map(move |&text| (start..end, text)));
        self.source.edited(edits)
    }
}

/// Within one fix, an edit inside a range that another replaces has nothing left to change.
fn outermost(edits: &[Edit]) -> Vec<&Edit> {
    let mut edits = Vec::from_iter(edits);
    edits.sort_by_key(|&Edit { location: Location { source, range }, .. }| {
        (source.path(), range.start, !range.is_empty(), Reverse(range.end))
    });
    edits.dedup_by(|Edit { location: later, .. }, Edit { location: earlier, .. }| {
        later.range.start < earlier.range.end && later.source.path() == earlier.source.path()
    });
    edits
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_outer_edit_of_a_fix_wins_and_keeps_other_fixes_out() {
        let source = Source::new("a.py", "abcdefgh");
        let edit = |range, text| source.at(range).replace(text);
        let (first, second) =
            ([edit(1..2, "x"), edit(1..7, "OUTER"), edit(2..3, "y"), edit(1..1, "+")], [edit(5..6, "z")]);
        let mut batch = Batch::default();
        assert!(batch.add(&first) && !batch.add(&second));
        assert_eq!(batch.files[source.path()].apply().text(), "a+OUTERh");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

        /// The file is lower-case letters, and each edit writes a capital of its own.
        #[test]
        fn a_fix_that_is_taken_is_made_whole_and_all_other_text_stays(
            ranges in prop::collection::vec((0..23usize, 0..4usize), 0..12),
        ) {
            let source = Source::new("a.py", String::from_iter('a'..='z'));
            let edit = |(&(start, length), mark): (&(usize, usize), char)| [source.at(start..start + length).replace(mark)];
            let fixes = Vec::from_iter(ranges.iter().zip('A'..).map(edit));
            let mut batch = Batch::default();
            let taken = Vec::from_iter(fixes.iter().filter(|&fix| batch.add(fix)).map(|[edit]| edit));
            let mut expected = String::new();
            for (at, letter) in source.text().char_indices() {
                let mut here = Vec::from_iter(taken.iter().filter(|edit| edit.location.range.start == at));
                here.sort_by_key(|edit| edit.location.range.end);
                expected.extend(here.iter().map(|edit| edit.text.as_str()));
                let replacing = taken.iter().filter(|edit| edit.location.range.contains(&at)).count();
                prop_assert!(replacing <= 1);
                expected.extend((replacing == 0).then_some(letter));
            }
            let edited = batch.files.values().next().map_or(Arc::clone(&source), FileEdits::apply);
            prop_assert_eq!(edited.text(), expected);
        }
    }
}
