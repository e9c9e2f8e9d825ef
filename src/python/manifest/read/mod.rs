//! A reader for each kind of file that can name the SDK.

mod command;
mod conda;
mod fastmcp_json;
mod installer;
mod lock;
mod pip;
mod pyproject;
mod script;
pub mod setup_cfg;
pub mod setup_py;
mod table_entry;

use std::sync::Arc;

use memchr::memmem;
use rayon::prelude::*;

use super::environment;
use super::importers::{Files, Parse, is_test};
use super::kind::Kind;
use super::list::{Manifests, Role, Target};
use crate::finding::Problem;
use crate::launch;
use crate::project::{Project, mentions_mcp};
use crate::source::Source;

pub use pip::included_lists;

/// In one file. Each list is compared with every other.
const MAX_LISTS: usize = 1000;

pub fn project(Files { project, parse }: Files) -> Manifests {
    let has = |source: &Source, word: &str| memmem::find(source.text().as_bytes(), word.as_bytes()).is_some();
    // Nearly all files of a large project are Python with neither.
    let may_matter = |source: &&Arc<Source>| {
        Kind::of_source(source) != Some(Kind::Python) || has(source, "mcp") || has(source, pyproject::SCRIPT_HEADER)
    };
    let sources: Vec<_> = Vec::from_iter(project.sources.values()).into_par_iter().filter(may_matter).collect();
    let mentioning = sources.iter().copied().filter(|source| has(source, "mcp")).cloned().collect();
    let mut manifests = Manifests { mentioning, ..Manifests::default() };
    for source in sources {
        let kind = Kind::of_source(source);
        // Data for a test installs nothing.
        if kind.is_none() && is_test(project, source.path()) {
            continue;
        }
        let Err(problem) = file(source, parse, &mut manifests) else { continue };
        let is_malformed_launch_file = matches!(kind, Some(Kind::Launch(_))) && launch::commands(source).is_err();
        if kind.is_none() {
            // It was only tried for its extension, and may be a template. Its text is still searched for caps.
        } else if is_malformed_launch_file && !source.text().contains("--with") {
            manifests.skipped.push(problem);
        } else if mentions_mcp(source.text().as_bytes()) {
            manifests.problems.push(problem);
        }
    }
    pip::read_included_files(project, &mut manifests);
    mark_foreign_commands(project, &mut manifests);
    pip::set_compiled_lists_aside(project, &mut manifests);
    if manifests.locked.is_empty() && project.has_manifest {
        manifests.locked.extend(lock::of_workspace(&project.root).into_iter().flatten());
    }
    let installed = environment::dependents(&project.root, &manifests);
    manifests.dependents.extend(installed);
    manifests
}

/// Is this manifest or launch file well-formed? The gate on what a fix produced. Python's syntax is not its concern.
pub fn validate(source: &Source) -> Result<(), Problem> {
    let source = Source::new(source.path(), source.text());
    without_python_tree(&source, &mut Manifests::default())
}

pub fn file(source: &Arc<Source>, parse: Parse, manifests: &mut Manifests) -> Result<(), Problem> {
    let before = manifests.lists.len();
    without_python_tree(source, manifests)?;
    match Kind::of_source(source) {
        Some(Kind::SetupPy) => setup_py::read(&*parse(source)?, manifests),
        // A file that does not parse is reported with the source.
        Some(Kind::Python) if script::may_install_sdk(source.text()) => {
            command::read(source, &parse(source).map(|file| script::commands(&file)).unwrap_or_default(), manifests)
        }
        _ => {}
    }
    if manifests.lists.len() - before > MAX_LISTS {
        manifests.lists.truncate(before);
        let message = format!("more than the limit of {MAX_LISTS} lists of requirements; `--exclude` passes over it");
        return Err(Problem::new(source.path(), message));
    }
    Ok(())
}

fn without_python_tree(source: &Arc<Source>, manifests: &mut Manifests) -> Result<(), Problem> {
    let kind = Kind::of_source(source);
    match kind {
        Some(Kind::Python) => pyproject::read_script_header(source, manifests)?,
        Some(Kind::Pyproject) => pyproject::read(source, manifests)?,
        Some(Kind::Pixi | Kind::ToolSettings) => pyproject::read_tool_file(source, manifests)?,
        Some(Kind::Pipfile) => pyproject::read_pipfile(source, manifests)?,
        Some(Kind::FastmcpSettings) => fastmcp_json::read(source, manifests)?,
        Some(Kind::SetupCfg) => setup_cfg::read(source, manifests),
        Some(Kind::Requirements) => pip::read(source, manifests),
        Some(Kind::Conda) => conda::read(source, manifests)?,
        Some(Kind::Lock) => lock::read(source, manifests),
        Some(Kind::Tox) => setup_cfg::read_tox(source, manifests),
        Some(Kind::Launch(launch::Kind::ClientConfig)) => {
            manifests.servers.extend(launch::client_config::servers(source)?)
        }
        Some(Kind::SetupPy | Kind::Launch(_)) | None => {}
    }
    let may_hold_commands = match kind {
        Some(Kind::Launch(_)) | None => true,
        // These may define tasks.
        Some(Kind::Pyproject | Kind::Pixi | Kind::ToolSettings) => {
            ["install ", "--with"].iter().any(|word| source.text().contains(word))
        }
        Some(_) => false,
    };
    if may_hold_commands && mentions_mcp(source.text().as_bytes()) {
        command::read(source, &launch::commands(source)?, manifests);
    }
    Ok(())
}

fn mark_foreign_commands(project: &Project, manifests: &mut Manifests) {
    for list in &mut manifests.lists {
        let is_own = match &list.target {
            // A test may well install the old SDK, for a client to try the server with.
            None => {
                !(list.role == Role::Command
                    && Kind::of(&list.path) == Some(Kind::Python)
                    && is_test(project, &list.path))
            }
            Some(Target::Script(name)) => project.sources.keys().any(|path| path.ends_with(name)),
            Some(Target::Package(package)) => {
                // A repository's URL ends in its name.
                let repository = package.rsplit_once('/').map(|(_, name)| name.trim_end_matches("-git"));
                let is_own = manifests.own_names.iter().any(|own| own == package || Some(own.as_str()) == repository);
                list.extends_project |= is_own;
                is_own
            }
        };
        if !is_own {
            list.role = Role::Foreign;
        }
    }
}
