//! From the paths on the command line to projects held in memory.

mod passed_over;
mod read;
mod roots;
mod texts;
mod walk;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use crate::finding::Problem;
use crate::language::Language;
use crate::project::{Project, mentions_mcp};
use crate::{languages, launch};
use roots::Roots;
use walk::{Excludes, Found, walk};

/// A lone script may sit in a folder of any size, so only its close neighbours are read.
const NEIGHBOUR_DEPTH: usize = 3;

/// The projects that have a file under the named paths, not yet read.
pub struct Discovery {
    pub named: Arc<[PathBuf]>,
    /// Folders that could not be listed.
    pub problems: Vec<Problem>,
    /// What the user may think was checked, and is not.
    pub skipped: Vec<Problem>,
    members: BTreeMap<Home, Members>,
    /// Files that a project gets if their text concerns it.
    texts: BTreeSet<PathBuf>,
    roots: Roots,
}

/// What tells one project from another.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Home {
    root: PathBuf,
    language: &'static str,
    has_manifest: bool,
}

struct Members {
    language: &'static dyn Language,
    /// Each file and, for a link, where it leads.
    files: BTreeMap<PathBuf, Option<PathBuf>>,
}

impl Home {
    /// `fallback` is the root of a file that has no manifest above it.
    fn of(file: &Path, language: &dyn Language, fallback: &Path, roots: &Roots) -> Self {
        let root = roots.of(file.parent().unwrap_or(fallback), language);
        let has_manifest = root.is_some();
        Self { root: root.unwrap_or_else(|| fallback.to_owned()), language: language.name(), has_manifest }
    }
}

pub fn discover(paths: &[PathBuf], excludes: Excludes) -> Result<Discovery, Problem> {
    let named = outermost(paths)?;
    let mut discovery = Discovery {
        named: Arc::clone(&named),
        problems: Vec::new(),
        skipped: Vec::new(),
        members: BTreeMap::new(),
        texts: BTreeSet::new(),
        roots: Roots::default(),
    };
    for path in named.iter() {
        discovery.add_named(path, excludes)?;
    }
    discovery.add_rest_of_projects(excludes)?;
    Ok(discovery)
}

/// The real paths, without those that lie within another.
fn outermost(paths: &[PathBuf]) -> Result<Arc<[PathBuf]>, Problem> {
    let real = |path: &PathBuf| match path.canonicalize() {
        Ok(real) if real.is_dir() || real.is_file() => Ok(real),
        Ok(_) => Err(Problem::new(path, "not a regular file or a folder")),
        Err(error) => Err(Problem::new(path, error)),
    };
    let mut named = Vec::from_iter(paths.iter().map(real).collect::<Result<BTreeSet<_>, _>>()?);
    named.dedup_by(|later, earlier| later.starts_with(earlier));
    Ok(named.into())
}

fn is_under(path: &Path, named: &[PathBuf]) -> bool {
    named.iter().any(|named| path.starts_with(named))
}

impl Discovery {
    pub fn roots(&self) -> BTreeSet<&Path> {
        self.members.keys().map(|home| home.root.as_path()).collect()
    }

    /// Each project is read when it is asked for, so a tree of many is never all in memory. They come in no order.
    pub fn projects<'a>(
        &'a self,
        excludes: Excludes<'a>,
    ) -> impl ParallelIterator<Item = (&'static dyn Language, Project)> + 'a {
        // The largest go first, so that no core is left alone with one at the end.
        let mut by_size = Vec::from_iter(&self.members);
        by_size.sort_by_key(|(_, members)| Reverse(members.files.len()));
        by_size.into_iter().par_bridge().map(move |(home, Members { language, files })| {
            let mut project = Project {
                root: home.root.clone(),
                has_manifest: home.has_manifest,
                sources: BTreeMap::new(),
                unreadable: Vec::new(),
                named: Arc::clone(&self.named),
            };
            let is_read_by_own_name = |target: &PathBuf| files.contains_key(target);
            let distinct = files.iter().filter(|(_, target)| !target.as_ref().is_some_and(is_read_by_own_name));
            read::add_files(&mut project, *language, distinct.map(|(path, _)| path.as_path()).collect());
            if project.sources.values().any(|source| mentions_mcp(source.text().as_bytes())) {
                passed_over::add_imported(&mut project, *language, excludes);
                // A file that a manifest links to is read, and fixed, under the manifest's name.
                let linked = BTreeSet::from_iter(files.values().flatten());
                let in_project = self.texts.range(home.root.clone()..).take_while(|path| path.starts_with(&home.root));
                let candidates = in_project.filter(|path| !linked.contains(path));
                texts::add_relevant(&mut project, *language, candidates, &self.roots, excludes);
            }
            (*language, project)
        })
    }

    fn add_named(&mut self, path: &Path, excludes: Excludes) -> Result<(), Problem> {
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        if path != folder && languages::claiming(path).is_none() {
            let reason = "not a source file, manifest or launch file that is known by its name";
            self.skipped.push(Problem::new(path, reason));
        }
        let (all_found, mut files) = (walk(path, None, excludes)?, Vec::new());
        self.texts.par_extend(all_found.par_iter().filter_map(Found::as_text));
        for found in all_found {
            match found {
                Found::Text(_) => {}
                Found::File(file, language, target) => files.push((file, language, target)),
                Found::FolderLink(_, target) if is_under(&target, &self.named) => {}
                Found::FolderLink(link, _) => {
                    self.skipped.push(Problem::new(link, "a link to a folder elsewhere; name it to have it checked"));
                }
                Found::Unlisted(problem) => self.problems.push(problem),
            }
        }
        let homes = files.par_iter().map(|(file, language, _)| Home::of(file, *language, folder, &self.roots));
        let mut launch_files = Vec::new();
        for (home, (file, language, target)) in homes.collect::<Vec<_>>().into_iter().zip(files) {
            launch_files.extend(launch::is_launch_file(&file).then(|| (file.clone(), target.clone())));
            let members = self.members.entry(home).or_insert_with(|| Members { language, files: BTreeMap::new() });
            members.files.insert(file, target);
        }
        // One Dockerfile or workflow may build projects of several languages.
        for (file, target) in launch_files {
            for &language in languages::ALL {
                if let Some(members) = self.members.get_mut(&Home::of(&file, language, folder, &self.roots)) {
                    members.files.insert(file.clone(), target.clone());
                }
            }
        }
        Ok(())
    }

    /// A project is read whole, even if only a part of it was named.
    fn add_rest_of_projects(&mut self, excludes: Excludes) -> Result<(), Problem> {
        for (home, members) in self.members.iter_mut().filter(|(home, _)| !is_under(&home.root, &self.named)) {
            for found in walk(&home.root, (!home.has_manifest).then_some(NEIGHBOUR_DEPTH), excludes)? {
                self.texts.extend(found.as_text());
                if let Found::File(file, language, target) = found
                    && (language.name() == home.language || launch::is_launch_file(&file))
                    && Home::of(&file, members.language, &home.root, &self.roots) == *home
                {
                    members.files.insert(file, target);
                }
            }
        }
        Ok(())
    }
}
