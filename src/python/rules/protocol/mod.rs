//! What 2026-07-28 removed or deprecated, whichever library serves the protocol.

mod deprecated;
mod era;
mod error_code;
mod handwritten;
mod header_lists;
mod lists;
mod literals;
mod members;
mod method_lists;
mod notifications;
mod oauth;
mod questions;
mod removed;
mod state;
mod tool_order;
mod transports;

use super::Context;
use crate::finding::{Finding, Location};
use crate::python::syntax::Node;

/// More would bury the message.
const MAX_LABELS: usize = 5;

pub fn check(context: &Context) {
    questions::check(context);
    state::check(context);
    notifications::check(context);
    removed::check(context);
    deprecated::check(context);
    transports::check(context);
    error_code::check(context);
    oauth::check(context);
    tool_order::check(context);
    header_lists::check(context);
    method_lists::check(context);
    handwritten::check(context);
}

/// Adds the first few labels that are at places which the finding does not show yet.
fn labelled<'a>(mut finding: Finding, labels: impl IntoIterator<Item = (Node<'a>, &'a str)>) -> Finding {
    for (node, text) in labels {
        let is_shown = |shown: &Location| shown.source.path() == node.file.path() && shown.range == node.range();
        let is_new = !is_shown(&finding.location) && !finding.labels.iter().any(|label| is_shown(&label.location));
        if is_new && finding.labels.len() < MAX_LABELS {
            finding = finding.label(node.location(), text);
        }
    }
    finding
}
