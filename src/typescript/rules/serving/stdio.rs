//! `ts-stdio-serving`: `serveStdio` in place of `connect`.

use super::effects::can_run_late;
use super::factory::{Building, as_factory};
use crate::finding::Finding;
use crate::protocol::VERSION;
use crate::rule::Rule;
use crate::typescript::model::{Connection, Model, Sdk, Value};
use crate::typescript::patch::{Helper, Patch, moved_text};
use crate::typescript::rules::protocol::effects::is_logging;
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

pub const SERVE_INSTANCE: Helper =
    Helper { name: "serveInstance", code: include_str!("../../../../rules/typescript/helpers/serveInstance.ts") };
pub const CONNECT_STDIO: Helper =
    Helper { name: "connectStdio", code: include_str!("../../../../rules/typescript/helpers/connectStdio.ts") };

/// They fail while the server is not connected.
const SENDING_METHODS: [&str; 6] = [
    "notification",
    "sendLoggingMessage",
    "sendPromptListChanged",
    "sendResourceListChanged",
    "sendResourceUpdated",
    "sendToolListChanged",
];

pub fn check<'a>(model: &Model<'a>, connection: Connection<'a>) -> Option<Finding> {
    let Connection { call, transport, .. } = connection;
    if !model.is(transport, Sdk::StdioTransport) || is_for_other_transports(model, call) {
        return None;
    }
    let message = format!("a server that is connected to stdio in this way refuses {VERSION} clients");
    let finding = Finding::error(Rule::TsStdioServing, call.location(), message);
    if let Some(hook) = model.members_of(Sdk::StdioTransport, "onmessage").find(|member| member.is_written()) {
        let help = "call `serveStdio(createServer, { transport })`, and wrap `transport.onmessage` after that";
        return Some(finding.label(hook.location(), "`serveStdio` would replace this").help(help));
    }
    let mut patch = Patch::new(model);
    if serve_in_own_statement(&mut patch, connection).is_none() {
        patch = Patch::new(model);
        connect_through_helper(&mut patch, connection);
    }
    Some(finding.fix(patch.safe()))
}

/// Is the call in the `else` of a test for the stdio transport?
fn is_for_other_transports<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    call.local_ancestors().any(|node| {
        let test = node.parent().first_child().filter(|test| test.operator() == "instanceof");
        let class = test.and_then(Node::operands).and_then(|(_, class)| model.sdk_name(class));
        class == Some("StdioServerTransport") && node.parent().children().nth(2) == Some(node)
    })
}

/// Where the transport is a plain one, and nothing depends on the moment of connecting.
fn serve_in_own_statement<'a>(patch: &mut Patch<'_, 'a>, connection: Connection<'a>) -> Option<()> {
    let (model, Connection { call, server, transport }) = (patch.model, connection);
    let (statement, afterwards) = statement_and_continuation(call)?;
    let made = transport.definition().unwrap_or(transport).only(Kind::NewExpression)?;
    let has_close_hook = model.members_of(Sdk::Server, "onclose").any(Node::is_written);
    if made.argument(0).is_some() || transport.references().count() > 1 || has_close_hook || may_send_early(model) {
        return None;
    }
    let declaration = if made == transport { None } else { Some(transport.own_declaration()?) };
    let code = match factory(patch, server, statement) {
        Some(factory) => format!("{}({factory})", patch.import(call, sdk::STDIO, "serveStdio")),
        None => format!(
            "{}({})",
            patch.helper(call, SERVE_INSTANCE),
            moved_text(server.wrapped(), server.wrapped().range(), statement.indentation())
        ),
    };
    let lines = afterwards.into_iter().map(|line| format!("\n{}{line}", statement.indentation()));
    patch.replace(statement, format!("{code}{}{}", call.file.style().semicolon, lines.collect::<String>()));
    declaration.into_iter().for_each(|declaration| patch.remove_statement(declaration));
    Some(())
}

/// The statement that connects, and the statements of its `.then`. A `.catch` goes, since nothing is left to fail.
fn statement_and_continuation(call: Node) -> Option<(Node, Vec<String>)> {
    let chained = |promise: Node<'_>, method| promise.accessed().is_some_and(|member| member.name() == method);
    let then = call.accessed().and_then(Node::called).filter(|_| chained(call, "then"));
    let promise = then.unwrap_or(call);
    let catch = promise.accessed().and_then(Node::called).filter(|_| chained(promise, "catch"));
    let statement = catch.unwrap_or(promise).own_statement().filter(|statement| !statement.has_comment())?;
    let Some(then) = then else { return Some((statement, Vec::new())) };
    let body = then
        .argument(0)
        .filter(|callback| callback.parameters().next().is_none() && then.argument(1).is_none())?
        .body()?;
    let expressions = if body.is(Kind::FunctionBody) {
        body.children().map(Node::first_child).collect::<Option<_>>()?
    } else {
        vec![body]
    };
    let line = |log: &Node| moved_text(*log, log.range(), statement.indentation()) + call.file.style().semicolon;
    let only_logs =
        expressions.iter().all(|&expression| is_logging(expression) && !expression.parent().is(Kind::ReturnStatement));
    only_logs.then(|| (statement, expressions.iter().map(line).collect()))
}

/// `serveStdio` connects on the first message. Can the project send before that?
fn may_send_early(model: &Model) -> bool {
    let sends = SENDING_METHODS
        .iter()
        .flat_map(|name| [Sdk::Server, Sdk::McpServer].map(|kind| model.method_calls(kind, name)));
    sends.flatten().filter(|send| !model.is_test(send.file)).flat_map(|send| model.leading_to(send)).any(|function| {
        let is_within_handler = function.ancestors().any(|outer| model.registrations_of(outer).next().is_some());
        !is_within_handler && model.callers(function).next().is_none() && function.passed_to().is_none()
    })
}

/// A function that builds the server, where that can wait until a client speaks.
fn factory<'a>(patch: &mut Patch<'_, 'a>, server: Node<'a>, statement: Node<'a>) -> Option<String> {
    let model = patch.model;
    let is_new_each_time = |call: Node<'a>| {
        let reached = model.reached_from([call]);
        model.origins(call).next().is_some()
            && model.origins(call).all(|made| reached.iter().any(|code| code.contains(made)))
    };
    if server.is(Kind::CallExpression) {
        return as_factory(model, server, statement.indentation())
            .filter(|_| is_new_each_time(server) && can_run_late(model, &[server]));
    }
    let building = Building::of(server).filter(|building| building.serving_uses == [server])?;
    if !can_run_late(model, &building.statements) || !is_new_each_time(server.definition()?) {
        return None;
    }
    let Some(call) = building.existing_call() else { return Some(building.extract(patch, None, "")) };
    let factory = as_factory(model, call, statement.indentation()).filter(|_| building.can_move_to(statement))?;
    patch.remove_statement(building.statements[0]);
    Some(factory)
}

/// The helper takes the place of the call as it is, with its transport and its promise.
fn connect_through_helper<'a>(patch: &mut Patch<'_, 'a>, Connection { call, server, transport }: Connection<'a>) {
    let helper = patch.helper(call, CONNECT_STDIO);
    let new_call = format!("{helper}({}, {})", server.wrapped().text(), transport.text());
    let is_stdio = |value: &Value| matches!(value, Value::Sdk(Sdk::StdioTransport, _));
    let is_parameter = transport.binding().is_some_and(|name| name.parent().is(Kind::FormalParameter));
    if !transport.is_plain_path() || (patch.model.values(transport).iter().all(is_stdio) && !is_parameter) {
        return patch.replace(call, new_call);
    }
    let test = format!("{} instanceof {}", transport.text(), patch.import(call, sdk::STDIO, "StdioServerTransport"));
    let Some(statement) = call.own_statement() else {
        return patch.replace(call, format!("({test} ? {new_call} : {})", call.text()));
    };
    let (outer, text) = (statement.indentation(), statement.text());
    let inner = format!("{outer}{}", call.file.style().indent);
    let on_stdio = text.replacen(call.text(), &new_call, 1);
    patch.replace(statement, format!("if ({test}) {{\n{inner}{on_stdio}\n{outer}}} else {{\n{inner}{text}\n{outer}}}"));
}
