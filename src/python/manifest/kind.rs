//! Which files belong to a Python project, told by their names.

use std::path::Path;

use crate::launch;
use crate::project::lowercase_name;
use crate::python::files::{is_python, is_python_source};
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Python,
    Pyproject,
    SetupPy,
    SetupCfg,
    /// A requirements or constraints file in pip's format.
    Requirements,
    Pipfile,
    Pixi,
    /// `uv.toml` or `hatch.toml`: what `pyproject.toml` would hold under `tool.uv` or `tool.hatch`.
    ToolSettings,
    /// `fastmcp.json`.
    FastmcpSettings,
    Conda,
    Lock,
    Tox,
    Launch(launch::Kind),
}

impl Kind {
    /// Also knows a Python script that has no extension.
    pub fn of_source(source: &Source) -> Option<Self> {
        Self::of(source.path()).or_else(|| is_python_source(source).then_some(Self::Python))
    }

    pub fn of(path: &Path) -> Option<Self> {
        let name = lowercase_name(path);
        let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
        let folder = || path.parent().map(lowercase_name).unwrap_or_default();
        Some(match (stem, extension) {
            ("setup", "py") => Self::SetupPy,
            _ if is_python(path) => Self::Python,
            ("pyproject", "toml") => Self::Pyproject,
            ("setup", "cfg") => Self::SetupCfg,
            ("pipfile", "") => Self::Pipfile,
            ("pixi", "toml") => Self::Pixi,
            ("uv" | "hatch", "toml") => Self::ToolSettings,
            (_, "json") if stem.rsplit('.').next() == Some("fastmcp") => Self::FastmcpSettings,
            ("uv" | "poetry" | "pdm" | "pipfile" | "pixi", "lock") | ("conda-lock", "yml") => Self::Lock,
            (_, "lock") if stem.ends_with(".py") => Self::Lock,
            (_, "toml") if name.starts_with("pylock.") => Self::Lock,
            (_, "txt" | "in" | "lock") if is_requirements_name(stem) || is_requirements_name(&folder()) => {
                Self::Requirements
            }
            (_, "yml" | "yaml") if stem.split(['-', '_', '.']).any(|word| ["environment", "conda"].contains(&word)) => {
                Self::Conda
            }
            ("tox", "ini") => Self::Tox,
            _ => Self::Launch(launch::Kind::of(path)?),
        })
    }
}

fn is_requirements_name(name: &str) -> bool {
    name.contains("requirement") || name.contains("constraint") || name == "reqs"
}
