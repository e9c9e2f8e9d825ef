//! `handwritten-server` and `handwritten-client`: JSON-RPC with no SDK to bring it up to date.

use super::literals::{mentions, spellings, written_under};
use crate::protocol::{VERSION, findings, header, meta, method};
use crate::python::model::Model;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node, Role};

pub fn check(context: &Context) {
    server(context);
    client(context);
}

fn is_spelled(model: &Model, word: &str) -> bool {
    !spellings(model, word).is_empty() || model.named(word).next().is_some()
}

fn server(context: &Context) {
    let model = context.model;
    for site in outdated_servers(model) {
        context.report(findings::handwritten_server(site.location(), "`mcp` 2.x", |word| is_spelled(model, word)));
    }
}

/// Where a server with no SDK, which only old clients can use, dispatches the handshake.
pub fn outdated_servers<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let dispatches =
        |method| mentions(model, method).into_iter().filter(|&name| is_dispatch(model, name)).collect::<Vec<_>>();
    let mut handshakes = dispatches(method::INITIALIZE);
    if handshakes.is_empty() || is_spelled(model, method::DISCOVER) {
        return Vec::new();
    }
    // A proxy or a middleware looks at the method too, but does not introduce itself.
    let keys = spellings(model, "serverInfo").into_iter().filter(|&key| written_under(key).is_some());
    let introductions: Vec<_> = keys.chain(model.named("serverInfo").filter(|node| node.is(Kind::Keyword))).collect();
    let features = [method::CALL_TOOL, method::TOOLS.method, method::READ_RESOURCE].map(dispatches).concat();
    handshakes.retain(|site| {
        let reach = model.reach([site.owner()], |_| true);
        let is_beside = |node: &Node| node.file.path() == site.file.path();
        features.iter().any(is_beside) && introductions.iter().any(|key| is_beside(key) || reach.contains(key.owner()))
    });
    handshakes.dedup_by_key(|site| site.file.path());
    handshakes
}

/// Is the name of a method compared, matched, or given with its handler?
fn is_dispatch<'a>(model: &Model<'a>, name: Node<'a>) -> bool {
    let is_function = |node: Node<'a>| model.values(node).iter().any(|value| value.function().is_some());
    let parent = name.parent();
    match parent.kind() {
        Kind::Compare => parent.operator() == "==",
        Kind::Pattern => true,
        Kind::Call => parent.role() == Role::Decorator || name.next_sibling().is_some_and(is_function),
        _ => written_under(name).is_some_and(is_function),
    }
}

fn client(context: &Context) {
    let model = context.model;
    let versions = mentions(model, VERSION);
    if versions.is_empty() {
        return;
    }
    let missing = missing_headers(model);
    let keys = [meta::VERSION, header::VERSION].into_iter().flat_map(|key| mentions(model, key));
    let mut claims: Vec<_> = keys.filter_map(written_under).filter(|value| versions.contains(value)).collect();
    claims.sort_unstable();
    claims.dedup_by_key(|claim| claim.file.path());
    for claim in claims.into_iter().filter(|_| !missing.is_empty()) {
        let is_request = |body: Node| body.item("jsonrpc").is_some() && body.item("method").is_some();
        let post = claim.file.all(Kind::Call).find(|&call| is_post(call));
        if let Some(post) = post.filter(|_| claim.file.all(Kind::Dict).any(is_request)) {
            let finding = findings::handwritten_client(post.callee().unwrap_or(post).location(), &missing);
            context.report(finding.label(claim.location(), "the version is claimed here"));
        }
    }
}

/// The headers that the project's requests need, and that it neither spells nor takes from the SDK.
fn missing_headers(model: &Model) -> Vec<&'static str> {
    let naming_methods = [method::CALL_TOOL, method::GET_PROMPT, method::READ_RESOURCE];
    let needs_name = naming_methods.iter().any(|method| is_spelled(model, method));
    let is_missing = |name: &&str| {
        let constant = format!("{}_HEADER", name.to_uppercase().replace('-', "_"));
        !is_spelled(model, name) && !is_spelled(model, &constant)
    };
    header::REQUIRED.into_iter().filter(|&name| name != header::NAME || needs_name).filter(is_missing).collect()
}

fn is_post(call: Node) -> bool {
    match call.callee_name() {
        "post" => call.role() != Role::Decorator,
        "request" | "stream" => call.positional(0).and_then(Node::string) == Some("POST"),
        name => name == "urlopen",
    }
}
