//! TypeScript and JavaScript, as the rest of the program sees them.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::package::{self, LOCK_FILES, MANIFEST, PNPM_WORKSPACE};
use super::syntax::{File, has_code_extension, is_code, starts_node};
use super::toolchain::NodeToolchain;
use super::{TypeScriptChecker, load, outline, resolve};
use crate::language::{Checker, Language};
use crate::project::{Project, lowercase_name, within_repository};
use crate::runner::Toolchain;
use crate::source::Source;
use crate::source::outline::Outline;
use crate::tree::Tree;

const SETTINGS: [&str; 4] = [MANIFEST, PNPM_WORKSPACE, ".nvmrc", ".node-version"];

pub struct TypeScriptLanguage;

impl Language for TypeScriptLanguage {
    fn name(&self) -> &'static str {
        "typescript"
    }

    fn claims(&self, path: &Path) -> bool {
        let name = lowercase_name(path);
        let is_compiler_config =
            (name.starts_with("tsconfig") || name.starts_with("jsconfig")) && name.ends_with(".json");
        has_code_extension(path)
            || is_compiler_config
            || SETTINGS.contains(&name.as_str())
            || LOCK_FILES.iter().any(|(lock, _)| *lock == name)
    }

    fn claims_script(&self, first_line: &[u8]) -> bool {
        starts_node(&String::from_utf8_lossy(first_line))
    }

    /// A workspace is one project. An installed package is no part of one.
    fn root_at(&self, folder: &Path) -> Option<PathBuf> {
        manifest_in(folder).filter(package::is_package)?;
        let is_workspace = |above: &&Path| {
            above.join(PNPM_WORKSPACE).is_file()
                || manifest_in(above).is_some_and(|json| json.get("workspaces").is_some())
        };
        let mut above = within_repository(folder).take_while(|above| !above.ends_with("node_modules"));
        Some(above.find(is_workspace).unwrap_or(folder).to_owned())
    }

    fn imported_among<'a>(&self, project: &Project, passed_over: &'a [PathBuf]) -> Vec<&'a Path> {
        if !project.sources.values().any(|source| load::names_sdk(source)) {
            return Vec::new();
        }
        let code = project.sources.values().filter(|source| is_code(source));
        let named = Vec::from_iter(code.flat_map(|source| relative_paths(source)));
        let is_named = |path: &&Path| {
            let stem = path.with_extension("");
            let is_index = |target: &Path| stem == target.join("index");
            named.iter().any(|target| {
                target.starts_with(path) || *target == stem || target.with_extension("") == stem || is_index(target)
            })
        };
        passed_over.iter().map(PathBuf::as_path).filter(is_named).collect()
    }

    fn outline(&self, source: &Source) -> Option<Outline> {
        let copy = is_code(source).then(|| Source::new(source.path(), source.text()))?;
        File::parse(&copy).ok().map(|file| outline::outline(&file))
    }

    fn checker(&self) -> Box<dyn Checker> {
        Box::new(TypeScriptChecker::default())
    }

    fn toolchain(&self) -> &'static dyn Toolchain {
        &NodeToolchain
    }

    fn install_command(&self, project: &Project, changed: &Path) -> Option<String> {
        changed.ends_with(MANIFEST).then(|| package::install_command(project))
    }
}

/// Null for a manifest that cannot be read, which the check then reports.
fn manifest_in(folder: &Path) -> Option<Value> {
    let path = Some(folder.join(MANIFEST)).filter(|path| path.is_file())?;
    let source = fs::read(&path).ok().and_then(|bytes| Source::decode(path, bytes).ok());
    Some(source.map(|source| package::settings(&source)).unwrap_or_default())
}

/// Where the relative imports of a file lead, told without parsing it. What a build writes is left out.
fn relative_paths(source: &Source) -> impl Iterator<Item = PathBuf> {
    let pieces = source.text().split(['"', '\'']);
    let introduces_module =
        |code: &str| ["from", "import", "import(", "require("].iter().any(|word| code.trim_end().ends_with(word));
    let is_built = |module: &str| module.split('/').any(|step| resolve::OUTPUT_FOLDERS.contains(&step));
    let modules = pieces
        .clone()
        .zip(pieces.skip(1))
        .filter(move |(before, module)| module.starts_with('.') && introduces_module(before) && !is_built(module));
    modules.filter_map(|(_, module)| Some(resolve::normalized(&source.path().parent()?.join(module))))
}
