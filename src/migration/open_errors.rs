//! Errors that only the old code could prove, kept in a file of the project until they are mended.
//!
//! Sharing one cart between clients is a fault in a server that gave each its own, and may be the design of another.
//! Once the code has moved, its source no longer says which it is. So `--fix` stores the old SDK's version and the
//! errors that it left. A later run checks the project a second time as one that came from that version, and keeps
//! those errors for as long as their rules still fire. No line number is stored, so moving code changes nothing.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::finding::{Edit, Finding, Problem, Severity};
use crate::fix::{self, Change};
use crate::language::{Analysis, Checker};
use crate::project::Project;
use crate::redaction::without_url_credentials;
use crate::rule::Rule;
use crate::source::Source;
use crate::wording::portable_path;

pub const FILE_NAME: &str = "mcp-migrate-open.toml";
const VERSION: u32 = 1;
const HEADER: &str = "\
# Errors that `mcp-migrate check --fix` left open, and that the migrated code alone does not show.
# Commit this file. `mcp-migrate check` reports each until it is mended or ignored by a comment,
# and `--fix` removes the file with the last one.
";

#[derive(Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: u32,
    #[serde(default)]
    open: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Entry {
    language: String,
    old_version: String,
    /// Relative to the project's root.
    path: String,
    rule: String,
    message: String,
}

/// The open errors of one project.
#[derive(Clone, Debug, Default)]
pub struct OpenErrors(BTreeSet<Entry>);

impl OpenErrors {
    pub fn read(root: &Path, language: &str) -> Result<Self, Problem> {
        let (_, stored) = read_file(root)?;
        Ok(Self(stored.open.into_iter().filter(|entry| entry.language == language).collect()))
    }

    /// Those errors of `left` that a check with no memory, which found `evident`, does not report.
    pub fn of<'a>(
        left: impl Iterator<Item = &'a Finding>,
        evident: &[Finding],
        root: &Path,
        language: &str,
        old_version: &str,
    ) -> Self {
        let evident = places_of_errors(evident);
        let unproven = left.filter(|finding| is_error(finding) && !evident.contains(&place(finding)));
        let entry = |finding: &Finding| Entry {
            language: language.to_owned(),
            old_version: old_version.to_owned(),
            path: portable_path(finding.location.source.path(), root),
            rule: finding.rule.name().to_owned(),
            message: without_url_credentials(&finding.message),
        };
        Self(unproven.map(entry).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn old_version(&self) -> Option<&str> {
        self.0.first().map(|entry| entry.old_version.as_str())
    }

    /// An error is known by its rule and its file. If its code moved to another file, its message has to do, and if
    /// its file is gone, its rule.
    fn lists(&self, finding: &Finding, project: &Project) -> bool {
        let path = portable_path(finding.location.source.path(), &project.root);
        let message = without_url_credentials(&finding.message);
        let mut of_rule = self.0.iter().filter(|entry| entry.rule == finding.rule.name());
        of_rule.any(|entry| {
            entry.path == path
                || entry.message == message
                || !project.sources.contains_key(&project.root.join(&entry.path))
        })
    }
}

/// Checks a project as it is, and adds the open errors that are not mended yet.
pub struct WithOpenErrors {
    present: Box<dyn Checker>,
    /// Has been told which SDK the project came from.
    recalling: Box<dyn Checker>,
    open: OpenErrors,
}

impl WithOpenErrors {
    pub fn checker(open: &OpenErrors, new_checker: impl Fn() -> Box<dyn Checker>) -> Box<dyn Checker> {
        let Some(old_version) = open.old_version() else { return new_checker() };
        let mut recalling = new_checker();
        recalling.recall_old_version(old_version);
        Box::new(Self { present: new_checker(), recalling, open: open.clone() })
    }
}

impl Checker for WithOpenErrors {
    fn check(&mut self, project: &Project) -> Analysis {
        let mut analysis = self.present.check(project);
        let evident = places_of_errors(&analysis.findings);
        let mut unmended = self.recalling.check(project).findings;
        unmended.retain(|finding| is_error(finding) && !evident.contains(&place(finding)));
        unmended.retain(|finding| self.open.lists(finding, project));
        // Without its past, the same fault is often a warning.
        let superseded = places_of_errors(&unmended);
        analysis.findings.retain(|finding| !superseded.contains(&place(finding)));
        analysis.findings.extend(unmended);
        analysis
    }

    fn validate(&self, source: &Source) -> Result<(), Problem> {
        self.present.validate(source)
    }

    fn tidy(&mut self, original: &Project, fixed: &Project) -> Vec<Edit> {
        self.present.tidy(original, fixed)
    }

    fn runs(&self, rule: Rule) -> bool {
        self.present.runs(rule)
    }

    fn old_version(&self) -> Option<String> {
        self.present.old_version()
    }
}

/// The write that leaves these errors in a root's file. Projects of several languages can share a root, and the
/// entries of a language that is not given stay.
pub fn change(root: &Path, by_language: Vec<(&str, OpenErrors)>) -> Result<Option<Change>, Problem> {
    let (before, stored) = read_file(root)?;
    let by_language = BTreeMap::from_iter(by_language);
    let old = BTreeSet::from_iter(stored.open);
    let kept = old.iter().filter(|entry| !by_language.contains_key(entry.language.as_str()));
    let open: BTreeSet<Entry> = kept.chain(by_language.values().flat_map(|errors| &errors.0)).cloned().collect();
    if open == old && open.is_empty() == before.is_none() {
        return Ok(None);
    }
    let path = root.join(FILE_NAME);
    let after = if open.is_empty() {
        None
    } else {
        let stored = Stored { version: VERSION, open: Vec::from_iter(open) };
        let text = toml::to_string_pretty(&stored).map_err(|error| Problem::new(&path, error))?;
        Some(format!("{HEADER}{text}").into_bytes())
    };
    Ok(Some(Change { root: root.to_owned(), path, before, after }))
}

/// The file's bytes, if there is one, and what they say.
fn read_file(root: &Path) -> Result<(Option<Vec<u8>>, Stored), Problem> {
    let path = root.join(FILE_NAME);
    let Some(bytes) = fix::content(&path).map_err(|error| Problem::new(&path, error))? else {
        return Ok((None, Stored::default()));
    };
    let source = Source::decode(path, bytes.clone())?;
    let damaged = |error: toml::de::Error| {
        let offset = source.text().floor_char_boundary(error.span().map_or(0, |span| span.start));
        Problem::at(&source, offset, format!("{}; restore this file from version control", error.message()))
    };
    let Versioned { version } = toml::from_str(source.text()).map_err(damaged)?;
    if version != VERSION {
        let message = format!("this file has format version {version}, and this release reads version {VERSION}");
        return Err(Problem::new(source.path(), message));
    }
    Ok((Some(bytes), toml::from_str(source.text()).map_err(damaged)?))
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

type Place = (Rule, PathBuf, usize);

fn place(finding: &Finding) -> Place {
    (finding.rule, finding.location.source.path().to_owned(), finding.location.range.start)
}

fn places_of_errors(findings: &[Finding]) -> BTreeSet<Place> {
    findings.iter().filter(|finding| is_error(finding)).map(place).collect()
}

fn is_error(finding: &Finding) -> bool {
    finding.severity == Severity::Error
}
