//! The low-level `Server`.

mod arguments;
mod expected_uris;
mod hand_port;
mod identity;
mod internals;
mod members;
mod mocks;
mod native;
mod request_variable;
mod schemas;
mod shapes;

use super::Context;
use crate::python::model::{Instance, Model};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};

/// Stands for every low-level server that the project builds.
const ANY_SERVER: Instance = Instance { of: Type::Server, origin: None };

pub fn check(context: &Context) {
    members::check(context);
    request_variable::check(context);
    arguments::check(context);
    internals::check(context);
}

pub fn check_behaviour(context: &Context) {
    identity::check(context);
    internals::check_clashes(context);
    hand_port::check(context);
    expected_uris::check(context);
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
    model.types(expression).into_iter().filter(|instance| instance.of == Type::Server).map(outermost).collect()
}

/// For a name such as `self.app.server`, its first part. Such a name can be read again with no effect.
fn first_name(expression: Node<'_>) -> Option<Node<'_>> {
    let parts = std::iter::successors(Some(expression), |part| part.only(Kind::Attribute)?.object());
    parts.last()?.only(Kind::Name).filter(|_| !expression.text().contains('\n'))
}

/// Does the project mention one of these names outside its tests?
fn mentions_any(model: &Model, names: &[&str]) -> bool {
    names.iter().flat_map(|name| model.named(name)).any(|mention| !model.is_test(mention))
}
