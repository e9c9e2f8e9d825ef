//! `conflicting-pin`: bounds on other packages that rule the new SDK out.

use super::context::Context;
use crate::finding::{Finding, Fix, Location, Safety};
use crate::protocol::VERSION;
use crate::python::manifest::list::{List, Manifests};
use crate::python::manifest::packages::{Floors, PACKAGES};
use crate::python::manifest::requirement::Requirement;
use crate::python::manifest::versions::dotted;
use crate::rule::Rule;

struct Conflict<'a> {
    list: &'a List,
    pin: &'a Requirement,
    /// What needs a later version, and the oldest that it takes.
    floors: &'static Floors,
    oldest: &'static [u64],
}

pub fn check(context: &Context) -> Vec<Finding> {
    if !context.needs_new_sdk() {
        return Vec::new();
    }
    let cutoffs = early_cutoffs(context.manifests).map(|date| {
        let message = format!("`exclude-newer` rules out `mcp` 2.x, which came out on {VERSION}");
        Finding::error(Rule::ConflictingPin, date.clone(), message)
            .help("move the date on, past the release that you want")
    });
    conflicts(context.manifests, context.usage.floor).iter().map(finding).chain(cutoffs).collect()
}

pub fn holds_back(manifests: &Manifests) -> bool {
    conflicts(manifests, 0).iter().any(|conflict| conflict.list.is_essential())
        || early_cutoffs(manifests).next().is_some()
}

/// The SDK was released on the day that the protocol's revision is named after, and such dates sort as text.
fn early_cutoffs(manifests: &Manifests) -> impl Iterator<Item = &Location> {
    manifests.cutoffs.iter().filter(|date| date.text() < VERSION)
}

fn finding(Conflict { pin, floors, oldest, .. }: &Conflict) -> Finding {
    let extra = floors.extra.as_ref().map(|extra| format!("[{extra}]")).unwrap_or_default();
    let major = if floors.of == "mcp" { 2 } else { 4 };
    let specifier = format!(">={}", dotted(oldest));
    let needed = format!("`{}{specifier}`", pin.name);
    let message =
        format!("`{}` cannot be installed with `{}{extra}` {major}.x, which needs {needed}", pin.shown(), floors.of);
    let fix = pin.frozen.is_none().then(|| Fix::new(Safety::Unsafe, [pin.set_specifier(&specifier)]));
    Finding::error(Rule::ConflictingPin, pin.location.clone(), message).help(format!("allow {needed}")).fix(fix)
}

fn conflicts(manifests: &Manifests, sdk_minor: u64) -> Vec<Conflict<'_>> {
    let lists = Vec::from_iter(manifests.lists.iter().filter(|list| manifests.meets_sdk(list)));
    let requirements = || lists.iter().flat_map(|list| &list.requirements);
    if requirements().next().is_none() {
        return Vec::new();
    }
    let is_in_force = |floors: &&Floors| match &floors.extra {
        Some(extra) => requirements().any(|sdk| sdk.name == floors.of && sdk.has_extra(extra)),
        None if floors.of == "fastmcp" => requirements().any(Requirement::is_fastmcp),
        None => floors.minor <= sdk_minor,
    };
    let in_force = Vec::from_iter(PACKAGES.floors.iter().filter(is_in_force));
    let mut conflicts = Vec::new();
    for &list in &lists {
        for pin in &list.requirements {
            let of_package = in_force.iter().filter_map(|&floors| Some((floors, &floors.oldest.get(&pin.name)?.0)));
            if let Some((floors, oldest)) = of_package.max_by_key(|(_, oldest)| *oldest)
                && !pin.versions.admits_from(oldest)
                && manifests.may_apply(pin)
            {
                conflicts.push(Conflict { list, pin, floors, oldest });
            }
        }
    }
    conflicts
}
