//! What a project uses of rmcp, for the summary and the migration plan.

use super::model::Model;
use crate::language::Inventory;

const TRANSPORTS: [(&str, &str); 3] =
    [("stdio", "stdio"), ("StreamableHttpService", "streamable-http"), ("SseServer", "sse")];
/// Methods of a peer or a handler, and the feature of the protocol that each belongs to.
const FEATURES: [(&str, &str); 7] = [
    ("elicit", "elicitation"),
    ("create_elicitation", "elicitation"),
    ("create_message", "sampling"),
    ("list_roots", "roots"),
    ("notify_logging_message", "logging"),
    ("notify_progress", "progress"),
    ("notify_resource_updated", "subscriptions"),
];

pub fn take(model: &Model) -> Option<Inventory> {
    let dependency = model.cargo.declarations("rmcp").next().map(|(_, dependency)| dependency);
    if dependency.is_none() && model.references.is_empty() {
        return None;
    }
    let transports = TRANSPORTS.iter().filter(|(name, _)| model.uses_of(name, None).next().is_some());
    let features = FEATURES.iter().filter(|(method, _)| model.method_calls(method).next().is_some());
    let count = |name| model.functions_marked(name).filter(|&function| !model.is_test(function)).count();
    let version = dependency.and_then(|dependency| dependency.version.as_ref());
    Some(Inventory {
        sdk: "rmcp".to_owned(),
        requirement: version.map(|literal| literal.text().trim_matches(['"', '\'']).to_owned()),
        transports: transports.map(|&(_, transport)| transport).collect(),
        tools: count("tool"),
        prompts: count("prompt"),
        features: features.map(|&(_, feature)| feature).collect(),
        ..Inventory::default()
    })
}
