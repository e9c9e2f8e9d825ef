//! A rewritten `elicit` asks both kinds of client the same, and each reply leads where it did.

use serde_json::json;

use crate::cases::CASES;
use crate::client::{Client, NEW, OLD};

const CASE: &str = "client-request/rewritten";

#[test]
fn both_eras_are_asked_the_same_questions() {
    assert!(CASES[CASE].errors.is_empty());
    let [old, new] = [OLD, NEW].map(|version| {
        let mut client = Client::of(CASE, version);
        assert_eq!(client.call("rename", json!({"title": "Persuasion"})), "Persuasion is now Emma");
        assert_eq!(client.call("start", json!({})), "Emma");
        assert_eq!(client.call("complete", json!({"title": ""})), r#"{"title":"Emma"}"#);
        // These return before the question.
        assert_eq!(client.call("rename", json!({"title": " "})), "which?");
        assert_eq!(client.call("complete", json!({"title": "Sanditon"})), r#"{"title":"Sanditon"}"#);
        client.questions.clone()
    });
    assert_eq!(old, new);
    let messages = Vec::from_iter(new.iter().map(|question| &question[0]));
    assert_eq!(messages, ["What instead of Persuasion?", "Which title?", "Which title?"]);
}

#[test]
fn each_reply_keeps_its_branch() {
    for version in [OLD, NEW] {
        let mut client = Client::of(CASE, version);
        for (reply, text) in [
            (json!({"action": "decline"}), "declined"),
            (json!({"action": "cancel"}), "cancelled"),
            (json!({"action": "accept", "content": {"title": 7}}), "no title"),
        ] {
            client.reply = reply;
            assert_eq!(client.call("rename", json!({"title": "Persuasion"})), text);
        }
    }
}

#[test]
fn a_client_that_cannot_answer_is_not_asked() {
    let mut client = Client::of(CASE, NEW);
    client.capabilities = json!({});
    assert_eq!(client.call("rename", json!({"title": "Persuasion"})), "cannot ask");
    assert!(client.questions.is_empty());
}

#[test]
fn a_tool_keeps_its_output_schema() {
    let list = Client::of(CASE, NEW).request("tools/list", json!({}));
    let tool = list["result"]["tools"].as_array().unwrap().iter().find(|tool| tool["name"] == "complete").unwrap();
    assert_eq!(tool["outputSchema"]["required"], json!(["title"]));
}
