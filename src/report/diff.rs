//! A patch that `git apply` takes. It is made from the files' bytes, so line ends and encodings survive it.

use std::path::Path;

use similar::{Algorithm, ChangeTag, DiffOp};

use crate::fix::Change;
use crate::redaction::looks_secret;
use crate::tree::diff::{self, Hunk, lines};
use crate::wording::{relative, shown};

const CONTEXT_LINES: usize = 3;
const MAX_PATIENCE_LINES: usize = 5_000;

#[derive(Default)]
pub struct Patch<'a> {
    pub bytes: Vec<u8>,
    /// The files that are left out, since their changes cannot be shown without what looks like a credential.
    pub withheld: Vec<&'a Path>,
}

pub fn patch(changes: &[Change]) -> Patch<'_> {
    let folder = patch_folder(changes);
    let mut patch = Patch::default();
    for Change { path, before, after, .. } in changes {
        let [old, new] = [before, after].map(|bytes| lines(bytes.as_deref().unwrap_or_default()));
        let is_secret = |line: &[u8]| looks_secret(path, &String::from_utf8_lossy(line));
        let Some(hunks) = hunks(&old, &new, &is_secret) else {
            patch.withheld.push(path);
            continue;
        };
        let path = folder.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(relative(path));
        let old_name = before.as_ref().map_or("/dev/null".to_owned(), |_| name("a", path));
        let new_name = after.as_ref().map_or("/dev/null".to_owned(), |_| name("b", path));
        patch.bytes.extend(format!("--- {old_name}\n+++ {new_name}\n").bytes());
        push_hunks(&hunks, &old, &new, &mut patch.bytes);
    }
    patch
}

/// The changes with their context, which stops short of a line that looks secret. `None` if such a line cannot be
/// avoided: it is changed, or is the one line after a change that git needs.
fn hunks(old: &[&[u8]], new: &[&[u8]], is_secret: &dyn Fn(&[u8]) -> bool) -> Option<Vec<Vec<DiffOp>>> {
    let mut hunks = Vec::new();
    for group in similar::group_diff_ops(operations(old, new), CONTEXT_LINES) {
        let mut hunk = Vec::new();
        for (position, &step) in group.iter().enumerate() {
            let DiffOp::Equal { old_index, new_index, len } = step else {
                if step.iter_changes(old, new).any(|line| is_secret(line.value())) {
                    return None;
                }
                hunk.push(step);
                continue;
            };
            let context = &old[old_index..old_index + len];
            let Some(first_secret) = context.iter().position(|line| is_secret(line)) else {
                hunk.push(step);
                continue;
            };
            if position > 0 {
                if first_secret == 0 {
                    return None;
                }
                hunk.push(DiffOp::Equal { old_index, new_index, len: first_secret });
                hunks.push(std::mem::take(&mut hunk));
            }
            let skipped = context.iter().rposition(|line| is_secret(line))? + 1;
            if position + 1 < group.len() {
                hunk.push(DiffOp::Equal {
                    old_index: old_index + skipped,
                    new_index: new_index + skipped,
                    len: len - skipped,
                });
            }
        }
        hunks.extend((!hunk.is_empty()).then_some(hunk));
    }
    Some(hunks)
}

/// The runs of lines that stay and that are replaced, in turn.
fn operations(old: &[&[u8]], new: &[&[u8]]) -> Vec<DiffOp> {
    // This is the best to read, but takes time in the square of the number of changed lines.
    if old.len().max(new.len()) <= MAX_PATIENCE_LINES {
        return similar::capture_diff_slices(Algorithm::Patience, old, new);
    }
    let (mut operations, mut old_index, mut new_index) = (Vec::new(), 0, 0);
    for Hunk { old, new } in diff::hunks(old, new) {
        operations.push(DiffOp::Equal { old_index, new_index, len: old.start - old_index });
        operations.push(DiffOp::Replace {
            old_index: old.start,
            old_len: old.len(),
            new_index: new.start,
            new_len: new.len(),
        });
        (old_index, new_index) = (old.end, new.end);
    }
    operations.push(DiffOp::Equal { old_index, new_index, len: old.len() - old_index });
    operations.retain(|step| !matches!(step, DiffOp::Equal { len: 0, .. }));
    operations
}

/// Where the patch applies, if not in the working folder: git takes no path that leads out of that.
pub fn patch_folder(changes: &[Change]) -> Option<&Path> {
    let outside = changes.iter().find(|change| relative(&change.path).is_absolute())?;
    outside.root.ancestors().find(|folder| changes.iter().all(|change| change.path.starts_with(folder)))
}

fn push_hunks(hunks: &[Vec<DiffOp>], old: &[&[u8]], new: &[&[u8]], patch: &mut Vec<u8>) {
    let mut growth = 0;
    for hunk in hunks {
        let length = |range: fn(&DiffOp) -> std::ops::Range<usize>| hunk.iter().map(|step| range(step).len()).sum();
        let (old_length, new_length): (usize, usize) = (length(DiffOp::old_range), length(DiffOp::new_range));
        // An insertion's place in the old file is not dependable, so the start comes from the first line there.
        let first_old = hunk.iter().map(DiffOp::old_range).find(|range| !range.is_empty());
        let start = first_old.map_or(old.len(), |range| range.start);
        let (from, to) = (span(start, old_length), span(start.saturating_add_signed(growth), new_length));
        growth += new_length.cast_signed() - old_length.cast_signed();
        patch.extend(format!("@@ -{from} +{to} @@\n").bytes());
        for line in hunk.iter().flat_map(|step| step.iter_changes(old, new)) {
            patch.push(match line.tag() {
                ChangeTag::Equal => b' ',
                ChangeTag::Delete => b'-',
                ChangeTag::Insert => b'+',
            });
            patch.extend(line.value());
            if !line.value().ends_with(b"\n") {
                patch.extend(b"\n\\ No newline at end of file\n");
            }
        }
    }
}

fn span(start: usize, length: usize) -> String {
    match length {
        0 => format!("{start},0"),
        1 => (start + 1).to_string(),
        _ => format!("{},{length}", start + 1),
    }
}

/// A file's name as git writes it: in C quotes if it is unusual, and closed by a tab if it has a space.
fn name(side: &str, path: &Path) -> String {
    let name = format!("{side}/{}", shown(path));
    if path.to_str().is_some() && !name.contains(|character: char| character.is_control() || "\"\\".contains(character))
    {
        return if name.contains(' ') { name + "\t" } else { name };
    }
    let escaped = path.as_os_str().as_encoded_bytes().iter().map(|&byte| match byte {
        b' '..=b'~' if !b"\"\\".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{side}/{}\"", escaped.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_file_gets_the_same_patch_as_a_short_one() {
        let patch_of = |unchanged: usize| {
            let rest: String = (0..unchanged).map(|number| format!("{number}\n")).collect();
            let [before, after] =
                ["a\nb\nc\n", "A\nb\nnew\nc\n"].map(|start| Some(format!("{start}{rest}").into_bytes()));
            patch(&[Change { root: ".".into(), path: "server.py".into(), before, after }]).bytes
        };
        assert_eq!(patch_of(MAX_PATIENCE_LINES), patch_of(10));
    }
}
