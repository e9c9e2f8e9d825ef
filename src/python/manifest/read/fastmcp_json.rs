//! `fastmcp.json`, from which `fastmcp run` builds an environment.

use std::sync::Arc;

use crate::finding::Problem;
use crate::python::manifest::list::{List, Manifests, Role};
use crate::python::manifest::requirement::Requirement;
use crate::source::Source;
use crate::source::json::parse_json;

/// Settings by which the environment also gets the project's own requirements.
const PROJECT_KEYS: [&str; 3] = ["project", "requirements", "editable"];

pub fn read(source: &Arc<Source>, manifests: &mut Manifests) -> Result<(), Problem> {
    let document = parse_json(source, source.text())?;
    let Some(environment) = document.as_ref().and_then(|value| value.as_object()?.get_object("environment")) else {
        return Ok(());
    };
    let elements = environment.get_array("dependencies").into_iter().flat_map(|array| &array.elements);
    let literals = elements.filter_map(|element| element.as_string_lit());
    let requirements =
        literals.filter_map(|literal| Requirement::in_literal(&source.at(literal.range.start..literal.range.end)));
    let extends_project = PROJECT_KEYS.iter().any(|key| environment.get(key).is_some());
    manifests.lists.push(List { extends_project, ..List::new(source.path(), Role::Command, requirements) });
    Ok(())
}
