//! `stale-lock` and `old-sdk` outside `package.json`: lock files and commands must install what the code imports.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::imports::modules_needed;
use crate::finding::{Finding, Fix, Safety};
use crate::launch::{self, Word};
use crate::protocol::VERSION;
use crate::rule::Rule;
use crate::source::Source;
use crate::typescript::model::Model;
use crate::typescript::package::{LOCK_FILES, Package, locked_version};
use crate::typescript::sdk;

const MANAGERS: [&str; 4] = ["npm", "pnpm", "yarn", "bun"];
const INSTALL_VERBS: [&str; 3] = ["install", "i", "add"];

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    let imports = model.imports().filter(|&import| sdk::is_sdk(import.module()));
    let modules = imports.flat_map(|import| modules_needed(model, import));
    let needed = BTreeSet::from_iter(modules.map(|module| sdk::package_of(&module).to_owned()));
    if needed.iter().all(|package| package == sdk::OLD) {
        return;
    }
    for source in model.project.sources.values() {
        if let Some((_, manager)) = LOCK_FILES.iter().find(|(name, _)| source.path().ends_with(name)) {
            findings.extend(stale_lock(model, source, manager, &needed));
        } else if launch::is_launch_file(source.path()) && source.text().contains(sdk::OLD) {
            let commands = launch::commands(source).unwrap_or_default();
            findings.extend(commands.iter().filter_map(|words| old_install(model, words, &needed)));
        }
    }
}

fn stale_lock(model: &Model, lock: &Arc<Source>, manager: &str, needed: &BTreeSet<String>) -> Option<Finding> {
    let folder = lock.path().parent()?;
    let has_own_lock = |package: &Package| {
        LOCK_FILES.iter().any(|(name, _)| model.project.sources.contains_key(&package.folder().join(name)))
    };
    let is_covered = |package: &&Package| {
        package.folder() == folder || (package.folder().starts_with(folder) && !has_own_lock(package))
    };
    let entries = model.packages.all().filter(is_covered).flat_map(|package| &package.dependencies);
    // What a peer asks for is installed by whoever uses the package.
    let declared = Vec::from_iter(entries.filter(|entry| entry.table != "peerDependencies").map(|entry| &entry.name));
    let is_replacing = model.is_moving && declared.iter().any(|name| *name == sdk::OLD);
    let is_wanted = |name: &&String| *name != sdk::OLD && (is_replacing || declared.contains(name));
    let missing = needed.iter().filter(is_wanted).find(|name| !holds(lock, name))?;
    let old_sdk = locked_version(model.project, folder, sdk::OLD).filter(|version| Arc::ptr_eq(&version.source, lock));
    let message = format!("the lock file lacks `{missing}`, so a locked install fails or leaves it out");
    let finding = Finding::error(Rule::StaleLock, old_sdk.unwrap_or_else(|| lock.at(0..0)), message);
    Some(finding.help(format!("once `package.json` has moved, run `{manager} install`")))
}

fn holds(lock: &Source, package: &str) -> bool {
    let text = lock.text();
    text.match_indices(package).any(|(at, _)| text[at + package.len()..].starts_with(['"', '\'', '@', ':', '/']))
}

/// A command such as `npm install @modelcontextprotocol/sdk`.
fn old_install(model: &Model, words: &[Word], needed: &BTreeSet<String>) -> Option<Finding> {
    let run = words.iter().take_while(|word| !launch::is_printer(&word.text));
    let arguments = run.skip_while(|word| !MANAGERS.contains(&word.program().as_str()));
    let mut packages = arguments.skip_while(|word| !INSTALL_VERBS.contains(&word.text.as_str()));
    let is_old_sdk =
        |word: &&Word| word.text.strip_prefix(sdk::OLD).is_some_and(|rest| rest.is_empty() || rest.starts_with('@'));
    let old = packages.find(is_old_sdk)?;
    let is_installed = |name: &str| words.iter().any(|word| word.text.starts_with(name));
    let lacking = needed.iter().filter(|name| *name != sdk::OLD && !is_installed(name));
    let wanted = Vec::from_iter(lacking.filter_map(|name| Some(format!("{name}@{}", sdk::version_of(name)?))));
    let (first, others) = wanted.split_first()?;
    let source = &old.location.source;
    let head = if needed.contains(sdk::OLD) { old.followed_by(None) } else { old.replaced("", "") };
    let added = others.iter().map(|package| old.followed_by(None).fill(source, package));
    let edits = [head.fill(source, first)].into_iter().chain(added);
    let message = format!("this installs `{}`, which does not speak {VERSION}, and not what the code needs", sdk::OLD);
    // Beside a manifest, the command may be for other code, such as an old client to test the server with.
    let has_manifest =
        model.packages.all().any(|package| package.dependencies.iter().any(|entry| sdk::is_sdk(&entry.name)));
    let is_in_image = launch::Kind::of(source.path()) == Some(launch::Kind::Dockerfile);
    let (finding, safety) = if is_in_image || !has_manifest {
        (Finding::error(Rule::OldSdk, old.location.clone(), message), Safety::Safe)
    } else {
        (Finding::undecided(Rule::OldSdk, old.location.clone(), message), Safety::Unsafe)
    };
    Some(finding.help(format!("install `{}`", wanted.join(" "))).fix(Fix::new(safety, edits)))
}
