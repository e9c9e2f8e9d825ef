//! `old-sdk` and `ts-dependency`: a package declares what its code imports once that is on v2.

use std::collections::BTreeMap;
use std::path::Path;

use super::imports::modules_needed;
use crate::finding::{Finding, Fix};
use crate::protocol::VERSION;
use crate::rule::Rule;
use crate::typescript::model::Model;
use crate::typescript::package::{Entry, Package};
use crate::typescript::sdk;
use crate::typescript::syntax::Node;

/// A package that the code imports.
struct Need<'a> {
    place: Node<'a>,
    is_for_tests_only: bool,
}

type Needs<'a> = BTreeMap<String, Need<'a>>;

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    let needs = needs_by_package(model);
    let nothing = Needs::new();
    for package in model.packages.all() {
        let own = needs.get(package.folder()).unwrap_or(&nothing);
        let old_entries = Vec::from_iter(package.dependencies.iter().filter(|entry| entry.name == sdk::OLD));
        let is_used = |needs: &Needs| needs.keys().any(|name| sdk::is_sdk(name));
        let is_used_below = needs.iter().any(|(folder, needs)| folder.starts_with(package.folder()) && is_used(needs));
        for entry in &old_entries {
            findings.push(old_sdk(model, package, entry, own, is_used_below || model.is_moving));
        }
        let is_replacing = !old_entries.is_empty() && !own.contains_key(sdk::OLD);
        let missing = own.iter().filter(|(name, _)| !(is_replacing && sdk::is_sdk(name)));
        findings.extend(missing.filter_map(|(name, need)| undeclared(model, package, name, need)));
        findings.extend(package.dependencies.iter().filter_map(prerelease));
    }
}

fn needs_by_package<'a>(model: &Model<'a>) -> BTreeMap<&'a Path, Needs<'a>> {
    let mut by_package: BTreeMap<&Path, Needs> = BTreeMap::new();
    for import in model.imports().filter(|&import| model.target(import).is_none()) {
        let file = import.specifier.file;
        let declares_sdk = |package: &&Package| package.dependencies.iter().any(|entry| sdk::is_sdk(&entry.name));
        let declaring = model.packages.around(file.path()).find(declares_sdk);
        let Some(package) = declaring.or(model.packages.of(file.path())) else { continue };
        let needs = by_package.entry(package.folder()).or_default();
        for module in modules_needed(model, import) {
            let name = sdk::package_of(&module);
            for name in std::iter::once(name).chain(peers(name, &module).iter().copied()) {
                if sdk::is_sdk(name) || model.packages.declaration(file.path(), name).is_none() {
                    let need = needs
                        .entry(name.to_owned())
                        .or_insert(Need { place: import.specifier, is_for_tests_only: true });
                    need.is_for_tests_only &= model.is_test(file);
                }
            }
        }
    }
    by_package
}

/// What a package of v2 leaves to the project to install.
fn peers(package: &str, module: &str) -> &'static [&'static str] {
    match package.strip_prefix(sdk::SCOPE) {
        Some("node") => &[sdk::SERVER],
        Some("express") => &[sdk::SERVER, "express"],
        Some("server-legacy") if module.ends_with("/auth") => &["express"],
        _ => &[],
    }
}

fn old_sdk(model: &Model, package: &Package, entry: &Entry, needs: &Needs, is_imported: bool) -> Finding {
    let finding = Finding::error(
        Rule::OldSdk,
        entry.location.clone(),
        format!("`{}` {} does not speak {VERSION}", sdk::OLD, entry.shown_range().unwrap_or("1.x")),
    );
    if let Some(need) = needs.get(sdk::OLD) {
        let help = "it stays installed beside v2 while the code imports a name that v2 lacks";
        return finding.label(need.place.location(), "still needed here").help(help);
    }
    if !is_imported {
        return finding.help(
            "no source that was read imports it: if a framework needs it, upgrade that; if nothing does, remove it\n\
            test the running server with `mcp-migrate probe`",
        );
    }
    let is_declared_here =
        |name: &str| package.dependencies.iter().any(|other| other.name == name && other.table == entry.table);
    let is_declared = |name: &str| {
        is_declared_here(name) || package.dependency(name).is_some_and(|other| other.table == "dependencies")
    };
    let (mut in_place, mut edits) = (Vec::new(), Vec::new());
    for (name, need) in needs.iter().filter(|(name, _)| !is_declared(name)) {
        let Some(range) = sdk::version_of(name) else { continue };
        let is_for_development = need.is_for_tests_only && entry.table != DEVELOPMENT;
        match package.addition(DEVELOPMENT, name, range).filter(|_| is_for_development) {
            Some(edit) => edits.extend(model.packages.declaration(package.folder(), name).is_none().then_some(edit)),
            None => in_place.push((name.as_str(), range)),
        }
    }
    edits.push(if in_place.is_empty() { package.removal(entry) } else { entry.replaced_by(&in_place) });
    finding.fix(Fix::safe(edits))
}

const DEVELOPMENT: &str = "devDependencies";

fn undeclared(model: &Model, package: &Package, name: &str, need: &Need) -> Option<Finding> {
    let came_along = sdk::version_that_came_along(name).filter(|_| model.is_moving || name == "zod-to-json-schema");
    let range = sdk::version_of(name).or(came_along)?;
    if model.packages.declaration(package.folder(), name).is_some() {
        return None;
    }
    let message = match came_along {
        Some(_) => format!("`{name}` is not declared, and came along only with SDK 1.x"),
        None => format!("`{name}` is needed here, and is not declared"),
    };
    let finding = Finding::error(Rule::TsDependency, need.place.location(), message);
    Some(finding.help(format!("add `\"{name}\": \"{range}\"` to `package.json`")).fix(declare(
        package,
        name,
        range,
        need.is_for_tests_only,
    )))
}

/// Declares a package beside the SDK.
pub fn declare(package: &Package, name: &str, range: &str, is_for_tests_only: bool) -> Option<Fix> {
    let beside_sdk = package.dependencies.iter().find(|entry| sdk::is_sdk(&entry.name)).map(|entry| entry.table);
    let tables = [is_for_tests_only.then_some(DEVELOPMENT), beside_sdk, Some("dependencies")];
    tables.into_iter().flatten().find_map(|table| package.addition(table, name, range)).map(|edit| Fix::safe([edit]))
}

fn prerelease(entry: &Entry) -> Option<Finding> {
    let range = sdk::version_of(&entry.name).filter(|_| entry.allows(">=2.0.0") == Some(false))?;
    let message = format!("`{}` {} does not speak {VERSION}", entry.name, entry.range);
    Some(
        Finding::error(Rule::OldSdk, entry.location.clone(), message)
            .help(format!("move to `{range}`, whose API differs in places")),
    )
}
