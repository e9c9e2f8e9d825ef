//! Reads a `.env` file.

use std::collections::BTreeMap;
use std::path::Path;

use crate::finding::Problem;
use crate::source::Source;

pub fn read(path: &Path) -> Result<BTreeMap<String, String>, Problem> {
    let bytes = std::fs::read(path).map_err(|error| Problem::new(path, error))?;
    let source = Source::decode(path.to_owned(), bytes)?;
    let mut variables = BTreeMap::new();
    for entry in dotenvy::from_read_iter(source.text().as_bytes()) {
        let (name, value) = match entry {
            Ok(variable) => variable,
            // Python and Node take a value with spaces and no quotes as it stands.
            Err(dotenvy::Error::LineParse(line, _)) if let Some(variable) = unquoted(&line, source.text()) => variable,
            // The library's message would quote the line.
            Err(_) => return Err(Problem::new(path, "one of its lines is not `NAME=value`")),
        };
        variables.insert(name, value);
    }
    Ok(variables)
}

/// The library's error holds either the whole line or only its value.
fn unquoted(refused: &str, text: &str) -> Option<(String, String)> {
    let line =
        text.lines().find(|line| !line.trim_start().starts_with('#') && line.trim_end().ends_with(refused.trim()))?;
    let (name, value) = line.trim().trim_start_matches("export ").split_once('=')?;
    Some((name.trim().to_owned(), value.trim().to_owned()))
}
