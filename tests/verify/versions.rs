//! Which two versions are compared.

use crate::common::Scratch;
use crate::project::{NEW_GO, OLD_GO, Project, mock_script};

#[test]
fn the_old_version_is_the_last_commit_on_the_old_sdk_unless_one_is_named() {
    let project = Project::new(Scratch::new([("README.md", "No server yet.")]));
    let mut commits = Vec::new();
    for (number, manifest) in [OLD_GO, OLD_GO, OLD_GO, NEW_GO, NEW_GO, NEW_GO, NEW_GO].iter().enumerate() {
        project.folder.write("go.mod", manifest);
        project.folder.write("serve.sh", mock_script(if number == 0 { "stdio new-menu" } else { "stdio" }));
        project.folder.write("README.md", number.to_string());
        commits.push(project.commit());
    }
    let untouched = project.all_files();
    let found = project.verify_mock(&[]);
    found.ends(0, &[]).says(&format!("commit {} of", commits[2])).says("go-sdk v1.2.0").says("No tool was called");
    project.verify_mock(&["--before", &commits[0]]).ends(1, &["changed-answer"]).says("Coffee.");
    project.verify_mock(&["--before", "HEAD~7"]).ends(2, &[]).says("the project is not in commit");
    project.verify_mock(&["--before=--help"]).ends(2, &[]).says("is no commit of this repository");
    assert!(project.all_files() == untouched);
}

#[test]
fn a_project_with_nothing_to_compare_says_why() {
    let never_old = Project::new(Scratch::new([("go.mod", NEW_GO)]));
    never_old.verify_mock(&[]).ends(2, &[]).says("no commit has it on the old one");
    let still_old = Project::new(Scratch::new([("go.mod", OLD_GO)]));
    still_old.verify_mock(&[]).ends(1, &["old-sdk"]).says("`--fix` cannot move this project");
    let several = Project::new(Scratch::new([("a/go.mod", OLD_GO), ("b/go.mod", OLD_GO)]));
    several.verify(&[]).ends(2, &[]).says("mcp-migrate verify a").says("mcp-migrate verify b");
    Project::new(Scratch::new([("README.md", "")])).verify(&[]).ends(2, &[]).says("no MCP project was found");
}

#[test]
fn a_path_into_the_working_tree_leads_to_each_copy() {
    let project = Project::with_mock("stdio", "stdio new-menu");
    let script = project.folder.path().join("serve.sh");
    project.verify(&["--", "sh", script.to_str().unwrap()]).ends(1, &["changed-answer"]);
    // The mock writes this file in its working folder.
    assert!(!project.folder.path().join("received.jsonl").exists());
}

#[test]
fn both_versions_get_the_local_files_and_start_from_the_same_state() {
    let guard = "test -e local.ini && ! test -e fresh/state || exit 9\n";
    let project = Project::with_mock("stdio", "stdio");
    project.folder.write("go.mod", OLD_GO);
    project.folder.write(".gitignore", "local.ini\n");
    project.folder.write("local.ini", "");
    project.folder.write("serve.sh", format!("{guard}{}", mock_script("stdio")));
    project.commit();
    project.folder.write("go.mod", NEW_GO);
    let leaves_state = "test -e fresh/state && exit 1; mkdir fresh && touch fresh/state";
    for _ in 0..2 {
        project.verify_mock(&["--tests", leaves_state]).ends(0, &[]);
    }
}
