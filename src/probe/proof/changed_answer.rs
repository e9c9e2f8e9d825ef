//! An answer that differs from the recorded one.

use serde_json::Value;

use super::difference::{self, Place};
use super::interview::kind;

/// Which of several places a message names. A call that now fails also loses its content, which says less.
const TELLING_PLACES: [&str; 3] = ["/error", "/content", "/isError"];

/// Both answers are normalized and masked. Null stands for none.
#[derive(Clone, PartialEq)]
pub struct Difference {
    pub(super) subject: String,
    /// Such as `2026-07-28 and 2025-11-25`.
    pub clients: String,
    pub before: Value,
    pub after: Value,
}

impl Difference {
    pub fn for_all_clients(subject: &str, before: Value, after: Value) -> Self {
        Self { subject: subject.to_owned(), clients: "all".to_owned(), before, after }
    }

    /// Such as `tool` or `call`.
    pub fn kind(&self) -> &str {
        kind(&self.subject)
    }

    /// The name of the tool or prompt, or the resource's URI. Empty for the server itself.
    pub fn name(&self) -> &str {
        let words_before = if self.kind() == "call" { 2 } else { 1 };
        self.subject.splitn(words_before + 1, ' ').nth(words_before).unwrap_or_default()
    }

    /// Each place that differs, with its old and its new value.
    pub fn changes(&self) -> Vec<(Place, &Value, &Value)> {
        let with_values = |place: Place| {
            let [old, new] = [&self.before, &self.after].map(|answer| answer.pointer(&place).unwrap_or(&Value::Null));
            (place, old, new)
        };
        difference::places(&self.before, &self.after).into_iter().map(with_values).collect()
    }

    pub fn title(&self) -> String {
        let name = self.name();
        match self.kind() {
            "server" => "the server's description of itself".to_owned(),
            "host" => "the answer to a foreign `Host`".to_owned(),
            "read" => format!("the content of `{name}`"),
            "get" => format!("the text of the prompt `{name}`"),
            "call" => format!("call {} (`{name}`)", self.subject.split(' ').nth(1).unwrap_or_default()),
            noun if name.is_empty() => format!("the server's {noun}"),
            noun => format!("the {noun} `{name}`"),
        }
    }

    pub fn message(&self) -> String {
        let Self { clients, before, after, .. } = self;
        let title = self.title();
        if before.is_null() {
            return format!("{title} is new for {clients} clients");
        }
        if after.is_null() {
            return format!("{title} is gone for {clients} clients");
        }
        let rank = |place: &Place| TELLING_PLACES.iter().take_while(|start| !place.starts_with(**start)).count();
        let place = difference::places(before, after).into_iter().min_by_key(rank).unwrap_or_default();
        format!("{title} differs for {clients} clients: {}", difference::sentence(before, after, &place))
    }

    pub fn diff(&self) -> String {
        difference::diff(&self.before, &self.after)
    }
}
