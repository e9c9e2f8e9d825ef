//! The release of ruff that a project runs, where it names one.

use std::path::Path;
use std::sync::Arc;

use super::read_text;
use crate::project::within_repository;
use crate::source::Source;
use crate::source::yaml::Yaml;

/// Files that tools write or that list requirements, and what stands there before ruff's version.
const PINS: [(&str, &str); 6] = [
    ("uv.lock", "\nname = \"ruff\"\nversion = \""),
    ("poetry.lock", "\nname = \"ruff\"\nversion = \""),
    ("pdm.lock", "\nname = \"ruff\"\nversion = \""),
    ("pyproject.toml", "ruff=="),
    ("requirements.txt", "ruff=="),
    ("requirements-dev.txt", "ruff=="),
];

/// Major and minor. A hook and a lock file may disagree, and the code has to pass both.
pub fn oldest_ruff(folder: &Path) -> Option<(u32, u32)> {
    let in_folder = |folder: &Path| {
        let pinned =
            PINS.iter().filter_map(|(name, before)| release(source(folder, name)?.text().split_once(before)?.1));
        pinned.chain(of_hook(folder)).min()
    };
    within_repository(folder).filter_map(in_folder).min()
}

fn of_hook(folder: &Path) -> Option<(u32, u32)> {
    let documents = Yaml::parse(&source(folder, ".pre-commit-config.yaml")?).ok()?;
    documents.first()?.get("repos")?.items().iter().find_map(|hooks| {
        let [repository, revision] = ["repo", "rev"].map(|key| hooks.get(key).and_then(Yaml::as_scalar));
        release(revision?.value.trim_start_matches('v'))
            .filter(|_| repository.is_some_and(|url| url.value.contains("/ruff-pre-commit")))
    })
}

fn source(folder: &Path, name: &str) -> Option<Arc<Source>> {
    let path = folder.join(name);
    Source::decode(path.clone(), read_text(&path)?.into_bytes()).ok()
}

/// The release that this text starts with.
fn release(text: &str) -> Option<(u32, u32)> {
    let mut numbers = text.split(|letter: char| !letter.is_ascii_digit()).map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn oldest_among(files: &[(&str, &str)]) -> Option<(u32, u32)> {
        let folder = tempfile::tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        oldest_ruff(folder.path())
    }

    const HOOKS: (&str, &str) = (
        ".pre-commit-config.yaml",
        "repos:\n- {repo: https://example.org/other, rev: v0.1.0}\n- rev: v0.12.3\n  repo: https://example.org/ruff-pre-commit\n",
    );

    #[test]
    fn the_oldest_of_hook_lock_and_requirement_counts() {
        assert_eq!(oldest_among(&[HOOKS]), Some((0, 12)));
        let lock = "\u{feff}[[package]]\r\nname = \"ruff\"\r\nversion = \"0.9.10\"\r\n";
        assert_eq!(oldest_among(&[HOOKS, ("uv.lock", lock)]), Some((0, 9)));
        assert_eq!(oldest_among(&[HOOKS, ("requirements-dev.txt", "ruff==0.17.8")]), Some((0, 12)));
    }

    #[test]
    fn a_floor_is_no_pin() {
        assert_eq!(oldest_among(&[("pyproject.toml", "[dependency-groups]\ndev = [\"ruff>=0.4\"]\n")]), None);
    }
}
