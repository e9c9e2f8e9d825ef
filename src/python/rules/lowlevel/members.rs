//! `lowlevel-decorator` and `lowlevel-attribute`: the members that `Server` lost, and the support module gives back.

use std::cell::LazyCell;

use super::{any_server, require, servers_of};
use crate::finding::Finding;
use crate::python::model::{Access, Instance, Model, Value};
use crate::python::rules::Context;
use crate::python::sdk::{self, LOW_LEVEL_DECORATORS, Type};
use crate::python::support::Part;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const ATTRIBUTES: [(&str, Part, &str); 4] = [
    ("request_context", Part::LowLevel, "use the `ctx` that each handler is given"),
    ("request_handlers", Part::RequestHandlers, "use `add_request_handler` and `get_request_handler`"),
    ("notification_handlers", Part::NotificationHandlers, "use `add_notification_handler`"),
    ("_tool_cache", Part::ListTools, "the SDK keeps no list of tools"),
];

pub fn check(context: &Context) {
    let model = context.model;
    let any = LazyCell::new(|| any_server(model));
    for access in model.accesses() {
        let Some(part) = part_for(access.name).filter(|_| access.node.callee_name() != "hasattr") else { continue };
        let mut servers = holders(model, access);
        if servers.is_empty() && could_only_be_a_server(model, access) {
            servers.extend(*any);
        }
        require(context, &servers, part, || finding(access));
    }
    for call in model.named("getattr").filter_map(Node::call).filter(|&call| Access::of(call).is_none()) {
        check_computed(context, call);
    }
    check_sdk_class(context);
}

fn part_for(name: &str) -> Option<Part> {
    let of_attribute = || ATTRIBUTES.iter().find(|it| it.0 == name).map(|it| it.1);
    if LOW_LEVEL_DECORATORS.contains(&name) { Part::named(name) } else { of_attribute() }
}

fn finding(access: Access) -> Finding {
    let (name, location) = (access.name, access.name_location());
    if let Some((_, _, advice)) = ATTRIBUTES.iter().find(|it| it.0 == name) {
        let message = format!("the low-level `Server` has no `{name}` in mcp 2");
        return Finding::error(Rule::LowlevelAttribute, location, message).help(*advice);
    }
    let keyword = if name == "progress_notification" { "progress" } else { name };
    let message = format!("the low-level `Server` has no `{name}()` decorator in mcp 2");
    Finding::error(Rule::LowlevelDecorator, location, message).help(format!(
        "pass `on_{keyword}=` to the constructor, with a handler that takes `(ctx, params)` and builds the whole result"
    ))
}

/// The servers that would have to have this member, which leaves out a subclass that has its own.
fn holders<'a>(model: &Model<'a>, access: Access<'a>) -> Vec<Instance<'a>> {
    let is_own = |value: &Value<'a>| match *value {
        Value::Object { class, .. } => model.method(class, access.name).is_some(),
        _ => false,
    };
    if model.values(access.object).iter().all(is_own) { Vec::new() } else { servers_of(model, access.object) }
}

/// Nothing is known of the object, but this is how a server is used and nothing else.
fn could_only_be_a_server<'a>(model: &Model<'a>, access: Access<'a>) -> bool {
    let is_applied = |call: Node| call.role() == Role::Decorator || call.call().is_some();
    let is_telling = match access.name {
        "request_handlers" | "notification_handlers" => access
            .node
            .parent_as(Role::Object)
            .is_some_and(|table| table.child(Role::Key).is_some_and(|key| model.paths(key).any(sdk::is_sdk_path))),
        name => LOW_LEVEL_DECORATORS.contains(&name) && access.node.call().is_some_and(is_applied),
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
fn check_computed<'a>(context: &Context<'a, '_>, call: Node<'a>) {
    let servers = call.positional(0).map(|object| servers_of(context.model, object)).unwrap_or_default();
    for string in call.file.all(Kind::String).filter(|_| !servers.is_empty()) {
        let name = string.string().filter(|name| LOW_LEVEL_DECORATORS.contains(name));
        if let Some((name, part)) = name.and_then(|name| Some((name, Part::named(name)?))) {
            require(context, &servers, part, || finding(Access { node: call, object: call, name }));
        }
    }
}

/// A test that mocks or patches the SDK's class finds none of the members there.
fn check_sdk_class(context: &Context) {
    let model = context.model;
    let is_used = || model.named("Server").any(|it| model.paths(it).any(|path| path.starts_with(sdk::SUPPORT)));
    for alias in model.named("Server").filter(|&alias| is_sdk_import(model, alias)) {
        let is_spec = |read: &Node| ["spec", "spec_set"].contains(&read.parent().name());
        let is_autospec = |read: &Node| read.role() == Role::Argument && read.parent().callee_name().ends_with("spec");
        let is_patched = |read: &Node| Access::of(read.parent()).is_some_and(|it| part_for(it.name).is_some());
        let is_probe = |read: &Node| read.parent().callee_name() == "hasattr";
        let mut reads = alias.reads().filter(|it| !is_probe(it));
        if let Some(read) = reads.find(|it| is_spec(it) || is_autospec(it) || is_patched(it)).filter(|_| is_used()) {
            let mut patch = context.patch();
            patch.swap_for_support(alias, Part::LowLevel);
            let message = "this is the SDK's `Server`, which lacks the 1.x members that the project's servers have";
            let finding = Finding::error(Rule::LowlevelAttribute, read.location(), message);
            context.report(finding.help("import `Server` from the support module").fix(patch.safe()));
        }
    }
}

fn is_sdk_import<'a>(model: &Model<'a>, alias: Node<'a>) -> bool {
    let is_sdk = |path: String| sdk::is_sdk_path(&path) && !path.starts_with(sdk::SUPPORT);
    alias.is(Kind::Alias) && alias.parent().is(Kind::ImportFrom) && model.import_path(alias).is_some_and(is_sdk)
}
