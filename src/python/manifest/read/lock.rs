//! The versions that lock files hold. These files are large and written by tools, so they are searched, not parsed.

use std::sync::Arc;

use pep440_rs::Version;

use crate::finding::Location;
use crate::project::lowercase_name;
use crate::python::manifest::list::{Locked, Manifests, Refresh};
use crate::source::Source;

const PACKAGES: [&str; 2] = ["mcp", "fastmcp"];
/// A lock file holds a package once for each version that some platform needs.
const MAX_VERSIONS: usize = 16;

pub fn read(source: &Arc<Source>, manifests: &mut Manifests) {
    let file = lowercase_name(source.path());
    let refresh = match file.as_str() {
        "uv.lock" => Refresh::Package("uv lock --upgrade-package"),
        "poetry.lock" => Refresh::Package("poetry update --lock"),
        "pdm.lock" => Refresh::All("`pdm lock`"),
        "pipfile.lock" => Refresh::All("`pipenv lock`"),
        script if script.ends_with(".py.lock") => Refresh::All("`uv lock --script` on its script"),
        _ => Refresh::All("the command that generated it"),
    };
    let text = source.text();
    for name in PACKAGES {
        let (heading, key) = match file.as_str() {
            "pipfile.lock" => (format!("\"{name}\": {{"), "\"version\": \""),
            _ => (format!("\nname = \"{name}\"\n"), "version = \""),
        };
        manifests.locked.extend(text.match_indices(&heading).take(MAX_VERSIONS).filter_map(|(at, _)| {
            let entry = text[at + heading.len()..].split('}').next()?;
            let start = at + heading.len() + entry.find(key)? + key.len();
            let version = text[start..].split('"').next()?;
            let locked =
                locked(name, version.trim_start_matches('='), source.at(start..start + version.len()), refresh)?;
            Some(Locked { dependents: dependents(text, name), ..locked })
        }));
    }
}

/// The packages from an index that depend on `name`, in the TOML of uv, Poetry or PDM.
fn dependents(text: &str, name: &str) -> Vec<String> {
    let is_dependency = |line: &str| {
        let rest = line.trim_start().trim_start_matches("{ name = ").trim_start_matches('"').strip_prefix(name);
        rest.is_some_and(|rest| rest.starts_with(['"', ' ', '[', '<', '>', '=', '~', '!']))
            && !line.contains("optional = true")
    };
    let entries = text.split("[[package]]\nname = \"").skip(1).filter_map(|entry| entry.split_once('"'));
    let dependents = entries.filter(|(_, entry)| {
        let is_local = entry.contains("source = { editable") || entry.contains("source = { virtual");
        let list = entry.split_once("\ndependencies = [\n").or(entry.split_once("\n[package.dependencies]\n"));
        let lines = list.into_iter().flat_map(|(_, list)| list.lines());
        !is_local && lines.take_while(|line| !matches!(*line, "" | "]")).any(is_dependency)
    });
    dependents.map(|(package, _)| package.to_owned()).collect()
}

pub fn locked(name: &str, version: &str, location: Location, refresh: Refresh) -> Option<Locked> {
    let version: Version = version.parse().ok().filter(|_| PACKAGES.contains(&name))?;
    Some(Locked {
        location,
        name: name.to_owned(),
        release: version.release().to_vec(),
        refresh,
        dependents: Vec::new(),
    })
}
