//! `lowlevel-attribute`, for `request_ctx`: the context variable that held the request being answered.

use super::any_server;
use crate::finding::Finding;
use crate::python::model::Instance;
use crate::python::rules::Context;
use crate::python::rules::Support;
use crate::python::sdk::{self, Type};
use crate::python::support::Part;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const PATH: &str = "mcp.server.lowlevel.server.request_ctx";

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let mentions: Vec<_> = model.named("request_ctx").filter(|it| !it.is(Kind::Name)).collect();
    let is_sdk = |&it: &Node<'a>| model.paths(it).any(|path| path == PATH);
    let is_support = |it: &Node<'a>| model.paths(*it).any(|path| path.starts_with(sdk::SUPPORT));
    let is_direct = |it: &Node<'a>| match it.kind() {
        Kind::Alias => model.import_path(*it).is_some(),
        _ => it.object().is_some_and(|module| model.paths(module).next().is_some()),
    };
    let old: Vec<_> = mentions.iter().copied().filter(is_sdk).filter(is_direct).collect();
    let named = model.all(Kind::String).filter(|string| string.string() == Some(PATH));
    named.for_each(|string| context.report(finding(string).help("patch the name in the module that imports it")));
    if old.is_empty() && !mentions.iter().any(is_support) {
        return;
    }
    let setters = setters(context);
    for mention in old {
        let mut patch = context.patch();
        if mention.is(Kind::Alias) {
            patch.swap_for_support(mention, Part::RequestCtx);
        } else {
            let local = patch.import_support(mention, Part::RequestCtx);
            patch.replace(mention, local);
        }
        let fix = match &setters {
            Support::Present => Some(patch.safe()),
            Support::Missing(fix) => fix.clone(),
        };
        context.report(finding(mention).help("use the `ctx` that each handler is given").fix(fix));
    }
}

/// Only a server from the support module sets its variable, so those come first.
fn setters(context: &Context) -> Support {
    let high_level = Instance { of: Type::MCPServer, origin: None };
    let high_level = Some(high_level).filter(|it| !context.model.constructions(it.of).is_empty());
    let servers = [any_server(context.model).zip(Some(Part::LowLevel)), high_level.zip(Some(Part::GetContext))];
    let supports: Vec<_> = servers.into_iter().flatten().map(|(server, part)| context.require(server, part)).collect();
    supports.into_iter().max_by_key(|it| matches!(it, Support::Missing(_))).unwrap_or(Support::Missing(None))
}

fn finding(mention: Node) -> Finding {
    Finding::error(Rule::LowlevelAttribute, mention.location(), "`request_ctx` is gone in mcp 2")
}
