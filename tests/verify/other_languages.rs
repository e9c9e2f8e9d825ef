//! Rust and JavaScript servers on the real SDKs.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::common::is_missing;
use crate::project::{Project, Verified};

#[test]
fn in_rust_the_fix_passes_and_a_later_change_is_caught() {
    let project = Project::copy_of("testdata/verify/forecast");
    project.folder.write("calls.json", r#"[{"name": "tomorrow"}]"#);
    let mut without_cargo = project.json_command(&[]);
    Verified::of(without_cargo.env("PATH", "")).ends(2, &[]).says("`cargo` is not installed; get it from");

    // The other tests have built most of the dependencies there.
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rmcp");
    fs::create_dir_all(&built).unwrap();
    std::os::unix::fs::symlink(built, project.cache().join("target")).unwrap();

    let untouched = project.all_files();
    let trial = project.verify(&["--calls", "calls.json"]);
    trial.ends(0, &[]).says("\"rmcp 2.").says("\"rmcp 3.");
    assert_eq!(trial.fact("/server/command"), "forecast");
    assert!(project.all_files() == untouched);

    assert_eq!(project.folder.run(&["check", "--fix"]).code, 0);
    project.replace("src/main.rs", "\"sunny\"", "\"stormy\"");
    let changed = project.verify(&["--calls", "calls.json", "--tests", "cargo test"]);
    changed.ends(1, &["changed-answer", "failing-test"]).says(r#"was "sunny", and is "stormy""#);
    assert_eq!(changed.fact("/tests/newly_failing"), &json!(["the_sky_is_clear"]));
}

#[test]
fn in_javascript_the_built_program_is_compared() {
    if is_missing("npm", "verify on the TypeScript SDKs") {
        return;
    }
    let project = Project::copy_of("testdata/verify/timetable");
    project
        .folder
        .write("calls.json", r#"[{"name": "next_train", "arguments": {"to": "Ely"}}, {"name": "next_train"}]"#);
    let trial = project.verify(&["--calls", "calls.json"]);
    trial.ends(0, &[]).says("@modelcontextprotocol/sdk 1.").says("@modelcontextprotocol/server 2.");
    assert_eq!(trial.fact("/server/command"), "node dist/index.js");
    assert!(!project.folder.path().join("node_modules").exists());

    // The lock file that npm wrote in each copy is no reason to install again.
    let installed_at = || fs::metadata(project.cache().join("new/installed")).unwrap().modified().unwrap();
    let first_time = installed_at();
    project.verify(&["--install-only"]).ends(0, &[]);
    assert_eq!(installed_at(), first_time);
}

#[test]
fn typescript_with_no_build_is_run_from_its_source() {
    if is_missing("npm", "verify on the TypeScript SDKs") {
        return;
    }
    let project = Project::copy_of("testdata/verify/timetable");
    let source = project.folder.path().join("src");
    fs::rename(source.join("index.js"), source.join("index.ts")).unwrap();
    project.replace("package.json", r#""build":"#, r#""pack":"#);
    let trial = project.verify(&[]);
    assert_eq!(trial.ends(0, &[]).fact("/server/command"), "tsx src/index.ts");
}
