//! `conflicting-pin` and `requires-python`: other bounds that rule 2.x out.

use super::context::Context;
use crate::finding::{Finding, Fix, Safety};
use crate::python::manifest::kind::Kind;
use crate::python::manifest::list::{List, Manifests, Python};
use crate::python::manifest::requirement::Requirement;
use crate::python::manifest::usage::Code;
use crate::python::manifest::versions::dotted;
use crate::rule::Rule;

/// What 2.x needs, directly or through its own dependencies: the package, its floor, and the 2.x minor that set it.
const FLOORS: [(&str, &[u64], u64); 17] = [
    ("anyio", &[4, 9], 0),
    ("h11", &[0, 16], 0),
    ("httpx2", &[2, 5], 0),
    ("httpx2", &[2, 10], 3),
    ("idna", &[3, 18], 0),
    ("jsonschema", &[4, 20], 0),
    ("opentelemetry-api", &[1, 28], 0),
    ("pydantic", &[2, 12], 0),
    ("pydantic-core", &[2, 41, 1], 0),
    ("pyjwt", &[2, 10, 1], 0),
    ("python-multipart", &[0, 0, 9], 0),
    ("pywin32", &[311], 0),
    ("sse-starlette", &[3], 0),
    ("starlette", &[0, 27], 0),
    ("typing-extensions", &[4, 14, 1], 0),
    ("typing-inspection", &[0, 4, 2], 0),
    ("uvicorn", &[0, 31, 1], 0),
];

pub fn check(context: &Context) -> Vec<Finding> {
    if !context.is_moving() && context.usage.code != Code::New {
        return Vec::new();
    }
    let pins = conflicts(context.manifests, context.usage.floor).into_iter().map(|(_, pin, floor)| {
        let needed = format!(">={}", dotted(floor));
        let message =
            format!("`{}` cannot be installed with `mcp` 2.x, which needs `{}{needed}`", pin.shown(), pin.name);
        let fix = pin.frozen.is_none().then(|| Fix::new(Safety::Unsafe, [pin.set_specifier(&needed)]));
        Finding::error(Rule::ConflictingPin, pin.location.clone(), message)
            .help(format!("allow `{}{needed}`", pin.name))
            .fix(fix)
    });
    pins.chain(pythons(context.manifests).filter_map(|python| requires_python(context, python))).collect()
}

pub fn holds_back(manifests: &Manifests) -> bool {
    conflicts(manifests, 0).iter().any(|(list, ..)| list.is_essential())
        || pythons(manifests).any(|python| !python.versions.admits_from(&[3, 10]))
}

fn conflicts(manifests: &Manifests, sdk_minor: u64) -> Vec<(&List, &Requirement, &'static [u64])> {
    let mut conflicts = Vec::new();
    for list in manifests.lists.iter().filter(|list| manifests.meets_sdk(list)) {
        for pin in list.requirements.iter().filter(|pin| !is_for_old_python(pin)) {
            let floor = FLOORS.iter().rfind(|(name, _, since)| *name == pin.name && *since <= sdk_minor);
            let floor = floor.map(|(_, floor, _)| *floor).filter(|floor| !pin.versions.admits_from(floor));
            conflicts.extend(floor.map(|floor| (list, pin, floor)));
        }
    }
    conflicts
}

fn is_for_old_python(pin: &Requirement) -> bool {
    pin.marker.contains("python") && pin.marker.contains('<')
}

/// A script that does not use the SDK may ask for any Python.
fn pythons(manifests: &Manifests) -> impl Iterator<Item = &Python> {
    manifests.pythons.iter().filter(|python| {
        let path = python.location.source.path();
        Kind::of(path) != Some(Kind::Python)
            || manifests.lists.iter().any(|list| list.path == path && list.sdk().is_some())
    })
}

fn requires_python(context: &Context, python: &Python) -> Option<Finding> {
    let needed = [3, if context.usage.floor >= 4 { 11 } else { 10 }];
    let (location, version) = (python.location.clone(), dotted(&needed));
    let is_conditional =
        context.manifests.named("mcp").iter().all(|(list, sdk)| !list.is_essential() || sdk.marker.contains("python"));
    let finding = if !python.versions.admits_from(&needed) {
        Finding::error(
            Rule::RequiresPython,
            location,
            format!("this rules out Python {version}, the oldest that `mcp{}` runs on", context.target()),
        )
    } else if context.is_moving() && python.versions.admits_below(&needed) && !is_conditional {
        Finding::warning(
            Rule::RequiresPython,
            location,
            format!("this allows a Python below {version}, where `mcp{}` cannot be installed", context.target()),
        )
    } else {
        return None;
    };
    Some(finding.help(format!("require Python {version} or later")))
}
