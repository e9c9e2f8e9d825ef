//! Undoes what the SDKs change on their own, so that what is left to differ is the server's doing.

use serde_json::{Map, Value, json};

use crate::probe::{schema, size};
use crate::protocol::code::{INVALID_PARAMS, OLD_RESOURCE_NOT_FOUND};

const INTERNAL_ERROR: i64 = -32603;

/// `kind` is the first word of the answer's subject.
pub fn essence(kind: &str, answer: &Value) -> Value {
    let mut answer = answer.clone();
    let Some(fields) = answer.as_object_mut() else { return answer };
    match kind {
        "tool" => tool(fields),
        "resource" | "template" => media_type(fields),
        // The probe chose these requests, and a failure is worded by the SDK.
        "read" | "get" if fields.contains_key("error") => return success_only(&answer),
        "read" | "get" | "call" => outcome(fields),
        _ => {}
    }
    let mut answer = tidy(answer).unwrap_or_else(|| json!({}));
    answer.sort_all_objects();
    answer
}

/// Whether a failure is a protocol error or a tool error is left out too.
pub fn success_only(answer: &Value) -> Value {
    if answer.get("error").is_some() || answer["isError"] == true {
        json!({"failed": true})
    } else {
        essence("call", answer)
    }
}

/// The name that a Python server gets when it chooses none.
pub fn is_default_name(name: &Value) -> bool {
    name == "FastMCP"
}

fn tool(tool: &mut Map<String, Value>) {
    tool.shift_remove("outputSchema");
    if let Some(Value::Object(execution)) = tool.get_mut("execution") {
        execution.retain(|key, value| key != "taskSupport" || value != "forbidden");
    }
    if let Some(schema) = tool.get_mut("inputSchema") {
        root_schema(schema);
    }
}

fn root_schema(root: &mut Value) {
    if let Some(fields) = root.as_object_mut() {
        fields.retain(|key, value| key != "$schema" && key != "description" && (key != "type" || value != "object"));
        if let Some(definitions) = fields.shift_remove("definitions") {
            fields.insert("$defs".to_owned(), definitions);
        }
    }
    schema(root);
}

fn schema(value: &mut Value) {
    let Some(fields) = value.as_object_mut() else { return };
    if let Some([Value::Object(only)]) = fields.get("allOf").and_then(Value::as_array).map(Vec::as_slice) {
        let only = only.clone();
        fields.shift_remove("allOf");
        fields.extend(only);
    }
    fields.shift_remove("title");
    if fields.shift_remove("nullable") == Some(true.into()) {
        match fields.get_mut("type") {
            Some(Value::Array(_)) => {}
            Some(name) => *name = json!([name, "null"]),
            None => drop(fields.insert("type".to_owned(), "null".into())),
        }
    }
    if let Some(Value::String(reference)) = fields.get_mut("$ref") {
        *reference = reference.replace("#/definitions/", "#/$defs/");
    }
    if let Some(Value::Array(names)) = fields.get_mut("required") {
        names.sort_by_cached_key(Value::to_string);
    }
    schema::children_mut(value).into_iter().for_each(schema);
}

fn outcome(outcome: &mut Map<String, Value>) {
    outcome.retain(|key, value| key != "isError" || value == true);
    if let Some(Value::Object(error)) = outcome.get_mut("error") {
        error.shift_remove("data");
        match error.get("code").and_then(Value::as_i64) {
            Some(0) => error["code"] = INTERNAL_ERROR.into(),
            Some(OLD_RESOURCE_NOT_FOUND) => error["code"] = INVALID_PARAMS.into(),
            _ => {}
        }
    }
    if let Some(structured) = outcome.get_mut("structuredContent") {
        if structured.as_object().is_some_and(|fields| fields.len() == 1 && fields.contains_key("result")) {
            *structured = structured["result"].take();
        }
        if is_content_block(structured.get(0).unwrap_or(structured)) {
            structured.take();
        }
    }
    for key in ["content", "contents"] {
        if let Some(Value::Array(blocks)) = outcome.get_mut(key) {
            blocks.iter_mut().for_each(block);
            // An empty list is returned as no block by one SDK, and as the text `[]` by the next.
            blocks.retain(|block| *block != json!({"type": "text", "text": []}));
        }
    }
    each(outcome, "messages").filter_map(|message| message.get_mut("content")).for_each(block);
    each(outcome, "asked").filter_map(|question| question.get_mut("requestedSchema")).for_each(root_schema);
}

fn each<'a>(fields: &'a mut Map<String, Value>, key: &str) -> impl Iterator<Item = &'a mut Value> {
    fields.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn is_content_block(value: &Value) -> bool {
    let payload = match value["type"].as_str() {
        Some("text") => "text",
        Some("image" | "audio") => "data",
        Some("resource") => "resource",
        Some("resource_link") => "uri",
        _ => return false,
    };
    value.get(payload).is_some() && value.get("annotations").is_some()
}

fn block(value: &mut Value) {
    let Some(fields) = value.as_object_mut() else { return };
    media_type(fields);
    let text = fields.get("text").and_then(Value::as_str).filter(|text| text.starts_with(['{', '[']));
    let text = text.filter(|text| !size::is_too_large(text.as_bytes()));
    if let Some(parsed) = text.and_then(|text| serde_json::from_str(text).ok()) {
        fields["text"] = parsed;
    }
    fields.get_mut("resource").map(block);
}

fn media_type(fields: &mut Map<String, Value>) {
    if fields.get("mimeType").is_some_and(|name| name == "text") {
        fields["mimeType"] = "text/plain".into();
    }
}

/// Drops what is null or empty, and writes whole numbers one way. Items keep their positions.
fn tidy(value: Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::String(text) if text.is_empty() => None,
        Value::Array(items) if items.is_empty() => None,
        Value::Array(items) => Some(items.into_iter().map(|item| tidy(item).unwrap_or_default()).collect()),
        Value::Object(fields) => {
            let fields: Map<_, _> = fields.into_iter().filter_map(|(key, value)| Some((key, tidy(value)?))).collect();
            (!fields.is_empty()).then(|| fields.into())
        }
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 2f64.powi(53));
            Some(whole.map_or(number.into(), |float| (float as i64).into()))
        }
        other => Some(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(text: &str) -> Value {
        json!({"content": [{"type": "text", "text": text}]})
    }

    fn input(schema: Value) -> Value {
        json!({"name": "t", "inputSchema": schema})
    }

    fn property(schema: Value) -> Value {
        input(json!({"properties": {"a": schema}}))
    }

    #[test]
    fn what_the_sdks_restyle_is_the_same() {
        let block = json!({"type": "text", "text": "a", "annotations": null});
        for (kind, before, after) in [
            ("tool", json!({"name": "t", "outputSchema": {"type": "object"}}), json!({"name": "t", "description": ""})),
            ("tool", json!({"name": "t", "execution": {"taskSupport": "forbidden"}}), json!({"name": "t"})),
            (
                "tool",
                input(json!({"$schema": "7", "description": "d", "title": "T"})),
                input(json!({"type": "object"})),
            ),
            (
                "tool",
                input(json!({"definitions": {"A": {"enum": [1]}}})),
                input(json!({"$defs": {"A": {"enum": [1]}}})),
            ),
            ("tool", input(json!({"required": ["a", "b"]})), input(json!({"required": ["b", "a"]}))),
            ("tool", property(json!({"allOf": [{"$ref": "#/definitions/A"}]})), property(json!({"$ref": "#/$defs/A"}))),
            (
                "tool",
                property(json!({"type": "string", "nullable": true})),
                property(json!({"type": ["string", "null"]})),
            ),
            ("tool", property(json!({"minimum": 0.0, "title": "A"})), property(json!({"minimum": 0}))),
            ("resource", json!({"mimeType": "text"}), json!({"mimeType": "text/plain"})),
            ("call", text("{\n  \"a\": 1,\n  \"b\": 2\n}"), text(r#"{"b":2,"a":1}"#)),
            ("call", json!({"content": [], "isError": false}), text("[]")),
            ("call", json!({"structuredContent": {"result": {"a": 1}}}), json!({"structuredContent": {"a": 1}})),
            ("call", json!({"structuredContent": {"result": [block]}}), json!({})),
            ("read", json!({"error": {"code": 0, "message": "a"}}), json!({"error": {"code": -32603, "message": "b"}})),
        ] {
            assert_eq!(essence(kind, &before), essence(kind, &after), "{before}");
        }
    }

    #[test]
    fn what_the_server_changed_is_not() {
        let named = |name: &str| input(json!({"properties": {name: {"type": "string"}}}));
        for (kind, before, after) in [
            ("tool", named("title"), input(json!({}))),
            ("tool", named("description"), named("nullable")),
            ("tool", json!({"title": "A"}), json!({"title": "B"})),
            ("tool", property(json!({"description": "a"})), property(json!({"description": "b"}))),
            ("tool", property(json!({"default": {"title": "a"}})), property(json!({"default": {"title": "b"}}))),
            ("tool", property(json!({"default": false})), property(json!({}))),
            ("call", text("[1, 2]"), text("[2, 1]")),
            ("call", text("a b"), text("a  b")),
            ("call", json!({"isError": true}), json!({"error": {"code": 1, "message": ""}})),
            ("call", json!({"error": {"code": 1, "message": "a"}}), json!({"error": {"code": 2, "message": "a"}})),
            ("call", json!({"structuredContent": {"type": "text", "annotations": 1}}), json!({})),
            ("read", json!({"error": {"code": 0}}), json!({"contents": []})),
        ] {
            assert_ne!(essence(kind, &before), essence(kind, &after), "{before}");
        }
    }
}
