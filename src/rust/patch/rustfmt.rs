//! Keeps a file formatted if it was. Without rustfmt on the machine, the layout of the fixes stands.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rayon::prelude::*;

use crate::finding::Edit;
use crate::project::Project;
use crate::rust::cargo::Cargo;
use crate::rust::is_rust;
use crate::source::Source;
use crate::tree::layout::edits_towards;

/// rustfmt takes exponential time on some deeply nested code.
const TIME_LIMIT: Duration = Duration::from_secs(5);
const EXTRA_TIME_PER_FILE: Duration = Duration::from_millis(200);
/// Keeps the command line within what Windows accepts.
const MAX_FILES_PER_RUN: usize = 150;

/// Files that agree in this can be formatted by one run.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Settings<'a> {
    edition: &'a str,
    config: Option<PathBuf>,
}

struct FixedFile<'a> {
    before: &'a str,
    after: &'a Arc<Source>,
}

/// Only a file that rustfmt left alone before the fixes is formatted, so no other line of it can change.
pub fn reformat(cargo: &Cargo, original: &Project, fixed: &Project) -> Vec<Edit> {
    let mut groups: BTreeMap<Settings, Vec<FixedFile>> = BTreeMap::new();
    for (path, after) in fixed.sources.iter().filter(|(_, source)| is_rust(source)) {
        if let Some(before) = original.sources.get(path).filter(|before| before.text() != after.text()) {
            let settings = Settings { edition: cargo.edition_of(path), config: config_of(path) };
            groups.entry(settings).or_default().push(FixedFile { before: before.text(), after });
        }
    }
    let mut runs = Vec::new();
    for (settings, files) in &groups {
        runs.extend(files.chunks(MAX_FILES_PER_RUN).map(|files| (settings, files)));
    }
    runs.into_par_iter().filter_map(|(settings, files)| reformat_together(settings, files)).flatten().collect()
}

fn config_of(file: &Path) -> Option<PathBuf> {
    let mut configs = file.ancestors().flat_map(|folder| [folder.join(".rustfmt.toml"), folder.join("rustfmt.toml")]);
    configs.find(|config| config.is_file())
}

fn reformat_together(settings: &Settings, files: &[FixedFile]) -> Option<Vec<Edit>> {
    let texts: Vec<&str> = files.iter().flat_map(|file| [file.before, file.after.text()]).collect();
    let formatted = formatted(settings, &texts)?;
    let pairs = files.iter().zip(formatted.chunks(2));
    let formatted_before = pairs.filter(|(file, formatted)| formatted[0] == file.before);
    Some(formatted_before.flat_map(|(file, formatted)| edits_towards(file.after, &formatted[1])).collect())
}

/// Formats copies of the texts in a temporary folder. One that rustfmt cannot parse comes back as it is.
fn formatted(settings: &Settings, texts: &[&str]) -> Option<Vec<String>> {
    let folder = tempfile::tempdir().ok()?;
    let paths: Vec<_> = (0..texts.len()).map(|number| folder.path().join(format!("{number}.rs"))).collect();
    for (path, text) in paths.iter().zip(texts) {
        fs::write(path, text).ok()?;
    }
    run_rustfmt(settings, &paths)?;
    let read_back = |(path, text): (&PathBuf, &&str)| {
        let formatted = fs::read_to_string(path).ok()?;
        Some(if text.ends_with('\n') { formatted } else { formatted.trim_end_matches('\n').to_owned() })
    };
    paths.iter().zip(texts).map(read_back).collect()
}

/// `None` if it could not start, or did not come to its end.
fn run_rustfmt(settings: &Settings, files: &[PathBuf]) -> Option<()> {
    let mut command = Command::new(std::env::var_os("RUSTFMT").unwrap_or("rustfmt".into()));
    // Without `skip_children`, it would open and rewrite the files that `mod` items name.
    command.args(["--edition", settings.edition, "--config", "newline_style=Unix,skip_children=true"]);
    if let Some(config) = &settings.config {
        command.arg("--config-path").arg(config);
    }
    // Within the project, its toolchain file could make rustup download a toolchain, or run a program of the project.
    command.current_dir(files.first()?.ancestors().last()?).env("RUSTUP_AUTO_INSTALL", "0");
    let mut rustfmt =
        command.args(files).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let mut output = rustfmt.stdout.take()?;
    let (sender, has_ended) = mpsc::channel();
    std::thread::spawn(move || sender.send(output.read_to_end(&mut Vec::new())));
    if has_ended.recv_timeout(TIME_LIMIT + EXTRA_TIME_PER_FILE * files.len() as u32).is_err() {
        rustfmt.kill().ok()?;
    }
    // Code 1 means that some of the files did not parse.
    matches!(rustfmt.wait().ok()?.code(), Some(0 | 1)).then_some(())
}
