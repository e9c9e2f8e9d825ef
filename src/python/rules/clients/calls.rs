//! The calls by which a client connects and sends, and the calls that a block leads to.

use super::options;
use crate::python::model::{Link, Model};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};

const HTTP_TRANSPORTS: [Type; 3] = [Type::SseClient, Type::StreamableHttpClient, Type::OldStreamableHttpClient];

/// The calls of the SDK's HTTP transports.
pub fn http_transports<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    HTTP_TRANSPORTS
        .into_iter()
        .flat_map(|transport| model.sdk_mentions(transport.name()))
        .filter_map(Node::call)
        .collect()
}

/// What a call is given for these keywords, directly or through `**options`.
pub fn given<'a>(model: &Model<'a>, call: Node<'a>, keywords: &[&str]) -> Vec<Node<'a>> {
    let direct = keywords.iter().filter_map(|name| call.keyword(name)?.value());
    direct.chain(options::unpacked(model, call, keywords)).collect()
}

/// The calls that these statements make, in the project's functions too.
pub fn made_by<'a>(model: &Model<'a>, statements: impl Iterator<Item = Node<'a>>) -> Vec<Node<'a>> {
    let is_call = |node: &Node| node.is(Kind::Call);
    let mut calls: Vec<_> = statements.flat_map(Node::executed).filter(is_call).collect();
    let called = model.reach(calls.iter().flat_map(|&call| model.run_by(call)), |edge| edge.link == Link::Call);
    calls.extend(called.functions.iter().flat_map(|function| function.executed()).filter(is_call));
    calls
}
