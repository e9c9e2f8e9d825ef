//! Which files belong to a Python project, told by their names.

use std::path::Path;

use crate::launch;
use crate::project::{is_python, lowercase_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Python,
    Pyproject,
    SetupPy,
    SetupCfg,
    /// A requirements or constraints file in pip's format.
    Requirements,
    Pipfile,
    Conda,
    Lock,
    Tox,
    Launch(launch::Kind),
}

impl Kind {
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
            ("uv" | "poetry" | "pdm" | "pipfile", "lock") => Self::Lock,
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
