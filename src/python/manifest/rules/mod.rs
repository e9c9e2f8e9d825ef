//! The rules on requirements.

mod conflicts;
mod context;
mod dependents;
mod fastmcp;
mod libraries;
mod old_names;
mod pin;
mod python_version;
mod sdk;
mod shipping;
mod stale_lock;
mod undeclared;
mod unread;

use super::importers::Files;
use super::list::Manifests;
use crate::finding::Finding;
use crate::launch;
pub use context::Context;
pub use pin::check as check_pins;

pub fn check_move(context: &Context) -> Vec<Finding> {
    let rules = [
        sdk::check,
        fastmcp::check,
        conflicts::check,
        python_version::check,
        libraries::check,
        dependents::check,
        undeclared::check,
        unread::check,
        old_names::check,
        stale_lock::check,
        shipping::check,
    ];
    let of_clients = context.manifests.servers.iter().flat_map(launch::check_server);
    rules.iter().flat_map(|rule| rule(context)).chain(of_clients).collect()
}

/// Whether something that no safe fix can change keeps the project on 1.x.
pub fn is_held_back(files: Files, manifests: &Manifests) -> bool {
    !manifests.problems.is_empty()
        || sdk::holds_back(manifests)
        || conflicts::holds_back(manifests)
        || python_version::holds_back(manifests)
        || libraries::holds_back(files, manifests)
        || dependents::holds_back(manifests)
        || unread::holds_back(files, manifests)
}
