//! Says why a server that declined both eras cannot be probed.

use serde_json::Value;

use super::checks::failure;
use super::exchange::{Exchange, Failure};
use super::findings::Flaw;
use super::transcript::one_line;
use super::{Probe, Stop};
use crate::protocol::method::{DISCOVER, INITIALIZE};
use crate::rule::Rule;

const MAX_EXPLANATION_CHARACTERS: usize = 280;
/// The fields in which web frameworks explain an error.
const EXPLAINING_FIELDS: [&str; 5] = ["message", "error", "error_description", "detail", "hint"];

pub fn report(probe: &Probe, discover: &Exchange, initialize: &Exchange) -> Stop {
    let outcomes = format!("`{DISCOVER}` gets {}, and `{INITIALIZE}` {}", discover.outcome(), initialize.outcome());
    match (&discover.answer, &initialize.answer) {
        (Err(Failure::Exited(_)), Err(Failure::Exited(_))) => failure::report_failed_start(probe, discover),
        (Err(Failure::Page(_)), Err(Failure::Page(_))) => {
            let advice =
                explanation(probe, initialize).unwrap_or_else(|| "check the path, which is often `/mcp`".into());
            Stop::Failed(format!("no MCP server answers here: {outcomes}; {advice}"))
        }
        (_, Err(_)) if let Err(stop) = failure::check(probe, initialize) => stop,
        _ => probe
            .stop(discover, Flaw::error(Rule::InvalidDiscover, format!("the server speaks neither era: {outcomes}"))),
    }
}

/// What an error page says beyond its status, as the end of a sentence. An HTML page is a framework's stock one.
pub fn explanation(probe: &Probe, exchange: &Exchange) -> Option<String> {
    let Err(Failure::Page(page)) = &exchange.answer else { return None };
    let text = match serde_json::from_str::<Value>(page) {
        Ok(fields) => Vec::from_iter(EXPLAINING_FIELDS.iter().filter_map(|name| fields[name].as_str())).join(" "),
        Err(_) if page.trim_start().starts_with('<') => return None,
        Err(_) => page.clone(),
    };
    let words = Vec::from_iter(text.split_whitespace());
    // "Not Found" and "404 page not found" add nothing.
    let only_repeats_status = words.len() <= 4 && text.to_lowercase().contains("not found");
    if words.is_empty() || only_repeats_status {
        return None;
    }
    let masked = probe.target.secrets.mask_output(&words.join(" "));
    Some(format!("it says: {}", one_line(&masked, MAX_EXPLANATION_CHARACTERS)))
}
