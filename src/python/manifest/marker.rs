//! Whether an environment marker, such as `; python_version < "3.11"`, holds on a version of Python.

use super::versions::Versions;

/// The minor versions of Python 3 that the new SDK runs on.
pub const PYTHON_MINORS: std::ops::RangeInclusive<u64> = 10..=15;
/// No real marker is longer, and brackets are read by recursion.
const MAX_MARKER_BYTES: usize = 1000;

/// `None` if it depends on something else, such as the platform, or cannot be read.
pub fn holds(marker: &str, python_minor: u64) -> Option<bool> {
    if marker.len() > MAX_MARKER_BYTES {
        return None;
    }
    // The marker may stand in a string literal, with its quotes escaped.
    let plain = marker.trim_start_matches(';').replace('\\', "").replace('\'', "\"");
    if plain.trim().is_empty() { Some(true) } else { expression(&plain, python_minor) }
}

/// The marker for Poetry's `python = "..."`.
pub fn of_pythons(pythons: &Versions) -> String {
    let admitted = PYTHON_MINORS.filter(|&minor| pythons.admits(&[3, minor], Some(&[3, minor + 1])));
    let names = Vec::from_iter(admitted.map(|minor| format!("3.{minor}")));
    format!("; python_version in \"{}\"", names.join(" "))
}

fn expression(text: &str, minor: u64) -> Option<bool> {
    // One true operand decides an `or`, and one false operand an `and`.
    for (operator, deciding) in [(" or ", true), (" and ", false)] {
        if let Some((left, right)) = split_outside_brackets(text, operator) {
            let operands = [expression(left, minor), expression(right, minor)];
            let is_decided = operands.contains(&Some(deciding));
            return if is_decided { Some(deciding) } else { operands[0].and(operands[1]) };
        }
    }
    match text.trim().strip_prefix('(') {
        Some(bracketed) => expression(bracketed.strip_suffix(')')?, minor),
        None => comparison(text.trim(), minor),
    }
}

fn split_outside_brackets<'a>(text: &'a str, operator: &str) -> Option<(&'a str, &'a str)> {
    let mut splits = text.match_indices(operator).map(|(at, _)| (&text[..at], &text[at + operator.len()..]));
    splits.find(|(left, _)| left.matches('(').count() == left.matches(')').count())
}

fn comparison(text: &str, minor: u64) -> Option<bool> {
    let (variable_and_operator, value) = text.strip_suffix('"')?.split_once('"')?;
    if let Some(operator) = variable_and_operator.strip_prefix("python_full_version") {
        let versions = Versions::parse(&format!("{}{value}", operator.trim()))?;
        let [on_first, on_late] = [0, 99].map(|patch| versions.contains(&[3, minor, patch]));
        return (on_first == on_late).then_some(on_first);
    }
    match variable_and_operator.strip_prefix("python_version")?.trim() {
        "in" => Some(value.contains(&format!("3.{minor}"))),
        "not in" => Some(!value.contains(&format!("3.{minor}"))),
        operator => Some(Versions::parse(&format!("{operator}{value}"))?.contains(&[3, minor])),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_marker_holds_fails_or_depends_on_more_than_python() {
        for (marker, on_3_11) in [
            ("", Some(true)),
            (r#"; python_version >= "3.10" and python_version < "4.0""#, Some(true)),
            (r#"; python_version < \"3.10\""#, Some(false)),
            ("; python_full_version == '3.11.*'", Some(true)),
            ("; python_full_version < '3.11.3'", None),
            ("; os_name == 'nt'", None),
            ("; os_name == 'nt' and python_version < '3.9'", Some(false)),
            ("; (os_name == 'nt' and python_version < '3.9') or (python_version in '3.11 3.12')", Some(true)),
            ("; (python_version", None),
        ] {
            assert_eq!(holds(marker, 11), on_3_11, "{marker}");
        }
    }
}
