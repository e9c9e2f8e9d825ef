//! `uri-type`: the `uri` of a resource is a `str`, where it was pydantic's `AnyUrl`.

use super::resources::CLASSES;
use crate::finding::{Finding, Fix};
use crate::python::model::{Access, HandlerKind, Model, Value};
use crate::python::rules::Context;
use crate::python::sdk::{self, Given, Type};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const URL_ATTRIBUTES: [&str; 10] =
    ["fragment", "host", "password", "path", "port", "query", "query_params", "scheme", "unicode_string", "username"];
const TAKE_A_URI: [&str; 3] = ["read_resource", "subscribe_resource", "unsubscribe_resource"];

pub fn check(context: &Context) {
    let model = context.model;
    for given in given_uris(model).into_iter().filter(|&given| is_url(model, given, 4)) {
        report_url(context, given, "mcp 2 takes this URI as a `str`, and refuses a URL object");
    }
    for access in URL_ATTRIBUTES.into_iter().flat_map(|name| model.named(name)).filter_map(Access::of) {
        if is_sdk_uri(model, access.object) {
            let mut patch = context.patch();
            let class = patch.import(access.node, "pydantic", "AnyUrl");
            patch.wrap(access.object, format!("{class}("), ")");
            let message = format!("this URI is a `str` in mcp 2, with no `{}`", access.name);
            let finding = Finding::error(Rule::UriType, access.name_location(), message);
            context.report(finding.help("parse it with `AnyUrl(...)`").fix(patch.safe()));
        }
    }
    check_keys(context);
    for comparison in
        model.all(Kind::Compare).filter(|comparison| ["uri", "Url"].iter().any(|word| comparison.text().contains(word)))
    {
        let sides = comparison.children();
        let holds_uris = |side| {
            model
                .values(side)
                .iter()
                .flat_map(|&whole| model.held(whole))
                .any(|element| model.instances(element).iter().any(|instance| instance.of == Type::Uri))
        };
        let is_equality = ["==", "!="].contains(&comparison.operator());
        if sides.clone().any(|side| if is_equality { is_sdk_uri(model, side) } else { holds_uris(side) }) {
            for side in sides.filter(|&side| !is_sdk_uri(model, side) && is_url(model, side, 4)) {
                report_url(context, side, "the other side is a `str` in mcp 2, which never equals a URL object");
            }
        }
    }
}

/// A URL object that is looked up in a dictionary whose keys are the URIs of models.
fn check_keys(context: &Context) {
    let model = context.model;
    let uris = model.named("uri").filter(|&key| key.role() == Role::Key && is_sdk_uri(model, key));
    let (stores, displays): (Vec<_>, Vec<_>) = uris.partition(|key| key.parent().is(Kind::Subscript));
    let stored_in = model
        .values_of(stores.into_iter().map(Node::parent).filter(|store| store.is_stored()).filter_map(Node::object));
    let mut tables: Vec<_> =
        displays.into_iter().map(Node::parent).chain(stored_in.into_iter().filter_map(Value::origin)).collect();
    tables.sort_unstable();
    tables.dedup();
    if tables.is_empty() {
        return;
    }
    let subscripts =
        model.all(Kind::Subscript).filter_map(|subscript| subscript.object().zip(subscript.child(Role::Key)));
    let gets = model.named("get").filter_map(|method| method.object().zip(method.call()?.positional(0)));
    let tests = model
        .all(Kind::Compare)
        .filter(|test| test.operator().ends_with("in"))
        .filter_map(|test| test.children().last().zip(test.children().next()));
    for (table, key) in subscripts.chain(gets).chain(tests) {
        if model.values(table).iter().any(|value| value.origin().is_some_and(|made| tables.contains(&made)))
            && !is_sdk_uri(model, key)
            && is_url(model, key, 4)
        {
            report_url(context, key, "the keys are of type `str` in mcp 2, and a URL object finds none");
        }
    }
}

/// 1.x sent a URI as `AnyUrl` spells it.
pub fn check_spellings(context: &Context) {
    for given in given_uris(context.model) {
        let Some((scheme, rest)) = given.string().and_then(|text| text.split_once("://")) else { continue };
        let is_bare_host = ["http", "https"].contains(&scheme) && !rest.contains(['/', '?', '#']);
        if is_bare_host || rest.split_once('/').is_some_and(|(_, path)| path.contains(' ')) {
            let spelled = format!("{scheme}://{}{}", rest.replace(' ', "%20"), if is_bare_host { "/" } else { "" });
            let message = format!("mcp 1 sent this URI as `{spelled}`, and mcp 2 sends it as it is written");
            let finding = Finding::error(Rule::UriType, given.location(), message).help("write it as it was sent");
            context.report(finding.fix(Fix::safe([given.name_location().replace(spelled)])));
        }
    }
}

fn given_uris<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let takes_str = |made: Type| {
        sdk::member_types(made, "uri") == Some(&[Given::One(Type::Uri)])
            || made == Type::ServerResource
            || CLASSES.iter().any(|(class, _)| *class == made)
    };
    let keywords = model.named("uri").filter(|node| node.is(Kind::Keyword));
    let fields =
        keywords.filter(|keyword| model.constructed(keyword.parent()).is_some_and(takes_str)).filter_map(Node::value);
    let calls = [Type::ClientSession, Type::Client]
        .into_iter()
        .flat_map(|of| TAKE_A_URI.map(|method| model.method_calls(of, method)));
    let mut given: Vec<_> = fields.chain(calls.flatten().filter_map(|call| call.argument("uri", 0))).collect();
    given.sort_unstable();
    given.dedup();
    given
}

fn is_sdk_uri<'a>(model: &Model<'a>, node: Node<'a>) -> bool {
    model.has_type(node, Type::Uri)
}

/// The support module gives a low-level handler an `AnyUrl`, as 1.x did, whatever its annotation says.
fn is_url<'a>(model: &Model<'a>, node: Node<'a>, depth: usize) -> bool {
    let is_given_url = |parameter: Node<'a>| {
        let takes_url = |kind| matches!(kind, HandlerKind::LowLevel(name) if TAKE_A_URI.contains(&name));
        let mut handlers = model.handlers_of(parameter.scope()).iter();
        handlers.any(|handler| takes_url(handler.kind) && TAKE_A_URI.contains(&handler.registration.callee_name()))
            || depth > 0 && model.passed(parameter).into_iter().any(|argument| is_url(model, argument, depth - 1))
    };
    let bindings = node.only(Kind::Name).map(Node::reaching).unwrap_or_default();
    model.types(node).iter().any(|instance| {
        instance.of.external_path().is_some_and(|path| path.starts_with("pydantic") && path.ends_with("Url"))
    }) || bindings.into_iter().filter(|binding| binding.is(Kind::Parameter)).any(is_given_url)
}

fn report_url<'a>(context: &Context<'a, '_>, url: Node<'a>, message: &str) {
    let mut patch = context.patch();
    match url.positional(0).filter(|text| url.callee_name() == "AnyUrl" && text.string().is_some_and(is_normal)) {
        Some(text) => patch.replace(url, text.text()),
        None => patch.wrap(url, "str(", ")"),
    }
    context.report(Finding::error(Rule::UriType, url.location(), message).help("pass `str(...)`").fix(patch.safe()));
}

/// Would `AnyUrl` surely leave this as it is?
fn is_normal(uri: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_lowercase() || letter.is_ascii_digit() || "/._-".contains(letter);
    uri.split_once("://").is_some_and(|(scheme, rest)| {
        let is_special = ["http", "https", "ws", "wss", "ftp", "file"].contains(&scheme);
        let is_simple = scheme.chars().chain(rest.chars()).all(is_plain) && !rest.contains("/.");
        is_simple && (!is_special || scheme == "file" && rest.starts_with('/') && !rest.starts_with("//"))
    })
}
