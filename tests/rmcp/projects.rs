//! Whole projects: their lock files, the files that they include, and errors that last. Nothing here is compiled.

use crate::common::{Run, Scratch, repository};

const CRATE: &str = "[package]\nname = \"notes\"\nedition = \"2024\"\n\n[dependencies]\nrmcp = \"0.8\"\n";
const OLD_CODE: &str = "pub use rmcp::model::CallToolRequestParam as Call;\n";
const NEW_CODE: &str = "pub use rmcp::model::CallToolRequestParams as Call;\n";

fn lock(version: &str) -> String {
    format!("version = 4\n\n[[package]]\nname = \"rmcp\"\nversion = \"{version}\"\n")
}

#[track_caller]
fn exits(code: i32, run: Run) -> String {
    assert_eq!(run.code, code, "{}{}", run.stdout, run.stderr);
    run.stdout + &run.stderr
}

#[test]
fn an_error_outlasts_the_build_that_moves_the_lock_file() {
    let project = Scratch::case(&repository().join("testdata/rules/rmcp-allowed-hosts/before-the-check"));
    project.write("Cargo.lock", lock("0.8.5"));
    exits(1, project.run(&["check", "--fix"]));
    project.write("Cargo.lock", lock("3.16.0"));
    assert!(exits(1, project.run(&["check"])).contains("rmcp-allowed-hosts"));

    let with_hosts = "::default().with_allowed_hosts([\"notes.example\"])";
    let code = project.read("src/main.rs").replace("Config::default()", &format!("Config{with_hosts}"));
    project.write("src/main.rs", code);
    exits(0, project.run(&["check", "--fix"]));
    assert!(!project.path().join("mcp-migrate-open.toml").exists());
}

#[test]
fn a_damaged_lock_file_is_named_and_nothing_moves() {
    let sound = lock("0.8.5");
    let conflict = sound.replace("name =", "<<<<<<< HEAD\nname =");
    let other = "[[package]]\nname = \"log\"\nversion = \"0.4.0\"\ndependencies = [\n \"cfg-if\",\n]\n\n";
    let with_other = |other: &str| sound.replace("[[package]]", &format!("{other}[[package]]"));
    let [in_other, unclosed] =
        [other.replace("version", "=======\nversion"), other.replace("\n]", "")].map(|other| with_other(&other));
    for damaged in [&conflict, &in_other, &unclosed, &sound[..sound.len() - 18], &lock("0.8")] {
        let project = Scratch::new([("Cargo.toml", CRATE), ("Cargo.lock", damaged), ("src/lib.rs", OLD_CODE)]);
        let output = exits(2, project.run(&["check", "--fix"]));
        assert!(output.contains("Cargo.lock:") && output.contains("not a valid lock file"), "{output}");
        assert_eq!(project.read("Cargo.toml"), CRATE);
    }
    let saved_on_windows = format!("\u{feff}{}", sound.replace('\n', "\r\n"));
    let project = Scratch::new([("Cargo.toml", CRATE), ("Cargo.lock", &saved_on_windows), ("src/lib.rs", OLD_CODE)]);
    exits(0, project.run(&["check", "--fix"]));
}

#[test]
fn ignored_files_move_if_the_build_has_them() {
    let included = ["src/outer/inner.rs", "src/type.rs", "made/deep/calls.rs", "examples/demo.rs", "src/bin/admin.rs"];
    let declarations = "mod outer {\n    mod inner;\n}\nmod r#type;\n// mod retired;\n\
        #[path = \"../made/deep/calls.rs\"]\nmod calls;\n";
    let ignored = "outer/\ntype.rs\nmade/\nexamples/\nbin/\nretired.rs\n";
    let project = Scratch::new([("Cargo.toml", CRATE), ("src/lib.rs", declarations), (".gitignore", ignored)]);
    for path in included.iter().chain(&["src/retired.rs"]) {
        project.write(path, OLD_CODE);
    }
    exits(0, project.run(&["check", "--fix"]));
    assert_eq!(included.map(|path| project.read(path)), [NEW_CODE; 5]);
    assert_eq!(project.read("src/retired.rs"), OLD_CODE);
}

#[test]
fn a_module_of_no_package_moves_with_the_package_that_includes_it() {
    let project = Scratch::new([
        ("Cargo.toml", "[workspace]\nmembers = [\"notes\"]\n"),
        ("notes/Cargo.toml", CRATE),
        ("notes/src/lib.rs", "#[path = \"../../common/mod.rs\"]\nmod common;\nmod linked;\n"),
        ("common/mod.rs", "mod calls;\n"),
        ("common/calls.rs", OLD_CODE),
        ("target-of-link/mod.rs", OLD_CODE),
    ]);
    #[cfg(unix)]
    std::os::unix::fs::symlink("../../target-of-link", project.path().join("notes/src/linked")).unwrap();
    exits(0, project.run(&["check", "--fix"]));
    assert_eq!(project.read("common/calls.rs"), NEW_CODE);
    #[cfg(unix)]
    assert_eq!(project.read("target-of-link/mod.rs"), NEW_CODE);
}

#[test]
fn a_module_outside_the_project_holds_the_fix_back_until_it_is_named() {
    let project = Scratch::new([
        ("notes/Cargo.toml", CRATE),
        ("notes/src/lib.rs", "include!(\"../../common/calls.rs\");\n"),
        ("common/calls.rs", OLD_CODE),
    ]);
    assert!(exits(1, project.run(&["check", "--fix", "notes"])).contains("calls.rs` must change too"));
    assert_eq!(project.read("notes/Cargo.toml"), CRATE);
    exits(0, project.run(&["check", "--fix", "notes", "common/calls.rs"]));
    assert_eq!(project.read("common/calls.rs"), NEW_CODE);
}

#[test]
fn each_else_if_counts_as_one_level() {
    let check = |links: usize| {
        let chain = "if a == b && b < a { 1 } else ".repeat(links);
        let code = format!("{OLD_CODE}fn pick(a: u8, b: u8) -> u8 {{ {chain}{{ 0 }} }}\n");
        Scratch::new([("Cargo.toml", CRATE), ("src/lib.rs", &code)]).run(&["check", "--fix"])
    };
    exits(0, check(900));
    assert!(exits(2, check(1100)).contains("each `else if` is one"));
}

#[test]
fn a_changed_constructor_is_found_in_a_module_that_never_names_rmcp() {
    let library = "use rmcp::transport::auth::AuthorizationSession;\n\nmod login;\n";
    let login = "use super::*;\n\npub fn begin() {\n    let _ = AuthorizationSession::new;\n}\n";
    let project = Scratch::new([("Cargo.toml", CRATE), ("src/lib.rs", library), ("src/login.rs", login)]);
    let output = exits(1, project.run(&["check", "--output-format", "concise"]));
    assert!(output.contains("login.rs:4:35: error[rmcp-changed-member]"), "{output}");
}
