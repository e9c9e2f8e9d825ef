//! Rust, as the rest of the program sees it.

use std::fs;
use std::path::{Path, PathBuf};

use super::{RustChecker, is_rust, outline};
use crate::language::{Checker, Language};
use crate::project::{Project, lowercase_name, within_repository};
use crate::source::Source;
use crate::source::outline::Outline;

const MANIFESTS: [&str; 4] = ["cargo.toml", "cargo.lock", "rust-toolchain", "rust-toolchain.toml"];

pub struct RustLanguage;

impl Language for RustLanguage {
    fn name(&self) -> &'static str {
        "rust"
    }

    fn claims(&self, path: &Path) -> bool {
        let name = lowercase_name(path);
        name.ends_with(".rs") || MANIFESTS.contains(&name.as_str())
    }

    /// A Cargo workspace is one project.
    fn root_at(&self, folder: &Path) -> Option<PathBuf> {
        let workspace = || within_repository(folder).find(|above| is_workspace(above));
        folder.join("Cargo.toml").is_file().then(|| workspace().unwrap_or(folder).to_owned())
    }

    fn imported_among<'a>(&self, project: &Project, passed_over: &'a [PathBuf]) -> Vec<&'a Path> {
        passed_over.iter().map(PathBuf::as_path).filter(|path| is_part_of_build(project, path)).collect()
    }

    fn outline(&self, source: &Source) -> Option<Outline> {
        is_rust(source).then(|| outline::outline(source))
    }

    fn checker(&self) -> Box<dyn Checker> {
        Box::new(RustChecker::default())
    }

    fn install_command(&self, _: &Project, changed: &Path) -> Option<String> {
        changed.ends_with("Cargo.toml").then(|| "cargo build".to_owned())
    }
}

fn is_workspace(folder: &Path) -> bool {
    let Ok(text) = fs::read_to_string(folder.join("Cargo.toml")) else { return false };
    toml_edit::Document::parse(text).is_ok_and(|manifest| manifest.contains_key("workspace"))
}

/// Is this file or folder one that cargo finds by its name, or one that a `mod` item or a path in a string names?
fn is_part_of_build(project: &Project, path: &Path) -> bool {
    let (Some(name), Some(stem)) = (path.file_name(), path.file_stem()) else { return false };
    if ["Cargo.toml", "src", "mod.rs", "lib.rs", "main.rs"].iter().any(|conventional| name == *conventional) {
        return true;
    }
    let (name, stem) = (name.to_string_lossy(), stem.to_string_lossy());
    let spellings = [format!("mod {stem};"), format!("\"{name}\""), format!("\"{name}/"), format!("/{name}\"")];
    let mut declaring =
        project.sources.values().filter(|source| is_rust(source) || source.path().ends_with("Cargo.toml"));
    declaring.any(|source| spellings.iter().any(|spelling| source.text().contains(spelling)))
}
