//! The user's say over what is read, reported and fixed: flags, configuration, comments and baselines.

mod baseline;
mod config;
mod flags;
mod pattern;
mod selection;
mod suppression;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::finding::{Finding, Problem};
use crate::language::{Analysis, Language};
use crate::launch;
use crate::project::Project;
use crate::rule::Rule;
use config::Settings;
use suppression::Suppressions;

pub use baseline::Baseline;
pub use flags::Flags;
pub use selection::Selector;

pub struct Control {
    flags: Flags,
    /// What the flags alone say.
    given: Settings,
    /// The settings for every folder, under `--config` or `--isolated`.
    forced: Option<Arc<Settings>>,
    folders: Cache<Settings>,
    baselines: Cache<Baseline>,
}

/// The findings that were taken out of an analysis, by why.
#[derive(Debug, Default)]
pub struct Hidden {
    pub deselected: Vec<Finding>,
    /// By a comment.
    pub suppressed: Vec<Finding>,
    /// By a per-file ignore.
    pub ignored: Vec<Finding>,
    pub baselined: Vec<Finding>,
}

struct Cache<T>(Mutex<FxHashMap<PathBuf, Arc<T>>>);

impl Control {
    pub fn new(flags: &Flags) -> Result<Self, Problem> {
        let given = flags.settings()?;
        let forced = flags.forced_settings()?.map(|configured| Arc::new(overlaid(&given, configured)));
        Ok(Self {
            flags: flags.clone(),
            given,
            forced,
            folders: Cache(Mutex::default()),
            baselines: Cache(Mutex::default()),
        })
    }

    /// From the nearest configuration file at or above `folder`, within its repository.
    pub fn settings(&self, folder: &Path) -> Result<Arc<Settings>, Problem> {
        if let Some(forced) = &self.forced {
            return Ok(Arc::clone(forced));
        }
        self.folders.get(folder, || {
            for file in config::FILE_NAMES.iter().map(|name| folder.join(name)).filter(|file| file.is_file()) {
                if let Some(configured) = config::read(&file)? {
                    return Ok(Arc::new(overlaid(&self.given, configured)));
                }
            }
            match folder.parent().filter(|_| !folder.join(".git").exists()) {
                Some(parent) => self.settings(parent),
                None => Ok(Arc::new(self.given.clone())),
            }
        })
    }

    pub fn settings_of_file(&self, path: &Path) -> Result<Arc<Settings>, Problem> {
        self.settings(path.parent().unwrap_or(path))
    }

    pub fn excludes(&self, path: &Path) -> Result<bool, Problem> {
        Ok(self.settings_of_file(path)?.exclude.iter().any(|pattern| pattern.matches(path)))
    }

    /// Takes out what the user does not want to hear of or have fixed, and adds what is wrong with their comments.
    /// `is_run` says which rules the checker runs at all.
    pub fn sift(
        &self,
        project: &Project,
        language: &dyn Language,
        analysis: &mut Analysis,
        is_run: impl Fn(Rule) -> bool,
    ) -> Result<Hidden, Problem> {
        let mut comments = comments(project, analysis);
        let mut hidden = Hidden::default();
        let mut findings = Vec::new();
        for finding in analysis.findings.drain(..) {
            let is_suppressed =
                comments.get_mut(finding.location.source.path()).is_some_and(|file| file.suppresses(&finding));
            findings.push((finding, is_suppressed));
        }
        // A launch file is read by several languages, and only the one that claims it may speak of its comments.
        let is_text = |path: &Path| path.extension().is_some() && launch::Kind::by_extension(path).is_some();
        let is_shared = |path| (launch::is_launch_file(path) || is_text(path)) && !language.claims(path);
        for (path, suppressions) in comments.into_iter().filter(|&(path, _)| !is_shared(path)) {
            let settings = self.settings_of_file(path)?;
            let is_checked = |rule| is_run(rule) && settings.selection.includes(rule) && analysis.problems.is_empty();
            let about_comments = suppressions.findings(is_checked).into_iter().filter(|finding| is_run(finding.rule));
            findings.extend(about_comments.map(|finding| (finding, false)));
        }
        let mut seen = baseline::Seen::default();
        for (finding, is_suppressed) in findings {
            let path = finding.location.source.path();
            let settings = self.settings_of_file(path)?;
            let place = if !settings.selection.includes(finding.rule) {
                &mut hidden.deselected
            } else if is_suppressed {
                &mut hidden.suppressed
            } else if settings.per_file_ignores.iter().any(|ignore| ignore.covers(path, finding.rule)) {
                &mut hidden.ignored
            } else if self.baseline(&settings)?.is_some_and(|baseline| baseline.accepts(&finding, &mut seen)) {
                &mut hidden.baselined
            } else {
                &mut analysis.findings
            };
            place.push(finding);
        }
        Ok(hidden)
    }

    /// Fails early on a baseline that is named and cannot be read, whether or not a finding would need it.
    pub fn check_baseline(&self, folder: &Path) -> Result<(), Problem> {
        self.baseline(&*self.settings(folder)?).map(drop)
    }

    fn baseline(&self, settings: &Settings) -> Result<Option<Arc<Baseline>>, Problem> {
        let path = settings.baseline.as_deref().filter(|_| self.flags.reads_baseline());
        path.map(|path| self.baselines.get(path, || Baseline::read(path).map(Arc::new))).transpose()
    }
}

pub fn is_configuration(path: &Path) -> bool {
    config::FILE_NAMES.iter().any(|name| path.ends_with(name))
}

/// Comments count only in a project with MCP code, and only in files that could be checked.
fn comments<'a>(project: &'a Project, analysis: &Analysis) -> BTreeMap<&'a Path, Suppressions> {
    if analysis.inventory.is_none() && analysis.findings.is_empty() {
        return BTreeMap::new();
    }
    let failures = || analysis.problems.iter().chain(&analysis.skipped);
    (project.sources.iter())
        .filter(|(path, source)| Suppressions::may_be_in(source) && failures().all(|problem| problem.path != **path))
        .map(|(path, source)| (path.as_path(), Suppressions::read(source)))
        .collect()
}

fn overlaid(given: &Settings, configured: Settings) -> Settings {
    Settings {
        selection: given.selection.over(configured.selection),
        exclude: [&configured.exclude[..], &given.exclude].concat(),
        per_file_ignores: [&configured.per_file_ignores[..], &given.per_file_ignores].concat(),
        fail_on_warnings: given.fail_on_warnings || configured.fail_on_warnings,
        unsafe_fixes: given.unsafe_fixes || configured.unsafe_fixes,
        baseline: given.baseline.clone().or(configured.baseline),
    }
}

impl<T> Cache<T> {
    fn get(&self, key: &Path, load: impl FnOnce() -> Result<Arc<T>, Problem>) -> Result<Arc<T>, Problem> {
        let entries = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(known) = entries().get(key) {
            return Ok(Arc::clone(known));
        }
        let loaded = load()?;
        entries().insert(key.to_owned(), Arc::clone(&loaded));
        Ok(loaded)
    }
}
