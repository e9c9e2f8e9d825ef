//! `x-mcp-header`: tool arguments that a client repeats in `Mcp-Param-*` headers.

use serde_json::Value;
use ureq::http::HeaderName;

use super::requests::header_value;
use super::schema;
use crate::protocol::header;

const KEYWORD: &str = "x-mcp-header";

struct Annotation<'a> {
    schema: &'a Value,
    /// The property names that lead to it. `None` if anything but `properties` lies on the way.
    path: Option<Vec<&'a str>>,
}

/// The headers that these arguments call for.
pub fn headers(schema: &Value, arguments: &Value) -> Vec<(String, String)> {
    let header = |annotation: &Annotation| {
        let text = match annotation.path.as_ref()?.iter().fold(arguments, |value, key| &value[key]) {
            Value::String(text) => header_value(text),
            value @ (Value::Number(_) | Value::Bool(_)) => value.to_string(),
            _ => return None,
        };
        Some((format!("{}{}", header::PARAMETER_PREFIX, annotation.name()?), text))
    };
    annotations(schema, Some(Vec::new())).iter().filter_map(header).collect()
}

/// Why clients must drop a tool with this input schema.
pub fn fault(schema: &Value) -> Option<String> {
    let mut seen = std::collections::HashSet::new();
    annotations(schema, Some(Vec::new())).iter().find_map(|annotation| {
        let why = match annotation.name() {
            None => "is no valid header name",
            Some(_) if annotation.path.as_ref().is_none_or(Vec::is_empty) => {
                "is not reached through `properties` alone"
            }
            Some(_) if !annotation.is_on_a_primitive() => {
                "is not on a property whose `type` is `string`, `integer` or `boolean`"
            }
            Some(name) if !seen.insert(name.to_ascii_lowercase()) => "is used twice",
            Some(_) => return None,
        };
        Some(format!("its `{KEYWORD}` {} {why}", annotation.schema[KEYWORD]))
    })
}

fn annotations<'a>(schema: &'a Value, path: Option<Vec<&'a str>>) -> Vec<Annotation<'a>> {
    let mut found = Vec::from_iter(schema.get(KEYWORD).map(|_| Annotation { schema, path: path.clone() }));
    for (property, child) in schema::children(schema) {
        let path = path.as_ref().zip(property).map(|(path, property)| [path, &[property][..]].concat());
        found.extend(annotations(child, path));
    }
    found
}

impl Annotation<'_> {
    fn name(&self) -> Option<&str> {
        self.schema[KEYWORD].as_str().filter(|name| HeaderName::try_from(*name).is_ok())
    }

    fn is_on_a_primitive(&self) -> bool {
        matches!(self.schema["type"].as_str(), Some("string" | "integer" | "boolean"))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_present_arguments_become_headers() {
        let inner = json!({"properties": {"on": {"type": "boolean", KEYWORD: "On"}}});
        let schema = json!({"properties": {"a": {KEYWORD: "A"}, "b": {KEYWORD: "B"}, "c": inner}});
        let headers = headers(&schema, &json!({"a": "é", "b": null, "c": {"on": true}}));
        let expected = [("Mcp-Param-A", "=?base64?w6k=?="), ("Mcp-Param-On", "true")];
        assert_eq!(headers, expected.map(|(name, value)| (name.to_owned(), value.to_owned())));
    }

    #[test]
    fn each_constraint_is_held() {
        for (properties, why) in [
            (json!({"a": {KEYWORD: ""}}), "no valid header name"),
            (json!({"a": {KEYWORD: "A\r\nB"}}), "no valid header name"),
            (json!({"a": {"type": "number", KEYWORD: "A"}}), "whose `type`"),
            (json!({"a": {"type": ["string", "null"], KEYWORD: "A"}}), "whose `type`"),
            (json!({"a": {KEYWORD: "A"}}), "whose `type`"),
            (json!({"a": {"items": {KEYWORD: "A"}}}), "`properties` alone"),
            (json!({"a": {"type": "string", KEYWORD: "Id"}, "b": {"type": "string", KEYWORD: "ID"}}), "twice"),
        ] {
            assert!(fault(&json!({"properties": properties})).unwrap().contains(why), "{why}");
        }
    }

    #[test]
    fn a_property_or_a_default_of_that_name_is_no_annotation() {
        assert_eq!(fault(&json!({"properties": {KEYWORD: {"default": {KEYWORD: 1}}}})), None);
    }
}
