//! What a newer SDK adds or moves. It takes both answers to tell that from a change that the server made.

use serde_json::Value;

use crate::probe::proof::difference::{self, Place};

/// The names that a server gets from its SDK when it chooses none.
const DEFAULT_SERVER_NAMES: [&str; 2] = ["FastMCP", "rmcp"];
const ARGUMENT_HEADINGS: [&str; 3] = ["Args:", "Arguments:", "Parameters:"];

/// The places at which two normalized answers differ by the SDK's doing.
pub fn excused_places(kind: &str, before: &Value, after: &Value) -> Vec<Place> {
    let is_excused = |place: &Place| {
        let [old, new] = [before, after].map(|answer| answer.pointer(place).unwrap_or(&Value::Null));
        let steps = Vec::from_iter(place.split('/').skip(1));
        match (kind, &steps[..]) {
            ("server", ["name"]) => DEFAULT_SERVER_NAMES.iter().any(|name| old == name),
            ("tool", ["outputSchema"]) => old.is_null() || new.is_null(),
            ("tool", ["title"]) => old.is_null() && is_title_from_name(new, &after["name"]),
            ("tool", ["inputSchema", "additionalProperties"]) => old.is_null() && *new == false,
            ("tool", ["inputSchema"]) => old.is_null() && *new == serde_json::json!({"additionalProperties": false}),
            ("tool", ["inputSchema", "properties", _, "description"]) | ("prompt", ["arguments", _, "description"]) => {
                old.is_null()
            }
            ("tool" | "prompt" | "get", ["description"]) => lost_only_arguments(old, new),
            _ => false,
        }
    };
    difference::places(before, after).into_iter().filter(is_excused).collect()
}

fn is_title_from_name(title: &Value, name: &Value) -> bool {
    let (Some(title), Some(name)) = (title.as_str(), name.as_str()) else { return false };
    title.eq_ignore_ascii_case(&name.replace(['_', '-'], " "))
}

/// fastmcp moves the `Args:` section of a docstring to the parameters.
fn lost_only_arguments(old: &Value, new: &Value) -> bool {
    let old_lines = Vec::from_iter(old.as_str().unwrap_or_default().lines());
    let Some(start) = old_lines.iter().position(|line| ARGUMENT_HEADINGS.contains(line)) else { return false };
    // The indentation is gone, so the section ends at the next heading, or at a paragraph that names no argument.
    let ends_section = |&index: &usize| {
        let line = old_lines[index];
        let is_heading = line.ends_with(':') && line.starts_with(char::is_uppercase);
        let names_argument = line.split_once(':').is_some_and(|(name, _)| !name.starts_with(char::is_uppercase));
        old_lines[index - 1].is_empty() && !line.is_empty() && (is_heading || !names_argument)
    };
    let end = (start + 1..old_lines.len()).find(ends_section).unwrap_or(old_lines.len());
    let kept_words = old_lines[..start].iter().chain(&old_lines[end..]).flat_map(|line| line.split_whitespace());
    kept_words.eq(new.as_str().unwrap_or_default().split_whitespace())
}
