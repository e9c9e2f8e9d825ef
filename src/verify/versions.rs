//! Decides which two versions of a project are compared.

use std::path::{Path, PathBuf};

use super::files::{self, Files};
use super::{Context, git, subject};
use crate::finding::{Finding, Problem};
use crate::migration::Mode;
use crate::rule::Rule;
use crate::runner::Generation;
use crate::wording::shown;

const WORKING_TREE: &str = "the working tree";

pub struct Versions {
    pub old: Version,
    pub new: Version,
    /// What `check` says of the new one.
    pub findings: Vec<Finding>,
    pub notes: Vec<String>,
}

pub struct Version {
    pub description: String,
    pub files: Files,
}

pub fn choose(context: &Context) -> Result<Versions, Problem> {
    let subject = &context.subject;
    let has_moved = subject.language.toolchain().generation(&subject.project) == Generation::New;
    let mut checked = subject::check(subject.whole(), if has_moved { Mode::Check } else { Mode::Preview })?;
    if let Some(problem) = checked.problems.into_iter().find(|problem| subject.owns(&problem.path)) {
        return Err(problem);
    }
    checked.findings.retain(|finding| subject.owns(finding.location.source.path()));
    // The trial's lock file is refreshed as its copy is installed.
    let stale_locks = checked.findings.extract_if(.., |finding| !has_moved && finding.rule == Rule::StaleLock);
    let note = |lock: Finding| {
        format!("After `--fix`, refresh `{}` too, as was done in the copy.", shown(lock.location.source.path()))
    };
    let mut notes = Vec::from_iter(stale_locks.map(note));
    notes.dedup();

    let working_tree = files::of_working_tree(subject);
    let old = if has_moved || context.request.before.is_some() {
        from_history(context, &working_tree)?
    } else {
        Version { description: WORKING_TREE.to_owned(), files: working_tree.clone() }
    };
    let changes = &checked.survey.changes;
    let description = if changes.is_empty() { WORKING_TREE } else { "a copy with `--fix` applied" };
    let new = Version {
        description: description.to_owned(),
        files: files::with_changes(working_tree, subject.base(), changes),
    };
    Ok(Versions { old, new, findings: checked.findings, notes })
}

fn from_history(context: &Context, working_tree: &Files) -> Result<Version, Problem> {
    let Some(repository) = &context.subject.repository else {
        return Err(context.problem(match context.request.before {
            Some(_) => "`--before` names a commit, but the project is in no git repository",
            None => {
                "it is already on the new SDK, and in no git repository that could hold its old version; \
                `mcp-migrate probe` checks a server by itself"
            }
        }));
    };
    let history = History { context, repository, exported: context.cache.folder.join("commit") };
    let commit = match context.request.before {
        Some(revision) => git::resolve(repository, revision)?,
        None => history.last_on_old_sdk()?,
    };
    let mut description = git::describe(repository, &commit)?;
    if history.generation_at(&commit)?.is_none() {
        return Err(context.problem(&format!("the project is not in {description}")));
    }
    if context.request.before.is_none() {
        description += ", the last on the old SDK";
    }
    Ok(Version { description, files: files::of_commit(&history.exported, working_tree) })
}

struct History<'a> {
    context: &'a Context<'a>,
    repository: &'a Path,
    exported: PathBuf,
}

impl History<'_> {
    /// A project moves once, so its history is searched in steps that double, and then by halves.
    fn last_on_old_sdk(&self) -> Result<String, Problem> {
        (self.context.request.progress)("Looking for the last commit on the old SDK");
        let commits = git::history(self.repository, self.context.subject.root())?;
        let has_moved = |index: usize| Ok::<_, Problem>(self.generation_at(&commits[index])? == Some(Generation::New));
        // All before `start` have moved, and the one at `end`, if there is one, has not.
        let (mut start, mut end) = (0, 0);
        while end < commits.len() && has_moved(end)? {
            (start, end) = (end + 1, commits.len().min(2 * end + 1));
        }
        while start < end {
            let middle = start.midpoint(end);
            if has_moved(middle)? { start = middle + 1 } else { end = middle }
        }
        match commits.get(end) {
            Some(commit) if self.generation_at(commit)?.is_some() => Ok(commit.clone()),
            _ => Err(self.context.problem(
                "it is already on the new SDK, and no commit has it on the old one; name the version to compare it \
                with in `--before`, or in a shallow clone fetch the history",
            )),
        }
    }

    /// Leaves the commit in `exported`. `None` if it has no MCP project in this place.
    fn generation_at(&self, commit: &str) -> Result<Option<Generation>, Problem> {
        git::export(self.repository, commit, &self.exported)?;
        let language = self.context.subject.language;
        let project = self.context.subject.load_from(&self.exported)?;
        let project = project.filter(|project| language.checker().check(project).inventory.is_some());
        Ok(project.map(|project| language.toolchain().generation(&project)))
    }
}
