//! Serving both eras. On v2, `connect` alone serves only the clients that begin with `initialize`.

mod branch;
mod effects;
mod factory;
mod http;
mod route;
mod session;
mod stdio;

use crate::finding::Finding;
use crate::protocol::VERSION;
use crate::rule::Rule;
use crate::typescript::model::{Connection, Model, Sdk, Value};
use crate::typescript::sdk;

pub fn check<'a>(model: &Model<'a>, findings: &mut Vec<Finding>) {
    let connections = Vec::from_iter(model.connections().filter(|connection| !model.is_test(connection.call.file)));
    findings.extend(connections.iter().filter_map(|&connection| stdio::check(model, connection)));
    findings.extend(http::check(model));
    if model.stdio_starts().is_empty() && !model.serves_http() {
        findings.extend(connections.iter().filter_map(|&connection| other_transport(model, connection)));
    } else {
        let is_of_library = |connection: &&Connection<'a>| library_of(model, **connection).is_some();
        findings.extend(
            connections.iter().filter(is_of_library).filter_map(|&connection| other_transport(model, connection)),
        );
    }
}

fn library_of<'a>(model: &Model<'a>, connection: Connection<'a>) -> Option<&'a str> {
    model.values(connection.transport).iter().filter_map(|value| value.package()).find(|module| !sdk::is_sdk(module))
}

fn other_transport<'a>(model: &Model<'a>, connection: Connection<'a>) -> Option<Finding> {
    let (values, location) = (model.values(connection.transport), connection.call.location());
    let help = "serve HTTP with `createMcpHandler(createServer)`, and a stream of messages with `serveStdio(createServer, { transport })`";
    let finding = if model.is(connection.transport, Sdk::SseTransport) {
        Finding::error(
            Rule::TsHttpServing,
            location,
            format!("this server offers only HTTP+SSE, which cannot carry {VERSION}"),
        )
    } else if library_of(model, connection).is_some() || values.iter().any(|value| matches!(value, Value::Instance(_)))
    {
        Finding::error(
            Rule::TsHttpServing,
            location,
            format!("a server that is connected to this transport refuses {VERSION} clients"),
        )
    } else if values.is_empty() {
        let message = format!("unless this transport is in memory, the server refuses {VERSION} clients on it");
        Finding::undecided(Rule::TsHttpServing, location, message)
    } else {
        return None;
    };
    Some(finding.help(help))
}
