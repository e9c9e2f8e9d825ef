//! `lowlevel-attribute`, for `request_ctx`: the context variable that held the request being answered.

use crate::finding::Finding;
use crate::python::model::Instance;
use crate::python::planner::{Behaviour, Subject};
use crate::python::rules::Context;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const PATH: &str = "mcp.server.lowlevel.server.request_ctx";

/// What sets the variable, for each type of server.
const SETTERS: [(Type, Behaviour); 2] = [(Type::Server, Behaviour::LowLevel), (Type::MCPServer, Behaviour::GetContext)];

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    for string in model.all(Kind::String).filter(|string| string.string() == Some(PATH)) {
        context.report(finding(string).help("patch the name in the module that imports it"));
    }
    let is_of_sdk = |mention: &Node<'a>| match mention.kind() {
        Kind::Alias => model.import_path(*mention).is_some_and(|path| path == PATH || path.starts_with(sdk::SUPPORT)),
        Kind::Attribute => model.paths(*mention).any(|path| path == PATH),
        _ => false,
    };
    for mention in model.named("request_ctx").filter(is_of_sdk) {
        let setters: Vec<_> = SETTERS.into_iter().filter(|&(of, _)| !model.constructions(of).is_empty()).collect();
        // With no server of the project's own, nothing would set a variable of ours.
        if setters.is_empty() && model.paths(mention).any(|path| path == PATH) {
            context.report(finding(mention));
            continue;
        }
        context.keep(Behaviour::RequestCtx, Subject::Import(mention), finding(mention));
        for (of, behaviour) in setters {
            context.keep(behaviour, Subject::Server(Instance { of, origin: None }), finding(mention));
        }
    }
}

fn finding(mention: Node) -> Finding {
    Finding::error(Rule::LowlevelAttribute, mention.location(), "`request_ctx` is gone in mcp 2")
        .help("use the `ctx` that each handler is given")
}
