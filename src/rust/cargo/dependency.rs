//! One entry of a table of dependencies.

use semver::{Version, VersionReq};
use toml_edit::{Item, TableLike};

use super::Releases;
use crate::finding::{Edit, Location};
use crate::source::toml::Toml;
use crate::tree::list;

#[derive(Clone)]
pub struct Dependency {
    /// The name that code uses for it.
    pub import_name: String,
    pub package: String,
    pub key: Location,
    pub is_for_tests: bool,
    pub is_patch: bool,
    /// It says `workspace = true`, and its source is declared there.
    pub is_inherited: bool,
    /// The string literal, with its quotes.
    pub version: Option<Location>,
    pub requirement: Option<VersionReq>,
    /// The `git` or `path` entry, from its key to the end of its value.
    pub source: Option<Location>,
    /// The `branch`, `tag` or `rev` entry.
    pub revision: Option<Location>,
    /// The entry that turns the default features off.
    pub no_defaults: Option<Location>,
    /// The string literals of `features`.
    pub features: Vec<Location>,
    feature_list: Option<Location>,
}

impl Dependency {
    pub(super) fn read_all(manifest: &Toml, table: &Item, path: &str) -> Vec<Self> {
        let Some(table) = table.as_table_like() else { return Vec::new() };
        table.iter().filter_map(|(key, _)| Self::read(manifest, table, key, path)).collect()
    }

    fn read(manifest: &Toml, table: &dyn TableLike, name: &str, path: &str) -> Option<Self> {
        let (key, item) = table.get_key_value(name)?;
        let entry = |keys: &[&str]| {
            let (key, value) = keys.iter().find_map(|key| item.as_table_like()?.get_key_value(key))?;
            manifest.locate(Some(key.span()?.start..value.span()?.end))
        };
        let version = item.get("version").unwrap_or(item);
        Some(Self {
            import_name: name.replace('-', "_"),
            package: item.get("package").and_then(Item::as_str).unwrap_or(name).to_owned(),
            key: manifest.locate(key.span())?,
            is_for_tests: path.contains("dev"),
            is_patch: path.starts_with("patch"),
            is_inherited: item.get("workspace").is_some(),
            version: version.as_str().and_then(|_| manifest.locate(version.span())),
            requirement: version.as_str().and_then(|text| text.parse().ok()),
            source: entry(&["git", "path"]),
            revision: entry(&["branch", "tag", "rev"]),
            no_defaults: entry(&["default-features", "default_features"])
                .filter(|entry| entry.text().ends_with("false")),
            feature_list: item.get("features").and_then(|features| manifest.locate(features.span())),
            features: item.get("features").map(|features| manifest.literals(features)).unwrap_or_default(),
        })
    }

    pub(super) fn inherit(&mut self, shared: &[Self]) {
        if let Some(base) = shared.iter().find(|base| self.is_inherited && base.import_name == self.import_name) {
            let features = [base.features.clone(), self.features.clone()].concat();
            *self = Self {
                key: self.key.clone(),
                is_for_tests: self.is_for_tests,
                is_inherited: true,
                features,
                ..base.clone()
            };
        }
    }

    pub fn has_feature(&self, name: &str) -> bool {
        self.features.iter().any(|feature| feature.text().trim_matches(['"', '\'']) == name)
    }

    /// The edit that turns a feature on, in whichever form the entry has.
    pub fn with_feature(&self, name: &str) -> Option<Edit> {
        if let Some(last) = self.features.last() {
            return Some(list::addition(last.clone(), [format!("\"{name}\"")]));
        }
        let list = format!("[\"{name}\"]");
        if let Some(empty) = &self.feature_list {
            return Some(empty.clone().replace(list));
        }
        let version = self.version.clone()?;
        let line = version.source.line_at(version.range.start);
        let before = &version.source.text()[line.start..version.range.start];
        Some(match before.rsplit_once("version") {
            None => version.clone().replace(format!("{{ version = {}, features = {list} }}", version.text())),
            Some(_) if before.contains('{') => version.insert_after(format!(", features = {list}")),
            Some((keys, _)) => version.source.at(line).insert_after(format!("\n{keys}features = {list}")),
        })
    }

    pub fn admits(&self, version: &Version) -> bool {
        self.requirement.as_ref().is_none_or(|requirement| requirement.matches(version))
    }

    /// The releases that the requirement allows.
    pub fn allowed(&self) -> Releases {
        self.requirement.as_ref().map_or_else(Releases::any, Releases::allowed_by)
    }
}
