//! The contract between a language and the rest of the program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::finding::{Edit, Finding, Problem};
use crate::project::Project;
use crate::rule::Rule;
use crate::runner::Toolchain;
use crate::source::outline::Outline;
use crate::source::{Dialect, Source};

pub trait Language: Sync {
    /// One word in lower case. Stored files name the language by it.
    fn name(&self) -> &'static str;

    /// Does a file of this name make a project of this language? A project also gets the launch files in its folders.
    fn claims(&self, path: &Path) -> bool;

    /// The same for a script with no extension, by its `#!` line.
    fn claims_script(&self, _first_line: &[u8]) -> bool {
        false
    }

    /// If a manifest in this very folder starts a project, the root of that project. It may lie above, in a workspace.
    fn root_at(&self, folder: &Path) -> Option<PathBuf>;

    /// Which of these files and folders the project imports. They were passed over, being git-ignored or links.
    /// What a returned folder holds is offered in the next call.
    fn imported_among<'a>(&self, _project: &Project, _passed_over: &'a [PathBuf]) -> Vec<&'a Path> {
        Vec::new()
    }

    /// The files that the project includes by their paths, and that the walk may not find. They need not exist. It is
    /// asked again once they have been read.
    fn included_from_outside(&self, _project: &Project) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Should a project also get the other text files that speak of MCP, to look for commands and versions in?
    fn reads_any_text(&self) -> bool {
        false
    }

    fn dialect(&self, _path: &Path, _bytes: &[u8]) -> Dialect {
        Dialect::PLAIN
    }

    /// `None` for a file that is not source code of this language.
    fn outline(&self, _source: &Source) -> Option<Outline> {
        None
    }

    fn checker(&self) -> Box<dyn Checker>;

    /// For `--pin-only`: a checker that keeps the project running on its old SDK.
    fn pin_checker(&self) -> Option<Box<dyn Checker>> {
        None
    }

    /// The command, run in the project's root, by which a change to this file takes effect.
    fn install_command(&self, project: &Project, changed: &Path) -> Option<String>;

    /// For `verify`: how a project is installed and started.
    fn toolchain(&self) -> &'static dyn Toolchain;
}

/// Checks one project. While fixing, it is called once per pass, first on the project as the user left it,
/// so it can remember which SDK the code was written for.
pub trait Checker {
    fn check(&mut self, project: &Project) -> Analysis;

    /// The gate on what a fix produced: does this file still parse?
    fn validate(&self, source: &Source) -> Result<(), Problem>;

    /// Edits that remove what the fixes made redundant, such as imports. Called when no fix is left.
    fn tidy(&mut self, _original: &Project, _fixed: &Project) -> Vec<Edit> {
        Vec::new()
    }

    /// A comment that ignores a rule is called unused only if the rule was run.
    fn runs(&self, _rule: Rule) -> bool {
        true
    }

    /// After a check: the version of the old SDK that the project ran on, if it is being moved from one.
    fn old_version(&self) -> Option<String> {
        None
    }

    /// Before the first check: an earlier run moved the project from this `old_version`. The checker must then
    /// report what it did in the last pass of that run.
    fn recall_old_version(&mut self, _version: &str) {}

    /// Before the first check: judge the project as it will be once the user has run its install command. A checker
    /// that learns the old version from an outdated lock file must then pass that over.
    fn assume_installed(&mut self) {}

    /// A checker that remembers nothing of this one's checks, but shares its parsed files.
    fn afresh(&self) -> Option<Box<dyn Checker>> {
        None
    }
}

#[derive(Debug, Default)]
pub struct Analysis {
    pub findings: Vec<Finding>,
    /// Files that matter to the migration and could not be checked.
    pub problems: Vec<Problem>,
    /// Files that could not be checked and have no bearing on the migration.
    pub skipped: Vec<Problem>,
    /// `None` for a project with no MCP code.
    pub inventory: Option<Inventory>,
}

/// What a project uses, for the summary and the migration plan.
#[derive(Clone, Debug, Default)]
pub struct Inventory {
    /// The package, such as `mcp` or `rmcp`.
    pub sdk: String,
    /// The declared version requirement.
    pub requirement: Option<String>,
    pub transports: BTreeSet<&'static str>,
    pub tools: usize,
    pub resources: usize,
    pub prompts: usize,
    /// Protocol features in use, such as `elicitation`.
    pub features: BTreeSet<&'static str>,
    /// Only the manifest was read, as for a language with no source rules.
    pub manifest_only: bool,
}

impl Inventory {
    /// False for a client, or a library that only uses the SDK's types.
    pub fn has_server(&self) -> bool {
        !self.transports.is_empty() || self.tools + self.resources + self.prompts > 0
    }
}
