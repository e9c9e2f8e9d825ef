//! Bounds on the SDK that stand where no reader looks, such as in a shell variable or a computed list.

use std::sync::Arc;

use super::kind::Kind;
use super::list::Manifests;
use super::requirement::Requirement;
use crate::launch;
use crate::project::Project;
use crate::source::Source;
use crate::source::lines::{content, lines};

const KINDS: [Kind; 8] = [
    Kind::Pyproject,
    Kind::SetupPy,
    Kind::SetupCfg,
    Kind::Conda,
    Kind::Tox,
    Kind::Launch(launch::Kind::Script),
    Kind::Launch(launch::Kind::Dockerfile),
    Kind::Launch(launch::Kind::Workflow),
];
const MAX_REQUIREMENT_BYTES: usize = 100;

pub fn find(project: &Project, manifests: &Manifests) -> Vec<Requirement> {
    let known = manifests.named("mcp");
    let files =
        project.sources.values().filter(|source| Kind::of(source.path()).is_some_and(|kind| KINDS.contains(&kind)));
    let mut found: Vec<_> = files.flat_map(in_file).collect();
    found.retain(|bound| {
        let at = &bound.location;
        !known.iter().any(|(list, sdk)| list.path == at.source.path() && sdk.location.range.contains(&at.range.start))
    });
    found
}

fn in_file(source: &Arc<Source>) -> impl Iterator<Item = Requirement> {
    let text = source.text();
    let code = lines(text, 0..text.len()).map(|line| content(text, line));
    let names = code.flat_map(|line| text[line.clone()].match_indices("mcp").map(move |(at, _)| line.start + at));
    names.filter(|&at| !text[..at].ends_with(|c: char| c.is_alphanumeric() || "-_./".contains(c))).filter_map(|at| {
        let rest = &text[at..text.floor_char_boundary(at + MAX_REQUIREMENT_BYTES)];
        let word = rest.split(|c: char| !c.is_ascii_alphanumeric() && !"[],.*<>=~!".contains(c)).next()?;
        let requirement = Requirement::at(source.at(at..at + word.len()))?;
        let is_bound = requirement.specifier.starts_with(['<', '>', '~']) || requirement.specifier.starts_with("==");
        (requirement.is_sdk() && is_bound && requirement.frozen.is_none()).then_some(requirement)
    })
}
