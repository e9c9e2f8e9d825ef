//! Joins what several projects changed in one file: a launch file of two languages, or a file that they link to.

use std::ops::Range;

use super::Change;
use crate::finding::Problem;
use crate::tree::diff::{self, lines};

/// Leaves one change for each file. Fails if two of them change the same line in different ways.
pub fn merge(changes: &mut Vec<Change>) -> Result<(), Problem> {
    changes.sort_by(|first, second| first.path.cmp(&second.path));
    changes.dedup_by(|later, earlier| {
        if later.path != earlier.path || later.after == earlier.after {
            return later.path == earlier.path;
        }
        let (Some(before), Some(one), Some(other)) = (&earlier.before, &earlier.after, &later.after) else {
            return false;
        };
        let Some(both) = merged(before, one, other) else { return false };
        earlier.after = Some(both);
        true
    });
    match changes.windows(2).find(|pair| pair[0].path == pair[1].path) {
        Some(pair) => {
            let message = "two projects share this file and need different fixes in one line of it; give each its own";
            Err(Problem::new(&pair[0].path, message))
        }
        None => Ok(()),
    }
}

fn merged(before: &[u8], one: &[u8], other: &[u8]) -> Option<Vec<u8>> {
    let old_lines = lines(before);
    let mut hunks = [replacements(&old_lines, one), replacements(&old_lines, other)].concat();
    hunks.sort_by_key(|(replaced, _)| (replaced.start, replaced.end));
    hunks.dedup();
    let (mut bytes, mut next_line) = (Vec::new(), 0);
    for (replaced, text) in hunks {
        bytes.extend(old_lines.get(next_line..replaced.start)?.concat());
        bytes.extend(text);
        next_line = replaced.end;
    }
    bytes.extend(old_lines[next_line..].concat());
    Some(bytes)
}

/// The old lines that a change replaces, each run of them with its new text.
fn replacements(old_lines: &[&[u8]], after: &[u8]) -> Vec<(Range<usize>, Vec<u8>)> {
    let new_lines = lines(after);
    diff::hunks(old_lines, &new_lines).into_iter().map(|hunk| (hunk.old, new_lines[hunk.new].concat())).collect()
}

#[cfg(test)]
mod tests {
    use super::merged;

    #[test]
    fn changes_of_different_lines_are_both_kept() {
        assert_eq!(merged(b"a\nb\nc", b"A\nb\nc", b"a\nB\nc\nd").unwrap(), b"A\nB\nc\nd");
        assert_eq!(merged(b"a\nb\nc\n", b"A\nb\nc\n", b"A\nb\nC\n").unwrap(), b"A\nb\nC\n");
    }

    #[test]
    fn different_changes_of_one_line_are_refused() {
        assert_eq!(merged(b"a b\n", b"A b\n", b"a B\n"), None);
    }
}
