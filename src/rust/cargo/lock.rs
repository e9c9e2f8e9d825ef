//! The entries of `Cargo.lock` that concern rmcp.

use semver::Version;
use serde::Deserialize;

use crate::finding::Problem;
use crate::source::Source;

#[derive(Clone)]
pub struct Locked {
    pub name: String,
    pub version: Version,
    /// It comes from a registry or from git, and not from this project.
    pub is_foreign: bool,
    /// The version of rmcp that it depends on.
    pub rmcp: Option<Version>,
}

#[derive(Deserialize)]
struct LockFile {
    #[serde(default)]
    package: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    version: String,
    source: Option<String>,
    #[serde(default)]
    dependencies: Vec<String>,
}

/// A damaged file is a problem, since only it shows which release the code runs on, and which crates share that.
pub fn read(source: &Source) -> Result<Vec<Locked>, Problem> {
    let damaged = |offset: usize, cause: &str| {
        let message = format!("not a valid lock file: {cause}; restore it, or run `cargo generate-lockfile`");
        Problem::at(source, source.text().floor_char_boundary(offset), message)
    };
    let file: LockFile = toml::from_str(&without_unrelated_entries(source.text()))
        .map_err(|error| damaged(error.span().unwrap_or_default().start, error.message()))?;
    let any_rmcp = file.package.iter().find(|entry| entry.name == "rmcp");
    let mut locked = Vec::new();
    for entry in &file.package {
        let version_of = |text: &str| {
            let offset = || source.text().find(&format!("name = \"{}\"", entry.name)).unwrap_or(0);
            Version::parse(text).map_err(|error| damaged(offset(), &error.to_string()))
        };
        // A dependency is followed by its version only if the file has several.
        let rmcp = entry.dependencies.iter().find_map(|dependency| match Vec::from_iter(dependency.split(' '))[..] {
            ["rmcp"] => any_rmcp.map(|rmcp| rmcp.version.as_str()),
            ["rmcp", version, ..] => Some(version),
            _ => None,
        });
        if entry.name == "rmcp" || rmcp.is_some() {
            locked.push(Locked {
                name: entry.name.clone(),
                version: version_of(&entry.version)?,
                is_foreign: entry.source.is_some(),
                rmcp: rmcp.map(version_of).transpose()?,
            });
        }
    }
    Ok(locked)
}

/// Parsing hundreds of entries would take longer than checking a small crate. Spaces stand in for those that are
/// sound and have nothing to do with rmcp, so that an error keeps its place.
fn without_unrelated_entries(text: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    for entry in text.split_inclusive("\n\n") {
        if entry.contains("rmcp") || !is_as_cargo_writes_it(entry) {
            kept += entry;
        } else {
            kept += &" ".repeat(entry.len());
        }
    }
    kept
}

fn is_as_cargo_writes_it(entry: &str) -> bool {
    let mut between_strings = entry.split('"').step_by(2);
    let is_usual = |syntax: &str| {
        matches!(syntax, "\nsource = " | "\nchecksum = " | "\ndependencies = [\n " | ",\n " | ",\n]\n\n" | "\n\n")
    };
    between_strings.next() == Some("[[package]]\nname = ")
        && between_strings.next() == Some("\nversion = ")
        && between_strings.all(is_usual)
        && entry.ends_with(if entry.contains("\ndependencies") { "]\n\n" } else { "\"\n\n" })
}
