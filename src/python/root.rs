//! Which folders are the root of a Python project.

use std::path::{Path, PathBuf};

use super::files::is_python;
use super::manifest::Kind;
use crate::project::{entries, lowercase_name, within_repository};

/// Folders whose requirements list serves the project above them.
const SIDE_FOLDERS: [&str; 7] = ["requirements", "tests", "test", "docs", "doc", "docker", "src"];

pub fn is_root(folder: &Path) -> bool {
    let files = entries(folder);
    let kinds: Vec<Kind> = files.iter().filter_map(|file| Kind::of(file)).collect();
    let has = |wanted: &[Kind]| kinds.iter().any(|kind| wanted.contains(kind));
    let is_package = files.iter().any(|file| file.ends_with("__init__.py"));
    if has(&[Kind::Pyproject]) {
        // A package is installed by the manifest beside it, whatever copy it carries.
        let parent = within_repository(folder).nth(1);
        return !(is_package && parent.is_some_and(|parent| parent.join("pyproject.toml").is_file()));
    }
    // Inside a package, `setup.py` is one more module.
    if is_package {
        return false;
    }
    // A list with no code beside it, as in `deploy/`, also serves the project above.
    has(&[Kind::SetupPy, Kind::SetupCfg, Kind::Pipfile, Kind::Pixi])
        || (has(&[Kind::Requirements, Kind::Conda])
            && (folder.join(".git").exists()
                || (!SIDE_FOLDERS.contains(&lowercase_name(folder).as_str()) && holds_python(&files, 3))))
}

fn holds_python(paths: &[PathBuf], depth: usize) -> bool {
    paths.iter().any(|path| is_python(path))
        || (depth > 0 && paths.iter().any(|path| holds_python(&entries(path), depth - 1)))
}
