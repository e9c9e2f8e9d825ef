//! A reader for each kind of file that can name the SDK.

mod command;
mod conda;
mod installer;
mod lock;
mod pip;
mod pyproject;
pub mod setup_cfg;
pub mod setup_py;

use std::sync::Arc;

use super::importers::{Files, Parse};
use super::kind::Kind;
use super::list::{Manifests, Role, Target};
use crate::finding::Problem;
use crate::launch;
use crate::project::{Project, mentions_mcp};
use crate::source::Source;

/// In one file. Each list is compared with every other.
const MAX_LISTS: usize = 1000;

pub fn project(Files { project, parse }: Files) -> Manifests {
    let mut manifests = Manifests::default();
    for source in project.sources.values() {
        let Err(problem) = file(source, parse, &mut manifests) else { continue };
        // A broken file that never mentions MCP, such as a template, has no bearing on the migration.
        let is_launch_file = matches!(Kind::of(source.path()), Some(Kind::Launch(_)));
        let is_malformed = is_launch_file && launch::commands(source).is_err();
        if is_malformed && !source.text().contains("--with") {
            manifests.skipped.push(problem);
        } else if mentions_mcp(source.text().as_bytes()) {
            manifests.problems.push(problem);
        }
    }
    mark_foreign_commands(project, &mut manifests);
    pip::set_compiled_lists_aside(project, &mut manifests);
    manifests
}

pub fn file(source: &Arc<Source>, parse: Parse, manifests: &mut Manifests) -> Result<(), Problem> {
    let before = manifests.lists.len();
    by_kind(source, parse, manifests)?;
    if manifests.lists.len() - before > MAX_LISTS {
        manifests.lists.truncate(before);
        let message = format!("more than the limit of {MAX_LISTS} lists of requirements; `--exclude` passes over it");
        return Err(Problem::new(source.path(), message));
    }
    Ok(())
}

fn by_kind(source: &Arc<Source>, parse: Parse, manifests: &mut Manifests) -> Result<(), Problem> {
    match Kind::of_source(source) {
        Some(Kind::Python) => pyproject::read_script_header(source, manifests)?,
        Some(Kind::Pyproject) => pyproject::read(source, manifests)?,
        Some(Kind::Pipfile) => pyproject::read_pipfile(source, manifests)?,
        Some(Kind::SetupPy) => setup_py::read(&*parse(source)?, manifests),
        Some(Kind::SetupCfg) => setup_cfg::read(source, manifests),
        Some(Kind::Requirements) => pip::read(source, manifests),
        Some(Kind::Conda) => conda::read(source, manifests)?,
        Some(Kind::Lock) => lock::read(source, manifests),
        Some(Kind::Tox) => setup_cfg::read_tox(source, manifests),
        Some(Kind::Launch(launch::Kind::ClientConfig)) => {
            for server in launch::client_config::servers(source)? {
                command::read(source, &server.commands(), manifests);
                manifests.servers.push(server);
            }
        }
        Some(Kind::Launch(_)) if mentions_mcp(source.text().as_bytes()) => {
            command::read(source, &launch::commands(source)?, manifests)
        }
        _ => {}
    }
    Ok(())
}

fn mark_foreign_commands(project: &Project, manifests: &mut Manifests) {
    for list in &mut manifests.lists {
        let is_own = match &list.target {
            None => true,
            Some(Target::Script(name)) => project.sources.keys().any(|path| path.ends_with(name)),
            // A repository's URL ends in its name.
            Some(Target::Package(package)) => {
                let name = package.rsplit('/').next().unwrap_or(package).trim_end_matches("-git");
                let is_own =
                    manifests.own_names.iter().any(|own| own == package || (package.contains('/') && own == name));
                list.extends_project |= is_own;
                is_own
            }
        };
        if !is_own {
            list.role = Role::Foreign;
        }
    }
}
