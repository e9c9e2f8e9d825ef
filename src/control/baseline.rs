//! Findings that a team has accepted for now. Each is known by its file, its rule and a digest of its line,
//! so it is still known after the line has moved. The digest is of the line as a report shows it, without its values.

use std::collections::BTreeMap;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::finding::{Finding, Problem};
use crate::fix;
use crate::redaction::Redactor;
use crate::source::Source;
use crate::wording::portable_path;

const VERSION: u64 = 2;
/// This format held each line's whole text, where the present one holds a digest.
const VERSION_WITH_TEXT: u64 = 1;
const MAX_CODE_BYTES: usize = 400;

#[derive(Debug)]
pub struct Baseline {
    /// What the paths are relative to.
    folder: PathBuf,
    counts: BTreeMap<Key, usize>,
}

/// The findings that a baseline has been asked about in one check.
#[derive(Default)]
pub struct Seen {
    counts: BTreeMap<Key, usize>,
    redactor: Redactor,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Key {
    path: String,
    rule: String,
    #[serde(alias = "code")]
    digest: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u64,
    accepted: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    #[serde(flatten)]
    key: Key,
    count: usize,
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self, Problem> {
        let missing = |error| Problem::new(path, format!("{error}; `--write-baseline` makes this file"));
        let source = Source::decode(path.to_owned(), fs::read(path).map_err(missing)?)?;
        let invalid = |error: serde_json::Error| Problem::new(path, format!("not a baseline: {error}"));
        let value: serde_json::Value = serde_json::from_str(source.text()).map_err(invalid)?;
        let is_unknown = |version: &u64| !(VERSION_WITH_TEXT..=VERSION).contains(version);
        if let Some(version) = value["version"].as_u64().filter(is_unknown) {
            let message =
                format!("this baseline has format version {version}, and this release reads up to version {VERSION}");
            return Err(Problem::new(path, message));
        }
        let mut counts: BTreeMap<Key, usize> = BTreeMap::new();
        let stored = Stored::deserialize(value).map_err(invalid)?;
        for Entry { mut key, count } in stored.accepted {
            if stored.version == VERSION_WITH_TEXT {
                key.digest = digest(&key.digest);
            }
            let total = counts.entry(key).or_default();
            *total = total.saturating_add(count);
        }
        Ok(Self { folder: folder_of(path)?, counts })
    }

    /// What the file accepts outside the `checked` paths stays in it.
    pub fn write(path: &Path, findings: &[Finding], checked: &[PathBuf]) -> Result<(), Problem> {
        let folder = folder_of(path)?;
        // `--write-baseline server.py` is an easy slip. A baseline with a merge conflict can still be rewritten.
        let old = if path.is_file() { fs::read(path).map_err(|error| Problem::new(path, error))? } else { Vec::new() };
        let mut counts = match (!old.trim_ascii().is_empty()).then(|| Self::read(path)) {
            Some(Ok(baseline)) => baseline.counts,
            Some(Err(_)) if !Self::is_one(&old) => {
                return Err(Problem::new(path, "this file is not a baseline, so it was not overwritten"));
            }
            _ => BTreeMap::new(),
        };
        counts.retain(|key, _| {
            // The file itself may be a link, which is known by its own name.
            let file = folder.join(&key.path);
            let real = folder_of(&file).map(|parent| parent.join(file.file_name().unwrap_or_default()));
            file.exists() && real.is_ok_and(|file| !checked.iter().any(|path| file.starts_with(path)))
        });
        let mut redactor = Redactor::default();
        for finding in findings {
            *counts.entry(Key::of(finding, &folder, &redacted_code(finding, &mut redactor))).or_default() += 1;
        }
        let accepted = counts.into_iter().map(|(key, count)| Entry { key, count }).collect();
        let text = format!("{:#}\n", serde_json::json!(Stored { version: VERSION, accepted }));
        fix::replace_file(path, text.as_bytes()).map_err(|error| Problem::new(path, error))
    }

    /// By its look, which a damaged baseline still has.
    pub fn is_one(bytes: &[u8]) -> bool {
        memchr::memmem::find(bytes, br#""accepted": ["#).is_some()
    }

    /// Of more equal findings than were accepted, the last ones are not.
    pub fn accepts(&self, finding: &Finding, seen: &mut Seen) -> bool {
        let whole_code = &finding.location.source.text()[code_range(finding)];
        // Entries that were read from format 1 are digests of the line with its values.
        [whole_code, &redacted_code(finding, &mut seen.redactor)].into_iter().any(|code| {
            let key = Key::of(finding, &self.folder, code);
            let accepted = self.counts.get(&key).copied().unwrap_or_default();
            *seen.counts.entry(key).and_modify(|count| *count += 1).or_insert(1) <= accepted
        })
    }
}

fn folder_of(path: &Path) -> Result<PathBuf, Problem> {
    let absolute = std::path::absolute(path);
    absolute.and_then(|path| path.parent().unwrap_or(&path).canonicalize()).map_err(|error| Problem::new(path, error))
}

impl Key {
    fn of(finding: &Finding, folder: &Path, code: &str) -> Self {
        let words = Vec::from_iter(code[..code.floor_char_boundary(MAX_CODE_BYTES)].split_whitespace());
        Self {
            path: portable_path(finding.location.source.path(), folder),
            rule: finding.rule.name().to_owned(),
            digest: digest(&words.join(" ")),
        }
    }
}

/// The finding's line. A long one, such as minified JSON, holds much that has nothing to do with the finding.
fn code_range(finding: &Finding) -> Range<usize> {
    let location = &finding.location;
    let line = location.source.line_at(location.range.start);
    if line.len() <= MAX_CODE_BYTES { line } else { location.range.clone() }
}

fn redacted_code(finding: &Finding, redactor: &mut Redactor) -> String {
    let (location, code) = (&finding.location, code_range(finding));
    redactor.lines(&location.source, code.clone(), std::slice::from_ref(&location.range), None).text(code)
}

fn digest(code: &str) -> String {
    format!("{:016x}", seahash::hash(code.as_bytes()))
}
