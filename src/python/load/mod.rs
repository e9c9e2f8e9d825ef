//! Parses the files of a project that can matter, and no others: those that speak of MCP, the importers of those that
//! use it, what any of the last two imports, and those that spell a field of its models.

mod selection;
mod text;

use std::cell::{LazyCell, RefCell};
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::files::{is_python, is_python_source};
use super::modules::Modules;
use super::syntax::File;
use crate::finding::Problem;
use crate::project::Project;
use crate::source::Source;
use crate::tree::Cache;
use selection::{Selection, module_name};
use text::{import_words, may_use_sdk};

type Parsed = Result<Arc<File>, Problem>;

/// Keeps trees, and the choice of files, from one pass of fixes to the next.
#[derive(Default)]
pub struct Loader {
    trees: RefCell<Cache<File>>,
    /// The sources of the last load, by path, and the paths that were chosen among them.
    last: Option<(Vec<Arc<Source>>, Selection)>,
}

#[derive(Default)]
pub struct Loaded {
    /// By path.
    pub files: Vec<Arc<File>>,
    /// Files that do not parse, and use the SDK or are imported by code that matters.
    pub problems: Vec<Problem>,
    /// Other files that do not parse.
    pub skipped: Vec<Problem>,
}

impl Loader {
    /// A loader that has chosen no files yet, and need not parse again what this one has.
    pub fn with_same_trees(&self) -> Self {
        Self { trees: self.trees.clone(), last: None }
    }

    pub fn parse(&self, source: &Arc<Source>) -> Parsed {
        self.parse_all(&[source]).remove(0)
    }

    fn parse_all(&self, sources: &[&Arc<Source>]) -> Vec<Parsed> {
        let mut trees = self.trees.borrow_mut();
        sources.iter().for_each(|source| trees.update(source));
        let lazy = Vec::from_iter(sources.iter().filter_map(|source| trees.get(source.path())));
        let unparsed = Vec::from_iter(lazy.iter().filter(|tree| !tree.is_parsed()));
        unparsed.par_iter().for_each(|tree| _ = tree.parsed());
        lazy.iter().map(|tree| tree.parsed().clone()).collect()
    }

    /// The tree of this very source, if the last load parsed it.
    pub fn tree_of(&self, source: &Source) -> Option<Parsed> {
        let trees = self.trees.borrow();
        let tree = trees.get(source.path()).filter(|tree| std::ptr::eq(&*tree.source, source))?;
        Some(tree.parsed().clone())
    }

    /// `reads_all` parses every file, to test that skipping costs no finding.
    pub fn load(&mut self, project: &Project, modules: &Modules, reads_all: bool) -> Loaded {
        let (known, mut selection) = self.last.take().unwrap_or_default();
        let is_new = |source: &&Arc<Source>| {
            let found = known.binary_search_by(|known| known.path().cmp(source.path()));
            found.map_or(true, |index| !Arc::ptr_eq(&known[index], source))
        };
        let same_place = project.sources.values().zip(known.iter().map(Some).chain(std::iter::repeat(None)));
        let moved = same_place.filter(|(source, known)| !known.is_some_and(|known| Arc::ptr_eq(known, source)));
        let changed = Vec::from_iter(moved.map(|(source, _)| source).filter(is_new));
        selection.extend(self, project, modules, &changed, reads_all);
        let sources = Vec::from_iter(selection.paths().filter_map(|path| project.sources.get(path)));
        let loaded = self.sorted_out(project, modules, &sources);
        self.last = Some((project.sources.values().cloned().collect(), selection));
        loaded
    }

    fn sorted_out(&self, project: &Project, modules: &Modules, sources: &[&Arc<Source>]) -> Loaded {
        let mut loaded = Loaded::default();
        let mut broken: Vec<(&Source, Problem)> = Vec::new();
        for (source, parsed) in sources.iter().zip(self.parse_all(sources)) {
            match parsed {
                Ok(file) => loaded.files.push(file),
                Err(problem) => broken.push((source, problem)),
            }
        }
        // A broken module bears on the migration through its importers, but only if there is something to migrate.
        let has_sdk = LazyCell::new(|| sources.iter().any(|source| may_use_sdk(source.text())));
        let imported = LazyCell::new(|| Vec::from_iter(loaded.files.iter().flat_map(|file| modules.imported_by(file))));
        for (source, problem) in broken {
            let matters = may_use_sdk(source.text()) || *has_sdk && imported.contains(&source.path());
            if matters { &mut loaded.problems } else { &mut loaded.skipped }.push(problem);
        }
        // A file that could not be decoded is in no module table, so its name has to do.
        let undecoded = project.unreadable.iter().map(|unreadable| &unreadable.problem);
        for problem in undecoded.filter(|problem| is_python(&problem.path) && *has_sdk) {
            let is_imported = |name| loaded.files.iter().any(|file| import_words(file.text()).contains(name));
            loaded.problems.extend(module_name(&problem.path).is_some_and(is_imported).then(|| problem.clone()));
        }
        drop(imported);
        loaded
    }
}

/// Those of these files and folders that an import statement of the project could lead to. Nothing is parsed yet.
pub fn possibly_imported<'a>(project: &Project, mut modules: Vec<&'a Path>) -> Vec<&'a Path> {
    if modules.is_empty() {
        return modules;
    }
    let names = FxHashSet::from_iter(modules.iter().copied().filter_map(module_name));
    let sources = project.sources.par_iter().map(|(_, source)| source).filter(|source| is_python_source(source));
    let words = sources.flat_map_iter(|source| import_words(source.text()));
    let imported: FxHashSet<_> = words.filter(|word| names.contains(word)).collect();
    // A package's own file is offered only once its folder was taken.
    modules.retain(|module| {
        selection::is_package(module) || module_name(module).is_some_and(|name| imported.contains(name))
    });
    modules
}
