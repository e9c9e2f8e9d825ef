//! `--write-calls`: a first list of calls, made from the tools' schemas.

use std::path::Path;

use serde_json::{Map, Value, json};

use super::side::Side;
use super::{Verified, comparison};
use crate::finding::Problem;
use crate::fix;
use crate::wording::{counted, shell_word};

/// A schema may contain itself.
const MAX_DEPTH: usize = 6;
const MAX_ITEMS: u64 = 8;
const MAX_LENGTH: u64 = 1024;

/// A value for each `format` that a plain word does not fit. None leads to anything real.
const FORMATS: [(&str, &str); 9] = [
    ("date", "2026-01-31"),
    ("date-time", "2026-01-31T12:00:00Z"),
    ("time", "12:00:00Z"),
    ("duration", "PT1M"),
    ("email", "someone@example.invalid"),
    ("uri", "https://example.invalid/"),
    ("uuid", "00000000-0000-4000-8000-000000000000"),
    ("ipv4", "192.0.2.1"),
    ("ipv6", "2001:db8::1"),
];

pub fn write(old: &Side, path: &Path, verified: &mut Verified) -> Result<(), Problem> {
    let recording = comparison::record(old, verified)?.recording;
    let lines = Vec::from_iter(recording.tools().flat_map(calls_of).map(|call| format!("\n  {call}")));
    let text = format!("[{}\n]\n", lines.join(","));
    fix::replace_file(path, text.as_bytes()).map_err(|error| Problem::new(path, error))?;
    let (file, tools) = (shell_word(path), counted(recording.tools().count(), "tool"));
    verified
        .notes
        .push(format!("`{file}` has two calls for each of {tools}. Put in real values, and pass `--calls {file}`."));
    let switched_off = recording.tools().filter(|tool| !is_read_only(tool)).count();
    if switched_off > 0 {
        verified.notes.push(format!(
            "The calls of {} not marked read-only have `\"enabled\": false`. Remove that where a call is safe to make \
            four times.",
            counted(switched_off, "tool")
        ));
    }
    Ok(())
}

fn is_read_only(tool: &Value) -> bool {
    tool["annotations"]["readOnlyHint"] == true
}

/// One that fits the schema, and one that does not.
fn calls_of(tool: &Value) -> [Value; 2] {
    let schema = &tool["inputSchema"];
    let valid = required_properties(schema, schema, 0);
    [valid.clone(), invalid_arguments(schema, valid)].map(|arguments| {
        let mut call = json!({"name": tool["name"], "arguments": arguments});
        if !is_read_only(tool) {
            call["enabled"] = false.into();
        }
        call
    })
}

/// Gives a parameter a value of another type, or else leaves out the required ones.
fn invalid_arguments(schema: &Value, mut arguments: Map<String, Value>) -> Map<String, Value> {
    let properties = schema["properties"].as_object().into_iter().flatten();
    let samples = properties.map(|(name, property)| (name, sample(property, schema, 0)));
    match samples.into_iter().find(|(_, value)| !value.is_null()) {
        Some((name, value)) => {
            let of_another_type =
                if value.is_array() || value.is_object() { json!(1) } else { json!({"not": "valid"}) };
            arguments.insert(name.clone(), of_another_type);
            arguments
        }
        None => Map::from_iter([("unknown_argument".to_owned(), true.into())]),
    }
}

fn required_properties(schema: &Value, root: &Value, depth: usize) -> Map<String, Value> {
    let names = schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
    names.map(|name| (name.to_owned(), sample(&schema["properties"][name], root, depth + 1))).collect()
}

fn sample(schema: &Value, root: &Value, depth: usize) -> Value {
    if depth > MAX_DEPTH {
        return Value::Null;
    }
    let given = [&schema["const"], &schema["examples"][0], &schema["default"], &schema["enum"][0]];
    if let Some(value) = given.into_iter().find(|value| !value.is_null()) {
        return value.clone();
    }
    let referred = schema["$ref"].as_str().and_then(|reference| root.pointer(reference.strip_prefix('#')?));
    let mut options = ["anyOf", "oneOf", "allOf"].iter().flat_map(|keyword| schema[keyword].as_array()).flatten();
    if let Some(other) = referred.or_else(|| options.find(|option| option["type"] != "null")) {
        return sample(other, root, depth + 1);
    }
    let types = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    match types.iter().filter_map(Value::as_str).find(|&name| name != "null") {
        Some("boolean") => false.into(),
        Some("integer" | "number") => number(schema),
        Some("object") => required_properties(schema, root, depth).into(),
        Some("array") => match schema["prefixItems"].as_array() {
            Some(items) => items.iter().map(|item| sample(item, root, depth + 1)).collect(),
            None => {
                let count = schema["minItems"].as_u64().unwrap_or_default().clamp(1, MAX_ITEMS);
                (0..count).map(|_| sample(&schema["items"], root, depth + 1)).collect()
            }
        },
        _ => text(schema).into(),
    }
}

/// 1, or the nearest that the bounds allow.
fn number(schema: &Value) -> Value {
    let bound = |keyword: &str| schema[keyword].as_f64();
    let lowest = bound("minimum").or(bound("exclusiveMinimum").map(|below| below.floor() + 1.0));
    let highest = bound("maximum").or(bound("exclusiveMaximum").map(|above| above.ceil() - 1.0));
    let value = 1f64.max(lowest.unwrap_or(f64::MIN)).min(highest.unwrap_or(f64::MAX));
    match bound("exclusiveMinimum").zip(bound("exclusiveMaximum")) {
        Some((below, above)) if value <= below => below.midpoint(above).into(),
        _ if value.fract() == 0.0 => (value as i64).into(),
        _ => value.into(),
    }
}

fn text(schema: &Value) -> String {
    if let Some((_, value)) = FORMATS.iter().find(|(format, _)| schema["format"] == *format) {
        return (*value).to_owned();
    }
    let shortest = schema["minLength"].as_u64().unwrap_or_default().min(MAX_LENGTH);
    let length = shortest.max("example".len() as u64).min(schema["maxLength"].as_u64().unwrap_or(MAX_LENGTH));
    "example".chars().cycle().take(length as usize).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_call_fits_the_schema_and_the_second_does_not() {
        let properties = json!({
            "code": {"type": "string", "minLength": 2, "maxLength": 3},
            "count": {"type": "integer", "minimum": 5},
            "share": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1},
            "day": {"anyOf": [{"type": "null"}, {"type": "string", "format": "date"}]},
            "stops": {"type": "array", "minItems": 2, "items": {"$ref": "#/$defs/Stop"}},
        });
        let stop = json!({"type": "object", "required": ["kind"], "properties": {"kind": {"enum": ["bus", "tram"]}}});
        let required = Vec::from_iter(properties.as_object().unwrap().keys());
        let schema = json!({"type": "object", "properties": properties, "required": required, "$defs": {"Stop": stop}});
        let [valid, invalid] = calls_of(&json!({"name": "route", "inputSchema": schema}));
        assert!(jsonschema::is_valid(&schema, &valid["arguments"]), "{valid}");
        assert!(!jsonschema::is_valid(&schema, &invalid["arguments"]), "{invalid}");
        assert_eq!([&valid["enabled"], &invalid["enabled"]], [false, false]);
    }

    #[test]
    fn a_schema_that_contains_itself_ends() {
        let schema = json!({"type": "object", "required": ["next"], "properties": {"next": {"$ref": "#"}}});
        let [valid, _] = calls_of(&json!({"name": "t", "inputSchema": schema, "annotations": {"readOnlyHint": true}}));
        assert!(valid["arguments"]["next"].is_object() && valid.get("enabled").is_none());
    }
}
