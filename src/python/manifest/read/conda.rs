//! conda's `environment.yml`: its own packages and the `pip:` list among them.

use std::sync::Arc;

use super::pip;
use crate::finding::{Location, Problem};
use crate::python::manifest::list::{List, Manifests, Role};
use crate::python::manifest::requirement::Requirement;
use crate::source::Source;
use crate::source::lines::unquoted;
use crate::source::template::Template;
use crate::source::yaml::{Scalar, Yaml};

pub fn read(source: &Arc<Source>, manifests: &mut Manifests) -> Result<(), Problem> {
    let documents = Yaml::parse(source)?;
    let entries = documents.iter().filter_map(|document| document.get("dependencies")).flat_map(Yaml::items);
    let items = entries.flat_map(|entry| entry.get("pip").map_or(std::slice::from_ref(entry), Yaml::items));
    let mut list = List::new(source.path(), Role::Runtime, []);
    for item in items.filter_map(Yaml::as_scalar) {
        let inside = if item.is_quoted() { unquoted(&item.location) } else { Some(item.location.clone()) };
        let Some(inside) = inside else { continue };
        match pip::include(source, inside.range.clone()) {
            Some(include) => list.includes.push(include),
            None => list.requirements.extend(package(&inside).map(|package| placed(package, item))),
        }
    }
    for python in list.named("python") {
        manifests.add_python(python.location.clone(), &python.specifier);
    }
    manifests.lists.push(list);
    Ok(())
}

/// A PEP 508 requirement, or conda's `channel::name 1.2.*`.
fn package(item: &Location) -> Option<Requirement> {
    let text = item.text().rsplit("::").next()?;
    let location = item.source.at(item.range.end - text.len()..item.range.end);
    Requirement::at(location.clone()).or_else(|| {
        let (name, rest) = text.split_once(' ')?;
        let version =
            rest.split_whitespace().next().filter(|version| version.starts_with(|c: char| c.is_ascii_digit()))?;
        Some(Requirement::new(location.clone(), name, version, Template::new(location.range.clone(), name, "")))
    })
}

/// Gives a requirement the edits that suit the sequence which holds it.
fn placed(mut requirement: Requirement, item: &Scalar) -> Requirement {
    let Location { source, range } = &item.location;
    if !item.is_in_flow {
        let dash = format!("\n{}", &source.text()[source.line_at(range.start).start..range.start]);
        return Requirement {
            neighbour: Some(Template::insertion(source.line_at(range.end).end, dash, "")),
            ..requirement
        };
    }
    // Between brackets, a requirement with a comma needs quotes.
    if !item.is_quoted() {
        let channel = &source.text()[range.start..requirement.location.range.start];
        let Template { before, after, .. } = &requirement.rewrite;
        requirement.rewrite = Template::new(range.clone(), format!("\"{channel}{before}"), format!("{after}\""));
    }
    Requirement { neighbour: Some(Template::insertion(range.end, ", \"", "\"")), takes_marker: false, ..requirement }
}
