//! A server that asks its client questions, reads its identity and prints, before and after `--fix`.

use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use crate::common::{Scratch, is_missing};
use crate::{fixture, installed, node};

#[test]
fn both_eras_are_asked_and_answered_as_before_with_nothing_else_on_stdout() {
    if is_missing("npm", "the TypeScript SDKs") {
        return;
    }
    let project = Scratch::copy_of(&fixture("questions"));
    symlink(installed(), project.path().join("node_modules")).unwrap();
    let heard = |client| node(&project, fixture("answer.mjs"), &[client]).parse::<Value>().unwrap();
    let mut before = heard("legacy");
    let results = ["accept 3", "decline undefined", "error", "Emma", "file:///shelf", "Ines true"];
    assert_eq!(before["results"], json!(results));
    assert_eq!(before["noise"][0], "renewing");

    let run = project.run(&["check", "--fix"]);
    assert_eq!(run.code, 0, "{run:#?}");
    before["noise"] = json!([]);
    assert_eq!(heard("legacy"), before);
    assert_eq!(heard("modern"), before);
}
