//! `resources/read`, of a resource that exists and of one that does not.

use serde_json::json;

use super::Overview;
use crate::probe::exchange::Request;
use crate::probe::findings::Flaw;
use crate::probe::requests::{self, NOWHERE};
use crate::probe::session::Session;
use crate::probe::{Stop, calls};
use crate::protocol::code::{INVALID_PARAMS, OLD_RESOURCE_NOT_FOUND};
use crate::protocol::method::{READ_RESOURCE, RESOURCES};
use crate::rule::Rule;

/// How many resources are tried in search of one that can be read.
const MAX_TRIES: usize = 3;
const REFUSE: &str = "\
Where the handler meets a URI that it does not know:
  Python: raise MCPError(code=INVALID_PARAMS, message=\"Unknown resource\")
  rmcp: Err(ErrorData::resource_not_found(\"Unknown resource\", None))";

pub fn check(session: &mut Session, overview: &Overview) -> Result<(), Stop> {
    if !overview.declares(RESOURCES.capability) {
        return Ok(());
    }
    for resource in overview.listing(RESOURCES).sample(MAX_TRIES) {
        if calls::complete(session, read(resource.key), &[])?.exchange.result().is_some() {
            break;
        }
    }
    let missing = session.send(read_of_missing_resource())?;
    let is_wrong = match missing.result() {
        // A template may match any URI, and then the resource exists.
        Some(result) => result["contents"].as_array().is_some_and(Vec::is_empty),
        // The old code has a finding of its own.
        None => !matches!(missing.code(), Some(INVALID_PARAMS | OLD_RESOURCE_NOT_FOUND)),
    };
    if is_wrong {
        let outcome = missing.result().map_or_else(|| missing.outcome(), |_| "empty `contents`".to_owned());
        let message = format!("a resource that does not exist gets {outcome}, not error {INVALID_PARAMS}");
        session.probe.findings.add(&missing, Flaw::error(Rule::MissingResource, message).help(REFUSE));
    }
    Ok(())
}

pub fn read_of_missing_resource() -> Request {
    read(&format!("mcp-migrate://{NOWHERE}/none"))
}

fn read(uri: &str) -> Request {
    requests::modern(READ_RESOURCE, json!({"uri": uri}))
}
