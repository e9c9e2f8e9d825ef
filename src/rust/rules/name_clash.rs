//! `rmcp-name-clash`: a name that comes from one glob import today, and from two on rmcp 3.

use rustc_hash::FxHashSet;

use crate::finding::{Finding, Fix};
use crate::rule::Rule;
use crate::rust::api::NAMES;
use crate::rust::model::Model;
use crate::rust::patch::import_beside;
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub fn check(context: &Context) {
    let model = context.model;
    let mut seen = FxHashSet::default();
    let is_candidate =
        |path: &Node| path.name().starts_with(char::is_uppercase) && NAMES.is_current_in("model", path.name());
    let paths =
        model.all(PATH).filter(is_candidate).filter(|path| path.path().is_none() && path.enclosing(USE).is_none());
    context.report_all(
        paths
            .filter(|&path| seen.insert((model.module_around(path), path.name())))
            .filter_map(|path| clash(model, path)),
    );
}

fn clash<'a>(model: &Model<'a>, path: Node<'a>) -> Option<Finding> {
    let name = path.name();
    let own = model.resolve(path).filter(|own| own.api().is_none())?;
    let glob = own.route.last().copied().filter(|step| step.child(STAR).is_some())?;
    let item = glob.enclosing(USE)?;
    let rival = model.through_globs(item.parent(), name).into_iter().find(|found| found.api().is_some())?;
    let rival = rival.route.last().filter(|&&other| other != glob)?;
    let trees = glob.ancestors().filter(|tree| tree.is(USE_TREE));
    let import =
        trees.filter_map(Node::path).fold(name.to_owned(), |rest, prefix| format!("{}::{rest}", prefix.text()));
    let finding = Finding::error(
        Rule::RmcpNameClash,
        path.location(),
        format!("`{name}` is ambiguous on rmcp 3, which has one too"),
    );
    let finding = finding.label(rival.location(), "this glob now brings in rmcp's");
    Some(finding.help(format!("import yours by name: `use {import};`")).fix(Fix::safe([import_beside(item, &import)?])))
}
