//! The Rust projects in `testdata/`, after `--fix`.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use rayon::prelude::*;

use crate::common::{Scratch, repository};

/// The rules about code that compiles.
const SILENT: &str = "allowed-hosts cache-hints client-request factory-state initialize input-schema lost-router \
    peer-info protocol-versions public-cache request-size retired-method session-id stdout stored-peer";
/// Cases whose fault `--fix` removes, so that it must be held back to be seen.
const FIXABLE: [&str; 4] =
    ["input-schema/not-objects", "lost-router/merged", "request-size/before-the-limit", "stdout/tool"];

/// By `rule/case`, without the `rmcp-`. After that may come ` unsafe` or ` unfixed`.
pub static CASES: LazyLock<BTreeMap<String, Case>> = LazyLock::new(|| {
    let rules = folders(&repository().join("testdata/rules")).into_iter();
    let mut projects = vec![("notes".to_owned(), repository().join("testdata/rmcp/notes"))];
    for (rule, folder) in rules.filter_map(|(name, folder)| Some((name.strip_prefix("rmcp-")?.to_owned(), folder))) {
        projects.extend(folders(&folder).into_iter().map(|(case, folder)| (format!("{rule}/{case}"), folder)));
    }
    projects.into_par_iter().flat_map(|(name, folder)| forms(name, &folder)).collect()
});

pub struct Case {
    /// The files below `src/`.
    pub sources: BTreeMap<PathBuf, String>,
    /// The rules that still have an error to report, without the `rmcp-`.
    pub errors: BTreeSet<String>,
    needs_other_crates: bool,
}

impl Case {
    fn fixed(folder: &Path, flags: &[&str]) -> Self {
        let project = Scratch::case(folder);
        let findings = project.run(&[&["check", "--fix", "--output-format", "json"], flags].concat()).findings();
        let errors = findings.iter().filter(|finding| finding["severity"] == "error");
        let sources = project.files().into_iter().filter_map(|(path, content)| {
            Some((path.strip_prefix("src").ok()?.to_owned(), String::from_utf8(content).unwrap()))
        });
        Self {
            sources: sources.collect(),
            errors: errors.map(|finding| finding["rule"].as_str().unwrap().replace("rmcp-", "")).collect(),
            needs_other_crates: ["chrono", "other-sdk", "tracing-subscriber"]
                .iter()
                .any(|name| project.read("Cargo.toml").contains(name)),
        }
    }

    /// Whether the command claims that this compiles.
    pub fn should_compile(&self) -> bool {
        let is_silent = |rule: &String| SILENT.split_whitespace().any(|silent| silent == rule);
        !self.sources.is_empty() && !self.needs_other_crates && self.errors.iter().all(is_silent)
    }
}

fn forms(name: String, folder: &Path) -> Vec<(String, Case)> {
    let (safe, bold) = (Case::fixed(folder, &[]), Case::fixed(folder, &["--unsafe-fixes"]));
    let mut forms = Vec::new();
    if bold.sources != safe.sources {
        forms.push((format!("{name} unsafe"), bold));
    }
    if let Some((rule, _)) = name.split_once('/').filter(|_| FIXABLE.contains(&name.as_str())) {
        forms.push((format!("{name} unfixed"), Case::fixed(folder, &["--ignore", &format!("rmcp-{rule}")])));
    }
    forms.push((name, safe));
    forms
}

fn folders(parent: &Path) -> Vec<(String, PathBuf)> {
    let paths = fs::read_dir(parent).unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_dir());
    paths.map(|path| (path.file_name().unwrap().to_str().unwrap().to_owned(), path)).collect()
}
