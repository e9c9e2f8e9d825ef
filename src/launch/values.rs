//! JSON and TOML as the tree that YAML has, so that one search finds the commands in all three.

use std::ops::Range;
use std::sync::Arc;

use jsonc_parser::ast::Value as Json;
use toml_edit::{Item, TableLike, Value};

use crate::finding::Problem;
use crate::project::lowercase_name;
use crate::source::Source;
use crate::source::json::parse_json;
use crate::source::toml::Toml;
use crate::source::yaml::{Scalar, ScalarStyle, Yaml};

/// The documents of a file.
pub fn parse(source: &Arc<Source>) -> Result<Vec<Yaml>, Problem> {
    match lowercase_name(source.path()).rsplit('.').next() {
        Some("yml" | "yaml") => Yaml::parse(source),
        Some("toml") => {
            let toml = Toml::parse(source)?;
            Ok(vec![mapping(source, toml.keys().filter_map(|key| Some((key, of_item(source, toml.get(key)?)))))])
        }
        _ => Ok(parse_json(source, source.text())?.iter().map(|document| of_json(source, document)).collect()),
    }
}

fn of_json(source: &Arc<Source>, value: &Json) -> Yaml {
    match value {
        Json::StringLit(literal) => string(source, literal.range.start..literal.range.end, &literal.value),
        Json::Array(array) => Yaml::Sequence(array.elements.iter().map(|element| of_json(source, element)).collect()),
        Json::Object(object) => {
            mapping(source, object.properties.iter().map(|field| (field.name.as_str(), of_json(source, &field.value))))
        }
        _ => Yaml::Sequence(Vec::new()),
    }
}

fn of_item(source: &Arc<Source>, item: &Item) -> Yaml {
    match item {
        Item::Value(value) => of_value(source, value),
        Item::Table(table) => of_table(source, table),
        Item::ArrayOfTables(tables) => Yaml::Sequence(tables.iter().map(|table| of_table(source, table)).collect()),
        Item::None => Yaml::Sequence(Vec::new()),
    }
}

fn of_table(source: &Arc<Source>, table: &dyn TableLike) -> Yaml {
    mapping(source, table.iter().map(|(key, item)| (key, of_item(source, item))))
}

fn of_value(source: &Arc<Source>, value: &Value) -> Yaml {
    match (value, value.span()) {
        (Value::String(text), Some(span)) => string(source, span, text.value()),
        (Value::Array(array), _) => Yaml::Sequence(array.iter().map(|element| of_value(source, element)).collect()),
        (Value::InlineTable(table), _) => of_table(source, table),
        _ => Yaml::Sequence(Vec::new()),
    }
}

/// No command is read from a key, so keys have no place.
fn mapping<'a>(source: &Arc<Source>, entries: impl Iterator<Item = (&'a str, Yaml)>) -> Yaml {
    Yaml::Mapping(entries.flat_map(|(key, value)| [string(source, 0..0, key), value]).collect())
}

fn string(source: &Arc<Source>, mut range: Range<usize>, value: &str) -> Yaml {
    let written = &source.text()[range.clone()];
    let style = if written.starts_with("\"\"\"") || written.starts_with("'''") {
        // TOML's lines between triple quotes are read as YAML's are below a `|`.
        range.end -= 3;
        ScalarStyle::Literal
    } else if written.starts_with('\'') {
        ScalarStyle::SingleQuoted
    } else {
        ScalarStyle::DoubleQuoted
    };
    Yaml::Scalar(Scalar { location: source.at(range), value: value.to_owned(), style, is_in_flow: true })
}
