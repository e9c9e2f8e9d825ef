//! Which of ruff's rules a project has switched on, so that new code can keep to them.

use ruff_python_ast::PythonVersion;

/// Those of ruff's default rules that a fix could break.
const ON_BY_DEFAULT: [&str; 4] = ["ASYNC2", "BLE001", "PLR1704", TYPE_PARAMETERS];
/// Asks for `def first[T](...)`, which Python reads from 3.12.
const TYPE_PARAMETERS: &str = "UP047";

/// The first release of ruff that lets a broad `except` pass if it logs the exception at any level.
const ACCEPTS_ANY_LOG_LEVEL: (u32, u32) = (0, 16);

#[derive(Default)]
pub struct Lints {
    /// A broad `except` that does not raise has to log the exception as an error.
    pub wants_error_logs: bool,
    selected: Vec<String>,
    ignored: Vec<String>,
}

impl Lints {
    /// `list` gives the codes under one key of ruff's settings.
    pub fn of(
        runs_ruff: bool,
        list: impl Fn(&str) -> Vec<String>,
        oldest_python: Option<PythonVersion>,
        pinned_ruff: impl FnOnce() -> Option<(u32, u32)>,
    ) -> Self {
        let mut ignored = [list("ignore"), list("extend-ignore")].concat();
        if oldest_python.is_none_or(|version| version < PythonVersion::PY312) {
            ignored.push(TYPE_PARAMETERS.to_owned());
        }
        let selected = [list("select"), list("extend-select")].concat();
        let mut lints = Self { selected, ignored, wants_error_logs: false };
        // Those older releases do not have the rule on by default.
        lints.wants_error_logs =
            lints.has("BLE001") && pinned_ruff().is_some_and(|release| release < ACCEPTS_ANY_LOG_LEVEL);
        if runs_ruff && list("select").is_empty() {
            lints.selected.extend(ON_BY_DEFAULT.map(str::to_owned));
        }
        lints
    }

    /// As in ruff, the most exact entry decides.
    pub fn has(&self, code: &str) -> bool {
        let exactness = |entries: &[String]| entries.iter().filter_map(|entry| exactness(entry, code)).max();
        exactness(&self.selected) > exactness(&self.ignored)
    }
}

/// `None` if the entry does not cover the code. `A` is a family of its own, and does not cover `ARG001`.
fn exactness(entry: &str, code: &str) -> Option<usize> {
    if entry == "ALL" {
        return Some(0);
    }
    let rest = code.strip_prefix(entry)?;
    (entry == "PL" || !rest.starts_with(char::is_alphabetic)).then_some(entry.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lints(select: &[&str], ignore: &[&str], python: PythonVersion) -> Lints {
        let list = |key: &str| {
            let codes = [("select", select), ("ignore", ignore)].into_iter().filter(|(name, _)| *name == key);
            codes.flat_map(|(_, codes)| codes).map(|&code| code.to_owned()).collect()
        };
        Lints::of(true, list, Some(python), || None)
    }

    #[test]
    fn the_most_exact_entry_decides() {
        let lints = lints(&["ALL", "D103"], &["D", "COM812"], PythonVersion::PY311);
        assert_eq!(["ARG001", "D103", "D102", "COM812"].map(|code| lints.has(code)), [true, true, false, false]);
    }

    #[test]
    fn a_selection_replaces_the_defaults_and_covers_only_its_family() {
        assert!(lints(&[], &[], PythonVersion::PY311).has("BLE001"));
        let selected = lints(&["A", "B"], &[], PythonVersion::PY311);
        assert!(!selected.has("BLE001") && !selected.has("ARG001") && selected.has("B904"));
    }

    #[test]
    fn only_an_old_ruff_that_is_told_to_check_broad_excepts_wants_error_logs() {
        let wants = |select: &str, release| {
            let list = |key: &str| Vec::from_iter((key == "extend-select").then(|| select.to_owned()));
            Lints::of(true, list, None, || release).wants_error_logs
        };
        assert!(wants("BLE", Some((0, 15))));
        assert!(!wants("BLE", Some((0, 16))) && !wants("BLE", None) && !wants("B", Some((0, 15))));
    }

    #[test]
    fn type_parameters_need_python_3_12() {
        let asks_for_them = |python| lints(&["UP"], &[], python).has(TYPE_PARAMETERS);
        assert_eq!([PythonVersion::PY311, PythonVersion::PY312].map(asks_for_them), [false, true]);
    }
}
