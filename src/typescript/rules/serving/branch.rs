//! Writes the branch that takes 2026-07-28 requests out of a route, and leaves the rest of it to older clients.

use super::route::Fork;
use crate::protocol::VERSION;
use crate::tree::layout::indented;
use crate::typescript::model::{Model, Sdk, Value};
use crate::typescript::patch::{Helper, Patch, free_name, moved_text};
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

const REFUSES_HOST: Helper =
    Helper { name: "refusesHost", code: include_str!("../../../../rules/typescript/helpers/refusesHost.ts") };
const HOST_OPTIONS: [&str; 3] = ["enableDnsRebindingProtection", "allowedHosts", "allowedOrigins"];

/// Where the branch gets its server.
pub enum Server<'a> {
    /// A function that makes one, and the statement above which a handler for all requests can stand.
    Factory(String, Node<'a>),
    /// An expression in the route.
    Built(String),
}

pub fn is_web<'a>(model: &Model<'a>, transport: Node<'a>) -> bool {
    model.is(transport, Sdk::WebTransport)
}

/// The parts of a transport's options that are, or may be, about `Host` and `Origin`.
pub fn host_options<'a>(model: &Model<'a>, transport: Node<'a>) -> Vec<Node<'a>> {
    let Some(options) = transport.argument(0) else { return Vec::new() };
    let may_hold = |object: Node<'a>| {
        model.values(object).is_empty()
            || model.objects(object).any(|literal| HOST_OPTIONS.iter().any(|key| literal.property(key).is_some()))
    };
    let is_about_host = |part: &Node<'a>| match part.only(Kind::SpreadElement).and_then(Node::first_child) {
        Some(spread) => may_hold(spread),
        None => HOST_OPTIONS.contains(&part.name()),
    };
    if options.is(Kind::ObjectExpression) {
        options.children().filter(is_about_host).collect()
    } else {
        Vec::from_iter(may_hold(options).then_some(options))
    }
}

/// `handleName` for Node.js, and an object with `fetch` for the web's requests.
pub fn handler<'a>(patch: &mut Patch<'_, 'a>, transport: Node<'a>, factory: &str, is_modern_only: bool) -> String {
    let options =
        if is_modern_only { transport.file.style().restyled(", { legacy: \"reject\" }") } else { String::new() };
    let handler = format!("{}({factory}{options})", patch.import(transport, sdk::SERVER, "createMcpHandler"));
    if is_web(patch.model, transport) {
        handler
    } else {
        format!("{}({handler})", patch.import(transport, sdk::NODE, "toNodeHandler"))
    }
}

pub fn write<'a>(
    patch: &mut Patch<'_, 'a>,
    transport: Node<'a>,
    handle: Node<'a>,
    fork: &Fork<'a>,
    server: Server<'a>,
) -> Option<()> {
    let (place, file, style) = (fork.place, handle.file, handle.file.style());
    let is_at_hand =
        |name: Node<'a>| name.is_visible_at(place) && (name.owner() != place.owner() || name.start() < place.start());
    if !handle.arguments().flat_map(Node::free_names).all(is_at_hand)
        || !place.starts_line()
        || !transport.is_in_file_of(handle)
    {
        return None;
    }
    make_async(patch, place.owner())?;
    let (end, unit) = (style.semicolon, style.indent.as_str());
    let name = match server {
        Server::Factory(..) => patch.new_name(file, &["handleModern"]),
        Server::Built(_) => free_name(file, "handleModern"),
    };
    let own_handler = match server {
        Server::Factory(factory, above) => {
            let declaration = format!("const {name} = {}{end}\n", handler(patch, transport, &factory, true));
            patch.insert_above(above, &declaration);
            None
        }
        Server::Built(server) => {
            Some(format!("const {name} = {}{end}", handler(patch, transport, &format!("() => {server}"), true)))
        }
    };
    let is_legacy = patch.import(handle, sdk::SERVER, "isLegacyRequest");
    let mut arguments = Vec::from_iter(handle.arguments().map(|argument| argument.text().to_owned()));
    let mut head = vec![format!("// {VERSION} clients need no session and no handshake.")];
    let mut first = Vec::new();
    let last = if is_web(patch.model, transport) {
        let is_returned = matches!(handle.wrapped().parent().kind(), Kind::ReturnStatement);
        let body = handle.argument(1).and_then(|options| options.property("parsedBody")?.value());
        let body = body.map_or(String::new(), |body| format!(", {}", body.text()));
        (is_returned && host_options(patch.model, transport).is_empty()).then_some(())?;
        head.push(format!("if (!(await {is_legacy}({}{body}))) {{", arguments.first()?));
        vec![format!("return {name}.fetch({}){end}", arguments.join(", "))]
    } else {
        let (request, response) = (arguments.first()?.clone(), arguments.get(1)?.clone());
        let (to_web, web, flag) =
            (patch.import(handle, sdk::NODE, "toWebRequest"), free_name(file, "request"), free_name(file, "isLegacy"));
        let body = parsed_body(patch.model, handle)
            .map_or_else(|| free_name(file, "parsedBody"), |body| body.text().to_owned());
        if parsed_body(patch.model, handle).is_none() {
            let annotation = if file.is_typescript { ": unknown" } else { "" };
            head.push(format!("const {body}{annotation} = await {to_web}({request})\n{unit}.then(({web}) => {web}.json())\n{unit}.catch(() => null){end}"));
            pass_body_on(patch, place, &body);
        }
        // A request that cannot even be converted is left to the old transport, which answers it.
        head.push(format!("const {flag} = await {to_web}({request}, {body})\n{unit}.then(({web}) => {is_legacy}({web}, {body}))\n{unit}.catch(() => true){end}"));
        head.push(format!("if (!{flag}) {{"));
        if let Some(check) = host_check(patch, transport, &mut head, is_at_hand)? {
            first.push(format!(
                "if ({}({request}, {response}, {check})) return{end}",
                patch.helper(handle, REFUSES_HOST)
            ));
        }
        arguments = vec![request, response, body];
        vec![format!("await {name}({}){end}", arguments.join(", ")), format!("return{end}")]
    };
    let (outer, inner) = (place.indentation(), format!("{}{unit}", place.indentation()));
    let copies = fork.copied.iter().map(|step| format!("{inner}{}\n", moved_text(*step, step.range(), &inner)));
    let own = |lines: Vec<String>| lines.iter().map(|line| indented(line, &inner)).collect::<String>();
    let body = own(first) + &copies.collect::<String>() + &own(own_handler.into_iter().chain(last).collect());
    let start = place.start_with_comments();
    patch.replace_range(
        file,
        start..start,
        format!("{}{body}{outer}}}\n\n{outer}", indented(&head.join("\n"), outer).trim_start()),
    );
    Some(())
}

pub fn make_async(patch: &mut Patch, function: Node) -> Option<()> {
    if !function.is_async() {
        let is_callback = function.passed_to().is_some() && function.annotation().is_none();
        is_callback.then(|| patch.insert_before(function, "async "))?;
    }
    Some(())
}

/// Express leaves `req.body` undefined, and the stream unread, unless it is given a parser.
fn parsed_body<'a>(model: &Model<'a>, handle: Node<'a>) -> Option<Node<'a>> {
    let is_parser = |member: Node<'a>| {
        member.object().is_some_and(|object| {
            model.values(object).iter().any(|value| matches!(value, Value::Package(_) | Value::Foreign(_)))
        })
    };
    let has_parser = model.members("json").any(is_parser)
        || model.sdk_calls("createMcpExpressApp").next().is_some()
        || model.imports().flat_map(|import| import.items()).any(|item| matches!(item.name(), "json" | "NestFactory"));
    let uses_express = handle.file.imports().any(|import| import.module() == "express" && !import.is_type_only());
    handle.argument(2).filter(|body| has_parser || !uses_express || !body.is_member())
}

/// The body can be read once, so the old transport gets it too.
fn pass_body_on(patch: &mut Patch, place: Node, body: &str) {
    let later =
        place.parent().executed().filter(|call| call.start() >= place.start() && call.callee_name() == "handleRequest");
    for call in later {
        match (call.argument(1), call.argument(2)) {
            (_, Some(unparsed)) => patch.replace(unparsed, body),
            (Some(response), None) => patch.insert_after(response, format!(", {body}")),
            _ => {}
        }
    }
}

/// The options of the transport's check of `Host`, if it has one. Literal ones move to a constant that both branches
/// use. The outer `None` says that they cannot be had in the new branch.
fn host_check<'a>(
    patch: &mut Patch<'_, 'a>,
    transport: Node<'a>,
    head: &mut Vec<String>,
    is_at_hand: impl Fn(Node<'a>) -> bool,
) -> Option<Option<String>> {
    let parts = host_options(patch.model, transport);
    let (Some(&first), style) = (parts.first(), transport.file.style()) else { return Some(None) };
    if !parts.iter().flat_map(|part| part.free_names()).all(is_at_hand) {
        return None;
    }
    let is_in_route = transport.owner().executed().any(|call| call.callee_name() == "handleRequest");
    if !first.parent().is(Kind::ObjectExpression) {
        return Some(Some(first.text().to_owned()));
    }
    if !is_in_route || parts.iter().any(|part| part.is(Kind::SpreadElement) || part.is_multiline()) {
        let texts = Vec::from_iter(parts.iter().map(|part| part.text()));
        return Some(Some(format!("{{{0}{1}{0}}}", style.brace_space, texts.join(", "))));
    }
    let name = free_name(transport.file, "hostCheck");
    let lines = Vec::from_iter(parts.iter().map(|part| format!("{}{}", style.indent, part.text())));
    head.insert(0, format!("const {name} = {{\n{}{}\n}}{}", lines.join(",\n"), style.object_comma, style.semicolon));
    patch.replace(first, format!("...{name}"));
    parts[1..].iter().for_each(|&part| patch.remove_item(part));
    Some(Some(name))
}
