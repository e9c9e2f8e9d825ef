//! Lists: their items, their pages, and that every client is told the same.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::access;
use crate::finding::Severity;
use crate::probe::findings::Flaw;
use crate::probe::listing::Listing;
use crate::probe::requests::{self, NOWHERE};
use crate::probe::session::Session;
use crate::probe::{Probe, Stop, header_parameters};
use crate::protocol::code::INVALID_PARAMS;
use crate::protocol::method::{List, RESOURCES, TOOLS};
use crate::rule::Rule;

/// A shuffle of a few tools often comes out as it went in, so one more look would prove little.
const TOOL_RELISTINGS: usize = 3;

pub fn check(session: &mut Session, listing: &Listing, capabilities: &Value) -> Result<(), Stop> {
    check_items(session.probe, listing);
    if listing.pages.len() > 1 {
        check_pages(session, listing)?;
    }
    if listing.list == TOOLS && listing.items().nth(1).is_some() {
        for _ in 0..TOOL_RELISTINGS {
            check_same(session.probe, listing, &Listing::fetch(session, TOOLS, capabilities)?);
        }
    }
    Ok(())
}

pub fn check_in_new_session(session: &mut Session, first: &Listing, capabilities: &Value) -> Result<(), Stop> {
    let method = first.list.method;
    let opening = session.send(requests::modern(method, json!({})))?;
    if opening.result().is_none() {
        return Err(session.probe.stop(&opening, access::needs_session(method)));
    }
    check_same(session.probe, first, &Listing::fetch(session, first.list, capabilities)?);
    Ok(())
}

fn check_items(probe: &Probe, listing: &Listing) {
    let List { method, noun, .. } = listing.list;
    let mut seen = BTreeSet::new();
    for item in listing.items() {
        let (key, schema) = (item.key, &item.value["inputSchema"]);
        let flaw = if !seen.insert(key) {
            Flaw::warning(Rule::BrokenList, format!("`{method}` has the {noun} `{key}` twice"))
        } else if listing.list != TOOLS {
            continue;
        } else if schema["type"] != "object" {
            Flaw::error(Rule::BrokenList, format!("the tool `{key}` has no `inputSchema` with `\"type\": \"object\"`"))
        } else if let Some(fault) = header_parameters::fault(schema) {
            Flaw::error(Rule::InvalidHeaderParameter, format!("HTTP clients drop the tool `{key}`: {fault}"))
        } else {
            continue;
        };
        probe.findings.add(item.page, flaw.focus(item.pointer()));
    }
}

/// A list with one page gives out no cursor, and may ignore one.
fn check_pages(session: &mut Session, listing: &Listing) -> Result<(), Stop> {
    let (findings, method) = (&session.probe.findings, listing.list.method);
    let scope = |index: usize| listing.pages[index].result().and_then(|result| result.get("cacheScope"));
    if let Some(index) = (1..listing.pages.len()).find(|&index| scope(index) != scope(0)) {
        let message = format!("the pages of `{method}` differ in `cacheScope`");
        findings.add(&listing.pages[index], Flaw::error(Rule::InvalidCacheHints, message));
    }
    let exchange = session.send_invalid(requests::modern(method, json!({"cursor": NOWHERE})))?;
    if exchange.code() != Some(INVALID_PARAMS) {
        let message =
            format!("an invalid cursor for `{method}` gets {}, not error {INVALID_PARAMS}", exchange.outcome());
        findings.add(&exchange, Flaw::warning(Rule::BrokenPagination, message));
    }
    Ok(())
}

fn check_same(probe: &Probe, first: &Listing, second: &Listing) {
    let (before, after) = (first.keys(), second.keys());
    let Some(page) = second.pages.first().filter(|_| before != after) else { return };
    let List { method, noun, .. } = first.list;
    let (before, after) = (BTreeSet::from_iter(before), BTreeSet::from_iter(after));
    let flaw = match before.symmetric_difference(&after).next() {
        Some(_) if probe.findings.has(Rule::UnstableList) && first.list == TOOLS => return,
        Some(key) => {
            // Resources often mirror data that really does change from one moment to the next.
            let severity = if first.list == RESOURCES { Severity::Warning } else { Severity::Error };
            let message = format!("`{method}` differs between requests: the {noun} `{key}` comes and goes");
            Flaw::new(Rule::UnstableList, severity, message)
                .help("A list may depend on the credentials, but not on the connection or on earlier requests.")
        }
        None if first.list == TOOLS => {
            Flaw::warning(Rule::UnstableToolOrder, "the tools come in a different order each time")
                .help("Sort them. A changed order spoils the client's prompt cache.")
        }
        None => return,
    };
    probe.findings.add(page, flaw);
}
