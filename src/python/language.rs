//! Python, as the rest of the program sees it.

use std::path::{Path, PathBuf};

use super::files::{holds_python, is_python, is_python_source, starts_python};
use super::manifest::{self, Kind};
use super::pin::PinChecker;
use super::toolchain::PythonToolchain;
use super::{PythonChecker, encoding, load, outline, root};
use crate::language::{Checker, Language};
use crate::project::Project;
use crate::runner::Toolchain;
use crate::source::outline::Outline;
use crate::source::{Dialect, Source};

pub struct PythonLanguage;

impl Language for PythonLanguage {
    fn name(&self) -> &'static str {
        "python"
    }

    /// Launch files too, since a command such as `uvx` installs and starts a server with no other file.
    fn claims(&self, path: &Path) -> bool {
        Kind::of(path).is_some()
    }

    fn claims_script(&self, first_line: &[u8]) -> bool {
        starts_python(first_line)
    }

    fn root_at(&self, folder: &Path) -> Option<PathBuf> {
        root::is_root(folder).then(|| folder.to_owned())
    }

    fn imported_among<'a>(&self, project: &Project, passed_over: &'a [PathBuf]) -> Vec<&'a Path> {
        let modules = passed_over.iter().filter(|path| is_python(path) || path.extension().is_none());
        load::possibly_imported(project, modules.map(PathBuf::as_path).collect())
    }

    fn included_from_outside(&self, project: &Project) -> Vec<PathBuf> {
        manifest::included_lists(project)
    }

    fn reads_any_text(&self) -> bool {
        true
    }

    fn dialect(&self, path: &Path, bytes: &[u8]) -> Dialect {
        if holds_python(path, bytes) { encoding::DIALECT } else { Dialect::PLAIN }
    }

    fn outline(&self, source: &Source) -> Option<Outline> {
        is_python_source(source).then(|| outline::outline(source))?
    }

    fn checker(&self) -> Box<dyn Checker> {
        Box::new(PythonChecker::default())
    }

    fn pin_checker(&self) -> Option<Box<dyn Checker>> {
        Some(Box::new(PinChecker::default()))
    }

    fn toolchain(&self) -> &'static dyn Toolchain {
        &PythonToolchain
    }

    fn install_command(&self, project: &Project, changed: &Path) -> Option<String> {
        manifest::install_command(project, changed)
    }
}
