//! What `--fix` writes compiles, is laid out as rustfmt would, and says what the old code said.

use std::process::Command;

use crate::cases::CASES;
use crate::common::{BINARY, Run, Scratch, is_missing, repository};
use crate::program::PROGRAM;

/// The cases that need other crates, or in which `--fix` leaves a compile error and reports it.
const LEFT_OUT: [&str; 14] = [
    "annotated/merged-types",
    "changed-member/gone",
    "changed-member/used-peer",
    "companion/extension",
    "companion/schemars",
    "companion/second-rmcp",
    "deprecated/denied",
    "feature/chrono",
    "pattern/new-variant",
    "removed/sse",
    "renamed/other-sdk",
    "requirement/git",
    "stdout/logging",
    "struct-literal/no-fix",
];

#[test]
fn every_other_case_compiles_without_unused_imports() {
    let left_out = CASES.iter().filter(|(_, case)| !case.sources.is_empty() && !case.should_compile());
    assert_eq!(Vec::from_iter(left_out.map(|(name, _)| name)), LEFT_OUT);
    assert!(PROGRAM.exists());
}

#[test]
fn fixed_code_needs_no_formatting() {
    if is_missing("rustfmt", "the layout of fixed Rust code") {
        return;
    }
    let sources = CASES.iter().flat_map(|(name, case)| case.sources.iter().map(move |(path, text)| (name, path, text)));
    let files = Scratch::new(sources.map(|(name, path, text)| (format!("{name}/{}", path.display()), text)));
    let paths = files.files().into_keys();
    files.write("rustfmt.toml", "edition = \"2024\"");
    let run = Run::of(Command::new("rustfmt").args(["--check", "--color=never"]).args(paths).current_dir(files.path()));
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
}

/// `before.json` is what `probe --record` heard from this server on rmcp 0.8.5.
#[test]
fn a_migrated_server_answers_both_eras_as_it_did() {
    assert!(CASES["notes"].errors.is_empty());
    let probe = ["probe", "--compare", "before.json", "--calls", "calls.json", "--"];
    let folder = repository().join("testdata/rmcp/notes");
    let run = Run::of(Command::new(BINARY).args(probe).arg(&*PROGRAM).arg("notes").current_dir(folder));
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
}

#[test]
fn only_a_formatted_file_is_formatted_and_by_its_own_settings() {
    if is_missing("rustfmt", "formatting after a fix") {
        return;
    }
    let code = |name| format!("fn empty() -> Vec<rmcp::model::{name}> {{\r\n  Vec::with_capacity(0)\r\n}}\r\n");
    let fixed = |rustfmt| {
        let project = Scratch::new([
            ("Cargo.toml", "[package]\nname = \"notes\"\n\n[dependencies]\nrmcp = \"0.8\"\n"),
            ("rustfmt.toml", "max_width = 44\ntab_spaces = 2\n"),
            ("rust-toolchain.toml", "[toolchain]\nchannel = \"not-installed\"\n"),
            ("src/lib.rs", &code("Content")),
            ("src/main.rs", &(code("Content") + "fn main( ) {}\r\n")),
        ]);
        let mut command = project.command(&["check", "--fix"]);
        assert_eq!(Run::of(command.env("RUSTFMT", rustfmt).env_remove("RUSTUP_TOOLCHAIN")).code, 0);
        assert_eq!(project.read("src/main.rs"), code("ContentBlock") + "fn main( ) {}\r\n");
        project.read("src/lib.rs")
    };
    assert_eq!(fixed("no-such-program"), code("ContentBlock"));
    assert_eq!(
        fixed("rustfmt"),
        "fn empty() -> Vec<rmcp::model::ContentBlock>\r\n{\r\n  Vec::with_capacity(0)\r\n}\r\n"
    );
}
