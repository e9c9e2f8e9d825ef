//! What `Cargo.toml` and `Cargo.lock` say: the packages of a project, and the rmcp that each was written for.

mod dependency;
mod history;
mod lock;
mod releases;

use std::path::{Path, PathBuf};

use toml_edit::Item;

use crate::finding::{Location, Problem};
use crate::project::{Project, lowercase_name};
use crate::source::toml::Toml;
pub use dependency::Dependency;
pub use history::History;
pub use lock::Locked;
pub use releases::Releases;

#[derive(Default)]
pub struct Cargo {
    /// A manifest with only `[workspace]` counts as one too.
    pub packages: Vec<Package>,
    pub locked: Vec<Locked>,
    /// The channel that each toolchain file names.
    pub toolchains: Vec<Location>,
    pub problems: Vec<Problem>,
}

pub struct Package {
    pub folder: PathBuf,
    pub name: String,
    /// The name by which other code imports its library.
    pub library_name: String,
    pub library: PathBuf,
    pub rust_version: Option<Location>,
    /// It is a copy from a registry, whose manifest `cargo package` wrote.
    pub is_published: bool,
    edition: Option<String>,
    /// The lint level that refuses deprecated code: of the package, and of the workspace.
    denials: [Option<Location>; 2],
    inherits_lints: bool,
    pub dependencies: Vec<Dependency>,
    /// The entries of `[workspace.dependencies]`.
    pub shared: Vec<Dependency>,
    pub patches: Vec<Dependency>,
    /// The string literals in `[features]`, such as `"rmcp/client"`.
    pub forwarded_features: Vec<Location>,
}

impl Cargo {
    pub fn read(project: &Project) -> Self {
        let mut cargo = Self::read_manifests(project);
        let is_lock = |path: &Path| lowercase_name(path) == "cargo.lock" && path.parent() == Some(&project.root);
        let lock_file = project.sources.values().find(|source| is_lock(source.path()));
        match lock_file.map(|source| lock::read(source)).transpose() {
            Ok(locked) => cargo.locked = locked.unwrap_or_default(),
            Err(problem) => cargo.problems.push(problem),
        }
        cargo
    }

    /// The same project after some fixes, none of which changes the lock file.
    pub fn read_again(&self, project: &Project) -> Self {
        Self { locked: self.locked.clone(), ..Self::read_manifests(project) }
    }

    fn read_manifests(project: &Project) -> Self {
        let mut cargo = Self::default();
        for (path, source) in &project.sources {
            match lowercase_name(path).as_str() {
                "cargo.toml" => match Toml::parse(source) {
                    Ok(manifest) => cargo.packages.push(Package::read(&manifest)),
                    Err(problem) => cargo.problems.push(problem),
                },
                name @ ("rust-toolchain.toml" | "rust-toolchain") => match Toml::parse(source) {
                    Ok(file) => cargo.toolchains.extend(file.string("toolchain.channel").map(|(_, channel)| channel)),
                    Err(problem) if name.ends_with(".toml") => cargo.problems.push(problem),
                    // The older form has the channel alone.
                    Err(_) => cargo.toolchains.push(source.at(0..source.text().trim_end().len())),
                },
                _ => {}
            }
        }
        let shared: Vec<Dependency> = cargo.packages.iter().flat_map(|package| package.shared.clone()).collect();
        for dependency in cargo.packages.iter_mut().flat_map(|package| &mut package.dependencies) {
            dependency.inherit(&shared);
        }
        cargo
    }

    /// The index of the package that holds a file.
    pub fn package_of(&self, file: &Path) -> Option<usize> {
        let holders = self.packages.iter().enumerate().filter(|(_, package)| file.starts_with(&package.folder));
        holders.max_by_key(|(_, package)| package.folder.as_os_str().len()).map(|(index, _)| index)
    }

    /// That of the file's package, or else of the workspace.
    pub fn edition_of(&self, file: &Path) -> &str {
        let at = |folder| self.packages.iter().find(|package| package.folder == folder)?.edition.as_deref();
        file.ancestors().find_map(at).unwrap_or("2015")
    }

    pub fn denial_of_deprecated(&self, package: &Package) -> Option<Location> {
        let shared = || self.packages.iter().find_map(|root| root.denials[1].clone());
        if package.inherits_lints { shared() } else { package.denials[0].clone() }
    }

    /// Each place that declares a dependency on this crate.
    pub fn declarations(&self, name: &str) -> impl Iterator<Item = (&Package, &Dependency)> {
        let all = self.packages.iter().flat_map(|package| {
            package.shared.iter().chain(&package.dependencies).map(move |dependency| (package, dependency))
        });
        all.filter(move |(_, dependency)| dependency.package == name)
    }

    /// The releases of rmcp that a dependency's code may have been written for. A lock file says which, even one that
    /// the requirement has left behind.
    pub fn origin(&self, dependency: &Dependency) -> Releases {
        let allowed = dependency.allowed();
        let locked = || self.locked.iter().filter(|locked| locked.name == "rmcp").map(|locked| &locked.version);
        let current = locked().filter(|version| dependency.admits(version)).max();
        let left_behind =
            locked().max().filter(|&version| dependency.requirement.is_none() || *version < allowed.oldest);
        current.or(left_behind).map_or(allowed, Releases::only)
    }

    /// Drops the locked releases of rmcp that no requirement allows, as the next build will.
    pub fn drop_outdated_locks(&mut self) {
        let declared: Vec<Dependency> = self.declarations("rmcp").map(|(_, dependency)| dependency.clone()).collect();
        let is_allowed = |locked: &Locked| declared.iter().any(|dependency| dependency.admits(&locked.version));
        self.locked.retain(|locked| locked.name != "rmcp" || is_allowed(locked));
    }
}

impl Package {
    fn read(manifest: &Toml) -> Self {
        let folder = manifest.source.path().parent().unwrap_or(Path::new("")).to_owned();
        let text = |path| manifest.get(path).and_then(Item::as_str);
        let tables = |paths: &[String]| -> Vec<_> {
            let tables = paths.iter().flat_map(|path| manifest.all(path).into_iter().map(move |table| (path, table)));
            tables.flat_map(|(path, table)| Dependency::read_all(manifest, table, path)).collect()
        };
        let kinds = ["dependencies", "dev-dependencies", "dev_dependencies", "build-dependencies"];
        let name = text("package.name").unwrap_or_default();
        let rust_version =
            manifest.string("package.rust-version").or(manifest.string("workspace.package.rust-version"));
        Self {
            name: name.to_owned(),
            library_name: text("lib.name").unwrap_or(name).replace('-', "_"),
            library: folder.join(text("lib.path").unwrap_or("src/lib.rs")),
            rust_version: rust_version.map(|(_, location)| location),
            is_published: manifest.source.text().starts_with("# THIS FILE IS AUTOMATICALLY GENERATED BY CARGO"),
            edition: text("package.edition").or(text("workspace.package.edition")).map(str::to_owned),
            denials: ["lints", "workspace.lints"].map(|table| denial(manifest, table)),
            inherits_lints: manifest.get("lints.workspace").is_some(),
            dependencies: tables(&kinds.map(|kind| [kind.to_owned(), format!("target.*.{kind}")]).concat()),
            shared: tables(&["workspace.dependencies".to_owned()]),
            patches: tables(&["patch.*".to_owned()]),
            forwarded_features: manifest
                .all("features.*")
                .into_iter()
                .flat_map(|list| manifest.literals(list))
                .collect(),
            folder,
        }
    }

    pub fn dependency(&self, package: &str) -> Option<&Dependency> {
        self.dependencies.iter().find(|dependency| dependency.package == package)
    }
}

fn denial(manifest: &Toml, table: &str) -> Option<Location> {
    let keys = ["deprecated", "deprecated.level", "warnings", "warnings.level"];
    let (level, place) = keys.iter().find_map(|key| manifest.string(&format!("{table}.rust.{key}")))?;
    ["deny", "forbid"].contains(&level).then_some(place)
}
