//! Undoes what the SDKs change on their own, so that what is left to differ is the server's doing.

mod input_schema;
mod outcome;
mod pair;
#[cfg(test)]
mod tests;

use serde_json::{Map, Value, json};

pub use outcome::is_failure;
pub use pair::excused_places;

/// How fastmcp's remark on a prompt's argument begins, in its several releases.
const ARGUMENT_HINTS: [&str; 2] =
    ["Provide as a JSON string matching the following", "Provide a value matching the following"];

/// One spelling for an answer. `kind` is the first word of its subject.
pub fn normalized(kind: &str, answer: &Value) -> Value {
    let mut answer = answer.clone();
    // The probe chose these requests, so the SDK words their failure.
    if matches!(kind, "read" | "get") && is_failure(&answer) {
        return failure_only();
    }
    let Some(fields) = answer.as_object_mut() else { return answer };
    match kind {
        "tool" => normalize_tool(fields),
        "prompt" => items_mut(fields, "arguments").for_each(remove_argument_hint),
        "resource" | "template" => normalize_media_type(fields),
        "read" | "get" | "call" => outcome::normalize(fields),
        _ => {}
    }
    for key in ["description", "instructions"] {
        remove_indentation(fields.get_mut(key));
    }
    if let Some(Value::Object(meta)) = fields.get_mut("_meta") {
        rename(meta, "_fastmcp", "fastmcp");
    }
    let mut answer = without_empty_values(answer).unwrap_or_else(|| json!({}));
    answer.sort_all_objects();
    answer
}

/// A failure of which neither the text nor the form is compared.
pub fn failure_only() -> Value {
    json!({"failed": true})
}

fn normalize_tool(tool: &mut Map<String, Value>) {
    if let Some(schema) = tool.get_mut("outputSchema").filter(|schema| schema.is_object()) {
        let properties = schema["properties"].as_object();
        let is_wrapper = properties.is_some_and(|properties| properties.keys().eq(["result"]));
        *schema = if is_wrapper { "wrapped in `result`" } else { "not wrapped" }.into();
    }
    if let Some(Value::Object(execution)) = tool.get_mut("execution") {
        execution.retain(|key, value| key != "taskSupport" || value != "forbidden");
    }
    if let Some(schema) = tool.get_mut("inputSchema") {
        input_schema::normalize(schema);
    }
}

fn remove_argument_hint(argument: &mut Value) {
    if let Some(Value::String(description)) = argument.get_mut("description") {
        let hint = ARGUMENT_HINTS.iter().find_map(|start| description.find(start));
        description.truncate(hint.unwrap_or(description.len()));
    }
    remove_indentation(argument.get_mut("description"));
}

/// Python 3.13 takes the indentation out of docstrings by itself.
fn remove_indentation(value: Option<&mut Value>) {
    if let Some(Value::String(text)) = value {
        *text = Vec::from_iter(text.trim().lines().map(str::trim)).join("\n");
    }
}

fn normalize_media_type(fields: &mut Map<String, Value>) {
    if fields.get("mimeType").is_some_and(|name| name == "text") {
        fields["mimeType"] = "text/plain".into();
    }
}

fn items_mut<'a>(fields: &'a mut Map<String, Value>, key: &str) -> impl Iterator<Item = &'a mut Value> {
    fields.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn rename(fields: &mut Map<String, Value>, from: &str, to: &str) {
    if let Some(value) = fields.shift_remove(from) {
        fields.insert(to.to_owned(), value);
    }
}

/// Drops what is null or empty, and writes whole numbers one way. Items keep their positions.
fn without_empty_values(value: Value) -> Option<Value> {
    match value {
        Value::Null => None,
        Value::String(text) if text.is_empty() => None,
        Value::Array(items) if items.is_empty() => None,
        Value::Array(items) => {
            Some(items.into_iter().map(|item| without_empty_values(item).unwrap_or_default()).collect())
        }
        Value::Object(fields) => {
            let kept = fields.into_iter().filter_map(|(key, value)| Some((key, without_empty_values(value)?)));
            let kept = Map::from_iter(kept);
            (!kept.is_empty()).then(|| kept.into())
        }
        Value::Number(number) if number.is_f64() => {
            let whole = number.as_f64().filter(|float| float.fract() == 0.0 && float.abs() < 2f64.powi(53));
            Some(whole.map_or(number.into(), |float| (float as i64).into()))
        }
        other => Some(other),
    }
}
