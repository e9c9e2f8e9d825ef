//! `camel-case-field`: the fields of the protocol's models are attributes in snake_case.

use std::collections::BTreeMap;

use super::meta::is_of_request_meta;
use crate::finding::{Finding, Fix, Location, Safety, Severity};
use crate::python::model::{Access, Holder, Model};
use crate::python::rules::Context;
use crate::python::sdk::{self, snake_case};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

/// Many other APIs have these names too, so the name alone says little.
const COMMON: [&str; 15] = [
    "createMessage",
    "createdAt",
    "hasMore",
    "lastUpdatedAt",
    "maxTokens",
    "mimeType",
    "pollInterval",
    "requestId",
    "statusMessage",
    "stopReason",
    "stopSequences",
    "systemPrompt",
    "taskId",
    "toolChoice",
    "toolUseId",
];

pub fn check(context: &Context) {
    let model = context.model;
    let mut by_name: BTreeMap<&str, Vec<Access>> = BTreeMap::new();
    for access in model.accesses().filter(|access| sdk::is_camel_field(access.name)) {
        if !is_of_request_meta(model, access) && !tries_both_spellings(access) {
            by_name.entry(access.name).or_default().push(access);
        }
    }
    by_name.iter().for_each(|(name, accesses)| check_field(context, name, accesses));
    check_patterns(context);
    check_field_names(context);
    check_computed_names(context);
}

fn check_field<'a>(context: &Context<'a, '_>, name: &'a str, accesses: &[Access<'a>]) {
    let (model, is_migrating) = (context.model, context.origin.is_migrating());
    let (doubles, own): (Vec<_>, Vec<_>) =
        model.named(name).filter(|&it| model.is_definition(it)).partition(|&it| model.is_test(it));
    let held: Vec<_> = accesses.iter().map(|&access| (access, model.holder(access.object, name))).collect();
    let mut is_moving = false;
    for &(access, holder) in &held {
        let finding = renamed(access.name_location(), name);
        let rename = |safety| Fix::new(safety, [access.name_location().replace(snake_case(name))]);
        match (holder, own.first()) {
            _ if holder == Holder::Sdk
                || holder == Holder::Unknown && own.is_empty() && is_migrating && looks_like_model(model, access) =>
            {
                is_moving = true;
                report_access(context, access);
            }
            (Holder::Mixed, _) if is_migrating => context.report(
                finding.help("this may also be an object of your own: test which it is").fix(rename(Safety::Unsafe)),
            ),
            (Holder::Unknown, own) if is_migrating && model.imports_sdk(access.node) => {
                let is_likely = looks_like_model(model, access) && !COMMON.contains(&name);
                let severity = if is_likely { Severity::Error } else { Severity::Warning };
                let help = format!("if this object comes from the SDK, write `{}`", snake_case(name));
                let finding = Finding { severity, ..finding }.help(help).fix(rename(Safety::Unsafe));
                let label = |it: Finding, own: &Node| it.label(own.name_location(), "the project has this name too");
                context.report(own.into_iter().fold(finding, label));
            }
            _ => {}
        }
    }
    // A double stands in for a model only if the code that it is given to is about to read the new name.
    if is_migrating && own.is_empty() && is_moving {
        held.iter().filter(|(_, holder)| *holder == Holder::Double).for_each(|&(it, _)| report_access(context, it));
        doubles.iter().filter(|it| !it.is(Kind::Attribute)).for_each(|it| report_safe(context, it.name_location()));
    }
}

/// A test for the attribute moves with its uses, since half of them renamed looks like code that tries both spellings.
fn report_access(context: &Context, access: Access) {
    let fellows: Vec<_> = neighbours(access, access.name).collect();
    let together = if fellows.iter().any(|it| it.is_by_string()) { fellows } else { Vec::new() };
    let edits = together.into_iter().chain([access]).map(|it| it.name_location().replace(snake_case(it.name)));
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

/// The other uses of attributes of the same expression, in the same function.
fn neighbours<'a>(access: Access<'a>, name: &str) -> impl Iterator<Item = Access<'a>> {
    let owner = access.node.owner();
    let calls = ["getattr", "hasattr"].into_iter().flat_map(move |it| owner.named_within(it)).filter_map(Node::call);
    let accesses = owner.named_within(name).chain(calls).filter_map(Access::of);
    accesses.filter(move |other| {
        other.name == name && other.node.owner() == owner && other.object.text() == access.object.text()
    })
}

fn tries_both_spellings(access: Access) -> bool {
    let is_tried = |it: Access| it.is_by_string() || it.node.local_ancestors().any(|it| it.is(Kind::Except));
    let new_name = snake_case(access.name);
    let new: Vec<_> = neighbours(access, &new_name).collect();
    !new.is_empty() && new.into_iter().chain(neighbours(access, access.name)).any(is_tried)
}

fn looks_like_model<'a>(model: &Model<'a>, access: Access<'a>) -> bool {
    let is_telling = |field: &&str| *field != access.name && !["name", "type", "status", "id"].contains(field);
    let has_fellow_field = || {
        let mut fellows = sdk::models_with(access.name).flat_map(sdk::fields).filter(is_telling);
        fellows.any(|field| neighbours(access, field).next().is_some())
    };
    let is_near_sdk = || model.is_test(access.node) || model.imports_sdk(access.node);
    !COMMON.contains(&access.name) || is_near_sdk() && (access.name == "mimeType" || has_fellow_field())
}

/// `case CallToolResult(isError=True)`.
fn check_patterns(context: &Context) {
    for keyword in context.model.all(Kind::PatternKeyword).filter(|it| sdk::is_camel_field(it.name())) {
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
        for key in given.flat_map(|it| keys(model, it)) {
            let Some(name) = key.string().or(Some(key.name())).filter(|name| sdk::is_camel_field(name)) else {
                continue;
            };
            if is_model_for_sure(context, object, name) {
                report_safe(context, key.name_location());
            }
        }
    }
}

fn is_model_for_sure<'a>(context: &Context<'a, '_>, object: Node<'a>, name: &'a str) -> bool {
    let model = context.model;
    let is_own = || model.named(name).any(|it| model.is_definition(it) && !model.is_test(it));
    match model.holder(object, name) {
        Holder::Sdk => true,
        Holder::Unknown => context.origin.is_migrating() && !COMMON.contains(&name) && !is_own(),
        _ => false,
    }
}

/// The keys of a dictionary or set that is written in place, or built in a local variable.
fn keys<'a>(model: &Model<'a>, given: Node<'a>) -> Vec<Node<'a>> {
    let made = model.sole_value(given).unwrap_or(given);
    let stores = given.only(Kind::Name).into_iter().flat_map(Node::reads).filter_map(|it| it.parent_as(Role::Object));
    let written = made.children().filter(|it| it.is(Kind::Keyword) || matches!(it.role(), Role::Key | Role::Part));
    written.chain(stores.filter_map(|store| store.child(Role::Key))).collect()
}

/// `getattr(annotations, hint)`, where `hint` goes through a list of the old names.
fn check_computed_names(context: &Context) {
    let model = context.model;
    for call in ["getattr", "hasattr", "setattr"].into_iter().flat_map(|it| model.named(it)).filter_map(Node::call) {
        let (Some(object), Some(key)) = (call.positional(0), call.positional(1).and_then(|it| it.only(Kind::Name)))
        else {
            continue;
        };
        let names = model.possible_strings(key);
        let is_old = |name: &&str| sdk::is_camel_field(name) && !names.contains(&snake_case(name).as_str());
        if let Some(name) = names.iter().copied().filter(is_old).find(|it| is_model_for_sure(context, object, it)) {
            let mut patch = context.patch();
            let to_snake = patch.import(call, "pydantic.alias_generators", "to_snake");
            patch.wrap(key, format!("{to_snake}("), ")");
            context.report(renamed(key.location(), name).fix(patch.safe()));
        }
    }
}
