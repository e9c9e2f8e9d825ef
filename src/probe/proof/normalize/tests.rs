use serde_json::{Value, json};

use super::{excused_places, normalized};
use crate::probe::proof::difference;

fn is_same(kind: &str, before: &Value, after: &Value) -> bool {
    let (before, after) = (normalized(kind, before), normalized(kind, after));
    excused_places(kind, &before, &after) == difference::places(&before, &after)
}

fn text(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}]})
}

fn failure(text: &str) -> Value {
    json!({"content": [{"type": "text", "text": text}], "isError": true})
}

fn input(schema: Value) -> Value {
    json!({"name": "t", "inputSchema": schema})
}

fn property(schema: Value) -> Value {
    input(json!({"properties": {"a": schema}}))
}

fn generated(schema: Value) -> Value {
    input(json!({"$schema": "any", "properties": {"a": schema}}))
}

fn described(description: &str) -> Value {
    json!({"name": "t", "description": description})
}

#[test]
fn what_the_sdks_restyle_is_the_same() {
    let block = json!({"type": "text", "text": "a", "annotations": null});
    let literal = |value| json!({"type": "string", "const": value});
    let referring =
        json!({"definitions": {"A": {"enum": [1]}}, "properties": {"a": {"allOf": [{"$ref": "#/definitions/A"}]}}});
    for (kind, before, after) in [
        ("server", json!({"name": "rmcp"}), json!({"name": "tides"})),
        ("tool", json!({"name": "t", "outputSchema": {"type": "object"}}), described("")),
        ("tool", json!({"name": "t", "execution": {"taskSupport": "forbidden"}}), json!({"name": "t"})),
        ("tool", json!({"name": "get_tide"}), json!({"name": "get_tide", "title": "Get Tide"})),
        ("tool", json!({"_meta": {"_fastmcp": {"tags": ["a"]}}}), json!({"_meta": {"fastmcp": {"tags": ["a"]}}})),
        ("tool", described("Tide.\n\n    In metres.\n    "), described("Tide.\n\nIn metres.")),
        (
            "tool",
            described("Tide.\n\nArgs:\n    at: when\n\nReturns:\n    metres"),
            described("Tide.\n\nReturns:\n  metres"),
        ),
        ("tool", input(json!({"$schema": "7", "description": "d", "title": "T"})), input(json!({"type": "object"}))),
        ("tool", input(json!({"required": ["a", "b"]})), input(json!({"required": ["b", "a"]}))),
        ("tool", input(referring), property(json!({"enum": [1]}))),
        ("tool", property(json!({"type": "string", "nullable": true})), property(json!({"type": ["string", "null"]}))),
        ("tool", property(json!({"minimum": 0.0, "title": "A"})), property(json!({"minimum": 0}))),
        ("tool", property(json!({"type": "string"})), property(json!({"type": "string", "description": "a"}))),
        ("tool", generated(json!({"format": "email"})), generated(json!({"format": "email", "pattern": "@"}))),
        (
            "tool",
            generated(json!({"type": "string", "enum": ["a", "b"]})),
            generated(json!({"anyOf": [literal("a"), literal("b")]})),
        ),
        ("resource", json!({"mimeType": "text"}), json!({"mimeType": "text/plain"})),
        ("call", text("{\n  \"a\": 1,\n  \"b\": 2\n}"), text(r#"{"b":2,"a":1}"#)),
        ("call", json!({"content": [], "isError": false}), text("[]")),
        ("call", json!({"structuredContent": {"result": [block]}}), json!({})),
        ("call", failure("MCP error -32602: no such port"), failure("no such port")),
        ("call", json!({"error": {"message": "Invalid arguments for tool t"}}), failure("Input validation error: a")),
        ("read", json!({"error": {"code": 0, "message": "a"}}), json!({"error": {"code": -32603, "message": "b"}})),
    ] {
        assert!(is_same(kind, &before, &after), "{before}");
    }
}

#[test]
fn what_the_server_changed_is_not() {
    let named = |name: &str| input(json!({"properties": {name: {"type": "string"}}}));
    let returning = |name: &str| json!({"outputSchema": {"properties": {name: {}}}});
    for (kind, before, after) in [
        ("server", json!({"name": "tides"}), json!({"name": "rmcp"})),
        ("tool", named("title"), input(json!({}))),
        ("tool", named("description"), named("nullable")),
        ("tool", json!({"title": "A"}), json!({"title": "B"})),
        ("tool", returning("result"), returning("height")),
        ("tool", described("Tide.\n\nArgs:\n    at: when\n\nReturns:\n    metres"), described("Tide.")),
        ("tool", property(json!({"description": "a"})), property(json!({"description": "b"}))),
        ("tool", property(json!({"default": {"title": "a"}})), property(json!({"default": {"title": "b"}}))),
        ("tool", property(json!({"default": false})), property(json!({}))),
        ("tool", property(json!({"additionalProperties": false})), property(json!({}))),
        ("call", text("[1, 2]"), text("[2, 1]")),
        ("call", text("a b"), text("a  b")),
        ("call", json!({"isError": true}), json!({"error": {"code": 1, "message": ""}})),
        ("call", json!({"error": {"code": 1, "message": "a"}}), json!({"error": {"code": 2, "message": "a"}})),
        ("call", json!({"structuredContent": {"result": {"a": 1}}}), json!({"structuredContent": {"a": 1}})),
        ("call", json!({"structuredContent": {"type": "text", "annotations": 1}}), json!({})),
        ("call", failure("1 validation error for Tide"), failure("Error executing tool t")),
        ("read", json!({"error": {"code": 0}}), json!({"contents": []})),
    ] {
        assert!(!is_same(kind, &before, &after), "{before}");
    }
}

#[test]
fn references_that_multiply_are_not_all_followed() {
    let level = |next: usize| json!({"allOf": vec![json!({"$ref": format!("#/$defs/{next}")}); 10]});
    let definitions = Value::from_iter((0..30).map(|number| (number.to_string(), level(number + 1))));
    let tool = input(json!({"$defs": definitions, "properties": {"a": level(0)}}));
    assert!(normalized("tool", &tool).to_string().len() < 1 << 20);
}
