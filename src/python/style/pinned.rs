//! The release of ruff that a project runs, where it names one.

use std::path::Path;
use std::sync::Arc;

use crate::project::within_repository;
use crate::source::Source;
use crate::source::yaml::Yaml;

const LOCK_FILES: [&str; 3] = ["uv.lock", "poetry.lock", "pdm.lock"];
const REQUIREMENT_FILES: [&str; 3] = ["pyproject.toml", "requirements.txt", "requirements-dev.txt"];

/// Major and minor. A hook and a lock file may disagree, and the code has to pass both.
pub fn oldest_ruff(folder: &Path) -> Option<(u32, u32)> {
    let in_folder = |folder: &Path| {
        let locked = LOCK_FILES.iter().filter_map(|name| in_lock(source(folder, name)?.text()));
        let required = REQUIREMENT_FILES.iter().filter_map(|name| in_requirements(source(folder, name)?.text()));
        locked.chain(required).chain(of_hook(folder)).min()
    };
    within_repository(folder).filter_map(in_folder).min()
}

fn in_lock(text: &str) -> Option<(u32, u32)> {
    release(text.split_once("\nname = \"ruff\"\nversion = \"")?.1)
}

fn in_requirements(text: &str) -> Option<(u32, u32)> {
    let pins = text.split(['\n', '"', '\'']).filter_map(|requirement| requirement.split_once("=="));
    pins.filter(|(name, _)| name.trim().eq_ignore_ascii_case("ruff")).find_map(|(_, version)| release(version.trim()))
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
    // Reading a FIFO would block.
    let path = Some(folder.join(name)).filter(|path| path.is_file())?;
    Source::decode(path.clone(), std::fs::read(path).ok()?).ok()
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
        assert_eq!(oldest_among(&[HOOKS, ("requirements.txt", "mypy\r\nRuff == 0.11.*")]), Some((0, 11)));
    }

    #[test]
    fn a_floor_or_another_packages_version_is_no_pin() {
        assert_eq!(
            oldest_among(&[("pyproject.toml", "[dependency-groups]\ndev = [\"ruff>=0.4\", \"pytest-ruff==0.4.1\"]\n")]),
            None
        );
    }
}
