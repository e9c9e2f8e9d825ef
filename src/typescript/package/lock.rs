//! Lock files, and the package manager that each belongs to.

use std::path::Path;

use super::{MANIFEST, settings};
use crate::finding::Location;
use crate::project::Project;

/// Each with its package manager.
pub const LOCK_FILES: [(&str, &str); 5] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("package-lock.json", "npm"),
    ("npm-shrinkwrap.json", "npm"),
];

/// The command, run in the project's root, that installs what the manifests declare and brings the lock file up to date.
pub fn install_command(project: &Project) -> String {
    let manifest = project.sources.get(&project.root.join(MANIFEST)).map(|source| settings(source)).unwrap_or_default();
    let declared = manifest["packageManager"].as_str().and_then(|manager| manager.split('@').next());
    let is_declared = |(_, manager): &&(&str, &str)| Some(*manager) == declared;
    let is_present = |(file, _): &&(&str, &str)| project.sources.contains_key(&project.root.join(file));
    let found = LOCK_FILES.iter().find(is_declared).or_else(|| LOCK_FILES.iter().find(is_present));
    format!("{} install", found.map_or("npm", |(_, manager)| manager))
}

/// The version of a package that a lock file in `folder` holds, and where. Of several, the first.
pub fn locked_version(project: &Project, folder: &Path, package: &str) -> Option<Location> {
    let mut locks = LOCK_FILES.iter().filter_map(|(file, _)| project.sources.get(&folder.join(file)));
    locks.find_map(|lock| {
        let text = lock.text();
        let after = |marker: &str, from: usize| Some(from + text[from..].find(marker)? + marker.len());
        let start = match lock.path().extension()?.to_str()? {
            "json" => after("\"version\": \"", after(&format!("\"node_modules/{package}\": {{"), 0)?)?,
            _ if lock.path().ends_with("yarn.lock") => {
                let entry = after(&format!("\n{package}@"), 0).or_else(|| after(&format!("\n\"{package}@"), 0))?;
                let version = after("\n  version", entry)?;
                version + text[version..].find(|letter: char| letter.is_ascii_digit())?
            }
            _ => ["\n  ", "\n  '", "\n  /", "[\""].iter().find_map(|lead| after(&format!("{lead}{package}@"), 0))?,
        };
        let length = text[start..].find(|letter: char| !letter.is_ascii_digit() && letter != '.')?;
        Some(lock.at(start..start + length))
    })
}
