//! The rules on requirements.

mod conflicts;
mod context;
mod dependents;
mod fastmcp;
mod pin;
mod sdk;
mod shipping;
mod stale_lock;
mod undeclared;
mod unread;

use super::importers::Files;
use super::list::Manifests;
use super::usage::Usage;
use crate::finding::Finding;
use crate::launch;
use context::Context;

pub fn check(files: Files, manifests: &Manifests, usage: &Usage) -> Vec<Finding> {
    let context = Context { files, manifests, usage, is_held_back: is_held_back(files, manifests) };
    if usage.pin_only {
        return pin::check(&context);
    }
    let rules = [
        sdk::check,
        conflicts::check,
        dependents::check,
        fastmcp::check,
        undeclared::check,
        unread::check,
        stale_lock::check,
        shipping::check,
    ];
    let of_clients = manifests.servers.iter().flat_map(launch::check_server);
    rules.iter().flat_map(|rule| rule(&context)).chain(of_clients).collect()
}

/// Whether something that no safe fix can change keeps the project on 1.x.
pub fn is_held_back(files: Files, manifests: &Manifests) -> bool {
    !manifests.problems.is_empty()
        || sdk::holds_back(manifests)
        || conflicts::holds_back(manifests)
        || dependents::holds_back(files, manifests)
        || fastmcp::holds_back(files, manifests)
        || unread::holds_back(files, manifests)
}
