//! Keeps a file formatted if it was. Without rustfmt on the machine, the layout of the fixes stands.

use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rayon::prelude::*;
use similar::{DiffOp, DiffTag, TextDiff};

use crate::finding::Edit;
use crate::project::Project;
use crate::rust::cargo::Cargo;
use crate::rust::is_rust;
use crate::source::Source;

/// rustfmt takes exponential time on some deeply nested code.
const PATIENCE: Duration = Duration::from_secs(5);

/// Only a file that rustfmt left alone before the fixes is formatted, so no other line of it can change.
pub fn reformat(cargo: &Cargo, original: &Project, fixed: &Project) -> Vec<Edit> {
    let edits = fixed.sources.par_iter().filter(|(_, source)| is_rust(source)).filter_map(|(path, source)| {
        let before = original.sources.get(path).map(|old| old.text()).filter(|&old| old != source.text())?;
        let format = |text: &str| {
            let formatted = formatted(text, path, cargo.edition_of(path))?;
            Some(if text.ends_with('\n') { formatted } else { formatted.trim_end_matches('\n').to_owned() })
        };
        let after = format(source.text()).filter(|after| after != source.text())?;
        (format(before)? == before).then(|| changed_lines(source, &after))
    });
    edits.flatten().collect()
}

/// The other lines keep their line ends.
fn changed_lines(source: &Arc<Source>, new: &str) -> Vec<Edit> {
    let diff = TextDiff::from_lines(source.text(), new);
    let offset = |line| diff.old_slices()[..line].iter().map(|line| line.len()).sum();
    let changes = diff.ops().iter().map(DiffOp::as_tag_tuple).filter(|(tag, ..)| *tag != DiffTag::Equal);
    changes
        .map(|(_, old, new)| source.at(offset(old.start)..offset(old.end)).replace(diff.new_slices()[new].concat()))
        .collect()
}

fn formatted(text: &str, path: &Path, edition: &str) -> Option<String> {
    let mut input = tempfile::tempfile().ok()?;
    input.write_all(text.as_bytes()).and_then(|()| input.rewind()).ok()?;
    let mut command = Command::new(std::env::var_os("RUSTFMT").unwrap_or("rustfmt".into()));
    command.args(["--edition", edition, "--config", "newline_style=Unix"]);
    let mut configs = path.ancestors().flat_map(|folder| [folder.join(".rustfmt.toml"), folder.join("rustfmt.toml")]);
    if let Some(config) = configs.find(|config| config.is_file()) {
        command.arg("--config-path").arg(config);
    }
    // Within the project, its toolchain file could make rustup download a toolchain, or run a program of the project.
    command.current_dir(path.ancestors().last()?).env("RUSTUP_AUTO_INSTALL", "0");
    let mut rustfmt = command.stdin(input).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().ok()?;
    let (mut output, (sender, receiver)) = (rustfmt.stdout.take()?, mpsc::channel());
    std::thread::spawn(move || {
        let mut text = String::new();
        sender.send(output.read_to_string(&mut text).map(|_| text))
    });
    let text = receiver.recv_timeout(PATIENCE).inspect_err(|_| drop(rustfmt.kill()));
    rustfmt.wait().ok().filter(|status| status.success()).and(text.ok()?.ok())
}
