//! `old-fastmcp`: the standalone `fastmcp` package speaks the new protocol, and resolves with `mcp` 2.x, from 4.0 on.

use super::context::{Context, FASTMCP_TARGET};
use super::sdk::{Fault, with_target};
use crate::finding::{Finding, Fix, Safety};
use crate::protocol::VERSION;
use crate::python::manifest::list::{List, Role};
use crate::python::manifest::requirement::{NEW_FASTMCP, Requirement};
use crate::python::manifest::usage::Code;
use crate::rule::Rule;

/// The module that only the extra `tasks` installs, and the package that holds it.
const TASKS: (&str, &str) = ("fastmcp_tasks", "fastmcp-tasks");

pub fn check(context: &Context) -> Vec<Finding> {
    let mut declared = context.manifests.fastmcp();
    declared.retain(|(list, _)| list.role != Role::Foreign);
    let check_one =
        |(list, fastmcp)| match fault(context, list, fastmcp) {
            Some((finding, _)) if context.usage.code == Code::Both => Some(finding.help(
                "code that supports both majors of `mcp` is not rewritten: drop its 1.x branch, and run this again",
            )),
            Some(fault) => Some(with_target(context, fastmcp, fault)),
            None => missing_tasks(context, list, fastmcp),
        };
    declared.into_iter().filter_map(check_one).collect()
}

fn fault(context: &Context, list: &List, fastmcp: &Requirement) -> Option<Fault> {
    if !fastmcp.allows_old() || (list.role == Role::Constraint && !fastmcp.is_old_only()) {
        return None;
    }
    let (shown, location) = (fastmcp.shown(), fastmcp.location.clone());
    let error = |message| Finding::error(Rule::OldFastmcp, location.clone(), message);
    let too_old = if fastmcp.is_old_only() {
        format!("`{shown}` does not speak {VERSION}; 4.0 and later do")
    } else if fastmcp.has_known_versions() {
        format!("`{shown}` allows versions below 4.0, which do not speak {VERSION}")
    } else {
        format!("the version of `{}` is chosen elsewhere, and only 4.0 and later speak {VERSION}", fastmcp.name)
    };
    let meets_new_sdk = context.needs_new_sdk() && context.manifests.meets_sdk(list);
    let finding = match context.usage.fastmcp {
        Some(deployed) if deployed.major < NEW_FASTMCP || fastmcp.is_old_only() => {
            let imports = context.usage.imports.get("fastmcp").cloned();
            imports.into_iter().fold(error(too_old), |finding, import| finding.label(import, "imported here"))
        }
        Some(_) if !fastmcp.has_known_versions() => Finding::undecided(Rule::OldFastmcp, location, too_old),
        Some(_) => return Some((Finding::warning(Rule::OldFastmcp, location, too_old), Safety::Unsafe)),
        None if meets_new_sdk && fastmcp.is_old_only() => {
            error(format!("`{shown}` cannot be installed with `mcp` 2.x, which needs `fastmcp` 4.0 or later"))
        }
        None if meets_new_sdk && context.is_moving() => {
            error(format!("`{shown}` allows versions below 4.0, which need `mcp` 1.x"))
        }
        // What the command serves, such as a proxy's configuration, was not checked.
        None if fastmcp.is_old_only() && context.manifests.runs_fastmcp => {
            return Some((error(too_old), Safety::Unsafe));
        }
        None => return None,
    };
    Some((finding, Safety::Safe))
}

/// 2.x ran background tasks with no extra.
fn missing_tasks(context: &Context, list: &List, fastmcp: &Requirement) -> Option<Finding> {
    let (module, package) = TASKS;
    let import = context.usage.imports.get(module).filter(|_| list.installs_for_project())?;
    let brings_tasks =
        |other: &Requirement| other.name == package || (other.name == "fastmcp" && other.has_extra("tasks"));
    if context.manifests.installed_with(list).into_iter().any(brings_tasks) {
        return None;
    }
    let with_extra = fastmcp.add_extra("tasks").filter(|_| fastmcp.name == "fastmcp");
    let edit = with_extra.or_else(|| fastmcp.add_neighbour(package, FASTMCP_TARGET, &fastmcp.marker));
    let message = format!("`{module}` is imported, but `fastmcp` installs it only with its extra `tasks`");
    let finding = Finding::error(Rule::UndeclaredDependency, fastmcp.location.clone(), message);
    Some(
        finding
            .label(import.clone(), "imported here")
            .help("require `fastmcp[tasks]`")
            .fix(edit.map(|edit| Fix::safe([edit]))),
    )
}
