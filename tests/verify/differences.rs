//! How differences are grouped, accepted and printed.

use serde_json::{Value, json};

use crate::common::Run;
use crate::project::Project;

const ACCEPTED: &str = "mcp-migrate-accepted.toml";

#[test]
fn like_differences_are_one_finding_which_can_be_accepted() {
    let project = Project::with_mock("stdio", "stdio new-zone");
    project.folder.write("calls.json", r#"[{"name": "clock"}, {"name": "clock"}, {"name": "ask", "enabled": false}]"#);
    let calls = ["--calls", "calls.json"];
    let first = project.verify_mock(&calls);
    first.ends(1, &["changed-answer"]).says("likewise call 2 (`clock`)");
    assert_eq!((first.findings().len(), first.fact("/server/tools_called")), (1, &json!(1)));

    let id = first.fact("/differences/0/id").as_str().unwrap();
    project.verify_mock(&[&calls[..], &["--accept", id]].concat()).ends(0, &[]).says("Added 1 difference");
    let file = project.folder.read(ACCEPTED);
    assert!(file.contains(id) && !file.contains("CET"), "{file}");
    project.folder.write(ACCEPTED, format!("\u{feff}{}", file.replace('\n', "\r\n")));
    project.replace("serve.sh", "new-zone", "new-zone new-menu");
    project.verify_mock(&calls).ends(1, &["changed-answer"]).says("Coffee.").says(&format!("Accepted as {id}"));
}

#[test]
fn a_wrong_id_or_a_damaged_file_is_named() {
    let project = Project::with_mock("stdio", "stdio");
    project.verify_mock(&["--accept", "0badcafe"]).ends(2, &[]).says("has the id `0badcafe`");
    project.folder.write(ACCEPTED, "version = 2\n");
    project.verify_mock(&[]).ends(2, &[]).says("upgrade mcp-migrate");
}

#[test]
fn a_fault_that_breaks_clients_fails_and_a_lax_refusal_does_not() {
    Project::with_mock("stdio", "stdio odd-not-found").verify_mock(&[]).ends(0, &[]).says("missing-resource");
    Project::with_mock("stdio farewell", "stdio farewell").verify_mock(&[]).ends(0, &[]).says("stdout-noise");
    Project::with_mock("stdio", "stdio farewell").verify_mock(&[]).ends(1, &["stdout-noise"]);
    Project::with_mock("stdio legacy-only", "stdio legacy-only").verify_mock(&[]).ends(1, &["legacy-only"]);
    Project::with_mock("stdio", "stdio modern-only").verify_mock(&[]).ends(1, &["changed-answer"]).says("refused");
}

#[test]
fn every_format_names_the_difference_and_no_credential() {
    let project = Project::with_mock("stdio", "stdio echo");
    project.folder.write(".env", "MOCK_TOKEN=s3cret\n");
    for format in ["full", "concise", "sarif", "github", "markdown"] {
        let run = Run::of(&mut project.command(&["--output-format", format, "--", "sh", "serve.sh", "s3cret-2"]));
        assert!(run.code == 1 && run.stdout.contains("the tool `ask` differs"), "{run:#?}");
        assert!(!run.stdout.contains("s3cret") && !run.stderr.contains("s3cret"), "{run:#?}");
        assert!(format != "markdown" || run.stdout.contains("- After: the working tree"), "{run:#?}");
    }
}

#[test]
fn a_starter_list_runs_nothing_that_is_not_marked_read_only() {
    let project = Project::with_mock("stdio", "stdio");
    project.verify_mock(&["--write-calls", "calls.json"]).ends(0, &[]).says("two calls for each of 3 tools");
    let calls: Vec<Value> = serde_json::from_str(&project.folder.read("calls.json")).unwrap();
    assert!(calls.len() == 6 && calls.iter().all(|call| call["enabled"] == false), "{calls:#?}");
    assert_eq!(project.verify_mock(&["--calls", "calls.json"]).ends(0, &[]).fact("/server/tools_called"), 0);
    project.verify_mock(&["--write-calls", "calls.json"]).ends(2, &[]).says("does not overwrite");
}
