//! Edits of a `package.json` that keep its layout and its order.

use super::{Entry, Package};
use crate::finding::Edit;
use crate::tree::layout::starts_line;

impl Package {
    /// Declares a package in `table`, which has at least one entry, at its place in the alphabet.
    pub fn addition(&self, table: &str, name: &str, range: &str) -> Option<Edit> {
        let entries = || self.dependencies.iter().filter(|entry| entry.table == table);
        Some(match entries().find(|entry| entry.name.as_str() > name) {
            Some(next) => next.location.clone().insert_before(next.spelled(name, range) + &next.separator()),
            None => {
                let last = entries().next_back()?;
                last.location.clone().insert_after(last.separator() + &last.spelled(name, range))
            }
        })
    }

    /// Removes an entry with one of the commas beside it.
    pub fn removal(&self, entry: &Entry) -> Edit {
        let (text, range) = (self.source.text(), &entry.location.range);
        let removed = match text[range.end..].trim_start().strip_prefix(',') {
            Some(rest) => range.start..text.len() - rest.trim_start().len(),
            None => text[..range.start].trim_end().trim_end_matches(',').len()..range.end,
        };
        self.source.at(removed).delete()
    }
}

impl Entry {
    pub fn with_range(&self, range: &str) -> Edit {
        self.range_location.clone().replace(format!("\"{range}\""))
    }

    /// Puts these packages, of which there is at least one, in this entry's place.
    pub fn replaced_by(&self, packages: &[(&str, &str)]) -> Edit {
        let entries = Vec::from_iter(packages.iter().map(|(name, range)| self.spelled(name, range)));
        self.location.clone().replace(entries.join(&self.separator()))
    }

    /// Another entry, spaced like this one.
    fn spelled(&self, name: &str, range: &str) -> String {
        let key = &self.location.source.text()[self.location.range.start..self.range_location.range.start];
        format!("\"{name}\"{}\"{range}\"", key.rsplit('"').next().unwrap_or(": "))
    }

    fn separator(&self) -> String {
        let (source, start) = (&self.location.source, self.location.range.start);
        if starts_line(source, start) { format!(",\n{}", source.indentation_at(start)) } else { ", ".to_owned() }
    }
}
