//! The packages of a project, as their `package.json` files declare them.

mod edit;
mod lock;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use jsonc_parser::ast::Value as Json;
use jsonc_parser::common::Ranged;
use nodejs_semver::Range;
use serde_json::Value;

use crate::finding::{Location, Problem};
use crate::project::{Project, lowercase_name};
use crate::source::Source;
use crate::source::json::parse_json;
use crate::source::yaml::Yaml;
pub use lock::{LOCK_FILES, install_command, locked_version};

pub const MANIFEST: &str = "package.json";
pub const PNPM_WORKSPACE: &str = "pnpm-workspace.yaml";
pub const TABLES: [&str; 4] = ["dependencies", "peerDependencies", "optionalDependencies", "devDependencies"];

pub struct Packages {
    by_folder: BTreeMap<std::path::PathBuf, Package>,
    pub problems: Vec<Problem>,
}

pub struct Package {
    pub source: Arc<Source>,
    pub json: Value,
    /// In the order of [`TABLES`].
    pub dependencies: Vec<Entry>,
    /// `engines.node`
    pub engine: Option<Entry>,
}

/// A name and its range.
pub struct Entry {
    pub table: &'static str,
    pub name: String,
    /// For `catalog:`, the range that the workspace's catalog gives.
    pub range: String,
    pub location: Location,
    /// With its quotes.
    pub range_location: Location,
}

impl Packages {
    pub fn read(project: &Project) -> Self {
        let mut packages = Self { by_folder: BTreeMap::new(), problems: Vec::new() };
        let workspace = project.sources.get(&project.root.join(PNPM_WORKSPACE));
        let workspace = workspace.and_then(|source| Yaml::parse(source).ok()?.pop());
        for source in project.sources.values().filter(|source| lowercase_name(source.path()) == MANIFEST) {
            match Package::read(source, workspace.as_ref()) {
                Ok(package) => drop(packages.by_folder.insert(package.folder().to_owned(), package)),
                Err(problem) => packages.problems.push(problem),
            }
        }
        packages
    }

    pub fn all(&self) -> impl Iterator<Item = &Package> {
        self.by_folder.values()
    }

    /// The packages that a file lies in, the nearest first. Node.js looks in each for what the file imports.
    pub fn around<'a>(&'a self, path: &Path) -> impl Iterator<Item = &'a Package> {
        path.ancestors().filter_map(|folder| self.by_folder.get(folder))
    }

    /// The package that a file belongs to. A manifest that only sets `type` makes none.
    pub fn of(&self, path: &Path) -> Option<&Package> {
        self.around(path).find(|package| is_package(&package.json)).or_else(|| self.around(path).last())
    }

    /// The declaration by which a file gets a package.
    pub fn declaration(&self, path: &Path, name: &str) -> Option<&Entry> {
        self.around(path).find_map(|package| package.dependency(name))
    }

    /// Does Node.js take a `.js` file at this path for an ES module?
    pub fn is_module(&self, path: &Path) -> bool {
        self.around(path).next().is_some_and(|package| package.json["type"] == "module")
    }
}

impl Package {
    fn read(source: &Arc<Source>, workspace: Option<&Yaml>) -> Result<Self, Problem> {
        let document = parse_json(source, source.text())?;
        let entries = |table: &'static str| {
            let object = document.as_ref().and_then(Json::as_object).and_then(|root| root.get_object(table));
            object.into_iter().flat_map(|object| &object.properties).filter_map(move |property| {
                let (name, written) = (property.name.as_str(), &property.value.as_string_lit()?.value);
                Some(Entry {
                    table,
                    name: name.to_owned(),
                    range: from_catalog(workspace, name, written).unwrap_or(written).to_owned(),
                    location: source.at(property.start()..property.end()),
                    range_location: source.at(property.value.start()..property.value.end()),
                })
            })
        };
        let dependencies = TABLES.into_iter().flat_map(entries).collect();
        let engine = entries("engines").find(|entry| entry.name == "node");
        Ok(Self { source: Arc::clone(source), json: settings(source), dependencies, engine })
    }

    pub fn folder(&self) -> &Path {
        self.source.path().parent().unwrap_or(Path::new(""))
    }

    pub fn name(&self) -> Option<&str> {
        self.json["name"].as_str()
    }

    pub fn dependency(&self, name: &str) -> Option<&Entry> {
        self.dependencies.iter().find(|entry| entry.name == name)
    }
}

impl Entry {
    /// `None` for a path or a URL, which may hold a credential.
    pub fn shown_range(&self) -> Option<&str> {
        Some(self.range.as_str()).filter(|range| !range.contains([':', '/']))
    }

    /// Can a version in `wanted` be installed? `None` for a tag, a path or a URL.
    pub fn allows(&self, wanted: &str) -> Option<bool> {
        let declared = Range::parse(if self.range == "latest" { "*" } else { &self.range }).ok()?;
        Some(declared.allows_any(&Range::parse(wanted).ok()?))
    }
}

/// A JSON file of settings, or null if it is not valid.
pub fn settings(source: &Source) -> Value {
    jsonc_parser::parse_to_serde_value(source.text(), &Default::default()).unwrap_or_default()
}

pub fn is_package(manifest: &Value) -> bool {
    manifest.as_object().is_none_or(|keys| keys.is_empty() || keys.keys().any(|key| key != "type"))
}

fn from_catalog<'a>(workspace: Option<&'a Yaml>, name: &str, written: &str) -> Option<&'a str> {
    let catalog = match written.strip_prefix("catalog:")? {
        "" | "default" => workspace?.get("catalog")?,
        named => workspace?.get("catalogs")?.get(named)?,
    };
    Some(&catalog.get(name)?.as_scalar()?.value)
}
