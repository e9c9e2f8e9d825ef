//! Where two JSON values differ. An absent value counts as null.

use serde_json::Value;
use similar::TextDiff;

use crate::probe::transcript::one_line;

const MAX_LINES: usize = 40;
const MAX_LINE_CHARACTERS: usize = 240;
/// How much of the common start of two long texts is shown before they part.
const LEAD_CHARACTERS: usize = 40;

/// A JSON pointer.
pub type Place = String;

pub fn places(before: &Value, after: &Value) -> Vec<Place> {
    let below = |step: String, before: &Value, after: &Value| {
        places(before, after).into_iter().map(move |rest| format!("/{step}{rest}"))
    };
    match (before, after) {
        _ if before == after => Vec::new(),
        (Value::Object(old), Value::Object(new)) => {
            let keys = old.keys().chain(new.keys().filter(|key| !old.contains_key(*key)));
            keys.flat_map(|key| below(key.replace('~', "~0").replace('/', "~1"), &before[key], &after[key])).collect()
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..old.len()).flat_map(|index| below(index.to_string(), &old[index], &new[index])).collect()
        }
        _ => vec![Place::new()],
    }
}

/// The places at which both have a value, and the two values pass a test.
pub fn places_where(before: &Value, after: &Value, test: impl Fn(&Value, &Value) -> bool) -> Vec<Place> {
    let passes =
        |place: &Place| before.pointer(place).zip(after.pointer(place)).is_some_and(|(old, new)| test(old, new));
    places(before, after).into_iter().filter(passes).collect()
}

/// Takes a place out of the comparison. Its parent is left, so that a difference in shape still shows.
pub fn blank(value: &mut Value, place: &str) {
    let (parent, key) = place.rsplit_once('/').unwrap_or_default();
    match value.pointer_mut(parent) {
        Some(Value::Object(fields)) if !place.is_empty() => {
            fields.shift_remove(&key.replace("~1", "/").replace("~0", "~"));
        }
        _ => drop(value.pointer_mut(place).map(Value::take)),
    }
}

/// Such as `content/0/text was "a", and is "b"`.
pub fn sentence(before: &Value, after: &Value, place: &str) -> String {
    let [old, new] = [before, after].map(|value| value.pointer(place).map_or("absent".to_owned(), Value::to_string));
    let shared = old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count();
    let [old, new] = [old, new].map(|text| match shared.saturating_sub(LEAD_CHARACTERS) {
        0 => one_line(&text, 80),
        skipped => format!("…{}", one_line(&text.chars().skip(skipped).take(81).collect::<String>(), 80)),
    });
    let name = place.strip_prefix('/').map_or("it".to_owned(), |path| format!("`{path}`"));
    format!("{name} was {old}, and is {new}")
}

pub fn diff(before: &Value, after: &Value) -> String {
    // Each line of a long text gets a line of its own, so that the diff can point at one.
    let [old, new] = [before, after].map(|value| match value {
        Value::Null => String::new(),
        value => format!("{value:#}\n").replace("\\n", "\\n\n      "),
    });
    let diff = TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(&old, &new);
    let text = diff.unified_diff().context_radius(2).to_string();
    let lines = text.lines().skip(1).map(|line| if line.starts_with("@@") { " …" } else { line });
    let mut lines: Vec<_> = lines.take(MAX_LINES + 1).map(|line| one_line(line, MAX_LINE_CHARACTERS)).collect();
    if let Some(last) = lines.get_mut(MAX_LINES) {
        *last = " …".to_owned();
    }
    lines.join("\n")
}
