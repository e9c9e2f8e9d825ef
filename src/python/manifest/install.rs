//! The command by which a changed manifest takes effect.

use std::path::Path;
use std::sync::Arc;

use super::kind::Kind;
use super::list::{Manifests, Part, Role};
use super::read;
use crate::project::Project;
use crate::python::syntax::File;
use crate::wording::shell_word;

struct Tool {
    lock_file: &'static str,
    /// Refreshes the lock file and installs from it.
    command: &'static str,
    extra_option: &'static str,
    group_option: &'static str,
}

const TOOLS: [Tool; 5] = [
    Tool { lock_file: "uv.lock", command: "uv sync", extra_option: "--extra", group_option: "--group" },
    Tool {
        lock_file: "poetry.lock",
        command: "poetry lock && poetry install",
        extra_option: "--extras",
        group_option: "--with",
    },
    Tool { lock_file: "pdm.lock", command: "pdm lock -G :all && pdm sync", extra_option: "-G", group_option: "-G" },
    Tool {
        lock_file: "Pipfile.lock",
        command: "pipenv lock && pipenv sync",
        extra_option: "--categories",
        group_option: "--categories",
    },
    Tool { lock_file: "pixi.lock", command: "pixi install", extra_option: "-e", group_option: "-e" },
];

/// As run in the project's root.
pub fn install_command(project: &Project, changed: &Path) -> Option<String> {
    let name = shell_word(changed.strip_prefix(&project.root).unwrap_or(changed));
    let kind = Kind::of(changed)?;
    match kind {
        Kind::Pyproject | Kind::SetupPy | Kind::SetupCfg | Kind::Pipfile => {}
        Kind::Requirements => return Some(format!("pip install -r {name}")),
        Kind::Conda => return Some(format!("conda env update -f {name}")),
        Kind::Pixi => return Some("pixi install --all".to_owned()),
        _ => return None,
    }
    let part = part_with_sdk(project, changed);
    let tool = TOOLS.iter().find(|tool| project.sources.contains_key(&project.root.join(tool.lock_file)));
    Some(match (tool, part) {
        (Some(tool), None) => tool.command.to_owned(),
        (Some(tool), Some(Part::Extra(extra))) => format!("{} {} {extra}", tool.command, tool.extra_option),
        (Some(tool), Some(Part::Group(group))) => format!("{} {} {group}", tool.command, tool.group_option),
        (None, Some(Part::Group(group))) if kind == Kind::Pipfile => format!("pipenv install --categories {group}"),
        (None, _) if kind == Kind::Pipfile => "pipenv install".to_owned(),
        (None, None) => "pip install -e .".to_owned(),
        (None, Some(Part::Extra(extra))) => format!("pip install -e \".[{extra}]\""),
        (None, Some(Part::Group(group))) if is_poetry(project, changed) => format!("poetry install --with {group}"),
        (None, Some(Part::Group(group))) => format!("pip install -e . --group {group}"),
    })
}

/// The extra or group of a manifest that holds the SDK, if a plain install does not bring it.
fn part_with_sdk(project: &Project, manifest: &Path) -> Option<Part> {
    let mut manifests = Manifests::default();
    read::file(project.sources.get(manifest)?, &|source| File::parse(source).map(Arc::new), &mut manifests).ok()?;
    let mut lists = manifests.lists;
    lists.retain(|list| list.sdk_or_fastmcp().is_some() && list.role != Role::Constraint);
    if lists.iter().any(|list| list.role == Role::Runtime && list.part.is_none()) {
        return None;
    }
    // The name goes into a command line.
    let is_plain = |part: &Part| part.name().chars().all(|next| next.is_ascii_alphanumeric() || "-_.".contains(next));
    lists.into_iter().filter_map(|list| list.part).filter(is_plain).min_by_key(Part::is_for_development)
}

fn is_poetry(project: &Project, manifest: &Path) -> bool {
    project.sources.get(manifest).is_some_and(|source| source.text().contains("[tool.poetry"))
}
