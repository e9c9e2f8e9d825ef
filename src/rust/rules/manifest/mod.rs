//! `rmcp-requirement`: the version of rmcp that a manifest asks for. Beside it are the rules for what moves with it.

mod companions;
mod features;

use crate::finding::{Finding, Fix, Location, Safety};
use crate::protocol::VERSION;
use crate::rule::Rule;
use crate::rust::api::TARGET;
use crate::rust::cargo::Dependency;
use crate::rust::model::Model;
use crate::rust::rules::Context;
use crate::tree::list;

pub fn check(context: &Context) {
    let model = context.model;
    features::check(context);
    companions::check(context);
    context.report_all(
        declarations(model)
            .filter(|dependency| dependency.source.is_none())
            .filter_map(|dependency| old_requirement(model, dependency)),
    );
}

/// Reports what keeps the requirement from moving.
pub fn check_sources(context: &Context) {
    context.report_all(foreign_sources(context.model).filter_map(foreign_source));
}

/// The entries that say where rmcp and its macros come from.
fn declarations<'m>(model: &'m Model) -> impl Iterator<Item = &'m Dependency> {
    let all = ["rmcp", "rmcp-macros"].into_iter().flat_map(|name| model.cargo.declarations(name));
    all.map(|(_, dependency)| dependency).filter(|dependency| !dependency.is_inherited)
}

/// The `git` and `path` entries, and the patches, that keep the project on an old rmcp.
fn foreign_sources<'m>(model: &'m Model) -> impl Iterator<Item = &'m Dependency> {
    let patches =
        model.cargo.packages.iter().flat_map(|package| &package.patches).filter(|patch| patch.package == "rmcp");
    let is_old =
        |dependency: &&Dependency| dependency.source.is_some() && model.cargo.origin(dependency).may_precede(3, 0);
    declarations(model).chain(patches).filter(is_old).filter(|_| !is_rmcp_itself(model))
}

fn is_rmcp_itself(model: &Model) -> bool {
    model.cargo.packages.iter().any(|package| package.name == "rmcp")
}

/// Code and requirement move together, so while the requirement cannot move, neither does the code.
pub fn is_held_back(model: &Model) -> bool {
    let is_unknown = |dependency: &Dependency| {
        dependency.is_inherited && dependency.version.is_none() && dependency.source.is_none()
    };
    foreign_sources(model).next().is_some()
        || model.cargo.declarations("rmcp").any(|(_, dependency)| is_unknown(dependency))
}

/// Whether some manifest lets cargo choose a release before this one.
pub fn admits_before(model: &Model, major: u64, minor: u64) -> bool {
    declarations(model).any(|dependency| dependency.allowed().may_precede(major, minor))
}

pub fn target() -> String {
    format!("\"{}.{}\"", TARGET.major, TARGET.minor)
}

/// The fix that makes each manifest ask for the target. `None` if rmcp does not come from a registry.
pub fn raised(model: &Model) -> Option<Fix> {
    let behind = declarations(model).filter(|dependency| dependency.allowed().may_precede(TARGET.major, TARGET.minor));
    let published_version =
        |dependency: &Dependency| dependency.version.clone().filter(|_| dependency.source.is_none());
    let versions: Option<Vec<_>> = behind.map(published_version).collect();
    Some(raising(model, versions?))
}

fn raising(model: &Model, versions: Vec<Location>) -> Fix {
    let moves_lock = !versions.is_empty() && !model.cargo.locked.is_empty();
    let fix = Fix::safe(versions.into_iter().map(|version| version.replace(target())));
    let note =
        "The next `cargo build` moves rmcp in `Cargo.lock`. If it cannot resolve the versions, run `cargo update`.";
    if moves_lock { fix.note(note) } else { fix }
}

fn old_requirement(model: &Model, dependency: &Dependency) -> Option<Finding> {
    let allowed = dependency.allowed();
    let version = dependency.version.clone().filter(|_| allowed.may_precede(TARGET.major, 0))?;
    let state = if allowed.precedes(TARGET.major, 0) { "keeps the crate on" } else { "allows" };
    let message =
        format!("`{}` {} {state} a release that does not speak {VERSION}", dependency.package, version.text());
    let fix = raising(model, vec![version.clone()]);
    Some(Finding::error(Rule::RmcpRequirement, version, message).help(format!("write {}", target())).fix(fix))
}

fn foreign_source(dependency: &Dependency) -> Option<Finding> {
    let source = dependency.source.clone()?;
    let is_upstream = source.text().contains("github.com/modelcontextprotocol/rust-sdk");
    let message = format!(
        "`{}` comes from git or a folder, so it cannot be moved to rmcp 3, and the code stays as it is",
        dependency.package
    );
    let finding = Finding::error(Rule::RmcpRequirement, source.clone(), message);
    let finding = finding.help(format!(
        "replace this with `version = {}`, or point it at rmcp 3 and refresh `Cargo.lock`; then run `--fix` again",
        target()
    ));
    let mut edits = vec![match &dependency.version {
        Some(_) => list::removal_without_trailing_comma(&source),
        None => source.replace(format!("version = {}", target())),
    }];
    edits.extend(dependency.version.clone().map(|version| version.replace(target())));
    edits.extend(dependency.revision.as_ref().map(list::removal_without_trailing_comma));
    Some(finding.fix((is_upstream && !dependency.is_patch).then(|| Fix::new(Safety::Unsafe, edits))))
}
