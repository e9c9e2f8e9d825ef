//! `root-model`: a message of 2.x is not wrapped, so it has no `root`.

use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{Access, Holder, Model, Value};
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

/// What is read from the inside of a wrapper, and seldom from any other `root`.
const INNER_FIELDS: [&str; 13] = [
    "completion",
    "content",
    "contents",
    "isError",
    "is_error",
    "messages",
    "method",
    "params",
    "prompts",
    "resourceTemplates",
    "resources",
    "structuredContent",
    "tools",
];

pub fn check(context: &Context) {
    let model = context.model;
    let by_string = ["getattr", "hasattr"].into_iter().flat_map(|name| model.named(name)).filter_map(Node::call);
    let accesses = model.named("root").chain(by_string).filter_map(Access::of).filter(|access| access.name == "root");
    for access in accesses.filter(|&access| is_of_wrapper(context, access)) {
        let (help, fix) = match access.node.callee_name() {
            "" if is_tested(access) => continue,
            "" => ("remove `.root`", remove_attribute(access)),
            _ if has_fallback(model, access) => continue,
            "getattr" => ("use the message itself", Some(replace_getattr(access))),
            _ => ("this test never holds; use the message itself", remove_hasattr(access)),
        };
        let message = "mcp 2 gives the message itself, which has no `root`";
        context.report(Finding::error(Rule::RootModel, access.name_location(), message).help(help).fix(fix));
    }
}

fn remove_attribute(access: Access) -> Option<Fix> {
    let file = access.node.file;
    let dot = file.text()[..access.name_location().range.start].rfind('.').filter(|_| !access.node.is_stored())?;
    Some(Fix::safe([file.source.at(dot..access.node.end()).delete()]))
}

/// An exception, which a handler gets too, gave the default and now gives itself. A test of the class tells no difference.
fn replace_getattr(access: Access) -> Fix {
    let first_use = with_copies(access.node).next().unwrap_or(access.node);
    let is_class_tested = first_use.parent().callee_name() == "isinstance" || first_use.parent().is(Kind::Match);
    let safety = if is_class_tested && access.object.is_atom() { Safety::Safe } else { Safety::Unsafe };
    Fix::new(safety, [access.node.location().replace(access.object.text())])
}

/// From `hasattr(message, "root") and isinstance(message.root, ...)`. The next pass removes the other `root`.
fn remove_hasattr(access: Access) -> Option<Fix> {
    let next = access.node.next_sibling().filter(|next| next.callee_name() == "isinstance")?;
    let between = &access.node.file.text()[access.node.end()..next.start()];
    (between.trim() == "and")
        .then(|| Fix::safe([access.node.file.source.at(access.node.start()..next.start()).delete()]))
}

fn is_of_wrapper<'a>(context: &Context<'a, '_>, access: Access<'a>) -> bool {
    let model = context.model;
    if model.values(access.object).iter().any(|value| matches!(value, Value::Instance(made) if sdk::is_model(made.of)))
    {
        return true;
    }
    if !model.imports_sdk(access.node) {
        return false;
    }
    // What a transport's stream gives is a `SessionMessage`.
    let written = model.sole_value(access.object).unwrap_or(access.object);
    let is_in_envelope = context.origin.is_migrating() && written.is(Kind::Attribute) && written.name() == "message";
    let is_evidence = |read| is_tested_for_model(model, read) || context.origin.is_migrating() && has_inner_field(read);
    match model.holder(access.object, "root") {
        Holder::Unknown => is_in_envelope || roots_of(access).flat_map(with_copies).any(is_evidence),
        Holder::Double => is_in_envelope,
        _ => false,
    }
}

/// Every read of `root` from the same expression, in the same function.
fn roots_of(access: Access<'_>) -> impl Iterator<Item = Node<'_>> {
    let accesses = access.node.owner().executed().filter_map(Access::of);
    accesses
        .filter(move |other| other.name == "root" && other.object.text() == access.object.text())
        .map(|other| other.node)
}

/// The reads of the variable that gets a value, and then the value itself.
fn with_copies(value: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let variable = value.assigned_to().and_then(|target| target.only(Kind::Name));
    variable.into_iter().flat_map(Node::reads).chain([value])
}

fn has_inner_field(read: Node) -> bool {
    read.attribute().is_some_and(|attribute| INNER_FIELDS.contains(&attribute.name()))
}

/// Is this tested, by `isinstance` or `match`, for being one of the SDK's messages?
fn is_tested_for_model<'a>(model: &Model<'a>, read: Node<'a>) -> bool {
    let names_message = |classes: Node<'a>| {
        let mut types = classes.descendants().flat_map(|class| model.paths(class)).map(sdk::type_of);
        types.any(|of| sdk::is_model(of) && !sdk::is_wrapper(of))
    };
    let user = read.parent();
    let mut patterns =
        user.only(Kind::Match).into_iter().flat_map(Node::descendants).filter(|part| part.is(Kind::Pattern));
    user.callee_name() == "isinstance" && read.next_sibling().is_some_and(names_message)
        || patterns.any(|pattern| pattern.callee().is_some_and(names_message))
}

/// Is this `root` read only after `hasattr` has found it? That test is reported in its place.
fn is_tested(access: Access) -> bool {
    let tests = access
        .node
        .local_ancestors()
        .filter_map(|outer| outer.child(Role::Test).or(outer.only(Kind::BooleanOperation)));
    tests.flat_map(Node::descendants).filter_map(Access::of).any(|test| test.is_by_string() && test.name == "root")
}

/// Code that goes on with the object itself when it has no `root` suits both generations.
fn has_fallback<'a>(model: &Model<'a>, access: Access<'a>) -> bool {
    let stands_in = |object: Node<'a>| {
        let user = object.parent();
        object.is_stored() && object.assigned().is_some_and(|value| roots_of(access).any(|root| value.contains(root)))
            || matches!(user.kind(), Kind::Assign | Kind::Return) && object.role() == Role::Value
            || matches!(user.kind(), Kind::BooleanOperation | Kind::Conditional) && object.start() > access.node.start()
            || user.is(Kind::Conditional) && object.role() == Role::Body
            || user.positional(2) == Some(object)
            || has_inner_field(object)
            || is_tested_for_model(model, object)
    };
    access.node.owner().executed().filter(|node| node.text() == access.object.text()).any(stands_in)
}
