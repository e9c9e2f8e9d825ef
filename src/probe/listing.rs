//! Fetches every page of a list.

use std::collections::HashSet;
use std::rc::Rc;
use std::time::Instant;

use serde_json::{Value, json};

use super::Stop;
use super::exchange::{Exchange, Failure};
use super::findings::Flaw;
use super::session::Session;
use super::size::{self, Size};
use crate::protocol::code::METHOD_NOT_FOUND;
use crate::protocol::method::{List, TEMPLATES};
use crate::rule::Rule;

const MAX_PAGES: usize = 1000;
/// A resource that says it is larger is never read.
const MAX_READ_BYTES: u64 = 1 << 20;

pub struct Listing {
    pub list: List,
    pub pages: Vec<Rc<Exchange>>,
}

pub struct Item<'a> {
    pub key: &'a str,
    pub value: &'a Value,
    pub page: &'a Rc<Exchange>,
    list: List,
    index: usize,
}

impl Listing {
    /// Empty, with no request made, if the server does not declare the capability.
    pub fn fetch(session: &mut Session, list: List, capabilities: &Value) -> Result<Self, Stop> {
        let mut listing = Self { list, pages: Vec::new() };
        let (probe, deadline) = (session.probe, session.probe.deadline());
        let (mut cursors, mut size) = (HashSet::new(), Size::default());
        let mut params = Some(json!({})).filter(|_| !capabilities[list.capability].is_null());
        while let Some(next) = params.take() {
            let asked = Instant::now();
            let page = session.exchange(session.prepare(list.method, next), deadline);
            // The time for the whole list ran out, and most of it went on the pages before this one.
            if matches!(page.answer, Err(Failure::Silent)) && asked.elapsed() < probe.timeout / 2 {
                return Err(listing.endless(session, &page, "is still sending pages at the timeout"));
            }
            session.accept(&page)?;
            if let Some(flaw) = listing.flaw_in(&page, session) {
                probe.findings.add(&page, flaw);
            }
            let result = page.result().unwrap_or(&Value::Null);
            page.messages().for_each(|message| size.add(message));
            if let Some(cursor) = result.get("nextCursor").filter(|cursor| !cursor.is_null()) {
                if !cursors.insert(cursor.to_string()) {
                    return Err(listing.endless(session, &page, "repeats a cursor, so its pages never end"));
                } else if cursors.len() == MAX_PAGES || size.passes(1) {
                    let limits = format!("goes on past {MAX_PAGES} pages, {}", size::LIMIT);
                    return Err(listing.endless(session, &page, &limits));
                }
                params = Some(json!({"cursor": cursor}));
            }
            listing.pages.extend(page.result().is_some().then(|| Rc::new(page)));
        }
        Ok(listing)
    }

    fn flaw_in(&self, page: &Exchange, session: &Session) -> Option<Flaw> {
        let List { method, capability, field, key, noun } = self.list;
        let (rule, fault) = match page.result().map(|result| result[field].as_array()) {
            // Having resources does not oblige a server to have templates.
            None if page.code() == Some(METHOD_NOT_FOUND) && (self.list == TEMPLATES || !session.is_modern()) => {
                return None;
            }
            None if self.pages.is_empty() => {
                (Rule::BrokenList, format!("gets {}, though the server declares `{capability}`", page.outcome()))
            }
            None => (Rule::BrokenPagination, format!("gets {} for a cursor that it gave out", page.outcome())),
            Some(None) => (Rule::BrokenList, format!("has no `{field}` array")),
            Some(Some(items)) if items.iter().any(|item| !item[key].is_string()) => {
                (Rule::BrokenList, format!("has a {noun} without a `{key}`"))
            }
            Some(Some(_)) => return None,
        };
        Some(Flaw::error(rule, format!("`{method}` {fault}")))
    }

    fn endless(&self, session: &Session, page: &Exchange, fault: &str) -> Stop {
        let flaw = Flaw::error(Rule::BrokenPagination, format!("`{}` {fault}", self.list.method));
        session.probe.stop(page, flaw.help("Leave `nextCursor` out of the last page. An empty string is a cursor too."))
    }

    pub fn items(&self) -> impl Iterator<Item = Item<'_>> {
        let list = self.list;
        self.pages.iter().flat_map(move |page| {
            let values = page.result().and_then(|result| result[list.field].as_array()).into_iter().flatten();
            values.enumerate().filter_map(move |(index, value)| {
                Some(Item { key: value[list.key].as_str()?, value, page, list, index })
            })
        })
    }

    pub fn keys(&self) -> Vec<&str> {
        self.items().map(|item| item.key).collect()
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.items().find(|item| item.key == key).map(|item| item.value)
    }

    /// The first few by key, so that the choice does not depend on the server's order.
    pub fn sample(&self, count: usize) -> Vec<Item<'_>> {
        let is_small = |item: &Item| item.value["size"].as_u64().is_none_or(|size| size <= MAX_READ_BYTES);
        let mut items: Vec<_> = self.items().filter(is_small).collect();
        items.sort_by_key(|item| item.key);
        items.truncate(count);
        items
    }
}

impl Item<'_> {
    /// Its place in the answer.
    pub fn pointer(&self) -> String {
        format!("/result/{}/{}", self.list.field, self.index)
    }
}
