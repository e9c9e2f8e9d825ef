//! Servers from `testdata/fastmcp_sdk/` on the real standalone `fastmcp`, before and after `--fix`.

mod common;

use std::process::Command;

use common::{Run, Scratch, repository, sdk};
use serde_json::Value;

const FASTMCP_4: &str = "fastmcp==4.2.11";

#[test]
fn a_server_for_2_says_the_same_on_4() {
    assert_same_after_fix("from-2", "fastmcp==2.14.7");
}

#[test]
fn a_server_for_3_says_the_same_on_4() {
    assert_same_after_fix("from-3", "fastmcp==3.4.17");
}

fn assert_same_after_fix(name: &str, old_fastmcp: &str) {
    let project = Scratch::copy_of(&repository().join("testdata/fastmcp_sdk").join(name));
    let before = answers(&project, old_fastmcp, "2025-11-25");
    assert!(before.iter().all(|exchange| exchange[2].is_object() && exchange[2]["isError"] != true), "{before:#?}");

    let run = project.run(&["check", "--fix"]);
    assert_eq!(run.code, 0, "{}{}", run.stdout, run.stderr);
    assert!(project.read("requirements.txt").starts_with("fastmcp>=4"));
    for version in ["2025-11-25", "2026-07-28"] {
        let after = answers(&project, FASTMCP_4, version);
        assert_eq!(before.len(), after.len());
        before.iter().zip(&after).for_each(|(before, after)| assert_eq!(before, after, "in {version}"));
    }
}

fn answers(project: &Scratch, fastmcp: &str, version: &str) -> Vec<Value> {
    let mut client = Command::new(sdk::system_python());
    client.arg(repository().join("tests/python_sdk/converse.py")).args([version, "requests.json"]);
    client.arg(sdk::python(&[fastmcp])).arg("server.py").env("FASTMCP_CHECK_FOR_UPDATES", "off");
    let run = Run::of(client.current_dir(project.path()));
    assert_eq!(run.code, 0, "{}", run.stderr);
    run.stdout.lines().map(|line| without_restyling(serde_json::from_str(line).unwrap())).collect()
}

/// Leaves out what fastmcp words differently by itself, and puts lists of named things in order.
fn without_restyling(value: Value) -> Value {
    const RESTYLED: [&str; 5] = ["_meta", "additionalProperties", "arguments", "outputSchema", "title"];
    match value {
        Value::Object(fields) => {
            let kept = fields.into_iter().filter(|(key, field)| !RESTYLED.contains(&key.as_str()) && field != "");
            kept.map(|(key, field)| (key, without_restyling(field))).collect()
        }
        Value::Array(mut items) => {
            if items.iter().all(|item| item["name"].is_string()) {
                items.sort_by_key(|item| item["name"].to_string());
            }
            items.into_iter().map(without_restyling).collect()
        }
        other => other,
    }
}
