//! `camel-case-field`: the fields of the protocol's models are attributes in snake_case.

use std::collections::BTreeMap;

use super::doubles;
use super::meta::is_of_request_meta;
use crate::finding::{Finding, Fix, Location, Safety};
use crate::python::model::{Access, Holder, Model};
use crate::python::rules::Context;
use crate::python::sdk::{self, snake_case};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

/// How much a field's name says of an object whose type is not known.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Rarity {
    /// Hardly anything but the protocol has it.
    Unique,
    /// The protocol's everyday models have it, and some other APIs too.
    Shared,
    /// Many APIs have it, and only seldom used models of the protocol.
    Common,
}

fn rarity(name: &str) -> Rarity {
    match name {
        "clientInfo" | "mimeType" | "nextCursor" | "protocolVersion" | "serverInfo" | "websiteUrl" => Rarity::Shared,
        "createMessage" | "createdAt" | "hasMore" | "lastUpdatedAt" | "maxTokens" | "pollInterval" | "requestId"
        | "statusMessage" | "stopReason" | "stopSequences" | "systemPrompt" | "taskId" | "toolChoice" | "toolUseId" => {
            Rarity::Common
        }
        _ => Rarity::Unique,
    }
}

pub fn check(context: &Context) {
    let model = context.model;
    let mut by_name: BTreeMap<&str, Vec<Access>> = BTreeMap::new();
    for access in model.accesses().filter(|access| sdk::is_camel_field(access.name)) {
        // No field is a function, so `reply.isError()` is another library's method.
        let is_method = access.node.call().is_some();
        if !is_method && !is_of_request_meta(model, access) && !tries_both_spellings(access) {
            by_name.entry(access.name).or_default().push(access);
        }
    }
    by_name.iter().for_each(|(name, accesses)| check_field(context, name, accesses));
    check_subclasses(context);
    check_patterns(context);
    check_field_names(context);
    check_computed_names(context);
}

fn check_field<'a>(context: &Context<'a, '_>, name: &'a str, accesses: &[Access<'a>]) {
    let (model, is_migrating) = (context.model, context.origin.is_migrating());
    let own = own_definition(model, name);
    let (mut moving, mut of_doubles) = (Vec::new(), Vec::new());
    for &access in accesses {
        match model.holder(access.object, name) {
            Holder::Sdk => moving.push(access),
            Holder::Unknown if is_migrating && own.is_none() && looks_like_model(model, access) => moving.push(access),
            Holder::Unknown => report_unknown(context, access, own),
            Holder::Mixed if is_migrating => {
                let help = "this may also be an object of your own: test which it is";
                context.report(renamed(access.name_location(), name).help(help).fix(unsafe_rename(access)));
            }
            Holder::Double => of_doubles.push(doubles::mention(model, access)),
            Holder::Mixed | Holder::Other => {}
        }
    }
    if moving.is_empty() {
        return;
    }
    moving.iter().for_each(|&access| report_access(context, access));
    // Where the project has the name too, a double may stand in for an object of its own.
    let read: Vec<_> = moving.iter().flat_map(|access| doubles::makers(model, access.object)).collect();
    for mention in of_doubles.into_iter().chain(doubles::definitions(model, name)) {
        if own.is_none() || mention.makers.iter().any(|maker| read.contains(maker)) {
            report_safe(context, mention.location);
        }
    }
}

/// Where the project gives an object of its own an attribute of this name, tests aside.
fn own_definition<'a>(model: &Model<'a>, name: &str) -> Option<Node<'a>> {
    model.named(name).find(|&node| !model.is_test(node) && model.is_definition(node))
}

fn report_unknown<'a>(context: &Context<'a, '_>, access: Access<'a>, own: Option<Node<'a>>) {
    let (model, name) = (context.model, access.name);
    let is_beside_sdk = context.origin.is_migrating() && model.imports_sdk(access.node);
    let is_explained = own.is_some() || rarity(name) == Rarity::Common;
    if is_explained && !is_beside_sdk {
        return;
    }
    let mut finding = if is_beside_sdk && rarity(name) == Rarity::Unique {
        renamed(access.name_location(), name)
    } else {
        let message = format!("cannot tell whether this is a model of the SDK, which has no `{name}` in mcp 2");
        Finding::undecided(Rule::CamelCaseField, access.name_location(), message)
    };
    if let Some(own) = own {
        finding = finding.label(own.name_location(), "the project has this name too");
    }
    let help = format!("if this object comes from the SDK, write `{}`; otherwise annotate it", snake_case(name));
    context.report(finding.help(help).fix(unsafe_rename(access)));
}

fn unsafe_rename(access: Access) -> Fix {
    Fix::new(Safety::Unsafe, [access.name_location().replace(snake_case(access.name))])
}

/// A test for the attribute moves with its uses, since half of them renamed looks like code that tries both spellings.
fn report_access(context: &Context, access: Access) {
    let mut together: Vec<_> = neighbours(access, access.name).collect();
    if !together.iter().any(|other| other.is_by_string()) {
        together.clear();
    }
    together.push(access);
    let edits = together.into_iter().map(|other| other.name_location().replace(snake_case(other.name)));
    context.report(renamed(access.name_location(), access.name).fix(Fix::safe(edits)));
}

fn renamed(location: Location, name: &str) -> Finding {
    let message = format!("the field `{name}` is `{}` in mcp 2", snake_case(name));
    Finding::error(Rule::CamelCaseField, location, message).help(format!("write `{}`", snake_case(name)))
}

fn report_safe(context: &Context, location: Location) {
    let fix = Fix::safe([location.clone().replace(snake_case(location.text()))]);
    context.report(renamed(location.clone(), location.text()).fix(fix));
}

/// The uses of an attribute of the same expression, in the same function.
fn neighbours<'a>(access: Access<'a>, name: &str) -> impl Iterator<Item = Access<'a>> {
    let owner = access.node.owner();
    let functions = ["getattr", "hasattr"].into_iter().flat_map(move |function| owner.named_within(function));
    let accesses = owner.named_within(name).chain(functions.filter_map(Node::call)).filter_map(Access::of);
    accesses.filter(move |other| {
        other.name == name && other.node.owner() == owner && other.object.text() == access.object.text()
    })
}

fn tries_both_spellings(access: Access) -> bool {
    let is_tried =
        |other: Access| other.is_by_string() || other.node.local_ancestors().any(|outer| outer.is(Kind::Except));
    let new_name = snake_case(access.name);
    let new: Vec<_> = neighbours(access, &new_name).collect();
    !new.is_empty() && new.into_iter().chain(neighbours(access, access.name)).any(is_tried)
}

fn looks_like_model<'a>(model: &Model<'a>, access: Access<'a>) -> bool {
    let reads_other_field = || {
        let is_telling = |field: &&str| *field != access.name && !["name", "type", "status", "id"].contains(field);
        let mut fields = sdk::models_with(access.name).flat_map(sdk::fields).filter(is_telling);
        fields.any(|field| neighbours(access, field).next().is_some())
    };
    let is_beside_sdk = || model.is_test(access.node) || model.imports_sdk(access.node);
    match rarity(access.name) {
        Rarity::Unique => true,
        Rarity::Shared => is_beside_sdk() || reads_other_field(),
        Rarity::Common => is_beside_sdk() && reads_other_field(),
    }
}

/// Does the function read, in either spelling, a field of this object that only the protocol's models have?
pub fn is_read_as_model(access: Access) -> Option<&'static str> {
    let is_read = |name: &str| neighbours(access, name).next().is_some();
    let fields = ["inputSchema", "isError", "structuredContent", "uriTemplate"];
    fields.into_iter().find(|field| is_read(field) || is_read(&snake_case(field)))
}

/// A subclass of a model that declares or validates a field under its old name.
fn check_subclasses(context: &Context) {
    let model = context.model;
    for class in model.all(Kind::Class).filter(|class| class.arguments().next().is_some()) {
        let bases = model.lineage(class).iter().filter_map(|base| base.path()).filter(|path| sdk::is_sdk_path(path));
        let fields: Vec<_> = bases.flat_map(|path| sdk::fields(sdk::type_of(path))).collect();
        let is_old_field = |name: &str| sdk::is_camel_field(name) && fields.contains(&name);
        let declared = class.body().filter(|statement| statement.is(Kind::Assign));
        for target in
            declared.filter_map(|field| field.child(Role::Target)).filter(|target| is_old_field(target.name()))
        {
            report_safe(context, target.name_location());
        }
        let named = class.body().flat_map(Node::decorators).flat_map(Node::arguments);
        for string in named.filter(|argument| argument.string().is_some_and(is_old_field)) {
            report_safe(context, string.name_location());
        }
    }
}

/// `case CallToolResult(isError=True)`.
fn check_patterns(context: &Context) {
    for keyword in context.model.all(Kind::PatternKeyword).filter(|keyword| sdk::is_camel_field(keyword.name())) {
        let mut classes = keyword.parent().callee().into_iter().flat_map(|class| context.model.paths(class));
        if classes.any(|path| sdk::is_model(sdk::type_of(path))) {
            report_safe(context, keyword.name_location());
        }
    }
}

/// pydantic takes field names, never aliases, in `update`, `include` and `exclude`.
fn check_field_names(context: &Context) {
    let model = context.model;
    let methods = ["model_copy", "model_dump", "model_dump_json"].into_iter().flat_map(|name| model.named(name));
    for (call, object) in methods.filter_map(|method| method.call().zip(method.object())) {
        let given = ["update", "include", "exclude"].into_iter().filter_map(|name| call.keyword(name)?.value());
        for key in given.flat_map(|names| keys(model, names)) {
            let name = key.string().unwrap_or(key.name());
            if sdk::is_camel_field(name) && is_model(context, object, name) {
                report_safe(context, key.name_location());
            }
        }
    }
}

fn is_model<'a>(context: &Context<'a, '_>, object: Node<'a>, field: &'a str) -> bool {
    match context.model.holder(object, field) {
        Holder::Sdk => true,
        Holder::Unknown => {
            context.origin.is_migrating()
                && rarity(field) != Rarity::Common
                && own_definition(context.model, field).is_none()
        }
        _ => false,
    }
}

/// The keys of a dictionary or set that is written in place, or built in a local variable.
fn keys<'a>(model: &Model<'a>, given: Node<'a>) -> Vec<Node<'a>> {
    let made = model.sole_value(given).unwrap_or(given);
    let written =
        made.children().filter(|part| part.is(Kind::Keyword) || matches!(part.role(), Role::Key | Role::Part));
    let reads = given.only(Kind::Name).into_iter().flat_map(Node::reads);
    written.chain(reads.filter_map(|read| read.parent_as(Role::Object)?.child(Role::Key))).collect()
}

/// `getattr(annotations, hint)`, where `hint` goes through a list of the old names.
fn check_computed_names(context: &Context) {
    let model = context.model;
    let functions = ["getattr", "hasattr", "setattr"].into_iter().flat_map(|function| model.named(function));
    for call in functions.filter_map(Node::call) {
        let Some((object, key)) = call.positional(0).zip(call.positional(1)) else { continue };
        let names = if key.is(Kind::Name) { model.possible_strings(key) } else { Vec::new() };
        let is_old = |name: &&str| sdk::is_camel_field(name) && !names.contains(&snake_case(name).as_str());
        if let Some(name) = names.iter().copied().filter(is_old).find(|name| is_model(context, object, name)) {
            let mut patch = context.patch();
            let to_snake = patch.import(call, "pydantic.alias_generators", "to_snake");
            patch.wrap(key, format!("{to_snake}("), ")");
            context.report(renamed(key.location(), name).fix(patch.safe()));
        }
    }
}
