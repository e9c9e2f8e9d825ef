//! Which files are worth parsing. The choice only grows, so after a fix only the changed files are looked at.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Loader;
use super::text::{
    TELLING_METHODS, import_statements, import_words, may_use_sdk, possible_imports, speaks_of_mcp, spells_model_field,
};
use crate::project::Project;
use crate::protocol::header;
use crate::python::files::is_python_source;
use crate::python::modules::Modules;
use crate::python::sdk::{self, support_file};
use crate::python::syntax::{File, Kind, Node};
use crate::source::Source;

#[derive(Default)]
pub struct Selection {
    chosen: BTreeSet<PathBuf>,
    /// The chosen files whose imports are chosen too.
    followed: FxHashSet<PathBuf>,
}

impl Selection {
    /// In order.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.chosen.iter().map(PathBuf::as_path)
    }

    /// Adds what the new and changed sources call for.
    pub fn extend(
        &mut self,
        loader: &Loader,
        project: &Project,
        modules: &Modules,
        changed: &[&Arc<Source>],
        reads_all: bool,
    ) {
        let is_member = |source: &&Arc<Source>| {
            is_python_source(source) && (project.has_manifest || project.is_named(source.path()))
        };
        let members = Vec::from_iter(changed.iter().copied().filter(is_member));
        let speaking: Vec<_> =
            members.par_iter().copied().filter(|source| reads_all || speaks_of_mcp(source.text())).collect();
        let mut users = FxHashSet::default();
        for (source, parsed) in speaking.iter().zip(loader.parse_all(&speaking)) {
            if parsed.map_or_else(|_| may_use_sdk(source.text()), |file| reads_all || uses_mcp(&file)) {
                users.insert(source.path());
            }
        }
        if self.chosen.is_empty() && !users.is_empty() {
            let others = Vec::from_iter(members.into_iter().filter(|source| !users.contains(source.path())));
            add_importers(loader, modules, &mut users, &others);
            let readers = others.par_iter().filter(|source| spells_model_field(source.text()));
            self.chosen.par_extend(readers.map(|source| source.path().to_owned()));
        }
        self.chosen.extend(speaking.iter().map(|source| source.path().to_owned()));
        let is_to_follow = |source: &&Arc<Source>| {
            let is_added_by_fix = !source.is_file() && is_python_source(source);
            is_added_by_fix || users.contains(source.path()) || self.followed.contains(source.path())
        };
        let starts = Vec::from_iter(changed.iter().copied().filter(is_to_follow));
        self.follow_imports(loader, project, modules, starts);
    }

    fn follow_imports<'a>(
        &mut self,
        loader: &Loader,
        project: &'a Project,
        modules: &Modules,
        mut sources: Vec<&'a Arc<Source>>,
    ) {
        self.followed.extend(sources.iter().map(|source| source.path().to_owned()));
        while !sources.is_empty() {
            self.chosen.extend(sources.iter().map(|source| source.path().to_owned()));
            let files = Vec::from_iter(loader.parse_all(&sources).into_iter().flatten());
            let imported: Vec<_> = files.par_iter().flat_map_iter(|file| modules.imported_by(file)).collect();
            let unseen = imported
                .into_iter()
                .filter(|&path| !self.followed.contains(path) && self.followed.insert(path.to_owned()));
            sources = unseen.filter_map(|path| project.sources.get(path)).collect();
        }
    }
}

/// Adds each of `others` that imports one of `users`, directly or not.
fn add_importers<'a>(loader: &Loader, modules: &Modules, users: &mut FxHashSet<&'a Path>, others: &[&'a Arc<Source>]) {
    let words: Vec<_> = others.par_iter().map(|source| import_words(source.text())).collect();
    let mut by_word: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, words) in words.into_iter().enumerate() {
        words.into_iter().for_each(|word| by_word.entry(word).or_default().push(index));
    }
    let mentioning = |word: &str| by_word.get(word).into_iter().flatten().copied();
    let mut latest = Vec::from_iter(users.iter().copied());
    while !latest.is_empty() {
        let mut mentioners = BTreeSet::new();
        for path in latest {
            mentioners.extend(module_name(path).into_iter().flat_map(mentioning));
            // `from . import x` does not spell the package's name.
            if let Some(package) = path.parent().filter(|_| is_package(path)) {
                mentioners.extend(mentioning(".").filter(|&index| others[index].path().starts_with(package)));
            }
        }
        let mentioners = mentioners.into_iter().map(|index| others[index]);
        let is_likely = |source: &&Arc<Source>| !users.contains(source.path()) && may_import(modules, source, users);
        let likely = Vec::from_iter(mentioners.filter(is_likely));
        let imports_user = |file: Arc<File>| modules.imported_by(&file).iter().any(|path| users.contains(path));
        let parsed = likely.iter().zip(loader.parse_all(&likely));
        latest =
            parsed.filter_map(|(source, parsed)| parsed.map_or(true, imports_user).then(|| source.path())).collect();
        users.extend(&latest);
    }
}

/// By the text alone: a common word, such as `server`, is in many imports that lead elsewhere.
fn may_import(modules: &Modules, source: &Source, wanted: &FxHashSet<&Path>) -> bool {
    let mut imports = import_statements(source.text()).into_iter().flat_map(possible_imports);
    imports.any(|(module, member)| {
        let name = module.trim_start_matches('.');
        let loaded = modules.loaded(source.path(), module.len() - name.len(), name, member);
        loaded.iter().any(|path| wanted.contains(path))
    })
}

pub fn is_package(path: &Path) -> bool {
    path.file_stem().is_some_and(|stem| stem == "__init__")
}

pub fn module_name(path: &Path) -> Option<&str> {
    if is_package(path) { path.parent()?.file_name() } else { path.file_stem() }?.to_str()
}

/// Does it name an SDK, or spell the protocol itself? A client for some API's "MCP servers" does neither.
fn uses_mcp(file: &File) -> bool {
    let imports_sdk = |alias: Node| {
        let import = alias.parent();
        let module = if import.is(Kind::Import) { alias.name() } else { import.name() };
        import.level() == 0 && sdk::is_of_either_sdk(module)
            || module.rsplit('.').next().is_some_and(support_file::is_module_name)
    };
    let is_telling = |string: Node| {
        let text = string.text().trim_start_matches('b').trim_matches(['"', '\'']);
        let loads = ["import_module", "importorskip", "__import__", "patch"].contains(&string.parent().callee_name());
        loads && sdk::is_of_either_sdk(text)
            || text.starts_with("mcp.server.")
            || TELLING_METHODS.contains(&text)
            || [header::SESSION, header::VERSION].iter().any(|header| header.eq_ignore_ascii_case(text))
    };
    file.all(Kind::Alias).any(imports_sdk) || file.all(Kind::String).chain(file.all(Kind::Bytes)).any(is_telling)
}
