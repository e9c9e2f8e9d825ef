//! Which file of a project an import leads to, however the project is started.

use std::ffi::OsStr;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{File, Kind, Node};
use crate::project::Project;
use crate::python::files::is_python;

pub struct Modules<'a> {
    root: &'a Path,
    /// Each folder, with its `__init__.py`. Paths are keys by their bytes, which are quicker to hash than their parts.
    folders: FxHashMap<&'a OsStr, Place<'a>>,
    /// By their folder and their name.
    subfolders: FxHashMap<(&'a OsStr, &'a OsStr), &'a OsStr>,
    stems: FxHashMap<(&'a OsStr, &'a OsStr), &'a Path>,
    /// The folders, not packages themselves, that hold a module of each name.
    holders: FxHashMap<&'a OsStr, Vec<&'a Path>>,
    /// The name of every module and folder. Most imports are of none of them.
    names: FxHashSet<&'a OsStr>,
}

/// A module of the project: a file, a package, or a folder without `__init__.py`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place<'a> {
    pub file: Option<&'a Path>,
    pub folder: Option<&'a Path>,
}

/// isort's groups of imports, in their order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Section {
    Future,
    StandardLibrary,
    ThirdParty,
    FirstParty,
    Relative,
}

impl<'a> Modules<'a> {
    pub fn of(project: &'a Project) -> Self {
        let root = project.root.as_path();
        let mut modules = Self {
            root,
            folders: FxHashMap::default(),
            subfolders: FxHashMap::default(),
            stems: FxHashMap::default(),
            holders: FxHashMap::default(),
            names: FxHashSet::default(),
        };
        let mut names = Vec::new();
        for path in project.sources.keys().filter(|path| is_python(path)) {
            let (Some(folder), Some(stem)) = (path.parent(), path.file_stem()) else { continue };
            for outer in folder.ancestors().take_while(|outer| outer.starts_with(root)) {
                if modules.folders.contains_key(outer.as_os_str()) {
                    break;
                }
                modules.folders.insert(outer.as_os_str(), Place { file: None, folder: Some(outer) });
                if let Some((parent, name)) = outer.parent().zip(outer.file_name()) {
                    modules.subfolders.insert((parent.as_os_str(), name), outer.as_os_str());
                    names.push((parent, name));
                }
            }
            if stem == "__init__" {
                let package = Place { file: None, folder: Some(folder) };
                modules.folders.entry(folder.as_os_str()).or_insert(package).file.get_or_insert(path);
            } else {
                modules.stems.entry((folder.as_os_str(), stem)).or_insert(path);
                names.push((folder, stem));
            }
        }
        for (folder, name) in names {
            modules.names.insert(name);
            if !modules.is_package(folder) {
                modules.holders.entry(name).or_default().push(folder);
            }
        }
        modules
    }

    pub fn is_package(&self, folder: &Path) -> bool {
        self.folder(folder).is_some_and(|place| place.file.is_some())
    }

    /// As ruff decides it: first-party modules lie in the root or in `src`, or in the importer's own package.
    pub fn section(&self, importer: &Path, module: &str) -> Section {
        let name = module.split('.').next().unwrap_or(module);
        let own_package = || importer.ancestors().skip(1).take_while(|folder| self.is_package(folder)).last();
        let is_in = |folder: &Path| self.child(folder, name).is_some();
        match name {
            "" => Section::Relative,
            "__future__" => Section::Future,
            _ if ruff_python_stdlib::sys::is_known_standard_library(11, name) => Section::StandardLibrary,
            _ if !self.names.contains(OsStr::new(name)) => Section::ThirdParty,
            _ if own_package().is_some_and(|package| package.ends_with(name)) => Section::FirstParty,
            _ if is_in(self.root) || is_in(&self.root.join("src")) => Section::FirstParty,
            _ => Section::ThirdParty,
        }
    }

    pub fn child(&self, folder: &Path, name: &str) -> Option<Place<'a>> {
        let key = (folder.as_os_str(), *self.names.get(OsStr::new(name))?);
        let package = self.subfolders.get(&key).map(|subfolder| self.folders[subfolder]);
        let file = self.stems.get(&key).map(|&file| Place { file: Some(file), folder: None });
        package.filter(|package| package.file.is_some()).or(file).or(package)
    }

    fn folder(&self, folder: &Path) -> Option<Place<'a>> {
        self.folders.get(folder.as_os_str()).copied()
    }

    fn below(&self, start: Place<'a>, dotted: &str) -> Option<Place<'a>> {
        dotted.split('.').filter(|name| !name.is_empty()).try_fold(start, |place, name| self.child(place.folder?, name))
    }

    /// The module of an import statement with `level` leading dots. `None` if it is not the project's.
    pub fn resolve(&self, importer: &Path, level: usize, dotted: &str) -> Option<Place<'a>> {
        if level > 0 {
            return self.below(self.folder(importer.ancestors().nth(level)?)?, dotted);
        }
        let (top, rest) = dotted.split_once('.').unwrap_or((dotted, ""));
        self.names.get(OsStr::new(top))?;
        self.find_in_tops(importer, top, |start| self.below(start, rest))
    }

    /// Tries what the first name of an absolute import may be, likeliest first.
    fn find_in_tops(
        &self,
        importer: &Path,
        name: &str,
        find: impl Fn(Place<'a>) -> Option<Place<'a>>,
    ) -> Option<Place<'a>> {
        let folder = importer.parent().unwrap_or(self.root);
        let is_other_file = |place: &Place| place.file != Some(importer) || place.folder.is_some();
        let beside = self.child(folder, name).filter(is_other_file);
        if ["mcp", "fastmcp"].contains(&name) {
            // Many projects have a folder of this name that is no module. Only a copy of the SDK, or a file, shadows it.
            let shadows = |place: &Place| match place.folder {
                Some(folder) => self.child(folder, "shared").is_some() && self.child(folder, "client").is_some(),
                None => !self.is_package(folder),
            };
            return beside.into_iter().chain(self.child(self.root, name)).filter(shadows).find_map(find);
        }
        if ruff_python_stdlib::sys::is_known_standard_library(10, name) {
            return find(beside.filter(|place| place.file.is_some() && !self.is_package(folder))?);
        }
        let mut holders = self.holders.get(OsStr::new(name)).cloned().unwrap_or_default();
        let shared = |holder: &Path| holder.iter().zip(folder).take_while(|(ours, theirs)| ours == theirs).count();
        holders.sort_by_key(|holder| (!folder.starts_with(holder), std::cmp::Reverse(shared(holder))));
        let found = holders.into_iter().filter_map(|holder| self.child(holder, name));
        // A file in a package is often started as a script, or puts a folder above it on `sys.path`. A launcher does
        // that with `src`, even if it is a package.
        let above = folder.ancestors().take_while(|outer| outer.starts_with(self.root));
        let source_folder = self.child(self.root, "src").and_then(|place| place.folder);
        let on_path = above.chain(source_folder);
        found.chain(on_path.filter_map(|outer| self.child(outer, name))).filter(is_other_file).find_map(find)
    }

    /// The project's files that running an import statement's alias loads, outermost first.
    pub fn loaded_by(&self, alias: Node) -> Vec<&'a Path> {
        let (import, importer) = (alias.parent(), alias.file.path());
        match import.kind() {
            Kind::Import => self.loaded(importer, 0, alias.name(), None),
            _ => self.loaded(importer, import.level(), import.name(), Some(alias.name())),
        }
    }

    /// The same for a module with `level` leading dots, and the name that is imported from it.
    pub fn loaded(&self, importer: &Path, level: usize, module: &str, name: Option<&str>) -> Vec<&'a Path> {
        let Some(place) = self.resolve(importer, level, module) else { return Vec::new() };
        let member = place.folder.zip(name).and_then(|(folder, name)| self.child(folder, name));
        let mut files = self.packages_above(place);
        files.extend([Some(place), member].into_iter().flatten().filter_map(|place| place.file));
        files
    }

    fn packages_above(&self, place: Place<'a>) -> Vec<&'a Path> {
        let outer = place.folder.or(place.file).into_iter().flat_map(|path| path.ancestors().skip(1));
        let mut files: Vec<_> = outer.map_while(|folder| self.folder(folder)?.file).collect();
        files.reverse();
        files
    }

    /// Every file of the project that `file` may load: by a statement, or by a name given to `import_module`.
    pub fn imported_by(&self, file: &File) -> Vec<&'a Path> {
        let mut files: Vec<_> = file.all(Kind::Alias).flat_map(|alias| self.loaded_by(alias)).collect();
        if let Some(folder) = file.path().parent().and_then(|folder| self.folder(folder)) {
            files.extend(folder.file.into_iter().chain(self.packages_above(folder)));
        }
        let loaders = ["import_module", "__import__"].into_iter().flat_map(|name| file.named(name));
        let absolute =
            |call: Node<'_>| Some(call.positional(0)?.string().filter(|name| !name.starts_with('.'))?.to_owned());
        let names: Vec<_> = loaders.filter_map(Node::call).map(absolute).collect();
        for place in names.iter().flatten().filter_map(|name| self.resolve(file.path(), 0, name)) {
            files.extend(self.packages_above(place).into_iter().chain(place.file));
        }
        if names.contains(&None) {
            let is_below = |path: &&Path| file.path().parent().is_some_and(|folder| path.starts_with(folder));
            files.extend(self.stems.values().copied().filter(is_below));
        }
        files.sort_unstable_by_key(|path| path.as_os_str());
        files.dedup_by_key(|path| path.as_os_str());
        files
    }
}
