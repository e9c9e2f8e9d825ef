//! `sdk-requirement` and `removed-extra`: the requirement on `mcp` must suit the code.

use super::context::{Context, is_old_only};
use crate::finding::{Finding, Fix, Safety};
use crate::python::manifest::list::{List, Manifests, Role};
use crate::python::manifest::requirement::{Frozen, Requirement};
use crate::python::manifest::usage::Code;
use crate::python::manifest::versions::dotted;
use crate::rule::Rule;

pub fn check(context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (list, sdk) in context.manifests.named("mcp") {
        findings.extend(requirement(context, list, sdk));
        if sdk.has_extra("ws") && list.role != Role::Foreign && (context.is_moving() || context.usage.code == Code::New)
        {
            findings.push(
                Finding::warning(
                    Rule::RemovedExtra,
                    sdk.location.clone(),
                    "`mcp` 2.x has no `ws` extra, so installers warn about it",
                )
                .help("remove `ws`; the WebSocket transport is gone with it"),
            );
        }
    }
    findings
}

pub fn holds_back(manifests: &Manifests) -> bool {
    manifests.named("mcp").iter().any(|(list, sdk)| list.is_essential() && is_stuck(sdk))
}

/// A requirement that no fix can edit, and that is not known to be on 2.x.
fn is_stuck(sdk: &Requirement) -> bool {
    sdk.frozen.is_some() && sdk.versions.admits_below(&[2])
}

fn requirement(context: &Context, list: &List, sdk: &Requirement) -> Option<Finding> {
    let (shown, floor) = (sdk.shown(), context.floor());
    let admits_floor = sdk.versions.admits(&floor, Some(&[3]));
    let admits_lower = sdk.versions.admits_below(&floor) && list.role != Role::Constraint;
    let error = |message| Finding::error(Rule::SdkRequirement, sdk.location.clone(), message);
    let warning = |message| Finding::warning(Rule::SdkRequirement, sdk.location.clone(), message);
    let needs_floor = || format!("`{shown}` allows versions below {}, which lack what the code uses", dotted(&floor));
    let code = if list.role == Role::Foreign { Code::Absent } else { context.usage.code };
    let (finding, safety) = match code {
        Code::Both if is_old_only(sdk) && list.is_essential() && sdk.marker.is_empty() => (
            warning(format!(
                "the code runs on both majors, but `{shown}` installs 1.x, which does not speak 2026-07-28"
            )),
            Safety::Unsafe,
        ),
        Code::Both => return None,
        Code::Absent if is_old_only(sdk) && context.manifests.is_workspace && list.path.ends_with("pyproject.toml") => {
            (
                error(format!("`{shown}` holds every member of this workspace on 1.x, as they are resolved together")),
                Safety::Unsafe,
            )
        }
        Code::Absent if is_old_only(sdk) && context.manifests.named("fastmcp").is_empty() => (
            warning(format!(
                "`{shown}` installs 1.x, which does not speak 2026-07-28, for code that is not in this project"
            )),
            Safety::Unsafe,
        ),
        Code::Absent => return None,
        Code::New if is_old_only(sdk) => {
            (error(format!("`{shown}` installs 1.x, but the code needs 2.x")), Safety::Safe)
        }
        _ if is_old_only(sdk) => {
            (error(format!("`{shown}` keeps the project on 1.x, which does not speak 2026-07-28")), Safety::Safe)
        }
        _ if !admits_floor => {
            (error(format!("`{shown}` rules out {}, which the code needs", dotted(&floor))), Safety::Safe)
        }
        _ if sdk.is_unquoted => {
            (error(format!("without quotes, the shell reads `{shown}` as a redirection")), Safety::Safe)
        }
        _ if !admits_lower => return None,
        Code::Old if sdk.frozen.is_some() => (
            error("the version of `mcp` is chosen elsewhere, and must move to 2.x with the code".to_owned()),
            Safety::Safe,
        ),
        Code::Old if sdk.versions.admits_below(&[2]) => {
            (error(format!("`{shown}` allows both 1.x and 2.x, but the code runs on only one of them")), Safety::Safe)
        }
        _ if sdk.frozen.is_some() => return None,
        _ if context.is_moving() => (error(needs_floor()), Safety::Safe),
        Code::New => (warning(needs_floor()), Safety::Unsafe),
        _ => return None,
    };
    let target = context.target();
    Some(match sdk.frozen {
        Some(frozen) => finding.help(format!("{}, then run this again", by_hand(frozen, &target))),
        None if context.is_held_back && context.usage.code != Code::New => {
            finding.help(format!("clear what holds the project on 1.x; then `--fix` writes `mcp{target}`"))
        }
        None => finding.help(format!("write `mcp{target}`")).fix(Fix::new(safety, [sdk.set_specifier(&target)])),
    })
}

pub fn by_hand(frozen: Frozen, specifier: &str) -> String {
    match frozen {
        Frozen::Hashes => format!("the file has hashes, so it is not edited: regenerate it with `mcp{specifier}`"),
        Frozen::Direct => format!("replace the URL or path with `mcp{specifier}`"),
        Frozen::Computed => format!("make it `mcp{specifier}`"),
    }
}
