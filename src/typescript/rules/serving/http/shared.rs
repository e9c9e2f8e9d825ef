//! One server, or one transport, for all requests. The handler needs a new server for each.

use super::super::branch::{self, Server};
use super::super::effects::{can_repeat, state_of};
use super::super::factory::{Building, as_factory, can_move};
use super::super::route::Fork;
use crate::typescript::model::{Connection, Model};
use crate::typescript::patch::Patch;
use crate::typescript::syntax::{Kind, Node};

/// The transport's other options, if it has no sessions.
pub fn options_beyond_stateless(transport: Node) -> Option<Vec<Node>> {
    let Some(options) = transport.argument(0) else { return Some(Vec::new()) };
    let (generators, others): (Vec<_>, _) =
        options.only(Kind::ObjectExpression)?.children().partition(|option| option.name() == "sessionIdGenerator");
    generators.iter().all(|option| option.value().is_some_and(|value| value.is_global("undefined"))).then_some(others)
}

pub fn call_handler<'a>(patch: &mut Patch<'_, 'a>, transport: Node<'a>, handle: Node<'a>, handler: &str) -> Option<()> {
    let method = if branch::is_web(patch.model, transport) { ".fetch" } else { "" };
    patch.replace(handle.callee()?, format!("{handler}{method}"));
    Some(())
}

fn can_be_built_again<'a>(model: &Model<'a>, server: Node<'a>, code: &[Node<'a>]) -> bool {
    let reached = model.reached_from(code.iter().copied());
    let is_made_there = |made: Node<'a>| made.is(Kind::Class) || reached.iter().any(|part| part.contains(made));
    model.origins(server).all(is_made_there) && can_repeat(model, code) && state_of(model, code).is_none()
}

/// Gives each function that connects the server one of its own. The next pass then finds a server for each request.
pub fn build_for_each_use<'a>(patch: &mut Patch<'_, 'a>, server: Node<'a>) -> Option<()> {
    let building =
        Building::of(server).filter(|building| can_be_built_again(patch.model, server, &building.statements))?;
    let (name, end) = (building.name, server.file.style().semicolon);
    let connects =
        building.serving_uses.iter().filter(|used| used.accessed().is_some_and(|method| method.name() == "connect"));
    let mut functions = Vec::from_iter(connects.map(|used| used.owner()).filter(|&function| function != name.owner()));
    functions.dedup();
    let is_used_elsewhere =
        building.serving_uses.iter().any(|&used| !functions.iter().any(|function| function.contains(used)));
    let call = match building.existing_call() {
        Some(call) => {
            if !is_used_elsewhere {
                patch.remove_statement(building.statements[0]);
            }
            functions
                .iter()
                .all(|function| function.body().is_some_and(|body| can_move(call, body, None)))
                .then(|| call.text().to_owned())?
        }
        None => {
            let then = if is_used_elsewhere { format!("const {} = {{}}(){end}", name.text()) } else { String::new() };
            building.extract(patch, None, &then) + "()"
        }
    };
    for function in functions {
        let uses = Vec::from_iter(building.serving_uses.iter().filter(|&&used| function.contains(used)));
        let holds_all = |block: &Node| block.is_block() && uses.iter().all(|&&used| block.contains(used));
        let block = uses[0].ancestors().find(holds_all).filter(|&block| function.contains(block))?;
        patch.insert_above(uses[0].statement_in(block)?, &format!("const {} = {call}{end}", name.text()));
    }
    Some(())
}

/// The transport is made once, when the process starts.
pub fn serve<'a>(
    patch: &mut Patch<'_, 'a>,
    transport: Node<'a>,
    connection: Connection<'a>,
    handles: &[Node<'a>],
) -> Option<()> {
    let (model, server) = (patch.model, connection.server);
    let building = Building::of(server);
    if building.as_ref().is_some_and(|building| building.existing_call().is_none()) {
        return build_for_each_use(patch, server);
    }
    let build = server.only(Kind::CallExpression).or_else(|| building.as_ref()?.existing_call())?;
    let declaration = transport.stored_as()?.own_declaration()?;
    let is_near = build.is_in_file_of(transport) && handles.iter().all(|handle| handle.is_in_file_of(transport));
    if handles.is_empty()
        || !is_near
        || !can_be_built_again(model, server, &[build])
        || !can_move(build, declaration, None)
    {
        return None;
    }
    let factory = as_factory(model, build, "")?;
    let Some(options) = options_beyond_stateless(transport) else {
        let takes_posts = |handle: &&Node<'a>| {
            !handle.owner().passed_to().is_some_and(|route| matches!(route.callee_name(), "get" | "delete"))
        };
        for &handle in handles.iter().filter(takes_posts) {
            let fork = Fork { place: handle.statement(), copied: Vec::new() };
            (fork.place.owner() == handle.owner()).then_some(())?;
            branch::write(patch, transport, handle, &fork, Server::Factory(factory.clone(), declaration))?;
        }
        return Some(());
    };
    // v2 refuses a second request on such a transport, so it cannot stay. Clients must take a stream as well as JSON.
    let is_replaced =
        |used: Node<'a>| used == connection.transport || handles.iter().any(|handle| handle.receiver() == Some(used));
    if options.iter().any(|option| option.name() != "enableJsonResponse")
        || !transport.stored_as()?.references().all(is_replaced)
    {
        return None;
    }
    let handler = patch.new_name(transport.file, &["handleMcp"]);
    let code = format!(
        "const {handler} = {}{}",
        branch::handler(patch, transport, &factory, false),
        transport.file.style().semicolon
    );
    patch.replace_statement(declaration, &code);
    patch.remove_statement(connection.call.own_statement()?);
    if let Some(building) = building.filter(|building| building.serving_uses == [server]) {
        patch.remove_statement(building.statements[0]);
    }
    handles.iter().try_for_each(|&handle| call_handler(patch, transport, handle, &handler))
}
