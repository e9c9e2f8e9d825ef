//! The packages in a project's virtual environment that depend on the old SDK. Only their metadata is read.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use super::list::Manifests;
use super::locked::{Dependent, Seen};
use super::requirement::{Requirement, normalized};
use super::versions::Release;
use crate::project::entries;
use crate::source::Source;

const MAX_HEADER_BYTES: u64 = 1 << 20;

struct Installed {
    release: Release,
    metadata: PathBuf,
}

/// Those that the project requires, itself or through other packages, in an environment that holds 1.x.
pub fn dependents(root: &Path, manifests: &Manifests) -> Vec<Dependent> {
    let lists = Vec::from_iter(manifests.lists.iter().filter(|list| list.installs_for_project()));
    if lists.is_empty() {
        return Vec::new();
    }
    let has_old_sdk =
        |packages: &BTreeMap<String, Installed>| packages.get("mcp").is_some_and(|sdk| sdk.release.0[0] < 2);
    let Some(packages) = environments(root).map(|folder| installed_in(&folder)).find(has_old_sdk) else {
        return Vec::new();
    };
    let mut dependents = Vec::new();
    let mut visited = BTreeSet::new();
    let declared = lists.iter().filter(|list| manifests.meets_sdk(list)).flat_map(|list| &list.requirements);
    for origin in declared {
        let mut pending = vec![origin.clone()];
        while let Some(wanted) = pending.pop() {
            let is_new = !wanted.is_sdk_or_fastmcp() && visited.insert((wanted.name.clone(), wanted.extras.clone()));
            let Some(package) = packages.get(&wanted.name).filter(|_| is_new) else { continue };
            let (on_sdk, on_others): (Vec<_>, Vec<_>) =
                requirements_of(package, &wanted.extras).into_iter().partition(Requirement::is_sdk_or_fastmcp);
            if !on_sdk.is_empty() {
                dependents.push(Dependent {
                    name: wanted.name,
                    release: package.release.0.clone(),
                    needs_old: on_sdk.iter().any(Requirement::is_old_only),
                    location: origin.location.clone(),
                    seen: Seen::Installed,
                });
            }
            pending.extend(on_others);
        }
    }
    dependents
}

fn environments(root: &Path) -> impl Iterator<Item = PathBuf> {
    let mut folders = entries(root);
    folders.sort_unstable();
    folders.into_iter().filter(|folder| folder.join("pyvenv.cfg").is_file())
}

fn installed_in(environment: &Path) -> BTreeMap<String, Installed> {
    // Windows has no folder for the version of Python.
    let libraries = entries(&environment.join("lib")).into_iter().chain([environment.join("Lib")]);
    let folders = libraries.flat_map(|library| entries(&library.join("site-packages")));
    let package = |folder: PathBuf| {
        let (name, version) = folder.file_name()?.to_str()?.strip_suffix(".dist-info")?.split_once('-')?;
        Some((normalized(name), Installed { release: Release::parse(version)?, metadata: folder.join("METADATA") }))
    };
    folders.filter_map(package).collect()
}

/// What a package needs when it is installed with these extras.
fn requirements_of(package: &Installed, extras: &[String]) -> Vec<Requirement> {
    // Opening a FIFO would block.
    let Some(Ok(file)) = package.metadata.is_file().then(|| File::open(&package.metadata)) else { return Vec::new() };
    let lines = BufReader::new(file.take(MAX_HEADER_BYTES)).lines().map_while(Result::ok);
    let header = lines.take_while(|line| !line.is_empty());
    let requirements = header.filter_map(|line| {
        let text = line.strip_prefix("Requires-Dist:")?.trim();
        Requirement::at(Source::new(&package.metadata, text).at(0..text.len()))
    });
    let is_wanted = |requirement: &Requirement| {
        let mut values = requirement.marker.split(['"', '\'']);
        !requirement.marker.contains("extra") || values.any(|value| extras.contains(&normalized(value)))
    };
    requirements.filter(is_wanted).collect()
}
