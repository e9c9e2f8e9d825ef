//! One server, or one transport, for all requests. The handler needs a new server for each.

use super::super::branch::{self, Server};
use super::super::effects::{can_repeat, state_of};
use super::super::factory::{Building, as_factory, can_move, is_serving_use};
use super::super::route::Fork;
use crate::typescript::model::{Connection, Model};
use crate::typescript::patch::{Patch, free_name, moved_text};
use crate::typescript::syntax::{Import, Kind, Node};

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
    if server.binding()?.parent().is(Kind::ImportSpecifier) {
        return build_imported(patch, server);
    }
    let building =
        Building::of(server).filter(|building| can_be_built_again(patch.model, server, &building.statements))?;
    let (name, end) = (building.name, server.file.style().semicolon);
    let functions = connecting_functions(name, &building.serving_uses);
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
    declare_in_each(patch, &functions, name, &call)
}

/// The file that exports the server gets a function that builds one, and exports that too.
fn build_imported<'a>(patch: &mut Patch<'_, 'a>, server: Node<'a>) -> Option<()> {
    let (model, local) = (patch.model, server.binding()?);
    let made = model.origins(server).next().filter(|_| model.origins(server).count() == 1)?;
    let building = Building::of_export(made.stored_as()?)
        .filter(|building| can_be_built_again(model, server, &building.statements))?;
    let of_home = |import: &Import<'a>| model.target(*import).is_some_and(|home| home.root() == made.file.root());
    let import =
        server.file.imports().filter(of_home).find(|import| import.items().iter().any(|item| item.local == local))?;
    // What another file registers on the one server would be missing from the new ones.
    let others = model.files().filter(|file| !model.is_test(file) && file.root() != made.file.root());
    let is_exported_server = |node: &Node<'a>| {
        let is_parameter = node.chain_root().binding().is_some_and(|name| name.parent().is(Kind::FormalParameter));
        let is_use = node.is_member() || node.is(Kind::IdentifierReference);
        is_use && !is_parameter && model.origins(*node).any(|origin| origin == made)
    };
    let mut uses = others.flat_map(|file| file.root().descendants()).filter(is_exported_server);
    let own_uses = Vec::from_iter(local.references());
    let functions = connecting_functions(local, &own_uses);
    if !uses.all(is_serving_use) || functions.is_empty() {
        return None;
    }
    let then = format!("export const {} = {{}}(){}", building.name.text(), made.file.style().semicolon);
    let factory = Some(building.extract(patch, None, &then)).filter(|name| free_name(server.file, name) == *name)?;
    if own_uses.iter().all(|&used| functions.iter().any(|function| function.contains(used))) {
        patch.replace(local.parent(), &factory);
    } else {
        patch.import(server, import.module(), &factory);
    }
    declare_in_each(patch, &functions, local, &format!("{factory}()"))
}

fn connecting_functions<'a>(name: Node<'a>, uses: &[Node<'a>]) -> Vec<Node<'a>> {
    let connects = uses.iter().filter(|used| used.accessed().is_some_and(|method| method.name() == "connect"));
    let mut functions = Vec::from_iter(connects.map(|used| used.owner()).filter(|&function| function != name.owner()));
    functions.dedup();
    functions
}

/// Hides the shared variable, in each of these functions, behind one of its own.
fn declare_in_each<'a>(patch: &mut Patch<'_, 'a>, functions: &[Node<'a>], name: Node<'a>, call: &str) -> Option<()> {
    let end = name.file.style().semicolon;
    for &function in functions {
        let uses = Vec::from_iter(name.references().filter(|&used| function.contains(used)));
        let holds_all = |block: &Node| block.is_block() && uses.iter().all(|&used| block.contains(used));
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
    // v2 refuses a second request on such a transport, so it cannot stay.
    let is_replaced =
        |used: Node<'a>| used == connection.transport || handles.iter().any(|handle| handle.receiver() == Some(used));
    transport.stored_as()?.references().all(is_replaced).then_some(())?;
    let mut unused = vec![connection.call.own_statement()?];
    unused.extend(building.filter(|building| building.serving_uses == [server]).map(|building| building.statements[0]));
    unused.extend((!options.is_empty()).then_some(declaration));
    patch.remove_statements(unused);
    if !options.is_empty() {
        return handles.iter().try_for_each(|&handle| connect_for_each_request(patch, declaration, build, handle));
    }
    let handler = patch.new_name(transport.file, &["handleMcp"]);
    let code = format!(
        "const {handler} = {}{}",
        branch::handler(patch, transport, &factory, false),
        transport.file.style().semicolon
    );
    patch.replace_statement(declaration, &code);
    handles.iter().try_for_each(|&handle| call_handler(patch, transport, handle, &handler))
}

/// The handler has none of a transport's options, so older clients get a new transport with each request. The next
/// pass then adds the branch for new clients.
fn connect_for_each_request<'a>(
    patch: &mut Patch<'_, 'a>,
    declaration: Node<'a>,
    build: Node<'a>,
    handle: Node<'a>,
) -> Option<()> {
    let (place, name) = (handle.statement(), handle.receiver()?);
    let is_in_block = place.owner() == handle.owner() && place.parent().is_block();
    let is_visible = can_move(declaration, place, name.binding()) && can_move(build, place, None);
    (is_in_block && is_visible).then_some(())?;
    branch::make_async(patch, place.owner())?;
    let moved = |code: Node| moved_text(code, code.range(), "");
    let end = place.file.style().semicolon;
    patch.insert_above(place, &format!("{}\nawait {}.connect({}){end}", moved(declaration), moved(build), name.text()));
    Some(())
}
