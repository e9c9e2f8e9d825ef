//! A support module, and how the entries of a list of files relate to it.

use std::path::Path;

use globset::Glob;

use crate::finding::{Edit, Location};
use crate::project::Project;
use crate::python::files::is_python;

pub struct Module<'a> {
    pub project: &'a Project,
    /// From the project's root, with forward slashes.
    pub path: String,
    pub stem: String,
    /// The stems of the modules beside it that import it.
    pub importers: Vec<String>,
    pub is_in_package: bool,
}

/// A place that ships an importer without the module, and the edit that adds it.
pub type Gap = (Location, Option<Edit>);

impl<'a> Module<'a> {
    pub fn new(project: &'a Project, path: &Path) -> Self {
        let stem_of = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let stem = stem_of(path);
        let importers = project.sources.values().filter(|source| {
            let other = source.path();
            is_python(other)
                && other != path
                && other.parent() == path.parent()
                && source.text().contains(&format!("{stem} import"))
        });
        Self {
            project,
            path: path.strip_prefix(&project.root).unwrap_or(path).to_string_lossy().replace('\\', "/"),
            importers: importers.map(|source| stem_of(source.path())).filter(|stem| stem != "setup").collect(),
            is_in_package: project.sources.contains_key(&path.with_file_name("__init__.py")),
            stem,
        }
    }

    /// If an entry names an importer, as a module or a file, the same entry for the support module.
    pub fn counterpart(&self, entry: &str) -> Option<String> {
        let (bare, extension) = entry.strip_suffix(".py").map_or((entry, ""), |bare| (bare, ".py"));
        let stem = bare.rsplit(['/', '.']).next()?;
        let folder = &bare[..bare.len() - stem.len()];
        let counterpart = format!("{folder}{}{extension}", self.stem);
        let file = format!("/{}{}.py", folder.trim_start_matches(['.', '/']).replace('.', "/"), self.stem);
        let own = format!("/{}", self.path);
        // An entry may be relative to a source folder inside the project, or to a build context above it.
        let is_beside =
            own.ends_with(&file) || file.ends_with(&format!("{}{own}", self.project.root.file_name()?.display()));
        let is_module = !extension.is_empty() || !self.is_in_package || !folder.is_empty();
        (is_beside && is_module && self.importers.iter().any(|importer| importer == stem)).then_some(counterpart)
    }

    pub fn is_covered_by(&self, entry: &str) -> bool {
        let entry = entry.trim_start_matches("./").trim_matches('/');
        entry.rsplit(['/', '.']).any(|part| part == self.stem)
            || matches!(entry, "" | ".")
            || Path::new(&self.path).starts_with(entry)
            || Glob::new(entry).is_ok_and(|glob| glob.compile_matcher().is_match(&self.path))
    }
}
