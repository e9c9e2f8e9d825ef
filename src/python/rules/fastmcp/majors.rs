//! Which major versions of `fastmcp` a project's code can run on.

use std::ops::RangeInclusive;

use super::tables::TABLES;
use super::{breaks, servers, settings, state};
use crate::python::model::Model;
use crate::python::renames::{self, Generation};
use crate::python::sdk;
use crate::python::syntax::Kind;

/// From the oldest to the newest. Code that mixes forms of several versions is taken to be for the older one.
pub fn majors(model: &Model) -> RangeInclusive<u64> {
    let aliases = model.all(Kind::Alias).filter(|&alias| !model.is_import_guarded(alias));
    let imported = Vec::from_iter(aliases.filter_map(|alias| model.import_path(alias)));
    let imports_any =
        |known: &[String]| imported.iter().any(|path| known.iter().any(|parent| sdk::is_within(path, parent)));
    let imports_from = |generation| imported.iter().any(|path| renames::generation(path) == Some(generation));

    let by_setup = match () {
        () if imports_any(&TABLES.imports.only_in_2) || settings::are_given_to_a_constructor(model) => 2,
        () if imports_from(Generation::Old) => 3,
        () => 4,
    };
    let by_uses = breaks(model).filter(|found| !found.is_guarded).map(|found| found.gone_in - 1);
    let newest = by_uses.fold(by_setup, u64::min);
    let oldest = match () {
        () if imports_any(&TABLES.imports.since_4) || imports_from(Generation::New) => 4,
        () if imports_any(&TABLES.imports.since_3) || uses_members_of_3(model) => 3,
        () => 2,
    };
    oldest.min(newest)..=newest
}

fn uses_members_of_3(model: &Model) -> bool {
    let mut uses = TABLES.members_since_3.iter().flat_map(|name| servers::uses(model, name));
    uses.any(|access| !servers::is_guarded(access))
        || servers::uses(model, "mount").iter().any(|mount| mount.node.parent().keyword("namespace").is_some())
        || state::calls(model).iter().any(|call| call.parent().is(Kind::Await))
}
