//! `lowlevel-decorator` and `lowlevel-attribute`: the members that `Server` lost.

use std::cell::LazyCell;

use super::{ANY_SERVER, mocks, native, servers_of};
use crate::finding::Finding;
use crate::python::model::{Access, Instance, Model, Value};
use crate::python::planner::{Behaviour, Subject};
use crate::python::rules::Context;
use crate::python::sdk::{self, DECORATORS, Decorator, Type};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub const REQUEST_CONTEXT: &str = "request_context";

const ATTRIBUTES: [(&str, Behaviour, &str); 4] = [
    (REQUEST_CONTEXT, Behaviour::LowLevel, "use the `ctx` that each handler is given"),
    ("request_handlers", Behaviour::RequestHandlers, "use `add_request_handler` and `get_request_handler`"),
    ("notification_handlers", Behaviour::NotificationHandlers, "use `add_notification_handler`"),
    ("_tool_cache", Behaviour::ListTools, "the SDK keeps no list of tools"),
];

/// A use of one of the lost members.
pub struct Use<'a> {
    pub access: Access<'a>,
    pub servers: Vec<Instance<'a>>,
}

pub fn check(context: &Context) {
    let model = context.model;
    let uses = uses(model);
    if uses.is_empty() {
        return;
    }
    let is_mocked = mocks::check(context);
    let fixes = if is_mocked { Vec::new() } else { native::fixes(context, &uses) };
    let mut fixes = fixes.into_iter();
    for Use { access, servers } in uses {
        let Some(behaviour) = behaviour_of(access.name) else { continue };
        context.keep(behaviour, Subject::Servers(servers), finding(access).fix(fixes.next().flatten()));
    }
}

pub fn behaviour_of(member: &str) -> Option<Behaviour> {
    let of_attribute = ATTRIBUTES.iter().find(|(name, ..)| *name == member).map(|&(_, behaviour, _)| behaviour);
    of_attribute.or_else(|| Behaviour::named(Decorator::named(member)?.name))
}

/// In source order.
fn uses<'a>(model: &Model<'a>) -> Vec<Use<'a>> {
    let builds_a_server = LazyCell::new(|| !model.constructions(Type::Server).is_empty());
    let names = DECORATORS.iter().map(|decorator| decorator.name).chain(ATTRIBUTES.map(|(name, ..)| name));
    let by_string = ["delattr", "getattr", "object", "setattr"].into_iter().flat_map(|name| model.named(name));
    let mut uses = Vec::new();
    for node in names.flat_map(|name| model.named(name)).chain(by_string.filter_map(Node::call)) {
        match Access::of(node) {
            Some(access) if behaviour_of(access.name).is_some() => {
                let mut servers = servers_lacking(model, access);
                if servers.is_empty() && could_only_be_a_server(model, access) && *builds_a_server {
                    servers.push(ANY_SERVER);
                }
                uses.extend((!servers.is_empty()).then_some(Use { access, servers }));
            }
            None if node.callee_name() == "getattr" => uses.extend(computed_uses(model, node)),
            _ => {}
        }
    }
    uses.sort_by_key(|found| found.access.node);
    uses
}

fn finding(access: Access) -> Finding {
    let (name, location) = (access.name, access.name_location());
    let Some(decorator) = Decorator::named(name) else {
        let advice = ATTRIBUTES.iter().find(|(attribute, ..)| *attribute == name).map_or("", |(.., advice)| advice);
        let message = format!("the low-level `Server` has no `{name}` in mcp 2");
        return Finding::error(Rule::LowlevelAttribute, location, message).help(advice);
    };
    let message = format!("the low-level `Server` has no `{name}()` decorator in mcp 2");
    let keyword = decorator.handler_name();
    let help = format!(
        "pass `{keyword}=` to the constructor, with a handler that takes `(ctx, params)` and builds the whole result"
    );
    Finding::error(Rule::LowlevelDecorator, location, message).help(help)
}

/// The servers that would have to have this member, which leaves out a subclass that has its own.
fn servers_lacking<'a>(model: &Model<'a>, access: Access<'a>) -> Vec<Instance<'a>> {
    let has_own = |value: &Value<'a>| match *value {
        Value::Object { class, .. } => model.method(class, access.name).is_some(),
        _ => false,
    };
    if model.values(access.object).iter().all(has_own) {
        return Vec::new();
    }
    let is_always_overridden = |server: Instance<'a>| {
        let bases = model.server_class_names(server);
        !bases.is_empty() && bases.into_iter().all(|base| model.overrides_of(base, access.name).next().is_some())
    };
    // A server that is known only by its annotation is one of the project's.
    let may_be_subclass = access.name == REQUEST_CONTEXT && access.object.callee_name() != "super";
    let mut servers = servers_of(model, access.object);
    servers.retain(|&server| !(may_be_subclass && server.origin.is_none() && is_always_overridden(server)));
    servers
}

/// Nothing is known of the object, but this is how a server is used and nothing else.
fn could_only_be_a_server<'a>(model: &Model<'a>, access: Access<'a>) -> bool {
    let is_applied = |call: Node| call.role() == Role::Decorator || call.call().is_some();
    let has_sdk_key = |item: Node<'a>| item.child(Role::Key).is_some_and(|key| model.paths(key).any(sdk::is_sdk_path));
    let is_telling = match access.name {
        "request_handlers" | "notification_handlers" => access.node.parent_as(Role::Object).is_some_and(has_sdk_key),
        name => Decorator::named(name).is_some() && access.node.call().is_some_and(is_applied),
    };
    let is_vague = |value: &Value| match value {
        Value::Literal(_) => true,
        Value::Instance(instance) => {
            [Type::External("typing.Any"), Type::External("builtins.object")].contains(&instance.of)
        }
        _ => false,
    };
    is_telling && model.values(access.object).iter().all(is_vague)
}

/// `getattr(server, name)`: any decorator that the file spells may be meant.
fn computed_uses<'a>(model: &Model<'a>, call: Node<'a>) -> Vec<Use<'a>> {
    let servers = call.positional(0).map(|object| servers_of(model, object)).unwrap_or_default();
    if servers.is_empty() {
        return Vec::new();
    }
    let names = call.file.all(Kind::String).filter_map(Node::string).filter(|name| Decorator::named(name).is_some());
    names.map(|name| Use { access: Access { node: call, object: call, name }, servers: servers.clone() }).collect()
}
