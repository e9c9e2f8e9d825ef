//! Which rmcp a project's code was written for. Fixes change the manifests, so this is read before the first.

use std::path::Path;

use super::{Cargo, Dependency, Releases};

pub struct History {
    /// The manifests as this run found them.
    pub cargo: Cargo,
    /// The releases from which an earlier run moved the project.
    pub recalled: Option<Releases>,
}

impl History {
    /// For the package in this folder. Code of no package, or of one that gets rmcp from another, takes the first rmcp.
    pub fn origin(&self, package_folder: Option<&Path>) -> Releases {
        let package = self.cargo.packages.iter().find(|package| Some(package.folder.as_path()) == package_folder);
        let first = || self.cargo.declarations("rmcp").next().map(|(_, dependency)| dependency);
        let dependency = package.and_then(|package| package.dependency("rmcp")).or_else(first);
        dependency.map_or_else(Releases::any, |dependency| self.origin_of(dependency))
    }

    fn origin_of(&self, dependency: &Dependency) -> Releases {
        self.recalled.clone().unwrap_or_else(|| self.cargo.origin(dependency))
    }

    /// The origin of the package that is furthest behind.
    pub fn oldest_origin(&self) -> Option<Releases> {
        let origins = self.cargo.declarations("rmcp").map(|(_, dependency)| self.origin_of(dependency));
        origins.min_by_key(|origin| origin.newest.clone())
    }
}
