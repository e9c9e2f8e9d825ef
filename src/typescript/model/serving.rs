//! How servers are put on transports.

use super::{Model, Sdk};
use crate::typescript::syntax::{Kind, Node};

/// `server.connect(transport)`
#[derive(Clone, Copy)]
pub struct Connection<'a> {
    pub call: Node<'a>,
    pub server: Node<'a>,
    pub transport: Node<'a>,
}

impl<'a> Model<'a> {
    pub fn connections(&self) -> impl Iterator<Item = Connection<'a>> {
        self.members("connect").filter_map(Node::called).filter_map(|call| {
            let (server, transport) = (call.receiver()?, call.argument(0)?);
            let is_of_server =
                [Sdk::StdioTransport, Sdk::NodeTransport, Sdk::WebTransport].map(|kind| self.is(transport, kind));
            let is_server = self.is_server(server) || (self.values(server).is_empty() && is_of_server.contains(&true));
            is_server.then_some(Connection { call, server, transport })
        })
    }

    /// The calls that start serving on stdio, in the old way or the new. A helper's call stands for what is in it.
    pub fn stdio_starts(&self) -> Vec<Node<'a>> {
        let old = self.connections().filter(|connection| self.is(connection.transport, Sdk::StdioTransport));
        let new = self.sdk_calls("serveStdio").flat_map(|call| {
            let name = call.owner().child(Kind::BindingIdentifier).map(Node::text);
            let is_helper = matches!(name, Some("serveInstance" | "connectStdio"));
            if is_helper { self.callers(call.owner()).collect() } else { vec![call] }
        });
        old.map(|connection| connection.call).chain(new).collect()
    }

    /// Does the project serve Streamable HTTP?
    pub fn serves_http(&self) -> bool {
        let makers =
            ["createMcpHandler", "NodeStreamableHTTPServerTransport", "WebStandardStreamableHTTPServerTransport"];
        makers.iter().any(|name| self.sdk_calls(name).next().is_some())
    }
}
