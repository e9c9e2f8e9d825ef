//! The standalone `fastmcp` package, from 2.x and 3.x to 4. Its imports and threads share the rules of `mcp`.

mod auth;
mod composition;
mod decorated;
mod descriptions;
mod docstring;
mod duplicates;
mod majors;
mod managers;
mod members;
mod middleware;
mod overrides;
mod prompts;
mod resources;
mod results;
mod servers;
mod settings;
mod state;
mod state_doubles;
mod tables;
mod tasks;
mod visibility;

use super::{Context, threads};
use crate::finding::Finding;
use crate::python::model::Model;
use crate::python::sdk::Type;
pub use majors::majors;

/// Code that fails on a major version, whichever one it ran on before.
struct Break {
    gone_in: u64,
    /// The code tests for the old form first. That is deliberate, unless the project relied on the old form.
    is_guarded: bool,
    finding: Finding,
}

impl Break {
    fn new(gone_in: u64, finding: Finding) -> Self {
        Self { gone_in, is_guarded: false, finding }
    }
}

const BREAKS: [fn(&Model) -> Vec<Break>; 12] = [
    auth::providers_without_settings,
    composition::breaks,
    decorated::breaks,
    duplicates::breaks,
    managers::breaks,
    members::attributes,
    members::keywords,
    overrides::breaks,
    prompts::breaks,
    settings::breaks,
    state::breaks,
    visibility::breaks,
];

/// Code that runs on 4, and does something else there.
const CHANGES: [fn(&Context); 9] = [
    auth::check,
    descriptions::check,
    middleware::check,
    prompts::check,
    resources::check,
    results::check,
    settings::check,
    state_doubles::check,
    tasks::check,
];

fn breaks(model: &Model) -> impl Iterator<Item = Break> {
    BREAKS.iter().flat_map(|find| find(model))
}

pub fn check(context: &Context) {
    if context.origin.fastmcp.is_none() {
        return;
    }
    let matters = |found: &Break| !found.is_guarded || context.origin.ran_fastmcp_before(found.gone_in);
    breaks(context.model).filter(matters).for_each(|found| context.report(found.finding));
    CHANGES.iter().for_each(|check| check(context));
    let were_serial = context.origin.ran_fastmcp_before(3);
    threads::check_servers(context, threads::Servers { of: Type::FastmcpServer, were_serial });
}
