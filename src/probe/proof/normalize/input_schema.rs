//! One spelling for the schemas that pydantic, schemars and zod generate in their several releases.

use serde_json::{Map, Value, json};

use super::{remove_indentation, rename};
use crate::probe::schema;

/// References can multiply a schema's size, so only this many are replaced by their targets.
const MAX_INLINED: usize = 500;
const MAX_REFERENCE_DEPTH: usize = 8;
const MAX_SAFE_INTEGER: i64 = (1 << 53) - 1;
/// zod 4 adds a `pattern` to each of these formats.
const FORMATS_WITH_PATTERN: [&str; 8] = ["email", "uuid", "date-time", "date", "time", "duration", "ipv4", "ipv6"];
/// zod 4 names these formats, where zod 3 wrote only the pattern.
const FORMATS_OF_PATTERN: [&str; 3] = ["starts_with", "ends_with", "includes"];

pub fn normalize(root: &mut Value) {
    let mut inliner = Inliner { root: &root.clone(), open: Vec::new(), budget: MAX_INLINED, is_complete: true };
    let Some(fields) = root.as_object_mut() else { return };
    let is_generated = fields.shift_remove("$schema").is_some();
    rename(fields, "definitions", "$defs");
    let definitions = fields.shift_remove("$defs");
    inliner.inline(root);
    if let Some(fields) = root.as_object_mut() {
        fields.retain(|key, value| key != "description" && (key != "type" || value != "object"));
        fields.extend(definitions.filter(|_| !inliner.is_complete).map(|kept| ("$defs".to_owned(), kept)));
    }
    normalize_subschema(root, is_generated);
}

struct Inliner<'a> {
    root: &'a Value,
    /// The references whose targets enclose the present place.
    open: Vec<String>,
    budget: usize,
    /// False once a reference was left in place.
    is_complete: bool,
}

impl Inliner<'_> {
    fn inline(&mut self, value: &mut Value) {
        let reference = value["$ref"].as_str().unwrap_or_default().to_owned();
        let target = reference.strip_prefix('#').and_then(|pointer| self.root.pointer(pointer)?.as_object());
        let (Some(target), Some(fields)) = (target, value.as_object_mut()) else {
            return schema::children_mut(value).into_iter().for_each(|child| self.inline(child));
        };
        if reference == "#" || self.open.contains(&reference) {
            fields["$ref"] = "itself".into();
        } else if self.budget == 0 || self.open.len() == MAX_REFERENCE_DEPTH {
            fields["$ref"] = reference.replace("#/definitions/", "#/$defs/").into();
            self.is_complete = false;
        } else {
            self.budget -= 1;
            fields.shift_remove("$ref");
            add_missing(fields, target.clone());
            self.open.push(reference);
            self.inline(value);
            self.open.pop();
        }
    }
}

fn normalize_subschema(value: &mut Value, is_generated: bool) {
    schema::children_mut(value).into_iter().for_each(|child| normalize_subschema(child, is_generated));
    let Some(fields) = value.as_object_mut() else { return };
    fields.retain(|keyword, value| !has_no_effect(keyword, value));
    if is_generated {
        remove_zod_additions(fields);
    }
    remove_indentation(fields.get_mut("description"));
    rename(fields, "oneOf", "anyOf");
    rename(fields, "prefixItems", "items");
    if let Some(constant) = fields.shift_remove("const") {
        fields.insert("enum".to_owned(), json!([constant]));
    }
    flatten_single(fields, "allOf");
    flatten_single(fields, "anyOf");
    merge_simple_options(fields);
    if fields.shift_remove("nullable") == Some(true.into()) {
        match fields.get_mut("type") {
            Some(Value::Array(_)) => {}
            Some(name) => *name = json!([name, "null"]),
            None => drop(fields.insert("type".to_owned(), "null".into())),
        }
    }
    for unordered in ["required", "type"] {
        if let Some(Value::Array(names)) = fields.get_mut(unordered) {
            names.sort_by_cached_key(Value::to_string);
        }
    }
}

fn has_no_effect(keyword: &str, value: &Value) -> bool {
    match keyword {
        "title" => true,
        "additionalProperties" => *value == true,
        "propertyNames" => *value == json!({"type": "string"}),
        "minimum" => *value == -MAX_SAFE_INTEGER,
        "maximum" => *value == MAX_SAFE_INTEGER,
        _ => false,
    }
}

fn remove_zod_additions(fields: &mut Map<String, Value>) {
    fields.retain(|keyword, value| !matches!(keyword.as_str(), "additionalProperties" | "items") || *value != false);
    if let Some(Value::Array(options)) = fields.get_mut("anyOf") {
        // zod 3 writes `undefined` so.
        options.retain(|option| *option != json!({"not": {}}));
    }
    let format = fields.get("format").and_then(Value::as_str).unwrap_or_default();
    if FORMATS_WITH_PATTERN.contains(&format) {
        fields.shift_remove("pattern");
    } else if FORMATS_OF_PATTERN.contains(&format) {
        fields.shift_remove("format");
        if let Some(Value::String(pattern)) = fields.get_mut("pattern") {
            *pattern = pattern.trim_start_matches(".*").trim_end_matches(".*").to_owned();
        }
    }
}

/// A list of one schema is that schema.
fn flatten_single(fields: &mut Map<String, Value>, keyword: &str) {
    if let Some([Value::Object(only)]) = fields.get(keyword).and_then(Value::as_array).map(Vec::as_slice) {
        let only = only.clone();
        fields.shift_remove(keyword);
        add_missing(fields, only);
    }
}

/// A union of bare types becomes a list of types, and a union of literals an `enum`.
fn merge_simple_options(fields: &mut Map<String, Value>) {
    let Some(Value::Array(options)) = fields.get("anyOf") else { return };
    let all_have_just = |keywords: &[&str]| {
        options.iter().all(|option| {
            let size = option.as_object().map(Map::len);
            size == Some(keywords.len()) && keywords.iter().all(|keyword| option.get(keyword).is_some())
        })
    };
    if options.is_empty() || (!all_have_just(&["type"]) && !all_have_just(&["type", "enum"])) {
        return;
    }
    let values_of = |keyword: &str| {
        let values = options.iter().filter_map(|option| option.get(keyword));
        Vec::from_iter(values.flat_map(|value| value.as_array().cloned().unwrap_or_else(|| vec![value.clone()])))
    };
    let (mut types, literals) = (values_of("type"), values_of("enum"));
    types.sort_by_cached_key(Value::to_string);
    types.dedup();
    fields.shift_remove("anyOf");
    fields.insert("type".to_owned(), if types.len() == 1 { types.remove(0) } else { types.into() });
    if !literals.is_empty() {
        fields.insert("enum".to_owned(), literals.into());
    }
}

fn add_missing(fields: &mut Map<String, Value>, more: Map<String, Value>) {
    for (keyword, value) in more {
        fields.entry(keyword).or_insert(value);
    }
}
