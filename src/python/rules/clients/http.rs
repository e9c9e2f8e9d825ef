//! `http-client`: `streamablehttp_client` is gone, and its successor yields two items, not three.

use super::helpers::{self, Entry, entry};
use super::timeouts::is_timedelta;
use crate::finding::{Finding, Fix};
use crate::python::patch::{List, Patch, free_name, indent_unit};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::support::Part;
use crate::python::syntax::{Kind, Node, Role, conditions};
use crate::rule::Rule;

const NEW: &str = "streamable_http_client";

pub fn check(context: &Context) {
    let finding = |location| {
        Finding::error(Rule::HttpClient, location, "mcp 2 has no `streamablehttp_client`")
            .help("use `streamable_http_client`, and give headers, timeouts and `auth` to an `httpx2.AsyncClient`")
    };
    helpers::replace(context, Part::HttpClient, finding, rewrite);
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
        let httpx2 = patch.import_module(call, "httpx2");
        let given = ["headers", "auth"]
            .into_iter()
            .zip(options)
            .filter_map(|(name, it)| Some(format!("{name}={}", it?.text())));
        let fixed = [format!("timeout={httpx2}.Timeout({usual}, read={read})"), "follow_redirects=True".to_owned()];
        let (outer, unit) = (call.indentation(), indent_unit(call));
        let lines: String = given.chain(fixed).map(|option| format!("\n{outer}{unit}{option},")).collect();
        let (client, name) = (format!("{httpx2}.AsyncClient({lines}\n{outer})"), free_name(call, "http_client"));
        match entry {
            Entry::With(item) => {
                let starts_line = item.file.source.line_at(item.start()).start + outer.len() == item.start();
                let gap = if starts_line { format!("\n{outer}") } else { " ".to_owned() };
                patch.add(item.location().insert_before(format!("{client} as {name},{gap}")));
            }
            Entry::Stack(enter) => {
                let statement = enter.statement();
                let is_always_run = enter.with_await().parent() == statement && !statement.is(Kind::If);
                let client = client.replace(&format!("\n{outer}"), "\n");
                let code = format!("{name} = await {}({client})", enter.callee()?.text());
                is_always_run.then(|| patch.insert_before(statement, &code))??;
            }
        }
        for value in options.into_iter().chain(timeouts).flatten() {
            list.remove(value.parent().only(Kind::Keyword).unwrap_or(value));
        }
        patch.add(list.push(format!("http_client={name}")).edit());
    }
    let spelled = patch.import(call, "mcp.client.streamable_http", NEW);
    patch.replace(callee, spelled);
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
    let is_harmless = |read: Node| match read.assigned_to().filter(|it| is_sequence(*it)) {
        Some(unpacked) => !may_use_third(unpacked),
        None => read
            .parent_as(Role::Object)
            .and_then(|it| it.child(Role::Key))
            .is_some_and(|it| ["0", "1", ":2"].contains(&it.text())),
    };
    !target.is(Kind::Name) || !target.reads().all(is_harmless)
}

fn is_unused(target: Node) -> bool {
    target.is(Kind::Name) && (target.name() == "_" || target.reads().next().is_none())
}

fn check_unpacking(context: &Context) {
    let model = context.model;
    // A test's stand-in for the transport may still give three.
    let is_patched = model.all(Kind::String).filter_map(Node::string).any(|it| it.rsplit('.').next() == Some(NEW));
    for target in model.all(Kind::Tuple).chain(model.all(Kind::List)).filter(|it| it.role() == Role::Target) {
        let [_, second, third] = target.children().collect::<Vec<_>>()[..] else { continue };
        let is_transport = target.parent().value().is_some_and(|it| model.has_type(it, Type::StreamableHttpClient));
        if is_transport && target.children().all(|it| !it.is(Kind::Starred)) && !is_chosen_by_length(target) {
            let edit = if is_patched {
                third.location().replace("*_")
            } else {
                target.file.source.at(second.end()..third.end()).delete()
            };
            context.report(no_third(third).fix(is_unused(third).then(|| Fix::safe([edit]))));
        }
    }
    for subscript in model.all(Kind::Subscript).filter(|it| it.child(Role::Key).is_some_and(|it| it.text() == "2")) {
        if subscript.object().is_some_and(|it| model.has_type(it, Type::StreamableHttpClient))
            && !is_chosen_by_length(subscript)
        {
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
