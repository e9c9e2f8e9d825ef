//! What is known of other packages, from `rules/requirements/packages.toml`, which explains each field.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::requirement::Requirement;
use super::versions::{Release, Versions};
use crate::python::sdk;

pub static PACKAGES: LazyLock<Packages> =
    LazyLock::new(|| sdk::table(include_str!("../../../rules/requirements/packages.toml")));

#[derive(Deserialize)]
pub struct Packages {
    pub floors: Vec<Floors>,
    pub dropped: Vec<Dropped>,
    /// Packages by the module that they install.
    pub importable: BTreeMap<String, String>,
    pub libraries: Vec<Library>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Floors {
    /// `mcp` or `fastmcp`.
    pub of: String,
    /// The minor version of `mcp` from which they hold.
    #[serde(default)]
    pub minor: u64,
    pub extra: Option<String>,
    pub oldest: BTreeMap<String, Release>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Dropped {
    pub module: String,
    pub package: String,
    pub specifier: String,
    pub extra: Option<String>,
    pub last_fastmcp: Option<u64>,
    #[serde(default)]
    brought_by: Vec<String>,
    #[serde(default)]
    imported_by: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Library {
    pub package: String,
    pub needs_old: Versions,
    pub capped: Option<Versions>,
    pub first_new: Option<Release>,
    #[serde(default)]
    pub modules: Vec<String>,
}

impl Packages {
    pub fn library(&self, package: &str) -> Option<&Library> {
        self.libraries.iter().find(|library| library.package == package)
    }

    /// The oldest release of a package that any `mcp` 2.x takes.
    pub fn floor(&self, package: &str) -> Option<&Release> {
        self.floors.iter().find_map(|floors| floors.oldest.get(package))
    }
}

impl Dropped {
    /// Those whose import fails without the package.
    pub fn modules(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.module).chain(&self.imported_by).map(String::as_str)
    }

    pub fn is_installed_by(&self, requirement: &Requirement) -> bool {
        let is_required = |bringer: &String| match bringer.trim_end_matches(']').split_once('[') {
            Some((name, extra)) => requirement.name == name && requirement.has_extra(extra),
            None => requirement.name == *bringer,
        };
        requirement.name == self.package || self.brought_by.iter().any(is_required)
    }
}

impl Library {
    pub fn may_be_capped(&self, allowed: &Versions) -> bool {
        self.capped.as_ref().is_some_and(|capped| allowed.overlaps(capped))
    }

    pub fn may_be_new(&self, allowed: &Versions) -> bool {
        self.first_new.as_ref().is_some_and(|first_new| allowed.admits_from(&first_new.0))
    }
}
