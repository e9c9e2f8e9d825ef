//! What a 2026-07-28 server owes its clients. Each request breaks one rule at most, since servers check in any order.

pub mod access;
pub mod envelope;
pub mod failure;
mod headers;
mod leftovers;
mod lists;
mod oauth;
mod refusals;
mod resources;
pub mod results;
mod subscription;

use serde_json::{Value, json};

use super::era::Greeted;
use super::exchange::{Exchange, Request};
use super::listing::Listing;
use super::session::Session;
use super::{Probe, Stop};
use crate::probe::requests;
use crate::protocol::method::{DISCOVER, LISTS, List, TOOLS};
use crate::wording::counted;

pub use headers::check_name;

/// What the server said in its first session.
pub struct Overview {
    capabilities: Value,
    listings: Vec<Listing>,
}

pub fn make_calls(Greeted { session, capabilities, .. }: &mut Greeted) -> Result<(), Stop> {
    let probe = session.probe;
    if probe.calls.is_empty() {
        return Ok(());
    }
    let tools = Listing::fetch(session, TOOLS, capabilities)?;
    for (call, number) in probe.calls.iter().zip(1..) {
        let exchange = call.run(session, &tools)?.exchange;
        let (kind, text) = match exchange.result() {
            Some(result) if result["isError"] == true => ("tool", &result["content"][0]["text"]),
            Some(_) => continue,
            None => ("protocol", exchange.error().map_or(&Value::Null, |error| &error["message"])),
        };
        let text = probe.target.secrets.mask_json(text);
        probe.note(format!("Call {number}, of `{}`, ended in a {kind} error: {text}.", call.name));
    }
    probe.note(format!("Made {} as a {} client.", counted(probe.calls.len(), "call"), session.version()));
    Ok(())
}

/// `is_name_checked` is what `check_name` returned.
pub fn first_session(greeted: Greeted, is_name_checked: bool) -> Result<Overview, Stop> {
    let Greeted { mut session, greeting, capabilities } = greeted;
    let session = &mut session;
    envelope::check_discover(session.probe, &greeting);
    let listings: Result<_, _> = LISTS.iter().map(|&list| Listing::fetch(session, list, &capabilities)).collect();
    let overview = Overview { listings: listings?, capabilities };
    for listing in &overview.listings {
        lists::check(session, listing, &overview.capabilities)?;
    }
    resources::check(session, &overview)?;
    refusals::check_meta(session, &overview)?;
    refusals::check_methods(session)?;
    if session.probe.is_http() {
        headers::check(session, &overview)?;
        if !is_name_checked {
            headers::check_name_of_tool(session, &overview)?;
        }
        oauth::check_if_advertised(session);
    }
    subscription::check(session, &overview.capabilities)?;
    Ok(overview)
}

/// A client that comes later, and does not begin with `server/discover`.
/// `refusal` is the answer to `initialize` of a server that speaks nothing older.
pub fn later_session<'a>(probe: &'a Probe<'a>, first: &Overview, refusal: Option<&Exchange>) -> Result<(), Stop> {
    let session = &mut Session::open(probe)?;
    // First, because on stdio that is where a client learns which version to use.
    refusals::check_version(session, first)?;
    for listing in first.listings.iter().filter(|listing| !listing.pages.is_empty()) {
        lists::check_in_new_session(session, listing, &first.capabilities)?;
    }
    refusal.map_or(Ok(()), |initialize| leftovers::check(session, first, initialize))
}

impl Overview {
    fn declares(&self, capability: &str) -> bool {
        !self.capabilities[capability].is_null()
    }

    fn listing(&self, list: List) -> &Listing {
        self.listings.iter().find(|listing| listing.list == list).expect("every list is fetched")
    }

    /// A request that is known to work, and that changes nothing.
    fn working_request(&self) -> Request {
        let working = self.listings.iter().find(|listing| !listing.pages.is_empty());
        requests::modern(working.map_or(DISCOVER, |listing| listing.list.method), json!({}))
    }
}
