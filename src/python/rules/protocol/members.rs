//! Uses of the SDK's members in the project's own code, tests aside.

use crate::python::model::{Access, HandlerKind, Model, Reach};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};

pub const CONTEXTS: [Type; 2] = [Type::Context, Type::FastmcpContext];
pub const CLIENTS: [Type; 3] = [Type::Client, Type::ClientSession, Type::FastmcpClient];
pub const SESSION: [Type; 1] = [Type::ServerSession];

/// Where one of `names` is taken from an object of one of `types`, as an attribute or by `getattr`, in source order.
pub fn uses<'a>(model: &Model<'a>, types: &[Type], names: &[&str]) -> Vec<Access<'a>> {
    let is_of_type = |access: &Access<'a>| {
        types.iter().any(|&of| model.is_sdk_member(*access, of))
            || types.contains(&Type::ServerSession) && is_untyped_session(model, access.object)
    };
    reads(model, names).into_iter().filter(is_of_type).collect()
}

/// Where one of `names` is taken from anything.
pub fn reads<'a>(model: &Model<'a>, names: &[&str]) -> Vec<Access<'a>> {
    let attributes = names.iter().flat_map(|name| model.named(name)).filter(|node| !node.is_stored());
    let accesses = attributes.chain(model.named("getattr").filter_map(Node::call)).filter_map(Access::of);
    let mut found: Vec<_> =
        accesses.filter(|access| names.contains(&access.name) && !model.is_test(access.node)).collect();
    found.sort_by_key(|access| access.node);
    found
}

pub fn is_session<'a>(model: &Model<'a>, node: Node<'a>) -> bool {
    model.has_type(node, Type::ServerSession) || is_untyped_session(model, node)
}

/// The session of a request context that has no annotation, and that only the SDK passes in.
fn is_untyped_session<'a>(model: &Model<'a>, node: Node<'a>) -> bool {
    let written = if node.is(Kind::Name) { model.sole_value(node).unwrap_or(node) } else { node };
    let Some(holder) = written.object().filter(|_| written.name() == "session") else { return false };
    let is_first_of_handler = |parameter: Node<'a>| {
        let handlers = model.handlers_of(parameter.scope());
        parameter.previous_sibling().is_none()
            && handlers.iter().any(|handler| matches!(handler.kind, HandlerKind::LowLevel(_)))
    };
    is_unknown(model, holder)
        && (holder.name() == "request_context"
            || holder.is(Kind::Name)
                && holder.variable().any(|binding| binding.is(Kind::Parameter) && is_first_of_handler(binding)))
}

/// Is nothing known of an expression, but that it may be `None`?
pub fn is_unknown<'a>(model: &Model<'a>, node: Node<'a>) -> bool {
    model.values(node).iter().all(|value| value.literal().is_some_and(|literal| literal.is(Kind::None)))
}

/// The calls that build one of these classes of the SDK.
pub fn constructions<'a>(model: &Model<'a>, classes: &[Type]) -> Vec<Node<'a>> {
    let mentions = classes.iter().flat_map(|&class| model.named(class.name()).map(move |mention| (class, mention)));
    let references = mentions.flat_map(|(class, mention)| {
        let is_renamed = mention.is(Kind::Alias) && mention.alias_name().is_some();
        let references = if is_renamed { mention.reads().collect() } else { vec![mention] };
        references.into_iter().filter(move |&reference| model.names_sdk(reference, class))
    });
    let mut calls: Vec<_> = references.filter_map(Node::call).filter(|&call| !model.is_test(call)).collect();
    calls.sort_unstable();
    calls.dedup();
    calls
}

/// What the handlers may run.
pub fn served<'a>(model: &Model<'a>) -> Reach<'a> {
    let handlers = model.handlers().iter().filter(|handler| !model.is_test(handler.site));
    model.reach(handlers.map(|handler| handler.function), |_| true)
}

/// The project's methods of this name in subclasses of one of the SDK's classes.
pub fn overrides<'a>(model: &Model<'a>, bases: &[&str], name: &str) -> Vec<Node<'a>> {
    let bases_of = |class: Node<'a>| model.own_lineage(class).flat_map(Node::arguments);
    let is_base = |base: Node<'a>| {
        let mut paths = model.paths(base).filter(|path| path.starts_with("mcp.") || path.starts_with("fastmcp."));
        paths.any(|path| path.rsplit('.').next().is_some_and(|class| bases.contains(&class)))
    };
    let methods = model.named(name).filter(|&method| !model.is_test(method));
    methods.filter(|method| method.class().is_some_and(|class| bases_of(class).any(is_base))).collect()
}
