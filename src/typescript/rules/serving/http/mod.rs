//! `ts-http-serving`: `createMcpHandler` beside, or in place of, a Streamable HTTP transport.

mod shared;

use super::branch::{self, Server};
use super::factory::{Building, as_factory, can_move};
use super::route::{Route, is_cleanup};
use super::session::Sessions;
use crate::finding::Finding;
use crate::protocol::VERSION;
use crate::rule::Rule;
use crate::typescript::model::{Connection, Model};
use crate::typescript::patch::Patch;
use crate::typescript::syntax::{Kind, Node};

const TRANSPORTS: [&str; 2] = ["NodeStreamableHTTPServerTransport", "WebStandardStreamableHTTPServerTransport"];
const HELP: &str = "build the server in a function, and branch in the route, after its checks of the caller:\n  \
    const handleModern = toNodeHandler(createMcpHandler(createServer, { legacy: \"reject\" }));\n  \
    if (!(await isLegacyRequest(await toWebRequest(req, req.body), req.body))) return handleModern(req, res, req.body);\n\
    that function runs for every request, so keep state outside it; repeat the transport's `allowedHosts` check";

pub fn check<'a>(model: &Model<'a>) -> Vec<Finding> {
    let transports = TRANSPORTS.iter().flat_map(|name| model.sdk_calls(name)).filter(|made| !model.is_test(made.file));
    let finding = |transport: Node<'a>| {
        let is_own = |call: &Node<'a>| {
            call.receiver().is_some_and(|receiver| model.origins(receiver).any(|made| made == transport))
        };
        let handles = Vec::from_iter(model.members("handleRequest").filter_map(Node::called).filter(is_own));
        if is_legacy_branch(model, transport, &handles) {
            return None;
        }
        let message = format!("this transport refuses {VERSION} clients, which only `createMcpHandler` serves");
        let finding = Finding::error(Rule::TsHttpServing, transport.callee()?.location(), message);
        let mut patch = Patch::new(model);
        Some(match serve(&mut patch, transport, &handles) {
            Some(()) => finding.fix(patch.safe()),
            None => finding.help(HELP),
        })
    };
    transports.filter_map(finding).collect()
}

/// Are 2026-07-28 requests taken off before they get here: in the route, on the way to it, or by a middleware?
fn is_legacy_branch<'a>(model: &Model<'a>, transport: Node<'a>, handles: &[Node<'a>]) -> bool {
    let routes = Vec::from_iter(handles.iter().chain([&transport]).flat_map(|&place| model.leading_to(place)));
    let is_on_way = |function: Node<'a>| function.is_function() && routes.contains(&function);
    model.sdk_calls("isLegacyRequest").filter(|call| !model.is_test(call.file)).any(|call| {
        let is_continuation = |function: &Node| function.passed_to().is_some_and(|then| then.callee_name() == "then");
        let asker =
            std::iter::successors(Some(call.owner()), |function| is_continuation(function).then(|| function.owner()))
                .last()
                .unwrap_or(call);
        let has_transport = |code: Node<'a>| code.executed().any(|node| node.callee_name() == "handleRequest");
        is_on_way(asker) || !model.reached_from([asker]).into_iter().any(has_transport)
    })
}

fn serve<'a>(patch: &mut Patch<'_, 'a>, transport: Node<'a>, handles: &[Node<'a>]) -> Option<()> {
    let model = patch.model;
    let mut connections =
        model.connections().filter(|found| model.origins(found.transport).any(|made| made == transport));
    let connection = connections.next().filter(|_| connections.next().is_none())?;
    let leading = model.leading_to(transport);
    let is_in_request = |handle: &Node<'a>| {
        let request = handle.argument(0).and_then(|request| request.chain_root().binding());
        request.is_some_and(|request| leading.contains(&request.owner()))
    };
    if !handles.iter().any(is_in_request) {
        return shared::serve(patch, transport, connection, handles);
    }
    let (connect, server, accessor) = connecting_call(model, transport, connection)?;
    let is_per_request = |name: Node<'a>| name.owner() == connect.owner() && !name.parent().is(Kind::FormalParameter);
    if !server.is_call() && !server.chain_root().binding().is_some_and(is_per_request) {
        return shared::build_for_each_use(patch, server);
    }
    let reached = model.reached_from([connect.owner()]);
    if !model
        .origins(connection.server)
        .all(|made| made.is(Kind::Class) || reached.iter().any(|code| code.is_function() && code.contains(made)))
    {
        return None;
    }
    match handles.iter().find(|handle| handle.owner() == connect.owner() && **handle > connect) {
        Some(&handle) if transport.owner() == connect.owner() => {
            in_route(patch, transport, connect, handle, server, &accessor)
        }
        _ => through_helper(patch, transport, connect, handles, server).filter(|()| accessor.is_empty()),
    }
}

/// The call beside the transport that connects it, its receiver, and what leads from that to the SDK's server.
/// The receiver may be an object of the project whose method only passes the transport on.
fn connecting_call<'a>(
    model: &Model<'a>,
    transport: Node<'a>,
    connection: Connection<'a>,
) -> Option<(Node<'a>, Node<'a>, String)> {
    let method = connection.call.owner();
    if method == transport.owner() {
        return Some((connection.call, connection.server, String::new()));
    }
    let call = model.callers(method).find(|call| {
        call.owner() == transport.owner() && method.body().is_some_and(|body| body.children().count() == 1)
    })?;
    let members = connection.call.this_owner()?.child(Kind::ClassBody)?.children();
    let accessor = |member: Node<'a>| {
        let function = member.value().filter(|function| {
            function.is_function() && function.parameters().next().is_none() && !function.is_async()
        })?;
        let gives_server = function.returned().next()?.text() == connection.server.text();
        gives_server.then(|| format!(".{}{}", member.name(), if member.is_getter() { "" } else { "()" }))
    };
    let mut public =
        members.filter(|member| !member.text().starts_with("private") && !member.text().starts_with("protected"));
    let is_field = |member: Node| {
        member.is(Kind::PropertyDefinition)
            && member.name() == connection.server.name()
            && !member.name().starts_with('#')
    };
    let accessor = public
        .find_map(|member| if is_field(member) { Some(format!(".{}", member.name())) } else { accessor(member) })?;
    Some((call, call.receiver()?, accessor))
}

fn in_route<'a>(
    patch: &mut Patch<'_, 'a>,
    transport: Node<'a>,
    connect: Node<'a>,
    handle: Node<'a>,
    server: Node<'a>,
    accessor: &str,
) -> Option<()> {
    let model = patch.model;
    let sessions = Sessions { model, transport };
    let route = Route { sessions, connect, handle, needs: server.free_names().collect() };
    let outside = connect.owner().statement();
    let declaration = server.own_declaration();
    let early = route.earliest_place(declaration).and_then(|place| route.fork_at(place));
    let call = server
        .only(Kind::CallExpression)
        .or(server.definition())
        .filter(|call| call.is(Kind::CallExpression) && accessor.is_empty());
    let factory = call.filter(|&call| can_move(call, outside, None)).and_then(|call| as_factory(model, call, ""));
    let only_builds =
        |copied: &[Node]| copied.iter().copied().eq(declaration) && (server.is_call() || declaration.is_some());
    if let Some((mut fork, factory)) = early.filter(|fork| only_builds(&fork.copied)).zip(factory) {
        if !route.has_sessions() && replace_transport(patch, &route, server, &factory).is_some() {
            return Some(());
        }
        fork.copied.clear();
        return branch::write(patch, transport, handle, &fork, Server::Factory(factory, outside));
    }
    // The next pass finds a call in place of these statements.
    let building = Building::of(server).filter(|building| building.existing_call().is_none() && accessor.is_empty());
    let is_movable = |building: &Building<'a>| {
        let waits = building
            .statements
            .iter()
            .flat_map(|statement| statement.executed())
            .any(|node| node.is(Kind::AwaitExpression));
        building.can_move_to(outside) && !waits
    };
    if let Some(building) = building.filter(|building| route.has_sessions() && is_movable(building)) {
        let name = building.extract(patch, Some(outside), "");
        let first_use = building.serving_uses.first()?.statement_in(building.statements[0].parent())?;
        patch.insert_above(first_use, &format!("const {} = {name}(){}", server.text(), server.file.style().semicolon));
        return Some(());
    }
    let places = if route.has_sessions() {
        vec![route.earliest_place(declaration)?]
    } else {
        vec![transport.statement(), connect.statement()]
    };
    let mut forks = places.into_iter().filter_map(|place| route.fork_at(place));
    let fork = forks.clone().find(|fork| fork.copied.is_empty()).or_else(|| forks.next_back())?;
    let has_wait = server.wrapped().executed().any(|node| node.is(Kind::AwaitExpression));
    (!has_wait).then_some(())?;
    branch::write(patch, transport, handle, &fork, Server::Built(format!("{}{accessor}", server.text())))
}

/// A transport with no session and no option does just what the handler does for older clients.
fn replace_transport<'a>(
    patch: &mut Patch<'_, 'a>,
    route: &Route<'_, 'a>,
    server: Node<'a>,
    factory: &str,
) -> Option<()> {
    let transport = route.sessions.transport;
    let name = transport
        .stored_as()
        .filter(|_| shared::options_beyond_stateless(transport).is_some_and(|options| options.is_empty()))?;
    let mut removed = vec![name.own_declaration()?, route.connect.own_statement()?];
    removed.extend(server.own_declaration());
    for reference in
        name.references().chain(server.references()).filter(|&reference| route.handle.receiver() != Some(reference))
    {
        let statement =
            reference.ancestors().find(|node| node.parent().is_block() && node.owner() == transport.owner())?;
        (removed.contains(&statement) || is_cleanup(statement)).then(|| removed.push(statement))?;
    }
    patch.remove_statements(removed);
    let handler = patch.new_name(transport.file, &["handleMcp"]);
    let declaration = format!(
        "const {handler} = {}{}\n",
        branch::handler(patch, transport, factory, false),
        transport.file.style().semicolon
    );
    patch.insert_above(transport.owner().statement(), &declaration);
    shared::call_handler(patch, transport, route.handle, &handler)
}

/// The route calls a function that makes the session, as in `const transport = await openSession()`.
fn through_helper<'a>(
    patch: &mut Patch<'_, 'a>,
    transport: Node<'a>,
    connect: Node<'a>,
    handles: &[Node<'a>],
    server: Node<'a>,
) -> Option<()> {
    let (model, helper) = (patch.model, connect.owner());
    let sessions = Sessions { model, transport };
    let mut calls = model.callers(helper).filter(|call| !model.is_test(call.file));
    let call = calls.next().filter(|_| calls.next().is_none() && helper == transport.owner())?;
    let is_only_served = |read: Node<'a>| {
        read.statement().contains(connect) || sessions.mentions_transport(read.statement()) || read.owner() != helper
    };
    let build = server
        .definition()
        .unwrap_or(server)
        .only(Kind::CallExpression)
        .filter(|_| server.reads().all(is_only_served))?;
    let has_own_checks =
        helper.executed().filter_map(|node| node.only(Kind::IfStatement)).any(|check| !sessions.can_be_skipped(check));
    let outside = call.owner().statement();
    if has_own_checks
        || sessions.may_check_request(helper)
        || !build.is_in_file_of(call)
        || !can_move(build, outside, None)
    {
        return None;
    }
    let own_handle =
        handles.iter().find(|handle| handle.owner() == call.owner() && (**handle > call || handle.contains(call)));
    let route = Route { sessions, connect: call, handle: *own_handle?, needs: Vec::new() };
    let fork = route.fork_at(route.earliest_place(None)?)?;
    branch::write(patch, transport, route.handle, &fork, Server::Factory(as_factory(model, build, "")?, outside))
}
