//! `http-client`: `streamablehttp_client` is gone, and its successor yields two items, not three.

use super::helpers::{self, Entry, Helper, entry};
use super::http_wrapper;
use super::httpx::import_httpx2;
use super::timeouts::is_timedelta;
use crate::finding::{Finding, Fix};
use crate::python::patch::{List, Patch, free_name};
use crate::python::planner::Behaviour;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role, conditions};
use crate::rule::Rule;

const NEW: &str = "streamable_http_client";

pub fn check(context: &Context) {
    let finding = |location| {
        Finding::error(Rule::HttpClient, location, "mcp 2 has no `streamablehttp_client`")
            .help("use `streamable_http_client`, and give headers, timeouts and `auth` to an `httpx2.AsyncClient`")
    };
    helpers::replace(
        context,
        &Helper {
            name: "streamablehttp_client",
            behaviour: Behaviour::HttpClient,
            finding,
            rewrite,
            define: http_wrapper::define,
        },
    );
    if context.model.named(NEW).next().is_some() {
        check_unpacking(context);
    }
}

/// The third item is left to `check_unpacking`, on the next pass.
fn rewrite<'a>(patch: &mut Patch<'a, '_>, call: Node<'a>) -> Option<()> {
    let entry = entry(call)?;
    let target = match entry {
        Entry::With(item) => item.child(Role::Target),
        Entry::Stack(enter) => enter.with_await().assigned_to(),
    };
    let is_plain = !call.has_unpacked_arguments() && call.arguments().count() <= 2;
    if !is_plain || call.keyword("httpx_client_factory").is_some() || target.is_some_and(may_use_third) {
        return None;
    }
    let options = [call.argument("headers", 1), call.keyword("auth").and_then(Node::value)];
    let timeouts = ["timeout", "sse_read_timeout"].map(|name| call.keyword(name).and_then(Node::value));
    let (mut list, callee) = (List::of(call), call.callee()?);
    if options.iter().chain(&timeouts).any(Option::is_some) {
        let [usual, read] = [seconds(patch, timeouts[0], "30")?, seconds(patch, timeouts[1], "300")?];
        let httpx2 = import_httpx2(patch, call);
        let named = ["headers", "auth"].into_iter().zip(options);
        let given: String = named.filter_map(|(name, value)| Some(format!("{name}={}, ", value?.text()))).collect();
        let timeout = format!("timeout={httpx2}.Timeout({usual}, read={read})");
        let client = format!("{httpx2}.AsyncClient({given}{timeout}, follow_redirects=True)");
        let name = free_name(call, "http_client");
        enter_first(patch, entry, &client, &name)?;
        for value in options.into_iter().chain(timeouts).flatten() {
            list.remove(value.parent().only(Kind::Keyword).unwrap_or(value));
        }
        patch.add(list.push(format!("http_client={name}")).edit());
    }
    let spelled = patch.import(call, "mcp.client.streamable_http", NEW);
    patch.replace(callee, spelled);
    Some(())
}

/// Enters another context manager just before the transport, in the same way.
fn enter_first<'a>(patch: &mut Patch<'a, '_>, transport: Entry<'a>, manager: &str, name: &str) -> Option<()> {
    match transport {
        Entry::With(item) => patch.add(item.location().insert_before(format!("{manager} as {name}, "))),
        Entry::Stack(enter) => {
            let statement = enter.statement();
            let is_always_run = enter.with_await().parent() == statement && !statement.is(Kind::If);
            let code = format!("{name} = await {}({manager})", enter.callee()?.text());
            is_always_run.then(|| patch.insert_before(statement, &code))??;
        }
    }
    Some(())
}

/// `None` if it may be either a number or a `timedelta`.
fn seconds<'a>(patch: &Patch<'a, '_>, given: Option<Node<'a>>, default: &str) -> Option<String> {
    let Some(given) = given else { return Some(default.to_owned()) };
    if given.is(Kind::Call) && is_timedelta(patch.model, given) {
        return Some(super::timeouts::in_seconds(given));
    }
    let has_timedeltas = patch.model.named("timedelta").next().is_some();
    (patch.model.constant(given).is_some() || !has_timedeltas).then(|| given.text().to_owned())
}

fn is_sequence(node: Node) -> bool {
    matches!(node.kind(), Kind::Tuple | Kind::List)
}

fn may_use_third(target: Node) -> bool {
    if is_sequence(target) {
        return target.children().skip(2).any(|third| !is_unused(third.value().unwrap_or(third)));
    }
    let is_harmless = |read: Node| match read.assigned_to().filter(|&unpacked| is_sequence(unpacked)) {
        Some(unpacked) => !may_use_third(unpacked),
        None => {
            let index = read.parent_as(Role::Object).and_then(|subscript| subscript.child(Role::Key));
            index.is_some_and(|index| ["0", "1", ":2"].contains(&index.text()))
        }
    };
    !target.is(Kind::Name) || !target.reads().all(is_harmless)
}

fn is_unused(target: Node) -> bool {
    target.is(Kind::Name) && (target.name() == "_" || target.reads().next().is_none())
}

fn check_unpacking(context: &Context) {
    let model = context.model;
    // A test's stand-in for the transport may still give three.
    let is_patched = model.all(Kind::String).filter_map(Node::string).any(|path| path.rsplit('.').next() == Some(NEW));
    for target in model.all(Kind::Tuple).chain(model.all(Kind::List)).filter(|node| node.role() == Role::Target) {
        let [_, second, third] = target.children().collect::<Vec<_>>()[..] else { continue };
        let is_transport =
            target.parent().value().is_some_and(|value| model.has_type(value, Type::StreamableHttpClient));
        if is_transport && target.children().all(|part| !part.is(Kind::Starred)) && !is_chosen_by_length(target) {
            let edit = if is_patched {
                third.location().replace("*_")
            } else {
                target.file.source.at(second.end()..third.end()).delete()
            };
            context.report(no_third(third).fix(is_unused(third).then(|| Fix::safe([edit]))));
        }
    }
    let takes_third = |subscript: &Node| subscript.child(Role::Key).is_some_and(|index| index.text() == "2");
    for subscript in model.all(Kind::Subscript).filter(takes_third) {
        let is_transport =
            subscript.object().is_some_and(|streams| model.has_type(streams, Type::StreamableHttpClient));
        if is_transport && !is_chosen_by_length(subscript) {
            context.report(no_third(subscript));
        }
    }
}

fn is_chosen_by_length(node: Node) -> bool {
    conditions(node).iter().any(|(test, _)| test.named_within("len").next().is_some())
}

fn no_third(node: Node) -> Finding {
    Finding::error(Rule::HttpClient, node.location(), "`streamable_http_client` yields only the two streams in mcp 2")
        .help("drop the third item; an `httpx2` event hook can read a legacy server's `Mcp-Session-Id` header")
}
