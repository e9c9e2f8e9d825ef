//! Who reads the text of an exception, on servers that have both transports.

use serde_json::{Value, json};

use crate::harness::{Subject, new_python};

const OWN: &str = "the berth is taken";
/// In the text of a crash that has the class of the project's own error, and in the URL of a failed request.
const SECRET: &str = "hunter2";

fn requests() -> Vec<(&'static str, Value)> {
    let of_each_kind = |how| {
        [
            ("tools/call", json!({"name": "berth", "arguments": {"how": how}})),
            ("resources/read", json!({"uri": format!("berth://{how}")})),
            ("prompts/get", json!({"name": "plan", "arguments": {"how": how}})),
        ]
    };
    ["raise", "crash", "status"].into_iter().flat_map(of_each_kind).collect()
}

fn started_by(script: &str) -> Subject {
    Subject::named("error-texts").started_by(&[script])
}

fn assert_policy_after_fix(subject: &Subject) {
    let python = new_python();
    subject.project.write("requests.json", json!(requests()).to_string());
    subject.fix();

    let on_stdio = subject.converse(&python, "2026-07-28");
    let on_stdio = Vec::from_iter(on_stdio.iter().map(|exchange| exchange[2].to_string()));
    assert!(on_stdio[..3].iter().all(|answer| answer.contains(OWN)), "{on_stdio:#?}");
    assert!(on_stdio[3].contains(SECRET) && on_stdio[6].contains(SECRET), "{on_stdio:#?}");

    let over_http = subject.post(&python, "/mcp", &requests());
    assert!(over_http[..3].iter().all(|answer| answer.contains(OWN)), "{over_http:#?}");
    assert!(over_http[6].contains("HTTP status 503"), "{over_http:#?}");
    assert!(over_http.iter().all(|answer| !answer.contains(SECRET)), "{over_http:#?}");
}

#[test]
fn a_high_level_server_shows_a_crash_only_on_stdio() {
    let subject = started_by("high_level.py");
    assert_policy_after_fix(&subject);
    assert!(!subject.has_support_module());
}

#[test]
fn a_low_level_server_shows_a_crash_only_on_stdio() {
    let subject = started_by("low_level.py");
    assert_policy_after_fix(&subject);
    assert!(!subject.has_support_module());
}

#[test]
fn the_support_module_shows_a_crash_only_on_stdio() {
    let subject = started_by("low_level.py");
    let reads_table = "assert harbour.request_handlers\nanyio.run(main)";
    subject.project.write("low_level.py", subject.project.read("low_level.py").replace("anyio.run(main)", reads_table));
    assert_policy_after_fix(&subject);
    assert!(subject.has_support_module());
}
