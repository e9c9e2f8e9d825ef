//! Where two lists of lines differ.

use std::hash::Hash;
use std::ops::Range;

use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffTag};

/// Neighbouring old lines, and the new ones in their place. Either range may be empty.
#[derive(Debug, PartialEq, Eq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

/// To git, only LF ends a line.
pub fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

pub fn hunks<Line: Copy + Hash + Ord>(old: &[Line], new: &[Line]) -> Vec<Hunk> {
    let (mut hunks, mut old_start, mut new_start) = (Vec::new(), 0, 0);
    for (old_index, new_index) in kept_lines(old, new).into_iter().chain([(old.len(), new.len())]) {
        if (old_start, new_start) != (old_index, new_index) {
            hunks.push(Hunk { old: old_start..old_index, new: new_start..new_index });
        }
        (old_start, new_start) = (old_index + 1, new_index + 1);
    }
    hunks
}

/// The old and new index of each line that stayed.
fn kept_lines<Line: Copy + Hash + Ord>(old: &[Line], new: &[Line]) -> Vec<(usize, usize)> {
    // A diff takes time in the square of the number of changes, so lines that only one side has are left out of it.
    let (old_indices, old_lines) = shared_with(old, new);
    let (new_indices, new_lines) = shared_with(new, old);
    let operations = similar::capture_diff_slices(Algorithm::Myers, &old_lines, &new_lines);
    let equal = operations.into_iter().filter(|operation| operation.tag() == DiffTag::Equal);
    let pairs = equal.flat_map(|operation| operation.old_range().zip(operation.new_range()));
    pairs.map(|(old, new)| (old_indices[old], new_indices[new])).collect()
}

fn shared_with<Line: Copy + Hash + Ord>(lines: &[Line], others: &[Line]) -> (Vec<usize>, Vec<Line>) {
    let others = FxHashSet::from_iter(others.iter().copied());
    lines.iter().copied().enumerate().filter(|(_, line)| others.contains(line)).unzip()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn replaced_added_and_removed_lines_are_found() {
        let found = hunks(&["a", "b", "c", "d", "e"], &["a", "B", "c", "a", "d"]);
        let wanted = [(1..2, 1..2), (3..3, 3..4), (4..5, 5..5)].map(|(old, new)| Hunk { old, new });
        assert_eq!(found, wanted);
    }
}
