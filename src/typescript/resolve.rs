//! Which file of the project an import leads to. Nothing is read from disk, so `node_modules` need not be there.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use serde_json::Value;

use super::package::{Package, Packages, settings};
use super::sdk::package_of;
use super::syntax::{EXTENSIONS, has_code_extension};
use crate::project::Project;

const CONFIG_FILES: [&str; 2] = ["tsconfig.json", "jsconfig.json"];
const MAX_EXTENDED: usize = 8;
pub const OUTPUT_FOLDERS: [&str; 3] = ["dist", "build", "out"];

pub struct Resolver<'a> {
    project: &'a Project,
    packages: &'a Packages,
    /// By the folder of the `tsconfig.json`.
    configs: BTreeMap<&'a Path, Config>,
}

#[derive(Default)]
struct Config {
    base_url: Option<PathBuf>,
    out_dir: Option<PathBuf>,
    /// `paths`, and the folder of the file that has it.
    paths: Option<(Value, PathBuf)>,
}

impl<'a> Resolver<'a> {
    pub fn new(project: &'a Project, packages: &'a Packages) -> Self {
        let files = project.sources.keys().filter(|path| CONFIG_FILES.iter().any(|name| path.ends_with(name)));
        let configs = files.filter_map(|path| Some((path.parent()?, Config::read(project, path)))).collect();
        Self { project, packages, configs }
    }

    pub fn resolve(&self, importer: &Path, module: &str) -> Option<&'a Path> {
        if module.starts_with('.') {
            return self.file(&importer.parent()?.join(module));
        }
        if module.starts_with('#') {
            let package = self.packages.around(importer).next()?;
            let mapped = targets(&package.json["imports"], module);
            return mapped
                .iter()
                .find_map(|target| self.source_of(package, target))
                .or_else(|| self.aliased(importer, module));
        }
        self.aliased(importer, module).or_else(|| self.in_workspace(module))
    }

    /// The folder of build output that a file lies in.
    pub fn output_folder(&self, path: &'a Path) -> Option<&'a Path> {
        let package = self.packages.of(path).map_or(self.project.root.as_path(), Package::folder);
        let out_dir = self.config(path).and_then(|config| config.out_dir.as_deref());
        let is_output = |folder: &&Path| {
            let is_usual = folder.parent() == Some(package) && OUTPUT_FOLDERS.iter().any(|name| folder.ends_with(name));
            is_usual
                || Some(*folder) == out_dir
                || [".next", ".wrangler", ".yarn"].iter().any(|name| folder.ends_with(name))
        };
        path.ancestors().take_while(|&folder| folder != package).find(is_output)
    }

    fn config(&self, path: &Path) -> Option<&Config> {
        path.ancestors().find_map(|folder| self.configs.get(folder))
    }

    fn aliased(&self, importer: &Path, module: &str) -> Option<&'a Path> {
        let config = self.config(importer)?;
        let by_paths = config.paths.as_ref().and_then(|(paths, folder)| {
            let base = config.base_url.as_ref().unwrap_or(folder);
            targets(paths, module).iter().find_map(|target| self.file(&base.join(target)))
        });
        by_paths.or_else(|| self.file(&config.base_url.as_ref()?.join(module)))
    }

    fn in_workspace(&self, module: &str) -> Option<&'a Path> {
        let name = package_of(module);
        let package = self.packages.all().find(|package| package.name() == Some(name))?;
        let subpath = format!(".{}", &module[name.len()..]);
        let mut candidates = targets(&package.json["exports"], &subpath);
        if subpath == "." {
            candidates.extend(["exports", "module", "main"].iter().flat_map(|key| strings(&package.json[key])));
        }
        candidates.extend([subpath.clone(), format!("src/{subpath}")]);
        candidates.iter().find_map(|target| self.source_of(package, target))
    }

    /// A manifest names what the build writes, which is not there or not read.
    fn source_of(&self, package: &Package, target: &str) -> Option<&'a Path> {
        let target = target.trim_start_matches("./");
        let built = target.split_once('/').filter(|(folder, _)| OUTPUT_FOLDERS.contains(folder) || *folder == "lib");
        let sources = built.into_iter().flat_map(|(_, rest)| [format!("src/{rest}"), rest.to_owned()]);
        sources.chain([target.to_owned()]).find_map(|path| self.file(&package.folder().join(path)))
    }

    /// TypeScript imports `a.ts` as `a.js` or as `a`, and a folder by its `index`.
    fn file(&self, path: &Path) -> Option<&'a Path> {
        let path = normalized(path);
        let held = |path: PathBuf| Some(self.project.sources.get_key_value(&path)?.0.as_path());
        let with_any_extension =
            |stem: &Path| EXTENSIONS.iter().find_map(|ending| held(stem.with_added_extension(ending)));
        if !has_code_extension(&path) {
            return with_any_extension(&path).or_else(|| with_any_extension(&path.join("index")));
        }
        held(typescript_twin(&path))
            .or_else(|| held(path.clone()))
            .or_else(|| with_any_extension(&path.with_extension("")))
    }
}

impl Config {
    fn read(project: &Project, path: &Path) -> Self {
        let mut config = Self::default();
        let mut waiting = vec![path.to_owned()];
        for _ in 0..MAX_EXTENDED {
            let Some(source) = waiting.pop().and_then(|path| project.sources.get(&path)) else { continue };
            let (json, folder) = (settings(source), source.path().parent().unwrap_or(path));
            let options = &json["compilerOptions"];
            let folder_at = |key: &str| Some(normalized(&folder.join(options[key].as_str()?)));
            config.base_url = config.base_url.or_else(|| folder_at("baseUrl"));
            config.out_dir = config.out_dir.or_else(|| folder_at("outDir"));
            config.paths = config.paths.or_else(|| Some((options.get("paths")?.clone(), folder.to_owned())));
            let extended = strings(&json["extends"]).into_iter();
            waiting.extend(
                extended.map(|name| normalized(&folder.join(format!("{}.json", name.trim_end_matches(".json"))))),
            );
        }
        config
    }
}

/// `a.ts` for `a.js`, and `a.mts` for `a.mjs`.
pub fn typescript_twin(path: &Path) -> PathBuf {
    path.with_extension(path.extension().unwrap_or_default().to_string_lossy().replace("js", "ts"))
}

/// What a table of patterns, each with at most one `*`, gives for a module.
fn targets(table: &Value, module: &str) -> Vec<String> {
    let matching = table.as_object().into_iter().flatten().filter_map(|(pattern, targets)| {
        let matched = match pattern.split_once('*') {
            Some((before, after)) => module.strip_prefix(before)?.strip_suffix(after)?,
            None => (pattern == module).then_some("")?,
        };
        Some(strings(targets).into_iter().map(move |target| target.replace('*', matched)))
    });
    matching.flatten().filter(|target| !target.contains(".d.")).collect()
}

fn strings(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => vec![text.clone()],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(conditions) => conditions.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}

pub fn normalized(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for step in path.components() {
        match step {
            Component::ParentDir => drop(plain.pop()),
            Component::CurDir => {}
            _ => plain.push(step),
        }
    }
    plain
}
