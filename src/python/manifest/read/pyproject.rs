//! Requirements in TOML: `pyproject.toml`, `Pipfile` and PEP 723 script headers.

use std::sync::Arc;

use toml_edit::{Item, Key, TableLike};

use crate::finding::Problem;
use crate::python::manifest::list::{Include, List, Manifests, Role};
use crate::python::manifest::requirement::{Frozen, Requirement, normalized};
use crate::source::Source;
use crate::source::lines::{lines, unquoted};
use crate::source::template::Template;
use crate::source::toml::Toml;

/// Arrays of PEP 508 strings.
const ARRAYS: [(&str, Role); 12] = [
    ("project.dependencies", Role::Runtime),
    ("project.optional-dependencies.*", Role::Extra),
    ("tool.flit.metadata.requires", Role::Runtime),
    ("tool.flit.metadata.requires-extra.*", Role::Extra),
    ("dependency-groups.*", Role::Extra),
    ("tool.uv.dev-dependencies", Role::Extra),
    ("tool.rye.dev-dependencies", Role::Extra),
    ("tool.pdm.dev-dependencies.*", Role::Extra),
    ("tool.hatch.envs.*.dependencies", Role::Extra),
    ("tool.hatch.envs.*.extra-dependencies", Role::Extra),
    ("tool.uv.constraint-dependencies", Role::Constraint),
    ("tool.uv.override-dependencies", Role::Constraint),
];

/// Tables from names to versions.
const TABLES: [(&str, Role); 8] = [
    ("tool.poetry.dependencies", Role::Runtime),
    ("tool.poetry.dev-dependencies", Role::Extra),
    ("tool.poetry.group.*.dependencies", Role::Extra),
    ("tool.pixi.dependencies", Role::Extra),
    ("tool.pixi.pypi-dependencies", Role::Extra),
    ("tool.pixi.feature.*.dependencies", Role::Extra),
    ("tool.pixi.feature.*.pypi-dependencies", Role::Extra),
    ("tool.pdm.resolution.overrides", Role::Constraint),
];

pub fn read(source: &Arc<Source>, manifests: &mut Manifests) -> Result<(), Problem> {
    let toml = Toml::parse(source)?;
    read_arrays(&toml, &ARRAYS, manifests);
    for (path, mut role) in TABLES {
        // Beside `project.dependencies`, Poetry's own table only refines them.
        if role == Role::Runtime && toml.get("project.dependencies").is_some() {
            role = Role::Constraint;
        }
        read_tables(&toml, path, role, manifests);
    }
    read_dynamic_files(&toml, manifests);
    manifests.is_workspace |= toml.get("tool.uv.workspace").is_some();
    read_pythons(&toml, &["project.requires-python", "tool.poetry.dependencies.python"], manifests);
    let names = ["project.name", "tool.poetry.name"].into_iter().filter_map(|path| toml.get(path)?.as_str());
    let scripts =
        ["project.scripts", "tool.poetry.scripts"].into_iter().filter_map(|path| toml.get(path)?.as_table_like());
    let commands = scripts.flat_map(|table| table.iter().map(|(command, _)| command));
    manifests.own_names.extend(names.chain(commands).map(normalized));
    Ok(())
}

pub fn read_pipfile(source: &Arc<Source>, manifests: &mut Manifests) -> Result<(), Problem> {
    let toml = Toml::parse(source)?;
    read_tables(&toml, "packages", Role::Runtime, manifests);
    // Any other table is a category of packages, as `dev-packages` is.
    for category in toml.keys().filter(|key| !["packages", "requires", "scripts", "pipenv"].contains(key)) {
        read_tables(&toml, category, Role::Extra, manifests);
    }
    read_pythons(&toml, &["requires.python_version", "requires.python_full_version"], manifests);
    Ok(())
}

pub fn read_script_header(source: &Arc<Source>, manifests: &mut Manifests) -> Result<(), Problem> {
    const OPENING: &str = "# /// script";
    let text = source.text();
    let mut openings = memchr::memmem::find_iter(text.as_bytes(), OPENING).map(|at| source.line_at(at));
    let Some(opening) = openings.find(|line| text[line.clone()].trim_end() == OPENING) else { return Ok(()) };
    let comment = lines(text, opening.start..text.len()).take_while(|line| text[line.clone()].starts_with('#'));
    let Some(closing) = comment.into_iter().find(|line| text[line.clone()].trim_end() == "# ///") else {
        return Ok(());
    };
    let toml = Toml::embedded(source, text[opening.end..closing.start].replace("\n#", "\n "), opening.end)?;
    read_arrays(&toml, &[("dependencies", Role::Script)], manifests);
    read_pythons(&toml, &["requires-python"], manifests);
    Ok(())
}

fn read_dynamic_files(toml: &Toml, manifests: &mut Manifests) {
    let paths = ["tool.setuptools.dynamic.dependencies.file", "tool.hatch.metadata.hooks.requirements_txt.files"];
    for item in paths.into_iter().filter_map(|path| toml.get(path)) {
        let literals = toml.literals(item).into_iter().chain(toml.locate(item.span()).filter(|_| item.is_str()));
        let includes = literals.filter_map(|literal| unquoted(&literal)).map(Include::new).collect();
        manifests.lists.push(List { includes, ..List::new(toml.source.path(), Role::Runtime, []) });
    }
}

fn read_arrays(toml: &Toml, arrays: &[(&str, Role)], manifests: &mut Manifests) {
    let sources = toml.get("tool.uv.sources").and_then(Item::as_table_like);
    let redirected = sources.into_iter().flat_map(TableLike::iter);
    let direct: Vec<String> = redirected
        .filter(|(_, source)| {
            let mut choices = source.as_array().into_iter().flatten().filter_map(|choice| choice.as_inline_table());
            source.as_table_like().is_some_and(is_direct) || choices.any(|choice| is_direct(choice))
        })
        .map(|(name, _)| normalized(name))
        .collect();
    for &(path, role) in arrays {
        for array in toml.all(path) {
            let requirements = toml.literals(array).into_iter().filter_map(|literal| Requirement::in_literal(&literal));
            let mut list = List::new(toml.source.path(), role, requirements);
            for requirement in list.requirements.iter_mut().filter(|requirement| direct.contains(&requirement.name)) {
                requirement.frozen = Some(Frozen::Direct);
            }
            manifests.lists.push(list);
        }
    }
}

fn read_tables(toml: &Toml, path: &str, role: Role, manifests: &mut Manifests) {
    for table in toml.all(path) {
        let Some(entries) = table.as_table_like() else { continue };
        let keyed = entries.iter().filter_map(|(name, _)| entries.get_key_value(name));
        let requirements = keyed.flat_map(|(key, item)| match item.as_array() {
            Some(choices) => {
                let details = choices.iter().filter_map(|choice| choice.as_inline_table());
                details.filter_map(|details| entry(toml, table, (key, item), Some(details))).collect()
            }
            None => Vec::from_iter(entry(toml, table, (key, item), item.as_table_like())),
        });
        manifests.lists.push(List::new(toml.source.path(), role, requirements));
    }
}

/// `name = "version"`, or `name = { version = "..." }` with these details.
fn entry(
    toml: &Toml,
    table: &Item,
    (key, item): (&Key, &Item),
    details: Option<&dyn TableLike>,
) -> Option<Requirement> {
    let source = &toml.source;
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
        let python = details.get("python").and_then(Item::as_str).map(|python| format!("; python_version {python}"));
        requirement.marker =
            python.or_else(|| Some(format!("; {}", details.get("markers")?.as_str()?))).unwrap_or_default();
        if is_direct(details) {
            requirement.frozen = Some(Frozen::Direct);
        }
    }
    requirement.joiner = " = \"";
    requirement.takes_marker = false;
    requirement.neighbour = match whole {
        Some(whole) if table.is_inline_table() => Template::insertion(whole.range.end, ", ", "\""),
        Some(whole) => {
            let lead = &source.text()[source.line_at(name.range.start).start..name.range.start];
            Template::insertion(source.line_at(whole.range.end).end, format!("\n{lead}"), "\"")
        }
        // The entry is a table of its own, as in `[packages.mcp]`, or has dotted keys.
        None => {
            let line = source.line_at(name.range.start);
            let lead = &source.text()[line.start..name.range.start];
            match toml.locate(table.span()).filter(|header| header.text().starts_with('[')) {
                Some(header) => Template::insertion(source.line_at(header.range.start).end, "\n", "\""),
                None if lead.contains('[') => {
                    Template::insertion(line.start, format!("{}]\n", lead.trim_end_matches('.')), "\"\n\n")
                }
                None => Template::insertion(line.start, lead, "\"\n"),
            }
        }
    };
    Some(requirement)
}

fn is_direct(details: &dyn TableLike) -> bool {
    ["git", "url", "path", "file", "workspace"].iter().any(|key| details.contains_key(key))
}

fn read_pythons(toml: &Toml, paths: &[&str], manifests: &mut Manifests) {
    for (specifier, location) in paths.iter().filter_map(|path| toml.string(path)) {
        manifests.add_python(location, specifier);
    }
}
