//! The rules about the protocol, which every language has under the same names.

mod allowlists;
mod branches;
mod deprecated;
pub(super) mod effects;
mod factory_state;
mod handler_context;
mod handshake;
mod identity;
mod known;
mod notifications;
mod questions;
mod server;
mod session_id;
mod stdout;

use crate::finding::Finding;
use crate::typescript::model::Model;
use server::Server;

const CHECKS: &[fn(&Server, &mut Vec<Finding>)] = &[
    questions::check,
    identity::check,
    handshake::check,
    session_id::check,
    factory_state::check,
    notifications::check,
    stdout::check,
    allowlists::check,
    deprecated::check,
];

pub fn check(model: &Model, findings: &mut Vec<Finding>) {
    let server = Server::new(model);
    for check in CHECKS {
        check(&server, findings);
    }
}
