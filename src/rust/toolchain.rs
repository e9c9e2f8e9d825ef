//! How a Rust project is built and started.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::cargo::Cargo;
use crate::project::{Project, mentions_mcp};
use crate::runner::{Entry, Generation, Installed, Job, Toolchain, path_text};

const HOW_TO_GET: &str = "get it from https://rustup.rs";
const NEW_MAJOR: u64 = 3;

pub struct CargoToolchain;

/// From `cargo metadata`.
#[derive(Deserialize)]
struct Workspace {
    packages: Vec<Package>,
}

#[derive(Deserialize)]
struct Package {
    name: String,
    dependencies: Vec<Dependency>,
    targets: Vec<Target>,
    features: BTreeMap<String, Vec<String>>,
    default_run: Option<String>,
}

#[derive(Deserialize)]
struct Dependency {
    name: String,
    /// `None` unless it is only for tests or for the build script.
    kind: Option<String>,
    optional: bool,
}

#[derive(Deserialize)]
struct Target {
    name: String,
    kind: Vec<String>,
    src_path: PathBuf,
    #[serde(default, rename = "required-features")]
    required_features: Vec<String>,
}

/// A line of cargo's JSON messages that reports something built.
#[derive(Deserialize)]
struct Artifact {
    package_id: String,
    target: Target,
    executable: Option<PathBuf>,
}

impl Toolchain for CargoToolchain {
    fn generation(&self, project: &Project) -> Generation {
        let cargo = Cargo::read(project);
        let mut declared = cargo.declarations("rmcp").filter(|(_, dependency)| !dependency.is_inherited);
        // Only the lock file knows the version of a dependency on a repository or a folder.
        let is_old = declared.any(|(_, dependency)| match dependency.requirement {
            Some(_) => dependency.allowed().may_precede(NEW_MAJOR, 0),
            None => cargo.origin(dependency).precedes(NEW_MAJOR, 0),
        });
        if is_old { Generation::Old } else { Generation::New }
    }

    fn install(&self, job: &Job) -> Result<Installed, String> {
        let environment = variables(job);
        let cargo = |arguments: &[&str]| {
            let mut command = job.command("cargo", arguments);
            command.environment.extend(environment.clone());
            job.run(&command, HOW_TO_GET)
        };
        let metadata = cargo(&["metadata", "--no-deps", "--format-version", "1"])?;
        let workspace: Workspace =
            serde_json::from_str(&metadata).map_err(|error| format!("cannot read `cargo metadata`: {error}"))?;
        let users = sdk_users(&workspace);
        let packages = Vec::from_iter(workspace.packages.iter().filter(|package| users.contains(&*package.name)));

        let selection = Vec::from_iter(packages.iter().flat_map(|package| selection(package, &users)));
        let mut arguments =
            vec!["build", "--quiet", "--message-format", "json-render-diagnostics,json-diagnostic-short"];
        arguments.extend(selection.iter().map(String::as_str));
        // The messages on stdout would crowd the compiler's errors out of the report.
        let messages = cargo(&arguments).map_err(|failure| without_json_lines(&failure))?;
        let artifacts = Vec::from_iter(messages.lines().filter_map(|line| serde_json::from_str::<Artifact>(line).ok()));

        let programs = job.home.join("bin");
        let mut entries = Vec::new();
        for artifact in &artifacts {
            let Some(built) = &artifact.executable else { continue };
            let is_default = packages.iter().any(|package| package.default_run.as_ref() == Some(&artifact.target.name));
            entries.push(entry(&artifact.target, &keep(built, &programs)?, is_default));
        }
        let sdk = artifacts.iter().find(|artifact| artifact.target.name == "rmcp");
        let sdk = sdk.and_then(|sdk| sdk.package_id.rsplit(['@', '#']).next()).map(|version| format!("rmcp {version}"));
        Ok(Installed { sdk, programs: Some(programs), environment, entries, ..Installed::default() })
    }
}

/// Both versions build in one folder, so that the dependencies that they share are built once. Cargo would then take
/// one version's own crates for the other's. `CARGO_INCREMENTAL` applies to just those crates, and keeps them apart.
fn variables(job: &Job) -> BTreeMap<String, String> {
    BTreeMap::from([
        ("CARGO_TARGET_DIR".to_owned(), path_text(&job.shared.join("target"))),
        ("CARGO_INCREMENTAL".to_owned(), u8::from(job.old.is_some()).to_string()),
        ("CARGO_PROFILE_DEV_DEBUG".to_owned(), "false".to_owned()),
    ])
}

/// `rmcp` itself, and the packages that depend on it, directly or through one another.
fn sdk_users(workspace: &Workspace) -> BTreeSet<&str> {
    let mut users = BTreeSet::from(["rmcp"]);
    while let Some(package) = workspace.packages.iter().find(|package| {
        let mut needed = package.dependencies.iter().filter(|dependency| dependency.kind.is_none());
        !users.contains(&*package.name) && needed.any(|dependency| users.contains(&*dependency.name))
    }) {
        users.insert(&package.name);
    }
    users
}

/// The flags that build a package with its server.
fn selection(package: &Package, sdk_users: &BTreeSet<&str>) -> Vec<String> {
    let binaries = package.targets.iter().filter(|target| target.kind.iter().any(|kind| kind == "bin"));
    let servers = binaries.filter(|binary| names_mcp(binary) || mentions_mcp_in(&binary.src_path));
    let mut features = BTreeSet::from_iter(servers.flat_map(|binary| &binary.required_features));
    let optional = package.dependencies.iter().filter(|needed| needed.optional && sdk_users.contains(&*needed.name));
    for dependency in optional {
        let enables = |item: &String| item.trim_start_matches("dep:") == dependency.name;
        let enabling = package.features.iter().filter(|(_, items)| items.iter().any(enables));
        // The code is behind the project's own feature, and not behind the one that cargo names after the dependency.
        features.extend(enabling.map(|(name, _)| name).min_by_key(|name| **name == dependency.name));
    }
    let features = features.into_iter().map(|feature| format!("--features={}/{feature}", package.name));
    [format!("--package={}", package.name)].into_iter().chain(features).collect()
}

/// Copies a program out of the folder in which the other version's will replace it.
fn keep(built: &Path, programs: &Path) -> Result<PathBuf, String> {
    let kept = programs.join(built.file_name().unwrap_or_default());
    let copied = fs::create_dir_all(programs).and_then(|()| fs::copy(built, &kept));
    copied.map_err(|error| format!("cannot write {}: {error}", kept.display()))?;
    Ok(kept)
}

fn entry(binary: &Target, program: &Path, is_default: bool) -> Entry {
    let signs = [mentions_mcp_in(&binary.src_path), names_mcp(binary), is_default];
    Entry {
        label: binary.name.clone(),
        words: vec![path_text(program)],
        file: binary.src_path.clone(),
        names: vec![binary.name.clone()],
        rank: signs.iter().fold(0, |rank, &is_present| 2 * rank + u32::from(!is_present)),
    }
}

fn names_mcp(binary: &Target) -> bool {
    mentions_mcp(binary.name.as_bytes())
}

fn mentions_mcp_in(file: &Path) -> bool {
    mentions_mcp(&fs::read(file).unwrap_or_default())
}

fn without_json_lines(text: &str) -> String {
    Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("{\"reason\""))).join("\n")
}
