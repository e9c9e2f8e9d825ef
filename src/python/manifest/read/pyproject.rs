//! Requirements in TOML: `pyproject.toml`, the files of single tools, `Pipfile` and PEP 723 script headers.

use std::sync::Arc;

use toml_edit::{Item, TableLike};

use super::table_entry::{self, is_direct};
use crate::finding::Problem;
use crate::project::lowercase_name;
use crate::python::manifest::list::{Include, List, Manifests, Part, Role};
use crate::python::manifest::requirement::{Frozen, Requirement, normalized};
use crate::source::Source;
use crate::source::lines::{lines, unquoted};
use crate::source::toml::Toml;

pub const SCRIPT_HEADER: &str = "# /// script";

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
const TABLES: [(&str, Role); 10] = [
    ("tool.poetry.dependencies", Role::Runtime),
    ("tool.poetry.dev-dependencies", Role::Extra),
    ("tool.poetry.group.*.dependencies", Role::Extra),
    ("tool.pixi.dependencies", Role::Extra),
    ("tool.pixi.pypi-dependencies", Role::Extra),
    ("tool.pixi.target.*.dependencies", Role::Extra),
    ("tool.pixi.target.*.pypi-dependencies", Role::Extra),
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
    read_cutoff(&toml, "tool.uv.", manifests);
    mark_optional_poetry_list(&toml, manifests);
    manifests.is_workspace |= toml.get("tool.uv.workspace").is_some();
    read_pythons(&toml, &["project.requires-python", "tool.poetry.dependencies.python"], manifests);
    let names = ["project.name", "tool.poetry.name"].into_iter().filter_map(|path| toml.get(path)?.as_str());
    let scripts =
        ["project.scripts", "tool.poetry.scripts"].into_iter().filter_map(|path| toml.get(path)?.as_table_like());
    let commands = scripts.flat_map(|table| table.iter().map(|(command, _)| command));
    manifests.own_names.extend(names.chain(commands).map(normalized));
    Ok(())
}

/// `uv.toml`, `hatch.toml` and `pixi.toml` hold what `pyproject.toml` does under that tool's name.
pub fn read_tool_file(source: &Arc<Source>, manifests: &mut Manifests) -> Result<(), Problem> {
    let toml = Toml::parse(source)?;
    let prefix = format!("tool.{}.", lowercase_name(source.path()).trim_end_matches(".toml"));
    read_cutoff(&toml, "", manifests);
    let within_tool = |(path, role): (&'static str, Role)| Some((path.strip_prefix(&prefix)?, role));
    read_arrays(&toml, &Vec::from_iter(ARRAYS.into_iter().filter_map(within_tool)), manifests);
    for (path, role) in TABLES.into_iter().filter_map(within_tool) {
        // pixi's own manifest has no `project.dependencies` for these to add to.
        read_tables(&toml, path, if path.starts_with("feature") { role } else { Role::Runtime }, manifests);
    }
    Ok(())
}

pub fn read_pipfile(source: &Arc<Source>, manifests: &mut Manifests) -> Result<(), Problem> {
    let toml = Toml::parse(source)?;
    read_tables(&toml, "packages", Role::Runtime, manifests);
    // Any other table is a category of packages, as `dev-packages` is.
    for category in toml.keys().filter(|key| !["packages", "requires", "scripts", "pipenv"].contains(key)) {
        let requirements = toml.get(category).map(|table| table_entry::requirements(&toml, table)).unwrap_or_default();
        let part = Some(Part::Group(category.to_owned()));
        manifests.lists.push(List { part, ..List::new(source.path(), Role::Extra, requirements) });
    }
    read_pythons(&toml, &["requires.python_version", "requires.python_full_version"], manifests);
    Ok(())
}

pub fn read_script_header(source: &Arc<Source>, manifests: &mut Manifests) -> Result<(), Problem> {
    let text = source.text();
    let mut openings = memchr::memmem::find_iter(text.as_bytes(), SCRIPT_HEADER).map(|at| source.line_at(at));
    let Some(opening) = openings.find(|line| text[line.clone()].trim_end() == SCRIPT_HEADER) else { return Ok(()) };
    let comment = lines(text, opening.start..text.len()).take_while(|line| text[line.clone()].starts_with('#'));
    let Some(closing) = comment.into_iter().find(|line| text[line.clone()].trim_end() == "# ///") else {
        return Ok(());
    };
    let toml = Toml::embedded(source, text[opening.end..closing.start].replace("\n#", "\n "), opening.end)?;
    read_arrays(&toml, &[("dependencies", Role::Script)], manifests);
    if manifests.lists.last().is_some_and(|list| list.path == source.path() && list.sdk_or_fastmcp().is_some()) {
        read_cutoff(&toml, "tool.uv.", manifests);
    }
    read_pythons(&toml, &["requires-python"], manifests);
    Ok(())
}

fn read_cutoff(toml: &Toml, table: &str, manifests: &mut Manifests) {
    let has_exceptions = toml.get(&format!("{table}exclude-newer-package")).is_some();
    let cutoff = toml.string(&format!("{table}exclude-newer")).and_then(|(_, literal)| unquoted(&literal));
    // It may also be a span of time, such as `7 days`.
    manifests.cutoffs.extend(cutoff.filter(|date| !has_exceptions && date.text().find('-') == Some(4)));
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
        for (part, array) in with_parts(toml, path) {
            let requirements = toml.literals(array).into_iter().filter_map(|literal| Requirement::in_literal(&literal));
            let mut list = List { part, ..List::new(toml.source.path(), role, requirements) };
            for requirement in list.requirements.iter_mut().filter(|requirement| direct.contains(&requirement.name)) {
                requirement.frozen = Some(Frozen::Direct);
            }
            manifests.lists.push(list);
        }
    }
}

fn read_tables(toml: &Toml, path: &str, role: Role, manifests: &mut Manifests) {
    for (part, table) in with_parts(toml, path) {
        manifests
            .lists
            .push(List { part, ..List::new(toml.source.path(), role, table_entry::requirements(toml, table)) });
    }
}

/// The items at a path, each with the extra or group that its `*` stands for.
fn with_parts<'a>(toml: &'a Toml, path: &str) -> Vec<(Option<Part>, &'a Item)> {
    let Some((parent, rest)) = path.split_once(".*") else {
        return toml.all(path).into_iter().map(|item| (None, item)).collect();
    };
    let part = |name: &str| match parent {
        "project.optional-dependencies" | "tool.flit.metadata.requires-extra" => Some(Part::Extra(name.to_owned())),
        "dependency-groups" | "tool.pdm.dev-dependencies" | "tool.poetry.group" => Some(Part::Group(name.to_owned())),
        _ => None,
    };
    let entries = toml.get(parent).and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
    let below = |item: &'a Item| rest.strip_prefix('.').map_or(Some(item), |key| item.get(key));
    entries.filter_map(|(name, item)| Some((part(name), below(item)?))).collect()
}

/// Poetry keeps an optional package among the others, and names it again under an extra.
fn mark_optional_poetry_list(toml: &Toml, manifests: &mut Manifests) {
    let mut extras = toml.get("tool.poetry.extras").and_then(Item::as_table_like).into_iter().flat_map(TableLike::iter);
    let Some(list) =
        manifests.lists.iter_mut().rfind(|list| list.path == toml.source.path() && list.role == Role::Runtime)
    else {
        return;
    };
    let Some(sdk) = list.sdk_or_fastmcp() else { return };
    let names_sdk =
        |packages: &Item| packages.as_array().into_iter().flatten().any(|name| name.as_str() == Some(&sdk.name));
    if let Some((extra, _)) = extras.find(|(_, packages)| names_sdk(packages)) {
        list.part = Some(Part::Extra(extra.to_owned()));
    }
}

fn read_pythons(toml: &Toml, paths: &[&str], manifests: &mut Manifests) {
    for (specifier, location) in paths.iter().filter_map(|path| toml.string(path)) {
        manifests.add_python(location, specifier);
    }
}
