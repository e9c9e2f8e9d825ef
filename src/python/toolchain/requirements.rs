//! What to install for a project, as the lines of a requirements file, and which versions its lock file holds.

use std::path::Path;

use toml_edit::{Item, Value};

use crate::project::{Project, within_repository};
use crate::python::load::Loader;
use crate::python::manifest::{Files, plain_lines};
use crate::runner::path_text;
use crate::source::toml::Toml;

const SDK_PACKAGES: [&str; 2] = ["mcp", "fastmcp"];
/// The usual names of the extras and groups that hold test tools.
const TEST_LISTS: [&str; 5] = ["dev", "develop", "test", "tests", "testing"];
const TEST_FILES: [&str; 7] = [
    "requirements-dev.txt",
    "requirements_dev.txt",
    "requirements-test.txt",
    "dev-requirements.txt",
    "test-requirements.txt",
    "requirements/dev.txt",
    "requirements/test.txt",
];
/// Each with its array of packages.
const TOML_LOCKS: [(&str, &str); 4] =
    [("uv.lock", "package"), ("poetry.lock", "package"), ("pdm.lock", "package"), ("pylock.toml", "packages")];

pub struct Requirements {
    pub lines: Vec<String>,
    /// The lines install the project itself.
    pub is_package: bool,
}

pub fn toml_at(project: &Project, name: &str) -> Option<Toml> {
    Toml::parse(project.sources.get(&project.root.join(name))?).ok()
}

/// `tests` is the command that will run the tests.
pub fn of(project: &Project, sdk_package: &str, tests: Option<&str>) -> Requirements {
    let pyproject = toml_at(project, "pyproject.toml");
    let pyproject = pyproject.as_ref();
    let is_package = is_package(project, pyproject);
    let dependencies = strings(pyproject.and_then(|toml| toml.get("project.dependencies")));
    let mut has_sdk = names_sdk(&dependencies);
    let mut lines = if is_package { vec!["-e .".to_owned()] } else { dependencies };

    for table in ["project.optional-dependencies", "dependency-groups"] {
        let lists = lists_in(pyproject, table);
        let with_sdk = lists.iter().filter(|(_, list)| !has_sdk && names_sdk(list));
        let sdk_list = with_sdk.min_by_key(|(name, list)| (TEST_LISTS.contains(&name.as_str()), list.len()));
        has_sdk |= sdk_list.is_some();
        let test_lists = lists.iter().filter(|(name, _)| tests.is_some() && TEST_LISTS.contains(&name.as_str()));
        lines.extend(sdk_list.into_iter().chain(test_lists).flat_map(|(_, list)| list.clone()));
    }
    if !has_sdk {
        lines.extend(from_other_manifests(project));
    }
    if let Some(command) = tests {
        lines.extend(test_tools(project, pyproject, command));
    }
    lines.push(sdk_package.to_owned());
    Requirements { lines, is_package }
}

fn is_package(project: &Project, pyproject: Option<&Toml>) -> bool {
    let get = |path: &str| pyproject.and_then(|toml| toml.get(path));
    let is_switched_off = |path: &&str| get(path).and_then(Item::as_bool) == Some(false);
    if ["tool.uv.package", "tool.poetry.package-mode"].iter().any(is_switched_off) {
        return false;
    }
    get("build-system").is_some() || project.root.join("setup.py").is_file()
}

fn from_other_manifests(project: &Project) -> Vec<String> {
    // With a `requirements.in`, the other file is the lock file that was compiled from it.
    let mut files =
        ["requirements.in", "requirements.txt"].iter().filter_map(|name| project.sources.get(&project.root.join(name)));
    if let Some(file) = files.find(|file| file.text().lines().any(|line| is_sdk(line) || line.starts_with("-r"))) {
        return vec![format!("-r {}", quoted(file.path()))];
    }
    let loader = Loader::default();
    plain_lines(Files { project, parse: &|source| loader.parse(source) })
}

fn test_tools(project: &Project, pyproject: Option<&Toml>, command: &str) -> Vec<String> {
    let mut lines = strings(pyproject.and_then(|toml| toml.get("tool.uv.dev-dependencies")));
    let poetry_groups = TEST_LISTS.map(|group| format!("tool.poetry.group.{group}.dependencies"));
    for table in poetry_groups.iter().map(String::as_str).chain(["tool.poetry.dev-dependencies"]) {
        lines.extend(lists_in(pyproject, table).into_iter().map(|(name, _)| name));
    }
    let files = TEST_FILES.iter().map(|name| project.root.join(name)).filter(|file| file.is_file());
    lines.extend(files.map(|file| format!("-r {}", quoted(&file))));
    if command.contains("pytest") {
        lines.push("pytest".to_owned());
    }
    lines
}

/// A line `name==version` for each package of the project's lock file. A member of a workspace uses the one above.
pub fn locked(project: &Project) -> Vec<String> {
    let pin = |name: &str, version: &str| format!("{name}=={}", version.trim_start_matches('='));
    for folder in within_repository(&project.root) {
        let read = |name: &str| std::fs::read_to_string(folder.join(name)).ok();
        for (file, key) in TOML_LOCKS {
            let Some(lock) = read(file).and_then(|text| toml_edit::Document::parse(text).ok()) else { continue };
            let packages = lock.get(key).and_then(Item::as_array_of_tables).into_iter().flatten();
            let from_index = packages.filter(|package| {
                package
                    .get("source")
                    .is_none_or(|source| source.get("registry").is_some() || source.get("url").is_some())
            });
            let pins = from_index
                .filter_map(|package| Some(pin(package.get("name")?.as_str()?, package.get("version")?.as_str()?)));
            return pins.collect();
        }
        if let Some(compiled) = read("requirements.in").and(read("requirements.txt")) {
            let pins = compiled.lines().filter_map(|line| line.split([' ', ';']).next()?.split_once("=="));
            return pins.map(|(name, version)| pin(name.split('[').next().unwrap_or(name), version)).collect();
        }
        if let Some(lock) = read("Pipfile.lock").and_then(|text| text.parse::<serde_json::Value>().ok()) {
            let packages = lock["default"].as_object().into_iter().flatten();
            return packages.filter_map(|(name, package)| Some(pin(name, package["version"].as_str()?))).collect();
        }
    }
    Vec::new()
}

/// The keys of a table, each with the strings of its array.
fn lists_in(pyproject: Option<&Toml>, table: &str) -> Vec<(String, Vec<String>)> {
    let table = pyproject.and_then(|toml| toml.get(table)?.as_table_like());
    let lists = table.into_iter().flat_map(|table| table.iter());
    lists.map(|(name, list)| (name.to_owned(), strings(Some(list)))).collect()
}

fn strings(array: Option<&Item>) -> Vec<String> {
    let values = array.and_then(Item::as_array).into_iter().flatten();
    values.filter_map(Value::as_str).map(str::to_owned).collect()
}

fn names_sdk(lines: &[String]) -> bool {
    lines.iter().any(|line| is_sdk(line))
}

fn is_sdk(line: &str) -> bool {
    let name = line.trim().split(|next: char| !next.is_alphanumeric() && !"-_.".contains(next)).next();
    SDK_PACKAGES.iter().any(|package| name.is_some_and(|name| name.eq_ignore_ascii_case(package)))
}

/// A path in a requirements file.
fn quoted(path: &Path) -> String {
    let text = path_text(path).replace('\\', "/");
    if text.contains(' ') { format!("\"{text}\"") } else { text }
}
