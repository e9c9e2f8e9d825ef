//! Findings that a team has accepted for now.

use super::*;

const WRITE: [&str; 2] = ["--write-baseline", "ci/baseline.json"];
const READ: [&str; 2] = ["--baseline", "ci/baseline.json"];
/// As the first release wrote it. Every later one must read it.
const VERSION_1: &str = include_str!("../../testdata/stored/baseline-1.json");
const VERSION_2: &str = include_str!("../../testdata/stored/baseline-2.json");
const MODULES: &str = "module tides\n\nrequire github.com/mark3labs/mcp-go v0.43.0\n";

fn project() -> Scratch {
    Scratch::new([("go/go.mod", MODULES), (".mcp.json", SSE_CLIENT), ("ci/baseline.json", "")])
}

#[test]
fn version_2_is_written_and_both_versions_are_read() {
    let project = project();
    project.check(&WRITE).exits(0).says("Wrote the baseline `ci/baseline.json`.");
    assert_eq!(project.read("ci/baseline.json"), VERSION_2);
    for saved in [VERSION_2.to_owned(), VERSION_1.to_owned(), format!("\u{feff}{}", VERSION_1.replace('\n', "\r\n"))] {
        project.write("ci/baseline.json", saved);
        project.check(&[&READ[..], &["--fail-on-warnings"]].concat()).exits(0).says("2 in the baseline");
    }
}

#[test]
fn a_moved_line_stays_accepted_and_a_new_or_repeated_one_does_not() {
    let project = project();
    project.check(&WRITE);
    project.write("go/go.mod", MODULES.replace("\nrequire ", "\ngo 1.25\n\n\trequire   ").replace('\n', "\r\n"));
    assert_eq!(project.check_json(&READ).paths(), NONE);
    let more = "require github.com/mark3labs/mcp-go v0.43.0\nrequire github.com/mark3labs/mcp-go v0.42.0\n";
    project.write("go/go.mod", format!("{MODULES}{more}"));
    assert_eq!(project.check_json(&READ).exits(1).places("old-sdk"), ["go/go.mod:4", "go/go.mod:5"]);
}

#[test]
fn a_configured_baseline_works_from_any_folder_and_can_be_rewritten() {
    let project = project();
    project.write("mcp-migrate.toml", "baseline = \"ci/baseline.json\"");
    project.check(&WRITE).exits(0);
    project.check(&WRITE).exits(0);
    assert_eq!(project.read("ci/baseline.json"), VERSION_2);
    project.check_in("go", &[]).exits(0);
    project.check_in("go", &["--no-baseline"]).exits(1);
}

#[test]
fn rewriting_for_one_folder_keeps_what_was_accepted_elsewhere() {
    let project = project();
    project.check(&WRITE);
    project.write("go/go.mod", "module tides\n");
    project.check(&[&WRITE[..], &["go"]].concat()).exits(0);
    let baseline = project.read("ci/baseline.json");
    assert!(baseline.contains("sse-client-config") && !baseline.contains("old-sdk"), "{baseline}");
}

#[test]
fn rewriting_version_1_keeps_its_other_entries_and_drops_their_text() {
    let project = project();
    project.write("ci/baseline.json", VERSION_1);
    project.check(&[&WRITE[..], &["go"]].concat()).exits(0);
    assert!(!project.read("ci/baseline.json").contains("tides.example"));
    project.check(&[&READ[..], &["--fail-on-warnings"]].concat()).exits(0).says("2 in the baseline");
}

#[test]
fn a_baseline_that_cannot_be_read_is_exit_2() {
    let project = project();
    for (content, complaint) in [
        (VERSION_1.replace("\"version\": 1", "\"version\": 3").as_str(), "format version 3"),
        (&format!("<<<<<<< HEAD\n{VERSION_1}"), "not a baseline"),
        ("[]", "not a baseline"),
    ] {
        project.write("ci/baseline.json", content);
        project.check(&READ).exits(2).complains(complaint);
    }
    project.check(&["--baseline", "absent.json"]).exits(2).complains("`--write-baseline` makes this file");
}

#[test]
fn only_a_baseline_is_overwritten_by_one() {
    let project = old_project();
    project.check(&["--write-baseline", "server.py"]).exits(2).complains("is not a baseline");
    assert_eq!(project.read("server.py"), SERVER);
    project.write("ci/baseline.json", format!("<<<<<<< HEAD\n{VERSION_1}"));
    project.check(&WRITE).exits(0);
    project.check(&READ).exits(0);
}

#[test]
fn a_fix_does_not_move_half_of_what_a_baseline_holds() {
    let project = old_project();
    project.write("ci/baseline.json", "");
    project.check(&WRITE);
    project.write("requirements-dev.txt", OLD_PIN);
    let before = project.files();
    project.check(&[&READ[..], &["--fix"]].concat()).exits(1).says("--fix --no-baseline");
    assert_eq!(project.files(), before);
}
