//! Rust, as the rest of the program sees it.

use std::fs;
use std::path::{Path, PathBuf};

use super::toolchain::CargoToolchain;
use super::{RustChecker, imported, is_rust, outline};
use crate::language::{Checker, Language};
use crate::project::{Project, lowercase_name, within_repository};
use crate::runner::Toolchain;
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
        imported::among(project, passed_over)
    }

    fn included_from_outside(&self, project: &Project) -> Vec<PathBuf> {
        imported::from_outside(project)
    }

    fn outline(&self, source: &Source) -> Option<Outline> {
        is_rust(source).then(|| outline::outline(source))
    }

    fn checker(&self) -> Box<dyn Checker> {
        Box::new(RustChecker::default())
    }

    fn toolchain(&self) -> &'static dyn Toolchain {
        &CargoToolchain
    }

    fn install_command(&self, _: &Project, changed: &Path) -> Option<String> {
        changed.ends_with("Cargo.toml").then(|| "cargo build".to_owned())
    }
}

fn is_workspace(folder: &Path) -> bool {
    let Ok(text) = fs::read_to_string(folder.join("Cargo.toml")) else { return false };
    toml_edit::Document::parse(text).is_ok_and(|manifest| manifest.contains_key("workspace"))
}
