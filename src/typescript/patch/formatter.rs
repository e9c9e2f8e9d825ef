//! The width that the project's formatter is set to.

use std::fs;

use crate::project::within_repository;
use crate::typescript::syntax::File;

const FORMATTER_SETTINGS: [&str; 11] = [
    ".prettierrc",
    ".prettierrc.json",
    ".prettierrc.yaml",
    ".prettierrc.yml",
    ".prettierrc.js",
    ".prettierrc.cjs",
    "prettier.config.js",
    "prettier.config.mjs",
    "prettier.config.cjs",
    "biome.json",
    "biome.jsonc",
];
const DEFAULT_WIDTH: usize = 80;

pub fn configured_width(file: &File) -> Option<usize> {
    let mut paths =
        within_repository(file.path().parent()?).flat_map(|folder| FORMATTER_SETTINGS.map(|name| folder.join(name)));
    let settings = paths.find_map(|path| fs::read_to_string(path.is_file().then_some(path)?).ok())?;
    let after_key = ["printWidth", "lineWidth"].iter().find_map(|key| Some(settings.split_once(key)?.1));
    let digits = after_key
        .and_then(|rest| rest.split(|letter: char| !letter.is_ascii_digit()).find(|digits| !digits.is_empty()));
    Some(digits.and_then(|digits| digits.parse().ok()).unwrap_or(DEFAULT_WIDTH))
}
