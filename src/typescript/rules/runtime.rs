//! `ts-node-version`: v2 needs Node.js 20, wherever the project says which version it runs on.

use std::sync::Arc;

use nodejs_semver::Range;

use crate::finding::{Finding, Fix, Location, Safety, Severity};
use crate::launch;
use crate::launch::dockerfile::{self, Instruction};
use crate::project::lowercase_name;
use crate::rule::Rule;
use crate::source::Source;
use crate::source::yaml::Yaml;
use crate::typescript::model::Model;
use crate::typescript::package::{Entry, Package};
use crate::typescript::sdk;

const OLDEST: u64 = 20;
/// Keys of a workflow that hold one version of Node.js, or a list of them.
const VERSION_KEYS: [&str; 4] = ["node-version", "node_version", "node", "nodejs"];
/// What stands before the version in the name of an image, or of NodeSource's installer.
const VERSION_LEADS: [&str; 4] = ["node:", "nodejs", "nodejs-", "setup_"];
/// The names of the releases with long-term support before 20.
const OLD_CODE_NAMES: [&str; 4] = ["erbium", "fermium", "gallium", "hydrogen"];

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    let needs_v2 = |package: &&Package| {
        package.dependencies.iter().any(|entry| sdk::is_sdk(&entry.name) && (model.is_moving || entry.name != sdk::OLD))
    };
    let packages = Vec::from_iter(model.packages.all().filter(needs_v2));
    if packages.is_empty() && !model.is_moving {
        return;
    }
    findings.extend(packages.iter().filter_map(|package| old_engine(model, package.engine.as_ref()?)));
    for source in model.project.sources.values() {
        // In a workspace, a file may be for a package that has nothing to do with MCP.
        let owner = model.packages.of(source.path()).filter(|owner| owner.folder() != model.project.root);
        if owner.is_none_or(|owner| needs_v2(&owner)) {
            findings.extend(old_versions(source).into_iter().map(|(version, severity)| old_runtime(version, severity)));
        }
    }
}

fn old_engine(model: &Model, engine: &Entry) -> Option<Finding> {
    if !engine.allows(&format!("<{OLDEST}"))? {
        return None;
    }
    let (place, range) = (engine.location.clone(), raised(&engine.range));
    let (finding, safety) = if engine.allows(&format!(">={OLDEST}"))? {
        let message = format!("this allows a Node.js below {OLDEST}, which v2 of the SDK does not support");
        (
            Finding::warning(Rule::TsNodeVersion, place, message),
            if model.is_moving { Safety::Safe } else { Safety::Unsafe },
        )
    } else {
        let message = format!("this rules out Node.js {OLDEST} and later, which v2 of the SDK needs");
        (Finding::error(Rule::TsNodeVersion, place, message), Safety::Unsafe)
    };
    Some(finding.help(format!("write `{range}`")).fix(Fix::new(safety, [engine.with_range(&range)])))
}

/// The range without the versions that are too old.
fn raised(range: &str) -> String {
    let allows = |part: &str, wanted: String| {
        Range::parse(part).ok().zip(Range::parse(wanted).ok()).is_some_and(|(part, wanted)| part.allows_any(&wanted))
    };
    let raise = |part: &str| match part.find('<') {
        _ if !allows(part, format!("<{OLDEST}")) => part.to_owned(),
        Some(cap) => format!(">={OLDEST} {}", &part[cap..]),
        None => format!(">={OLDEST}"),
    };
    let kept = range.split("||").map(str::trim).filter(|part| allows(part, format!(">={OLDEST}")));
    let parts = Vec::from_iter(kept.map(raise));
    if parts.is_empty() { format!(">={OLDEST}") } else { parts.join(" || ") }
}

fn old_runtime(version: Location, severity: Severity) -> Finding {
    let message = format!("this runs Node.js {}, and v2 of the SDK needs {OLDEST}", version.text());
    Finding::new(Rule::TsNodeVersion, severity, version, message).help(format!("use Node.js {OLDEST} or later"))
}

/// Only the image that is shipped is known to run the server.
fn old_versions(source: &Arc<Source>) -> Vec<(Location, Severity)> {
    let as_warnings =
        |versions: Vec<Location>| versions.into_iter().map(|version| (version, Severity::Warning)).collect();
    match launch::Kind::of(source.path()) {
        Some(launch::Kind::Dockerfile) => in_dockerfile(source),
        Some(launch::Kind::Workflow) => {
            as_warnings(Yaml::parse(source).unwrap_or_default().iter().flat_map(in_workflow).collect())
        }
        _ if [".nvmrc", ".node-version"].contains(&lowercase_name(source.path()).as_str()) => {
            as_warnings(Vec::from_iter(old_version(&source.at(0..source.text().len()))))
        }
        _ => Vec::new(),
    }
}

fn in_dockerfile(source: &Arc<Source>) -> Vec<(Location, Severity)> {
    let instructions = dockerfile::instructions(source.text());
    let shipped = shipped_stages(source, &instructions);
    let mut found = Vec::new();
    let mut is_in_shipped_stage = false;
    for instruction in &instructions {
        if instruction.name == "FROM" {
            is_in_shipped_stage = shipped.iter().any(|stage| stage.start == instruction.start);
        }
        let arguments = source.at(instruction.arguments.clone());
        let (version, is_shipped) = match instruction.name.as_str() {
            "FROM" | "RUN" => (after_lead(&arguments), is_in_shipped_stage),
            "ARG" | "ENV" => {
                let variable = arguments.text().split('=').next().unwrap_or_default().trim();
                let uses_variable = |stage: &&Instruction| source.text()[stage.arguments.clone()].contains(variable);
                let value = after(&arguments, "NODE_VERSION=").and_then(|value| old_version(&value));
                (value.or_else(|| after_lead(&arguments)), shipped.iter().any(uses_variable))
            }
            _ => continue,
        };
        found.extend(version.map(|version| (version, if is_shipped { Severity::Error } else { Severity::Warning })));
    }
    found
}

/// The last `FROM`, and those that it builds on, as `FROM base` does on `FROM node AS base`.
fn shipped_stages<'a>(source: &Arc<Source>, instructions: &'a [Instruction]) -> Vec<&'a Instruction> {
    let mut shipped = Vec::new();
    let mut wanted_name: Option<String> = None;
    for stage in instructions.iter().rev().filter(|instruction| instruction.name == "FROM") {
        let mut words = stage.commands(source).concat();
        words.retain(|word| !word.text.starts_with("--"));
        let name = words.get(2).map(|name| &name.text);
        if shipped.is_empty() || (name.is_some() && name == wanted_name.as_ref()) {
            shipped.push(stage);
            wanted_name = words.first().map(|image| image.text.clone());
        }
    }
    shipped
}

fn in_workflow(node: &Yaml) -> Vec<Location> {
    let mut found = Vec::from_iter(node.items().iter().flat_map(in_workflow));
    for (key, value) in node.entries() {
        let scalars = value.items().iter().chain([value]).filter_map(Yaml::as_scalar);
        if VERSION_KEYS.contains(&key.to_ascii_lowercase().as_str()) {
            found.extend(scalars.filter_map(|scalar| old_version(&scalar.location)));
        } else if key == "image" || key == "container" {
            found.extend(scalars.filter_map(|scalar| after_lead(&scalar.location)));
        }
        found.extend(in_workflow(value));
    }
    found
}

fn after(text: &Location, lead: &str) -> Option<Location> {
    let start = text.range.start + text.text().find(lead)? + lead.len();
    Some(text.source.at(start..text.range.end))
}

fn after_lead(text: &Location) -> Option<Location> {
    let tags = VERSION_LEADS.iter().filter(|_| text.text().contains("node")).filter_map(|lead| after(text, lead));
    tags.filter(|tag| !tag.text().starts_with(char::is_whitespace)).find_map(|tag| old_version(&tag))
}

/// The major version or code name that a text starts with, if that is too old.
fn old_version(text: &Location) -> Option<Location> {
    let rest = text.text().trim_start().trim_start_matches(['"', '\'', 'v']).trim_start_matches("lts/");
    let name = rest.split(|next: char| !next.is_ascii_alphanumeric()).next()?;
    let is_old = OLD_CODE_NAMES.contains(&name) || name.parse::<u64>().is_ok_and(|major| (8..OLDEST).contains(&major));
    let start = text.range.end - rest.len();
    is_old.then(|| text.source.at(start..start + name.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_raised_range_keeps_its_caps_and_newer_parts() {
        for (range, new) in [
            (">=18.0.0", ">=20"),
            (">=16 <23", ">=20 <23"),
            ("^18.19 || ^20.10 || >=22", "^20.10 || >=22"),
            ("18.x", ">=20"),
        ] {
            assert_eq!(raised(range), new);
        }
    }
}
