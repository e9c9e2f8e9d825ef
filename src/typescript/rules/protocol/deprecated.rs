//! What still works for older clients, and is on its way out. Sampling and roots are with the other questions.

use rustc_hash::FxHashSet;

use super::server::Server;
use crate::finding::Finding;
use crate::protocol::deprecation::Deprecation;
use crate::protocol::{findings, method};
use crate::typescript::model::Sdk;
use crate::typescript::syntax::Node;

pub fn check(server: &Server, findings: &mut Vec<Finding>) {
    let model = server.model;
    let logs = server.calls("sendLoggingMessage").chain(model.method_calls(Sdk::McpRequest, "log"));
    let mut files_that_log = FxHashSet::default();
    for callee in logs.filter_map(Node::callee).filter(|callee| files_that_log.insert(callee.file.path())) {
        findings.push(Deprecation::Logging.warning(callee.location()));
    }
    // A server with no other transport gets an error from the rule about serving.
    if server.serves_http || !server.stdio_starts.is_empty() {
        let transports = server.sdk_calls("SSEServerTransport").filter_map(Node::callee);
        findings.extend(transports.map(|transport| Deprecation::SseTransport.warning(transport.location())));
    }
    for registration in server.registrations() {
        let Some(place) = registration.call.argument(0).map(Node::location) else { continue };
        match registration.method {
            Some(method::SET_LEVEL) => findings.push(findings::set_level(place)),
            Some(method::SUBSCRIBE) => findings.push(findings::resource_subscription(place)),
            _ => {}
        }
    }
    let options = server.http_transports().filter_map(|transport| transport.argument(0));
    let stores = options.flat_map(|options| model.objects(options)).filter_map(|object| object.property("eventStore"));
    findings.extend(stores.map(|store| findings::stream_resumption(store.key().unwrap_or(store).location())));
}
