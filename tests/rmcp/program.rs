//! Builds the fixed cases as the modules of one program, whose argument says which to run.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use crate::cases::{CASES, Case};
use crate::common::{repository, sdk};

const CURRENT: &str = "=3.16.0";

pub static PROGRAM: LazyLock<PathBuf> =
    LazyLock::new(|| build(CURRENT, CASES.iter().filter(|(_, case)| case.should_compile())));

pub fn build<'a>(rmcp: &str, cases: impl IntoIterator<Item = (&'a String, &'a Case)>) -> PathBuf {
    let mut files = sources(cases);
    let mut hasher = DefaultHasher::new();
    let manifest = fs::read_to_string(repository().join("testdata/probe/rmcp/Cargo.toml")).unwrap();
    (&files, &manifest, rmcp).hash(&mut hasher);
    // Cargo puts the programs of all packages in one folder.
    let name = format!("cases-{:016x}", hasher.finish());
    assert!(manifest.contains(CURRENT));
    let manifest = manifest.replace(CURRENT, rmcp).replace("probed-server", &name);
    // A later release of the macros writes code that an early rmcp does not have.
    files.insert("Cargo.toml".into(), manifest.replace("\nrmcp =", &format!("\nrmcp-macros = \"{rmcp}\"\nrmcp =")));
    let program = format!("{name}{}", std::env::consts::EXE_SUFFIX);
    let folder = sdk::cached(&format!("rmcp-{name}"), |folder| {
        for (path, content) in files {
            fs::create_dir_all(folder.join(&path).parent().unwrap()).unwrap();
            fs::write(folder.join(path), content).unwrap();
        }
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rmcp");
        sdk::succeed(Command::new(env!("CARGO")).arg("build").arg("--target-dir").arg(&target).current_dir(folder));
        fs::rename(target.join("debug").join(&program), folder.join(&program)).unwrap();
    });
    folder.join(program)
}

fn sources<'a>(cases: impl IntoIterator<Item = (&'a String, &'a Case)>) -> BTreeMap<PathBuf, String> {
    let mut files = BTreeMap::new();
    let mut root = "#![deny(unused)]\n#![allow(dead_code, deprecated)]\n".to_owned();
    let mut arms = String::new();
    for (name, case) in cases {
        let module = name.replace(['/', '-', ' '], "_");
        writeln!(root, "mod {module};").unwrap();
        for (path, text) in &case.sources {
            let mut text = text.replace("crate::", &format!("crate::{module}::"));
            // Only at the root of a crate does it give a name to every module.
            if let Some(item) = text.lines().find(|line| line.starts_with("extern crate ")).map(str::to_owned) {
                writeln!(root, "{item}").unwrap();
                text = text.replace(&item, "");
            }
            if path == Path::new("main.rs") {
                text += "pub fn start() { main().unwrap() }\n";
                writeln!(arms, "{name:?} => {module}::start(),").unwrap();
            }
            let is_root = path == Path::new("main.rs") || path == Path::new("lib.rs");
            files.insert(Path::new("src").join(&module).join(if is_root { Path::new("mod.rs") } else { path }), text);
        }
    }
    let main =
        format!("fn main() {{ match &*std::env::args().nth(1).unwrap() {{ {arms} other => panic!(\"{{other}}\") }} }}");
    files.insert("src/main.rs".into(), root + &main);
    files
}
