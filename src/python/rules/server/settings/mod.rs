//! `transport-settings`: `host`, `port` and their kin moved from the constructor to the call that serves.
//!
//! A fix takes the first form that fits: the settings are dropped, passed on directly, kept in a namespace, or kept by
//! a subclass. Only the last is right without seeing every use.

mod direct;
mod host_check;
mod mount_path;
mod namespace;
mod passing;
mod subclass;
pub mod table;
pub mod uses;
mod values;

use super::effects;
use crate::finding::{Finding, Fix};
use crate::python::planner::{Behaviour, Subject};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;
pub use host_check::LOOPBACK;
pub use table::is_transport_setting;
use uses::Uses;

const HELP: &str =
    "pass it to `run()`, `streamable_http_app()` or `sse_app()`; `host` also decides which `Host` headers are accepted";

pub fn check(context: &Context) {
    let mut for_subclass = Vec::new();
    for uses in Uses::of_each_server(context.model, &table::SDK_SERVER) {
        mount_path::remove_unread(context, &uses);
        let Some(finding) = finding(context, &uses) else { continue };
        match move_out(context, &uses) {
            Some(fix) => keep(context, &uses, finding.fix(fix)),
            None => for_subclass.push((uses, finding)),
        }
    }
    // The servers of one file share one subclass.
    let path_of = |uses: &Uses| uses.construction.file.path().to_owned();
    for in_one_file in for_subclass.chunk_by(|(one, _), (other, _)| path_of(one) == path_of(other)) {
        let servers: Vec<_> = in_one_file.iter().map(|(uses, _)| uses).collect();
        let fix = subclass::keep(context, &servers);
        for (uses, finding) in in_one_file {
            keep(context, uses, finding.clone().fix(fix.clone()));
        }
    }
    note_floor(context);
}

fn keep<'a>(context: &Context<'a, '_>, uses: &Uses<'a, '_>, finding: Finding) {
    let behaviour = if uses.mount_paths.is_empty() { Behaviour::Settings } else { Behaviour::MountPath };
    context.keep(behaviour, Subject::Server(uses.server()), finding);
}

fn finding<'a>(context: &Context<'a, '_>, uses: &Uses<'a, '_>) -> Option<Finding> {
    let refused = uses.given.first().map(|&keyword| (keyword.name(), keyword)).or(uses.unpacked.first().copied());
    let (place, message) = if let Some((name, place)) = refused {
        (place, format!("the constructor no longer takes `{name}`, so the server does not start"))
    } else if let Some(access) = uses.accesses.first() {
        (access.node, format!("`settings` no longer has `{}`", access.name))
    } else if let Some(&place) = uses.mount_paths.first() {
        return Some(mount_path::finding(place));
    } else {
        let place = uses.unknown.filter(|_| context.had(uses.server(), Behaviour::Settings))?;
        let message = "this may hold `host`, `port` or another setting that the server no longer takes";
        return Some(Finding::undecided(Rule::TransportSettings, place.location(), message).help(HELP));
    };
    let finding = Finding::error(Rule::TransportSettings, place.location(), message).help(HELP);
    let servings = uses.over_http.iter().take(2);
    Some(servings.fold(finding, |finding, serving| finding.label(serving.site.location(), "served here")))
}

/// Takes the settings out of the server. `None` unless every use of them was seen.
pub fn move_out<'a>(context: &Context<'a, '_>, uses: &Uses<'a, '_>) -> Option<Fix> {
    if !uses.are_all_seen(context.model) {
        return None;
    }
    let are_unused = uses.over_http.is_empty() && uses.accesses.is_empty();
    let has_effects = uses.given.iter().any(|&keyword| effects::has_effect(context.model, keyword));
    if are_unused && !has_effects && !uses.has_comments() {
        let mut patch = context.patch();
        patch.add(uses.without_given().edit());
        return Some(patch.safe().note("HTTP settings were dropped from a server that is only started on stdio."));
    }
    direct::pass_on(context, uses).or_else(|| namespace::keep(context, uses))
}

fn note_floor<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let is_passed = |keyword: Node<'a>| {
        let in_server_class = keyword.function().is_some_and(|method| super::overrides::is_override(model, method));
        in_server_class || keyword.parent().receiver().is_some_and(|server| model.has_type(server, Type::MCPServer))
    };
    for setting in table::SETTINGS.iter().filter(|setting| setting.first_minor > 0) {
        if model.named(setting.name).any(|mention| mention.is(Kind::Keyword) && is_passed(mention)) {
            context.needs_minor(setting.first_minor);
        }
    }
}
