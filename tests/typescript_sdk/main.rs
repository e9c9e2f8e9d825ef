//! Fixes a project of TypeScript and JavaScript servers, and runs it on the real SDKs before and after.

#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;

mod questions;

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{Run, Scratch, is_missing, repository, sdk};
use serde_json::{Value, json};

fn fixture(name: &str) -> PathBuf {
    repository().join("testdata/typescript_sdk").join(name)
}

/// A `node_modules` with both generations of the SDK.
fn installed() -> PathBuf {
    let manifest = fs::read(fixture("installed/package.json")).unwrap();
    let mut hasher = DefaultHasher::new();
    manifest.hash(&mut hasher);
    let folder = sdk::cached(&format!("typescript-{:016x}", hasher.finish()), |folder| {
        fs::write(folder.join("package.json"), manifest).unwrap();
        let install = ["install", "--ignore-scripts", "--no-audit", "--no-fund"];
        sdk::succeed(Command::new("npm").args(install).current_dir(folder));
    });
    folder.join("node_modules")
}

fn node(project: &Scratch, script: impl AsRef<Path>, args: &[&str]) -> String {
    let run = Run::of(Command::new("node").arg(script.as_ref()).args(args).current_dir(project.path()));
    assert_eq!(run.code, 0, "{:?} {args:?}\n{}{}", script.as_ref(), run.stdout, run.stderr);
    run.stdout
}

fn interview(project: &Scratch, clients: &[&str]) -> Value {
    node(project, fixture("interview.mjs"), clients).parse().unwrap()
}

#[test]
fn fixed_servers_compile_stay_formatted_and_say_the_same_in_both_eras() {
    if is_missing("npm", "the TypeScript SDKs") {
        return;
    }
    let (project, modules) = (Scratch::copy_of(&fixture("project")), installed());
    symlink(&modules, project.path().join("node_modules")).unwrap();
    let tsc = modules.join("typescript/bin/tsc");
    node(&project, &tsc, &["--noCheck"]);
    let before = interview(&project, &["legacy"])["legacy"].take();
    let guarded = &before["dist/sessions.js"];
    assert_eq!([&guarded["foreignHost"], &guarded["noKeeper"]], [403, 401]);
    assert_eq!(guarded["moored"], json!({"args": {"boat": "Tern"}, "flag": "Faroes", "keeper": "Oda"}).to_string());

    let run = project.run(&["check", "--fix"]);
    assert_eq!(run.code, 0, "{run:#?}");
    assert!(project.read("package.json").contains(r#""zod": "^3.25.76""#));
    assert!(project.read("plain/package.json").contains(r#""zod": "^4.2.0""#));
    fs::create_dir(project.path().join("plain/node_modules")).unwrap();
    symlink(modules.join("zod4"), project.path().join("plain/node_modules/zod")).unwrap();

    node(&project, &tsc, &[]);
    node(&project, modules.join("prettier/bin/prettier.cjs"), &["--check", "src", "plain/commonjs.js"]);
    let clients = ["legacy", "modern", "fallback"];
    let after = interview(&project, &clients);
    for client in clients {
        for (server, said) in before.as_object().unwrap() {
            assert_eq!(&after[client][server], said, "{server}, for a {client} client");
        }
    }
}
