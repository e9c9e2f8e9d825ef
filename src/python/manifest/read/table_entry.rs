//! Requirements that are entries of a TOML table, as Poetry, Pipenv and pixi write them.

use toml_edit::{Item, Key, TableLike};

use crate::finding::Location;
use crate::python::manifest::marker;
use crate::python::manifest::requirement::{Frozen, Requirement, normalized};
use crate::python::manifest::versions::Versions;
use crate::source::lines::unquoted;
use crate::source::template::Template;
use crate::source::toml::Toml;

pub fn requirements(toml: &Toml, table: &Item) -> Vec<Requirement> {
    let Some(entries) = table.as_table_like() else { return Vec::new() };
    let keyed = entries.iter().filter_map(|(name, _)| entries.get_key_value(name));
    let requirements = keyed.flat_map(|(key, item)| match item.as_array() {
        Some(choices) => {
            let details = choices.iter().filter_map(|choice| choice.as_inline_table());
            details.filter_map(|details| entry(toml, table, (key, item), Some(details))).collect()
        }
        None => Vec::from_iter(entry(toml, table, (key, item), item.as_table_like())),
    });
    requirements.collect()
}

/// `name = "version"`, or `name = { version = "..." }` with these details.
fn entry(
    toml: &Toml,
    table: &Item,
    (key, item): (&Key, &Item),
    details: Option<&dyn TableLike>,
) -> Option<Requirement> {
    let name = toml.locate(key.span())?;
    let whole = toml.locate(item.span()).filter(|_| item.is_value());
    let version = details.map_or(Some(item), |details| details.get("version")).filter(|version| version.is_str());
    let version = version.and_then(|version| unquoted(&toml.locate(version.span())?));
    // Pipenv also takes extras in the key.
    let named = Requirement::parse(key.get(), name.clone())?;
    let mut requirement = match (version, &whole) {
        (Some(version), _) => {
            Requirement::new(version.clone(), &named.name, version.text(), Template::new(version.range.clone(), "", ""))
        }
        (None, Some(whole))
            if item
                .as_inline_table()
                .is_some_and(|details| !details.is_empty() && !details.contains_key("version")) =>
        {
            let first = whole.range.end - whole.text()[1..].trim_start().len();
            Requirement::new(name.clone(), &named.name, "", Template::insertion(first, "version = \"", "\", "))
        }
        (None, _) => Requirement { frozen: Some(Frozen::Computed), ..named.clone() },
    };
    requirement.extras = named.extras;
    if let Some(details) = details {
        let extras = details.get("extras").and_then(Item::as_array).into_iter().flatten();
        requirement.extras.extend(extras.filter_map(|extra| extra.as_str()).map(normalized));
        let pythons = details.get("python").and_then(Item::as_str).and_then(Versions::parse);
        let written = || Some(format!("; {}", details.get("markers")?.as_str()?));
        requirement.marker = pythons.as_ref().map(marker::of_pythons).or_else(written).unwrap_or_default();
        if is_direct(details) {
            requirement.frozen = Some(Frozen::Direct);
        }
    }
    let neighbour = Some(neighbour(toml, table, &name, whole));
    Some(Requirement { joiner: " = \"", takes_marker: false, neighbour, ..requirement })
}

/// Where another entry goes. `value` is `None` if this one is a table of its own, or has dotted keys.
fn neighbour(toml: &Toml, table: &Item, name: &Location, value: Option<Location>) -> Template {
    let source = &toml.source;
    let line = source.line_at(name.range.start);
    let lead = &source.text()[line.start..name.range.start];
    let header = toml.locate(table.span()).filter(|header| header.text().starts_with('['));
    match (value, header) {
        (Some(value), _) if table.is_inline_table() => Template::insertion(value.range.end, ", ", "\""),
        (Some(value), _) => Template::insertion(source.line_at(value.range.end).end, format!("\n{lead}"), "\""),
        (None, Some(header)) => Template::insertion(source.line_at(header.range.start).end, "\n", "\""),
        // As in `[packages.mcp]`, with no `[packages]` above it.
        (None, None) if lead.contains('[') => {
            Template::insertion(line.start, format!("{}]\n", lead.trim_end_matches('.')), "\"\n\n")
        }
        (None, None) => Template::insertion(line.start, lead, "\"\n"),
    }
}

pub fn is_direct(details: &dyn TableLike) -> bool {
    ["git", "url", "path", "file", "workspace"].iter().any(|key| details.contains_key(key))
}
