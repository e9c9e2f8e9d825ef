//! Finds the project to verify.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::git;
use crate::control::{Control, Flags};
use crate::discovery;
use crate::finding::Problem;
use crate::language::{Inventory, Language};
use crate::migration::{self, Checked, Mode, Surveyed};
use crate::probe::env_file;
use crate::project::Project;
use crate::wording::shell_word;

pub struct Subject {
    /// As it is in the working tree.
    pub project: Project,
    pub language: &'static dyn Language,
    pub inventory: Inventory,
    /// The path that the user gave, or the root if that lies below it.
    pub named: PathBuf,
    /// The root of its repository.
    pub repository: Option<PathBuf>,
    /// The variables of its `.env` file.
    pub settings: BTreeMap<String, String>,
    /// The roots of other projects that lie within this one.
    inner_roots: Vec<PathBuf>,
}

impl Subject {
    pub fn find(path: &Path) -> Result<Self, Problem> {
        let path = path.canonicalize().map_err(|error| Problem::new(path, error))?;
        let checked = check(&path, Mode::Check)?;
        let projects = &checked.survey.projects;
        if let Some(problem) = checked.problems.first().filter(|_| projects.is_empty()) {
            return Err(problem.clone());
        }
        let chosen = choose(projects, &path)?;
        let root = &chosen.root;
        let named = if path.starts_with(root) { path } else { root.clone() };
        let project = load(&named, chosen.language)?.ok_or_else(|| Problem::new(root, "the project cannot be read"))?;
        let other_roots = projects.iter().map(|other| other.root.clone());
        let repository = git::root_of(root);
        Ok(Self {
            settings: settings(root, repository.as_deref().unwrap_or(root))?,
            inner_roots: other_roots.filter(|other| other != root && other.starts_with(root)).collect(),
            inventory: chosen.inventory.clone(),
            language: chosen.language,
            project,
            named,
            repository,
        })
    }

    pub fn root(&self) -> &Path {
        &self.project.root
    }

    /// The folder that is copied. A project may need other parts of its repository.
    pub fn base(&self) -> &Path {
        self.repository.as_deref().unwrap_or(self.root())
    }

    /// What must be named to check the whole project and no more.
    pub fn whole(&self) -> &Path {
        if self.project.has_manifest { self.root() } else { &self.named }
    }

    pub fn has_server(&self) -> bool {
        may_serve(&self.inventory)
    }

    pub fn owns(&self, path: &Path) -> bool {
        !self.inner_roots.iter().any(|inner| path.starts_with(inner))
    }

    /// Where one of its paths lies in a copy of `base`.
    pub fn path_in(&self, copy: &Path, path: &Path) -> PathBuf {
        let relative = path.strip_prefix(self.base()).unwrap_or(Path::new(""));
        // Joining an empty path would add a slash.
        copy.components().chain(relative.components()).collect()
    }

    /// The same project in a copy of `base`, if it is there.
    pub fn load_from(&self, copy: &Path) -> Result<Option<Project>, Problem> {
        let path = self.path_in(copy, self.whole());
        if path.exists() { load(&path, self.language) } else { Ok(None) }
    }
}

pub fn check(path: &Path, mode: Mode) -> Result<Checked, Problem> {
    migration::run(&migration::Request { paths: &[path.to_owned()], flags: &Flags::default(), mode, pin_only: false })
}

fn may_serve(inventory: &Inventory) -> bool {
    inventory.has_server() || inventory.manifest_only
}

fn choose<'a>(projects: &'a [Surveyed], path: &Path) -> Result<&'a Surveyed, Problem> {
    let mut candidates = Vec::from_iter(projects);
    let mut prefer = |is_preferred: &dyn Fn(&Surveyed) -> bool| {
        if candidates.iter().any(|project| is_preferred(project)) {
            candidates.retain(|project| is_preferred(project));
        }
    };
    prefer(&|project| may_serve(&project.inventory));
    prefer(&|project| path.starts_with(&project.root));
    prefer(&|project| project.inventory.has_server());
    match candidates[..] {
        [] => Err(Problem::new(path, "no MCP project was found here")),
        [first, ..] if candidates.iter().all(|project| project.root == first.root) => Ok(first),
        _ => {
            let commands =
                candidates.iter().map(|project| format!("\n    mcp-migrate verify {}", shell_word(&project.root)));
            Err(Problem::new(path, format!("it holds several projects; name one:{}", String::from_iter(commands))))
        }
    }
}

/// The project of this language that holds the path.
fn load(path: &Path, language: &dyn Language) -> Result<Option<Project>, Problem> {
    let control = Control::new(&Flags::default())?;
    let excludes = |path: &Path| control.excludes(path);
    let discovery = discovery::discover(&[path.to_owned()], &excludes)?;
    let mut projects = discovery.projects(&excludes).collect::<Vec<_>>().into_iter();
    let found = projects.rfind(|(own, project)| own.name() == language.name() && path.starts_with(&project.root));
    Ok(found.map(|(_, project)| project))
}

/// The nearest file wins, as it does for the libraries that load such files.
fn settings(root: &Path, base: &Path) -> Result<BTreeMap<String, String>, Problem> {
    let files = root.ancestors().take_while(|folder| folder.starts_with(base)).map(|folder| folder.join(".env"));
    let nearest = files.into_iter().find(|file| file.is_file());
    Ok(nearest.map(|file| env_file::read(&file)).transpose()?.unwrap_or_default())
}
