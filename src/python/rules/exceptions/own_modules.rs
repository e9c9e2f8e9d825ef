//! The names under which the project's modules run, so that a server can tell their exceptions from a library's.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::path::Path;

use ruff_python_stdlib::identifiers::is_identifier;
use rustc_hash::FxHashMap;

use crate::python::model::Model;
use crate::python::sdk::Type;
use crate::python::syntax::{File, Kind};

/// For each file, the first parts of some modules' names.
type Names<'a> = BTreeMap<&'a Path, BTreeSet<&'a str>>;

/// Only modules that raise something count.
pub struct OwnModules<'a> {
    pub has_any_raise: bool,
    /// The names of each module that any server may run.
    shared: Names<'a>,
    /// For each file, the names of the server scripts that import it. No other server runs such a script.
    importing_scripts: Names<'a>,
}

impl<'a> OwnModules<'a> {
    pub fn of(model: &Model<'a>) -> Self {
        let files = model.files.iter().copied().filter(|file| !model.is_test(file.root()));
        // Each imported file, with the first part of the absolute names under which it is imported.
        let mut imported: FxHashMap<&OsStr, BTreeSet<&str>> = FxHashMap::default();
        for alias in files.clone().flat_map(|file| file.all(Kind::Alias)) {
            let module = alias.parent().only(Kind::ImportFrom).unwrap_or(alias).name();
            let first_part = module.split('.').next().filter(|_| alias.parent().level() == 0);
            for path in model.modules.loaded_by(alias) {
                imported.entry(path.as_os_str()).or_default().extend(first_part);
            }
        }
        let names_of = |file: &'a File| (file.path(), top_names(model, file, imported.get(file.path().as_os_str())));
        let mut shared: Names = files.filter(|file| has_raise(file)).map(names_of).collect();
        let has_any_raise = !shared.is_empty();
        let mut importing_scripts = Names::new();
        let servers = [Type::Server, Type::MCPServer].into_iter().flat_map(|of| model.constructions(of));
        for script in servers.map(|call| call.file).filter(|file| !imported.contains_key(file.path().as_os_str())) {
            let is_in_package = script.path().parent().is_some_and(|folder| model.modules.is_package(folder));
            if !is_in_package && let Some(names) = shared.remove(script.path()) {
                for path in model.modules.imported_by(script) {
                    importing_scripts.entry(path).or_default().extend(&names);
                }
            }
        }
        Self { has_any_raise, shared, importing_scripts }
    }

    /// The names of the modules, other than this one, that may run for a request which is handled in this file.
    pub fn seen_from(&self, file: &File) -> BTreeSet<&'a str> {
        let others = self.shared.iter().filter(|(path, _)| **path != file.path()).map(|(_, names)| names);
        let names = others.chain(self.importing_scripts.get(file.path())).flatten().copied();
        names.filter(|name| is_identifier(name)).collect()
    }
}

fn has_raise(file: &File) -> bool {
    file.all(Kind::Raise).chain(file.all(Kind::Assert)).any(|place| place.value().is_some())
}

/// What the `__name__` of a file may start with, by where it lies and how it is imported.
fn top_names<'a>(model: &Model<'a>, file: &'a File, imported_as: Option<&BTreeSet<&'a str>>) -> BTreeSet<&'a str> {
    let packages = file.path().ancestors().skip(1).take_while(|folder| model.modules.is_package(folder));
    let top = packages.last().unwrap_or(file.path());
    let mut names = imported_as.cloned().unwrap_or_default();
    // Outside a package, a file's own name is a guess, and is needed only if no import shows the name.
    if top != file.path() || imported_as.is_none() {
        names.extend(top.file_stem().and_then(|name| name.to_str()));
    }
    let folder = top.parent().filter(|&folder| top == file.path() && folder != model.project.root);
    names.extend(folder.and_then(|folder| folder.file_name()?.to_str()));
    if file.path().ends_with("__main__.py") || file.named("__name__").any(|name| name.parent().is(Kind::Compare)) {
        names.insert("__main__");
    }
    names
}
