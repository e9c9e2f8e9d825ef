//! Libraries that are built on `mcp` 1.x, and so hold a project to it.

use super::context::Context;
use crate::finding::Finding;
use crate::python::manifest::importers::Files;
use crate::python::manifest::list::{List, Manifests};
use crate::python::manifest::requirement::Requirement;
use crate::python::manifest::versions::{Versions, dotted};
use crate::rule::Rule;

struct Library {
    package: &'static str,
    /// The newest release that is known to need 1.x. Nothing is assumed of later ones.
    last_old: [u64; 3],
    /// Its own requirement stops below 2. Without that, it installs beside 2.x and fails when it is used.
    caps_sdk: bool,
}

const LIBRARIES: [Library; 4] = [
    Library { package: "fastapi-mcp", last_old: [0, 4, 0], caps_sdk: false },
    Library { package: "langchain-mcp-adapters", last_old: [0, 3, 2], caps_sdk: true },
    Library { package: "mcp-agent", last_old: [0, 2, 6], caps_sdk: false },
    Library { package: "mcp-use", last_old: [1, 7, 1], caps_sdk: true },
];

/// The releases of `fastmcp` that need 1.x and do not cap it, each range without its end.
const OPEN_FASTMCP: [(&[u64], &[u64]); 2] = [(&[2, 10], &[2, 11, 3]), (&[2, 14], &[2, 14, 2])];

pub fn check(context: &Context) -> Vec<Finding> {
    if !context.is_moving() {
        return Vec::new();
    }
    let findings = on_old_sdk(context.files, context.manifests).map(|(_, requirement, library)| {
        let (shown, last_old) = (requirement.shown(), dotted(&library.last_old));
        let message = format!("`{shown}` allows releases that need `mcp` 1.x, as those up to {last_old} do");
        let help = "require a later release that supports `mcp` 2.x; until there is one, `--pin-only --fix` keeps the project running";
        Finding::error(Rule::ConflictingPin, requirement.location.clone(), message).help(help)
    });
    findings.collect()
}

pub fn holds_back(files: Files, manifests: &Manifests) -> bool {
    on_old_sdk(files, manifests).any(|(list, ..)| list.is_essential())
}

/// Requirements on libraries that need 1.x, and let the installer take 2.x.
pub fn floating<'a>(files: Files, manifests: &'a Manifests) -> Vec<(&'a List, &'a Requirement)> {
    let takes_open_release = |versions: &Versions| {
        OPEN_FASTMCP.iter().any(|&(from, until)| versions.admits_from(from) && !versions.admits_from(until))
    };
    let mut found = manifests.named("fastmcp");
    found.retain(|(list, fastmcp)| list.installs_for_project() && takes_open_release(&fastmcp.versions));
    let others =
        on_old_sdk(files, manifests).filter(|(list, _, library)| list.installs_for_project() && !library.caps_sdk);
    found.extend(others.map(|(list, requirement, _)| (list, requirement)));
    found
}

fn on_old_sdk<'a>(
    files: Files,
    manifests: &'a Manifests,
) -> impl Iterator<Item = (&'a List, &'a Requirement, &'static Library)> {
    LIBRARIES.iter().flat_map(move |library| {
        let [major, minor, patch] = library.last_old;
        let module = library.package.replace('-', "_");
        let mut declared = manifests.named(library.package);
        declared.retain(|(list, requirement)| {
            manifests.meets_sdk(list)
                && requirement.has_known_versions()
                && requirement.versions.admits_below(&[major, minor, patch + 1])
                && (library.caps_sdk || files.import_of(&module, |_| true).is_some())
        });
        declared.into_iter().map(move |(list, requirement)| (list, requirement, library))
    })
}
