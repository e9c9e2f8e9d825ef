//! What a project uses, for the summary and the migration plan.

use super::model::{Model, Offer, Sdk};
use super::sdk;
use crate::language::Inventory;

const FEATURES: [(&str, &str); 4] = [
    ("elicitInput", "elicitation"),
    ("createMessage", "sampling"),
    ("listRoots", "roots"),
    ("sendLoggingMessage", "logging"),
];

pub fn take(model: &Model) -> Option<Inventory> {
    let declared = |name| model.packages.all().find_map(|package| package.dependency(name));
    let entry = [sdk::OLD, sdk::SERVER, sdk::CLIENT].into_iter().find_map(declared);
    let imported = model.imports().map(|import| sdk::package_of(import.module())).find(|package| sdk::is_sdk(package));
    let count = |offer| model.registrations().iter().filter(|registration| registration.offer == offer).count();
    let transports = [
        (!model.stdio_starts().is_empty()).then_some("stdio"),
        model.serves_http().then_some("streamable-http"),
        model.sdk_calls("SSEServerTransport").next().map(|_| "sse"),
    ];
    let is_called =
        |method| [Sdk::Server, Sdk::McpServer].iter().any(|&kind| model.method_calls(kind, method).next().is_some());
    Some(Inventory {
        sdk: entry.map(|entry| entry.name.as_str()).or(imported)?.to_owned(),
        requirement: entry.and_then(|entry| entry.shown_range()).map(str::to_owned),
        transports: transports.into_iter().flatten().collect(),
        tools: count(Offer::Tool),
        resources: count(Offer::Resource),
        prompts: count(Offer::Prompt),
        features: FEATURES.into_iter().filter(|(method, _)| is_called(method)).map(|(_, feature)| feature).collect(),
        manifest_only: imported.is_none(),
    })
}
