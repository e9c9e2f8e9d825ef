//! One spelling for the result or the error of a call, a read or a prompt.

use serde_json::{Map, Value, json};

use super::{input_schema, items_mut, normalize_media_type};
use crate::probe::size;
use crate::protocol::code::{INVALID_PARAMS, OLD_RESOURCE_NOT_FOUND};

const INTERNAL_ERROR: i64 = -32603;

/// Words by which the SDKs refuse arguments that break a tool's schema. The rest of such a text is theirs too.
const ARGUMENT_REFUSALS: [&str; 5] = [
    "Input validation error",
    "Invalid arguments for tool",
    "validation error for",
    "validation errors for",
    "failed to deserialize parameters",
];

pub fn is_failure(outcome: &Value) -> bool {
    outcome.get("error").is_some() || outcome["isError"] == true
}

pub fn normalize(outcome: &mut Map<String, Value>) {
    outcome.retain(|key, value| key != "isError" || value == true);
    if let Some(Value::String(text)) = failure_text_mut(outcome) {
        if ARGUMENT_REFUSALS.iter().any(|words| text.contains(words)) {
            *outcome = Map::from_iter([("failed".to_owned(), "the SDK refused the arguments".into())]);
            return;
        }
        *text = without_code_prefix(text).to_owned();
    }
    if let Some(Value::Object(error)) = outcome.get_mut("error") {
        error.shift_remove("data");
        match error.get("code").and_then(Value::as_i64) {
            Some(0) => error["code"] = INTERNAL_ERROR.into(),
            Some(OLD_RESOURCE_NOT_FOUND) => error["code"] = INVALID_PARAMS.into(),
            _ => {}
        }
    }
    if outcome.get("structuredContent").is_some_and(repeats_content_blocks) {
        outcome.shift_remove("structuredContent");
    }
    for key in ["content", "contents"] {
        if let Some(Value::Array(blocks)) = outcome.get_mut(key) {
            blocks.iter_mut().for_each(normalize_block);
            // An empty list is returned as no block by one SDK, and as the text `[]` by the next.
            blocks.retain(|block| *block != json!({"type": "text", "text": []}));
        }
    }
    for contents in items_mut(outcome, "contents").filter_map(Value::as_object_mut) {
        contents.shift_remove("_meta");
    }
    items_mut(outcome, "messages").filter_map(|message| message.get_mut("content")).for_each(normalize_block);
    let requested_schemas = items_mut(outcome, "asked").filter_map(|question| question.get_mut("requestedSchema"));
    requested_schemas.for_each(input_schema::normalize);
}

fn failure_text_mut(outcome: &mut Map<String, Value>) -> Option<&mut Value> {
    if outcome.contains_key("isError") {
        outcome.get_mut("content")?.pointer_mut("/0/text")
    } else {
        outcome.get_mut("error")?.get_mut("message")
    }
}

/// The TypeScript SDK 1.x starts a message with `MCP error -32602: `, at times twice.
fn without_code_prefix(mut text: &str) -> &str {
    while let Some((code, rest)) = text.strip_prefix("MCP error ").and_then(|rest| rest.split_once(": "))
        && code.parse::<i64>().is_ok()
    {
        text = rest;
    }
    text
}

fn repeats_content_blocks(structured: &Value) -> bool {
    let unwrapped = structured.get("result").unwrap_or(structured);
    let block = unwrapped.get(0).unwrap_or(unwrapped);
    let payload = match block["type"].as_str() {
        Some("text") => "text",
        Some("image" | "audio") => "data",
        Some("resource") => "resource",
        Some("resource_link") => "uri",
        _ => return false,
    };
    block.get(payload).is_some() && block.get("annotations").is_some()
}

fn normalize_block(block: &mut Value) {
    let Some(fields) = block.as_object_mut() else { return };
    normalize_media_type(fields);
    let text = fields.get("text").and_then(Value::as_str).unwrap_or_default();
    let may_be_json = text.starts_with(['{', '[']) && !size::is_too_large(text.as_bytes());
    if may_be_json && let Ok(parsed) = serde_json::from_str(text) {
        fields["text"] = parsed;
    }
    if let Some(embedded) = fields.get_mut("resource") {
        normalize_block(embedded);
    }
}
