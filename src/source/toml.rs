//! TOML documents whose values know their place in the source.

use std::ops::Range;
use std::sync::Arc;

use toml_edit::{Document, Item, Value};

use super::{Edit, Location, Problem, Source};

pub struct Toml {
    pub source: Arc<Source>,
    document: Document<String>,
    offset: usize,
}

impl Toml {
    pub fn parse(source: &Arc<Source>) -> Result<Self, Problem> {
        Self::embedded(source, source.text().to_owned(), 0)
    }

    /// `text` lines up with the source from `offset` on.
    pub fn embedded(source: &Arc<Source>, text: String, offset: usize) -> Result<Self, Problem> {
        match Document::parse(text) {
            Ok(document) => Ok(Self { source: Arc::clone(source), document, offset }),
            Err(error) => {
                let at = source.text().floor_char_boundary(offset + error.span().unwrap_or_default().start);
                Err(Problem::at(source, at, format!("not valid TOML: {}", error.message())))
            }
        }
    }

    /// The item at a path such as `tool.poetry.name`, where `*` stands for every key of a table.
    pub fn all(&self, path: &str) -> Vec<&Item> {
        path.split('.').fold(vec![self.document.as_item()], |items, wanted| {
            let entries = items.into_iter().filter_map(Item::as_table_like).flat_map(|table| table.iter());
            entries.filter(|(key, _)| wanted == "*" || *key == wanted).map(|(_, item)| item).collect()
        })
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.document.iter().map(|(key, _)| key)
    }

    pub fn get(&self, path: &str) -> Option<&Item> {
        self.all(path).pop()
    }

    pub fn string(&self, path: &str) -> Option<(&str, Location)> {
        let item = self.get(path)?;
        Some((item.as_str()?, self.locate(item.span())?))
    }

    pub fn locate(&self, span: Option<Range<usize>>) -> Option<Location> {
        span.map(|span| self.source.at(self.offset + span.start..self.offset + span.end))
    }

    /// Adds `key = value` to a table, or adds the table. `None` if the table has no header to write under.
    pub fn add_setting(&self, table: &str, setting: &str) -> Option<Edit> {
        let text = self.source.text();
        let Some(item) =
            self.get(table).filter(|item| !item.as_table().is_some_and(|t| t.is_implicit() && !t.is_dotted()))
        else {
            let gap = if text.ends_with('\n') { "\n" } else { "\n\n" };
            return Some(self.source.at(0..text.len()).insert_after(format!("{gap}[{table}]\n{setting}\n")));
        };
        let header = self.locate(item.span()).filter(|header| header.text().starts_with('['))?;
        Some(self.source.at(self.source.line_at(header.range.start)).insert_after(format!("\n{setting}")))
    }

    /// The string literals of an array.
    pub fn literals(&self, item: &Item) -> Vec<Location> {
        let strings = item.as_array().into_iter().flatten().filter(|value| value.is_str());
        strings.map(Value::span).filter_map(|span| self.locate(span)).collect()
    }
}
