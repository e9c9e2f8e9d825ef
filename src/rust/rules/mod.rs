//! The rules for rmcp. Each file finds one kind of fault, and fixes it where that is sure to be right.

mod allowlist;
mod cache;
mod client_request;
mod content;
mod context;
mod deprecated;
mod exits;
mod handshake;
mod http;
mod input_schema;
mod literal;
mod manifest;
mod member;
mod merged_impls;
mod meta;
mod name_clash;
mod pattern;
mod peer;
mod place;
mod renamed;
mod response;
mod retyped;
mod router;
mod session_id;
mod set_peer;
mod signature;
mod state;
mod stdout;
mod tool_box;
mod tool_parameters;
mod value;

use super::model::Model;
use crate::finding::Finding;
use context::{Context, undecided, under_rule};

/// Where two fixes overlap, the first is applied and the other waits for the next pass. So small edits come first,
/// and before all those that must be applied together with the new requirement.
const RULES: &[fn(&Context)] = &[
    renamed::check,
    signature::check,
    name_clash::check,
    member::check,
    retyped::check,
    set_peer::check,
    meta::check,
    pattern::check,
    content::check,
    merged_impls::check,
    literal::check,
    response::check,
    tool_box::check,
    tool_parameters::check,
    router::check,
    input_schema::check,
    stdout::check,
    http::check,
    handshake::check,
    peer::check,
    session_id::check,
    client_request::check,
    allowlist::check,
    cache::check,
    deprecated::check,
    manifest::check,
];

pub fn check(model: &Model) -> Vec<Finding> {
    let context = Context::new(model);
    for rule in RULES {
        rule(&context);
    }
    if manifest::is_held_back(model) {
        context.withdraw_fixes();
    }
    manifest::check_sources(&context);
    context.into_findings()
}
