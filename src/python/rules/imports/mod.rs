//! `renamed-import` and `removed-name`: the modules and names that 2.x has elsewhere, or not at all.

mod annotations;
mod statements;
mod strings;
mod stubs;
mod uses;

use super::Context;
use crate::finding::{Finding, Location};
use crate::python::renames::release_without;
use crate::python::syntax::Kind;
use crate::rule::Rule;

pub fn check(context: &Context) {
    for import in context.model.all(Kind::ImportFrom).chain(context.model.all(Kind::Import)) {
        statements::check(context, import);
    }
    uses::check(context);
    stubs::check(context);
    annotations::check(context);
}

fn moved(location: Location, old: &str, new: &str) -> Finding {
    Finding::error(Rule::RenamedImport, location, format!("{} has no `{old}`", release_without(old)))
        .help(format!("use `{new}`"))
}

fn removed(location: Location, old: &str, advice: &str) -> Finding {
    Finding::error(Rule::RemovedName, location, format!("`{old}` is gone in {}", release_without(old))).help(advice)
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('.').unwrap_or(("", path))
}

/// A spelled-out type as a reader would write it.
fn shown(template: &str) -> String {
    let pieces = template.split(['{', '}']).enumerate();
    pieces.map(|(index, piece)| if index % 2 == 1 { split(piece).1 } else { piece }).collect()
}
