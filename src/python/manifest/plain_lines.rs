//! The requirements of a project as lines for an installer, for the manifests that installers do not read themselves.

use pep440_rs::VersionSpecifiers;

use super::importers::Files;
use super::list::Role;
use super::read;
use super::requirement::Requirement;

/// The list that holds the SDK, with those that are installed with it. Empty if none does.
pub fn plain_lines(files: Files) -> Vec<String> {
    let manifests = read::project(files);
    let mut holders = [manifests.fastmcp(), manifests.named("mcp")].concat();
    holders.retain(|(list, _)| list.installs_for_project());
    let holder = holders.iter().map(|&(list, _)| list).min_by_key(|list| list.role as u8);
    let Some(list) = holder.or_else(|| manifests.with_role(Role::Runtime).next()) else { return Vec::new() };
    let requirements = manifests.installed_with(list).into_iter();
    requirements.filter(|requirement| !["python", "pip"].contains(&requirement.name.as_str())).map(line).collect()
}

/// A version in another syntax, such as Poetry's `^1.2`, is left to the lock file.
fn line(requirement: &Requirement) -> String {
    let Requirement { name, specifier, marker, .. } = requirement;
    let is_standard = specifier.starts_with('@') || specifier.parse::<VersionSpecifiers>().is_ok();
    let specifier = if is_standard { specifier.as_str() } else { "" };
    format!("{name}[{}] {specifier} {marker}", requirement.extras.join(",")).replace("[]", "")
}
