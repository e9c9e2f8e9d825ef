//! Everything that a project's manifests and launch files say, as lists of requirements.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::kind::Kind;
use super::locked::{Dependent, Locked};
use super::marker::{self, PYTHON_MINORS};
use super::requirement::Requirement;
use super::versions::Versions;
use crate::finding::{Location, Problem};
use crate::launch::client_config::Server;
use crate::source::Source;

#[derive(Debug, Default)]
pub struct Manifests {
    pub lists: Vec<List>,
    pub pythons: Vec<Python>,
    pub locked: Vec<Locked>,
    pub dependents: Vec<Dependent>,
    /// Requirements files that a tool wrote from another list, and that count as lock files.
    pub compiled: Vec<PathBuf>,
    /// The files that have `mcp` in their text.
    pub mentioning: Vec<Arc<Source>>,
    /// uv's `exclude-newer`, where it is a date.
    pub cutoffs: Vec<Location>,
    pub servers: Vec<Server>,
    /// A launch file starts a server with the command `fastmcp`.
    pub runs_fastmcp: bool,
    /// The project's own name and commands, normalized.
    pub own_names: Vec<String>,
    /// The project is the root of a uv workspace, whose members are resolved with it.
    pub is_workspace: bool,
    pub problems: Vec<Problem>,
    /// Files that could not be read, and cannot hold a requirement.
    pub skipped: Vec<Problem>,
}

/// Requirements that are installed together.
#[derive(Debug)]
pub struct List {
    pub path: PathBuf,
    pub role: Role,
    pub part: Option<Part>,
    pub requirements: Vec<Requirement>,
    pub includes: Vec<Include>,
    /// Installed on top of the project's runtime list.
    pub extends_project: bool,
    /// What a command runs, if it says.
    pub target: Option<Target>,
}

/// The name by which an installer is asked for a list that it does not install by default.
#[derive(Clone, Debug)]
pub enum Part {
    Extra(String),
    Group(String),
}

/// A file that a list pulls in, as `-r` and `-c` do.
#[derive(Debug)]
pub struct Include {
    /// Its name, as written.
    pub location: Location,
    pub path: PathBuf,
}

#[derive(Debug)]
pub enum Target {
    Package(String),
    /// A file name, without its folder.
    Script(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// What the project needs to run.
    Runtime,
    /// A PEP 723 header.
    Script,
    /// An extra or a group, installed on top of the runtime list.
    Extra,
    /// Bounds versions, and installs nothing.
    Constraint,
    /// The packages on a command line.
    Command,
    /// A command line that runs code from outside the project.
    Foreign,
}

/// The Python versions that a manifest supports.
#[derive(Debug)]
pub struct Python {
    pub location: Location,
    pub versions: Versions,
}

impl Part {
    pub fn name(&self) -> &str {
        let (Self::Extra(name) | Self::Group(name)) = self;
        name
    }

    pub fn is_for_development(&self) -> bool {
        ["dev", "test"].iter().any(|start| self.name().starts_with(start))
    }
}

impl Include {
    pub fn new(location: Location) -> Self {
        let mut path = location.source.path().with_file_name("");
        for component in Path::new(location.text().trim_start_matches("file:")).components() {
            if component == Component::ParentDir {
                path.pop();
            } else {
                path.push(component);
            }
        }
        Self { location, path }
    }
}

impl List {
    pub fn new(path: &Path, role: Role, requirements: impl IntoIterator<Item = Requirement>) -> Self {
        Self {
            path: path.to_owned(),
            role,
            part: None,
            requirements: requirements.into_iter().collect(),
            includes: Vec::new(),
            extends_project: role == Role::Extra,
            target: None,
        }
    }

    pub fn named<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Requirement> {
        self.requirements.iter().filter(move |requirement| requirement.name == name)
    }

    pub fn sdk(&self) -> Option<&Requirement> {
        self.named("mcp").next()
    }

    /// The requirement by which the list installs the SDK.
    pub fn sdk_or_fastmcp(&self) -> Option<&Requirement> {
        self.sdk().or_else(|| self.requirements.iter().find(|requirement| requirement.is_fastmcp()))
    }

    pub fn pulls_in(&self, other: &List) -> bool {
        self.includes.iter().any(|include| include.path == other.path)
    }

    pub fn installs_for_project(&self) -> bool {
        !matches!(self.role, Role::Constraint | Role::Foreign)
    }

    /// Whether the server cannot be installed without this list.
    pub fn is_essential(&self) -> bool {
        matches!(self.role, Role::Runtime | Role::Script | Role::Constraint)
    }
}

impl Manifests {
    /// Every requirement on a package, those that the server needs to run first.
    pub fn named(&self, name: &str) -> Vec<(&List, &Requirement)> {
        self.matching(|requirement| requirement.name == name)
    }

    /// The same for `fastmcp`, under either of its names.
    pub fn fastmcp(&self) -> Vec<(&List, &Requirement)> {
        self.matching(Requirement::is_fastmcp)
    }

    fn matching(&self, is_wanted: impl Fn(&Requirement) -> bool) -> Vec<(&List, &Requirement)> {
        let all =
            self.lists.iter().flat_map(|list| list.requirements.iter().map(move |requirement| (list, requirement)));
        let mut found = Vec::from_iter(all.filter(|(_, requirement)| is_wanted(requirement)));
        found.sort_by_key(|(list, _)| list.role as u8);
        found
    }

    pub fn installs(&self, is_wanted: fn(&Requirement) -> bool) -> bool {
        self.lists.iter().any(|list| list.installs_for_project() && list.requirements.iter().any(is_wanted))
    }

    pub fn is_compiled(&self, path: &Path) -> bool {
        self.compiled.iter().any(|compiled| compiled == path)
    }

    /// Whether a requirement's marker can hold on a Python that both the project and the new SDK run on.
    pub fn may_apply(&self, requirement: &Requirement) -> bool {
        self.python_minors().into_iter().any(|minor| marker::holds(&requirement.marker, minor) != Some(false))
    }

    pub fn always_applies(&self, requirement: &Requirement) -> bool {
        self.python_minors().into_iter().all(|minor| marker::holds(&requirement.marker, minor) == Some(true))
    }

    fn python_minors(&self) -> Vec<u64> {
        let is_supported =
            |&minor: &u64| self.pythons.iter().any(|python| python.versions.admits(&[3, minor], Some(&[3, minor + 1])));
        let supported = Vec::from_iter(PYTHON_MINORS.filter(is_supported));
        if supported.is_empty() { PYTHON_MINORS.collect() } else { supported }
    }

    /// Whether a list ends up in one environment with the SDK.
    pub fn meets_sdk(&self, list: &List) -> bool {
        match list.role {
            Role::Foreign => false,
            _ if list.sdk_or_fastmcp().is_some() => true,
            Role::Runtime | Role::Constraint => true,
            Role::Extra => {
                Kind::of(&list.path) != Some(Kind::Requirements)
                    || !list.includes.is_empty()
                    || self.lists.iter().any(|other| other.role != Role::Command && other.pulls_in(list))
            }
            Role::Script | Role::Command => list.extends_project,
        }
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &List> {
        self.lists.iter().filter(move |list| list.role == role)
    }

    /// The requirements of a list, and of the lists that are always installed with it.
    pub fn installed_with<'a>(&'a self, list: &'a List) -> Vec<&'a Requirement> {
        let lists = self.reached_from(list, |current| current.extends_project);
        lists.into_iter().filter(|list| list.role != Role::Constraint).flat_map(|list| &list.requirements).collect()
    }

    /// The requirements that bind every install of a list, whichever tool runs it.
    pub fn binding<'a>(&'a self, list: &'a List) -> impl Iterator<Item = &'a Requirement> {
        let lists = self.reached_from(list, |_| false);
        lists.into_iter().flat_map(|list| &list.requirements).filter(|requirement| self.always_applies(requirement))
    }

    fn reached_from<'a>(&'a self, list: &'a List, extends_project: fn(&List) -> bool) -> Vec<&'a List> {
        let mut lists = vec![list];
        let mut done = 0;
        while let Some(&current) = lists.get(done) {
            done += 1;
            for other in &self.lists {
                let is_base = other.role == Role::Runtime && (extends_project(current) || other.path == current.path);
                let is_part = is_base || current.pulls_in(other);
                if is_part && !lists.iter().any(|seen| std::ptr::eq(*seen, other)) {
                    lists.push(other);
                }
            }
        }
        lists
    }

    pub fn add_python(&mut self, location: Location, specifier: &str) {
        self.pythons.extend(Versions::parse(specifier).map(|versions| Python { location, versions }));
    }
}
