//! The files of a crate that a walk of its folder does not find: ignored ones, linked ones, and those outside it.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::syntax::{File, names_files_by_path, words_after};
use super::{is_rust, may_use_rmcp};
use crate::project::Project;
use crate::tree::Tree;

/// Cargo finds these without being told.
const CONVENTIONAL_NAMES: [&str; 6] = ["Cargo.toml", "build.rs", "lib.rs", "main.rs", "mod.rs", "src"];
/// Each file or folder in one of these is a crate.
const TARGET_FOLDERS: [&str; 4] = ["benches", "bin", "examples", "tests"];

/// Those that cargo finds by their names, or that a `mod` item or a path in a string names.
pub fn among<'a>(project: &Project, passed_over: &'a [PathBuf]) -> Vec<&'a Path> {
    if !may_use_rmcp(project) {
        return Vec::new();
    }
    let mut names = FxHashSet::from_iter(CONVENTIONAL_NAMES);
    let mut modules = FxHashSet::default();
    for source in project.sources.values().filter(|source| is_rust(source) || source.path().ends_with("Cargo.toml")) {
        let is_manifest = !is_rust(source);
        if is_manifest || names_files_by_path(source.text()) {
            names.extend(source.text().split(['"', '\'', '/']));
        }
        let text = source.text();
        let is_in_code = |name: &&str| {
            let start = name.as_ptr().addr() - text.as_ptr().addr();
            !is_manifest && !text[source.line_at(start)].trim_start().starts_with("//")
        };
        modules.extend(words_after(text, "mod").filter(is_in_code).map(|name| name.trim_start_matches("r#")));
    }
    let is_part_of_build = |path: &&Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_target = || path.ancestors().take(2).any(|folder| is_target_folder(project, folder));
        names.contains(&*name) || modules.contains(name.trim_end_matches(".rs")) || is_target()
    };
    passed_over.iter().map(PathBuf::as_path).filter(is_part_of_build).collect()
}

fn is_target_folder(project: &Project, folder: &Path) -> bool {
    let is_package = |above: &Path| project.sources.contains_key(&above.join("Cargo.toml"));
    let levels_below_package = if folder.ends_with("src/bin") { 2 } else { 1 };
    TARGET_FOLDERS.iter().any(|name| folder.ends_with(name))
        && folder.ancestors().nth(levels_below_package).is_some_and(is_package)
}

/// Where `#[path]` and `include!` lead out of the project, and where the modules of those files may be.
pub fn from_outside(project: &Project) -> Vec<PathBuf> {
    if !may_use_rmcp(project) {
        return Vec::new();
    }
    let is_outside = |path: &Path| !path.starts_with(&project.root);
    let sources = project.sources.values().filter(|source| is_rust(source));
    let including = sources.filter(|source| is_outside(source.path()) || names_files_by_path(source.text()));
    let mut paths = Vec::new();
    for file in including.filter_map(|source| File::parse(source).ok()) {
        paths.extend(file.root().inclusions().flat_map(|item| item.included_paths()));
    }
    paths.retain(|path| is_outside(path) && path.extension().is_some_and(|extension| extension == "rs"));
    paths
}
