//! Which files import a module. Imports under an `ImportError` guard count too: a package that 1.x always
//! installed never tripped the guard, and its absence would now switch a feature off in silence.

use std::path::Path;
use std::sync::Arc;

use memchr::memmem::Finder;
use rayon::prelude::*;

use crate::finding::{Location, Problem};
use crate::project::{Project, lowercase_name};
use crate::python::files::is_python_source;
use crate::python::sdk::is_within;
use crate::python::syntax::{File, Kind};
use crate::source::Source;

/// Gives the tree of a Python file, from the checker's cache.
pub type Parse<'a> = &'a dyn Fn(&Arc<Source>) -> Result<Arc<File>, Problem>;

/// A project, with the means to look into its Python files.
#[derive(Clone, Copy)]
pub struct Files<'a> {
    pub project: &'a Project,
    pub parse: Parse<'a>,
}

impl Files<'_> {
    /// The first import of `module` in the first wanted file that has one.
    pub fn import_of(self, module: &str, is_wanted: impl Fn(&Path) -> bool) -> Option<Location> {
        let top = module.split('.').next().unwrap_or(module);
        let (sources, finder) = (Vec::from_iter(self.project.sources.values()), Finder::new(top));
        let likely: Vec<_> = sources.into_par_iter().filter(|source| may_import(source, &finder)).collect();
        let is_importer = |source: &&Arc<Source>| is_wanted(source.path()) && !self.is_shadowed(source.path(), top);
        likely.into_iter().filter(is_importer).find_map(|source| first_import(&*(self.parse)(source).ok()?, module))
    }

    /// A script imports a file of that name beside it, and not the installed package.
    fn is_shadowed(self, importer: &Path, module: &str) -> bool {
        let has_beside = |name: &str| self.project.sources.contains_key(&importer.with_file_name(name));
        has_beside(&format!("{module}.py")) && !has_beside("__init__.py")
    }
}

/// A quick look at the text, which saves parsing most files.
fn may_import(source: &Source, module: &Finder) -> bool {
    let text = source.text();
    is_python_source(source)
        && module.find_iter(text.as_bytes()).any(|at| {
            let before = text[source.line_at(at).start..at].trim_end();
            before.ends_with("from")
                || before.ends_with("import")
                || (before.ends_with(',') && before.contains("import"))
        })
}

fn first_import(file: &File, module: &str) -> Option<Location> {
    file.all(Kind::Alias).find_map(|alias| {
        let from = alias.parent().only(Kind::ImportFrom);
        let path = from.map_or(alias.name().to_owned(), |from| format!("{}.{}", from.name(), alias.name()));
        let written = from.unwrap_or(alias);
        (written.level() == 0 && is_within(&path, module)).then(|| written.name_location())
    })
}

pub fn is_test(project: &Project, path: &Path) -> bool {
    let name = lowercase_name(path);
    let mut parts = path.strip_prefix(&project.root).unwrap_or(path).iter();
    parts.any(|part| part == "tests" || part == "test")
        || name.starts_with("test_")
        || name.ends_with("_test.py")
        || name == "conftest.py"
}
