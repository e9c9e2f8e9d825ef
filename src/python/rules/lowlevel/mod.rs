//! The low-level `Server`.

mod arguments;
mod identity;
mod internals;
mod members;
mod request_variable;

use super::Context;
use crate::finding::{Finding, Fix};
use crate::python::model::{Instance, Model};
use crate::python::rules::Support;
use crate::python::sdk::Type;
use crate::python::support::Part;
use crate::python::syntax::{Kind, Node};

pub fn check(context: &Context) {
    members::check(context);
    request_variable::check(context);
    arguments::check(context);
    internals::check(context);
}

pub fn check_behaviour(context: &Context) {
    identity::check(context);
    internals::check_clashes(context);
}

/// The servers that an expression may be. One of the high level stands for the low-level server inside it.
fn servers_of<'a>(model: &Model<'a>, expression: Node<'a>) -> Vec<Instance<'a>> {
    let written = model.sole_value(expression).unwrap_or(expression);
    let is_inner = written.is(Kind::Attribute) && ["_mcp_server", "_lowlevel_server"].contains(&written.name());
    let owners = written.object().filter(|_| is_inner).map(|owner| model.types(owner)).unwrap_or_default();
    let owners: Vec<_> = owners.into_iter().filter(|owner| owner.of == Type::MCPServer).collect();
    if !owners.is_empty() {
        return owners;
    }
    let outermost = |server: Instance<'a>| {
        let is_inner = server.origin.is_some_and(|origin| model.has_type(origin, Type::MCPServer));
        if is_inner { Instance { of: Type::MCPServer, ..server } } else { server }
    };
    model.types(expression).into_iter().filter(|it| it.of == Type::Server).map(outermost).collect()
}

/// Has each server hold a part of the support `Server`, and reports the finding while one does not.
fn require<'a>(context: &Context<'a, '_>, servers: &[Instance<'a>], part: Part, finding: impl FnOnce() -> Finding) {
    if let Support::Missing(fix) = support(context, servers, part) {
        context.report(finding().fix(fix));
    }
}

fn support<'a>(context: &Context<'a, '_>, servers: &[Instance<'a>], part: Part) -> Support {
    let of_server = |&server: &Instance<'a>| match server.of {
        Type::MCPServer => match context.require(server, Part::InnerServer) {
            Support::Present => context.require(server, part),
            missing => missing,
        },
        _ => context.require(server, part),
    };
    // One at a time: the next pass takes the next.
    let missing = |support| if let Support::Missing(fix) = support { Some(fix) } else { None };
    let fixes: Vec<Option<Fix>> = servers.iter().map(of_server).filter_map(missing).collect();
    if fixes.is_empty() { Support::Present } else { Support::Missing(fixes.into_iter().flatten().next()) }
}

/// Stands for every low-level server that the project builds, if it builds any.
fn any_server<'a>(model: &Model<'a>) -> Option<Instance<'a>> {
    (!model.constructions(Type::Server).is_empty()).then_some(Instance { of: Type::Server, origin: None })
}
