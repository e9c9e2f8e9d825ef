//! The command by which a changed manifest takes effect.

use std::path::Path;

use super::kind::Kind;
use crate::project::Project;
use crate::wording::shell_word;

/// The command that refreshes each lock file and installs from it.
const LOCKS: [(&str, &str); 4] = [
    ("uv.lock", "uv sync"),
    ("poetry.lock", "poetry lock && poetry install"),
    ("pdm.lock", "pdm lock && pdm sync"),
    ("Pipfile.lock", "pipenv lock && pipenv sync"),
];

/// As run in the project's root.
pub fn install_command(project: &Project, changed: &Path) -> Option<String> {
    let name = shell_word(changed.strip_prefix(&project.root).unwrap_or(changed));
    let locked = || LOCKS.iter().find(|(lock, _)| project.root.join(lock).exists()).map(|&(_, command)| command);
    Some(match Kind::of(changed)? {
        Kind::Pyproject | Kind::SetupPy | Kind::SetupCfg => locked().unwrap_or("pip install -e .").to_owned(),
        Kind::Pipfile => locked().unwrap_or("pipenv install").to_owned(),
        Kind::Requirements => format!("pip install -r {name}"),
        Kind::Conda => format!("conda env update -f {name}"),
        _ => return None,
    })
}
