//! Puts handlers back on the event loop's thread, each in the plainest form that none of its callers can notice.

use std::collections::BTreeMap;

use super::decorator::{Decorator, Home};
use crate::python::model::{Handler, HandlerKind, Model};
use crate::python::patch::{Patch, free_name, reindented};
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role};

/// With more coroutines than this, a decorator that they share makes the shorter diff.
const MOST_COROUTINES: usize = 3;

/// What ruff's `ASYNC2` rules know to block.
const BLOCKING: [&str; 11] = [
    "builtins.input",
    "builtins.open",
    "httpx",
    "io",
    "os",
    "pathlib",
    "requests",
    "subprocess",
    "time.sleep",
    "urllib",
    "urllib3",
];

const COROUTINE: &str = "\
@@{functools.wraps}($function)
async def $name(*args: @{typing.Any}, **kwargs: @{typing.Any}) -> @{typing.Any}:
    \"\"\"Call `$function` on the event loop.\"\"\"  # if D103
    return $function(*args, **kwargs)";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// Standalone fastmcp has a keyword for it.
    Keyword,
    /// The function itself becomes `async def`.
    Async,
    /// A coroutine that calls it is registered in its place.
    Coroutine,
    /// It is wrapped in a decorator, and stays a plain function for everyone.
    Decorator,
}

/// A patch for each of these handlers.
pub fn patches<'a, 'm>(model: &'m Model<'a>, handlers: &[Handler<'a>]) -> Vec<Option<Patch<'a, 'm>>> {
    let plan =
        |handler| (handler, plainest_form(model, handler, !would_block(model, handler)), Home::of(model, handler));
    let plans: Vec<_> = handlers.iter().map(plan).collect();
    let mut wrapped: BTreeMap<Home, Vec<_>> = BTreeMap::new();
    for &(handler, form, home) in plans.iter().filter(|(_, form, _)| matches!(form, Form::Coroutine | Form::Decorator))
    {
        wrapped.entry(home).or_default().push((*handler, form));
    }
    wrapped.retain(|_, group| group.len() > MOST_COROUTINES || group.iter().any(|&(_, form)| form == Form::Decorator));
    let decorator_for = |(home, group): (Home<'a>, Vec<(Handler<'a>, Form)>)| {
        let handlers: Vec<_> = group.into_iter().map(|(handler, _)| handler).collect();
        (home, Decorator::at(model, home, &handlers))
    };
    let decorators: BTreeMap<_, _> = wrapped.into_iter().map(decorator_for).collect();
    let patch_for = |(handler, form, home): (&Handler<'a>, Form, Home<'a>)| {
        let mut patch = Patch::new(model);
        match decorators.get(&home) {
            _ if form == Form::Keyword => patch.add_keyword(handler, "run_in_thread=False")?,
            _ if form == Form::Async => make_async(&mut patch, handler.function),
            Some(decorator) => decorator.as_ref()?.apply(&mut patch, handler)?,
            None => return add_coroutine(&mut patch, handler).map(|()| patch),
        }
        if handler.is_kept_on_loop {
            remove_support_wrapper(&mut patch, handler.registration);
        }
        Some(patch)
    };
    plans.into_iter().map(patch_for).collect()
}

/// Would the project's linter refuse this function as an `async def`, for a call that blocks?
fn would_block<'a>(model: &Model<'a>, handler: &Handler<'a>) -> bool {
    let is_blocking = |path: &str| BLOCKING.iter().any(|parent| sdk::is_within(path, parent));
    let blocks = |callee: Node<'a>| {
        model.paths(callee).any(is_blocking)
            || model.types(callee.object().unwrap_or(callee)).iter().any(|made| is_blocking(made.of.name()))
    };
    model.is_linted_by(handler.function, "ASYNC210") && handler.function.executed().filter_map(Node::callee).any(blocks)
}

/// Can the handler become `async def`, with no caller the wiser?
pub fn can_be_async<'a>(model: &Model<'a>, handler: &Handler<'a>) -> bool {
    plainest_form(model, handler, true) == Form::Async
}

fn takes_keyword(handler: &Handler) -> bool {
    let registration = handler.registration;
    // A tool with a timeout must run on a thread.
    let is_free = registration.keyword("timeout").is_none() && !registration.has_unpacked_arguments();
    handler.server.of == Type::FastmcpServer
        && handler.kind == HandlerKind::Tool
        && is_free
        && registration.callee_name() != "add_tool"
}

fn plainest_form<'a>(model: &Model<'a>, handler: &Handler<'a>, may_become_async: bool) -> Form {
    let function = handler.function;
    let registrations = model.handlers_of(function);
    let is_registration = |node| registrations.iter().any(|registration| registration.site == node);
    let is_plain = function.is(Kind::Function)
        && !function.is_async()
        && !handler.is_guessed
        && registrations.iter().all(is_registered_directly)
        && function.decorators().all(is_registration)
        && !function.is_generator()
        && !model.may_be_taken_from_server(function);
    let is_only_called_by_server =
        || model.references(function).into_iter().all(is_registration) && !model.may_have_unseen_uses(function);
    if takes_keyword(handler) {
        Form::Keyword
    } else if !is_plain {
        Form::Decorator
    } else if may_become_async && is_only_called_by_server() {
        Form::Async
    } else if registrations.len() == 1 && can_move(handler) {
        Form::Coroutine
    } else {
        Form::Decorator
    }
}

/// Can the registration be written below the function?
fn can_move(handler: &Handler) -> bool {
    let is_indented = !handler.function.indentation().is_empty();
    let spans_lines = |node: Node| matches!(node.kind(), Kind::String | Kind::FString) && node.text().contains('\n');
    handler.site.role() == Role::Decorator
        && handler.function.class().is_none()
        && !(is_indented && handler.site.descendants().any(spans_lines))
}

/// Is the function given to the server by name in its own file, with nothing else getting it on the way?
fn is_registered_directly(handler: &Handler) -> bool {
    let (site, registration) = (handler.site, handler.registration);
    let is_applied_at_once = match site.role() {
        Role::Decorator => site.contains(registration),
        _ => site.statement().is(Kind::ExpressionStatement) && site.statement().contains(registration),
    };
    let is_named = site.role() == Role::Decorator || site.name() == handler.function.name();
    is_applied_at_once && is_named && site.file.path() == handler.function.file.path()
}

/// Turns `on_event_loop(mcp.tool())` into `mcp.tool()`.
fn remove_support_wrapper(patch: &mut Patch, registration: Node) {
    patch.replace(registration.parent(), registration.text());
}

pub fn make_async(patch: &mut Patch, function: Node) {
    let start = function.header_start();
    patch.add(function.file.source.at(start..start).replace("async "));
}

fn add_coroutine<'a>(patch: &mut Patch<'a, '_>, handler: &Handler<'a>) -> Option<()> {
    let (function, site, source) = (handler.function, handler.site, &handler.site.file.source);
    let name = free_name(function, &format!("{}_on_loop", function.name()));
    let coroutine = patch.code(function, COROUTINE).replace("$function", function.name()).replace("$name", &name);
    let decorator_lines = source.line_at(site.start()).start..source.line_at(site.end()).end + 1;
    let comment = &source.text()[site.end()..decorator_lines.end];
    let registration = format!("@{}{comment}", reindented(handler.registration));
    let opens_with_site = source.text()[decorator_lines.start..site.start()].trim() == "@";
    patch.add(source.at(decorator_lines).delete());
    patch.define_after(function, &[registration + &coroutine]).filter(|()| opens_with_site)
}
