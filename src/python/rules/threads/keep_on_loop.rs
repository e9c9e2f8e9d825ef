//! Puts handlers back on the event loop's thread, each in the plainest form that none of its callers can notice.

use crate::python::model::{Handler, Model};
use crate::python::patch::{Patch, free_name, reindented};
use crate::python::syntax::{Kind, Node, Role};

/// With more coroutines than this in one file, a decorator makes the shorter diff.
const MOST_COROUTINES: usize = 3;

const COROUTINE: &str = "\
@@{functools.wraps}($function)
async def $name(*args: @{typing.Any}, **kwargs: @{typing.Any}) -> @{typing.Any}:
    return $function(*args, **kwargs)";

const TYPE_VARIABLES: &str = r#"$P = @{typing.ParamSpec}("$P")
$R = @{typing.TypeVar}("$R")"#;
const DECORATOR: &str = r#"def $name(function: @{collections.abc.Callable}[$P, $R]) -> @{collections.abc.Callable}[$P, $R]:
    """Runs a handler on the event loop, so that its calls never overlap."""

    @@{functools.wraps}(function)
    def handler(*args: $P.args, **kwargs: $P.kwargs) -> $R:
        try:
            @{anyio.from_thread}.check_cancelled()
        except RuntimeError:  # a direct call, and not one on the server's worker thread
            return function(*args, **kwargs)
        return @{anyio.from_thread}.run_sync(lambda: function(*args, **kwargs))

"#;
const FOR_PLAIN_FUNCTIONS: &str = "    return handler";
const FOR_ANY_FUNCTION: &str = "    is_async = @{inspect.iscoroutinefunction}(function)
    return function if is_async else handler";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// The function itself becomes `async def`.
    Async,
    /// A coroutine that calls it is registered in its place.
    Coroutine,
    /// It is wrapped in a decorator, and stays a plain function for everyone.
    Decorator,
}

/// A patch for each of these handlers, which are all registered in one file.
pub fn patches<'a, 'm>(model: &'m Model<'a>, handlers: &[Handler<'a>]) -> Vec<Option<Patch<'a, 'm>>> {
    let mut forms: Vec<_> = handlers.iter().map(|handler| plainest_form(model, handler)).collect();
    let count = |wanted| forms.iter().filter(|&&form| form == wanted).count();
    if count(Form::Decorator) > 0 || count(Form::Coroutine) > MOST_COROUTINES {
        forms.iter_mut().filter(|form| **form == Form::Coroutine).for_each(|form| *form = Form::Decorator);
    }
    let decorated = handlers.iter().zip(&forms).filter(|(_, form)| **form == Form::Decorator);
    let sites: Vec<_> = decorated.map(|(handler, _)| handler.site).collect();
    let patch_for = |(handler, form): (&Handler<'a>, &Form)| {
        let mut patch = Patch::new(model);
        match form {
            Form::Async => make_async(&mut patch, handler),
            Form::Coroutine => add_coroutine(&mut patch, handler)?,
            Form::Decorator => decorate(&mut patch, handler, &sites)?,
        }
        Some(patch)
    };
    handlers.iter().zip(&forms).map(patch_for).collect()
}

/// Does this call or decorator hand each call of a function to the event loop?
pub fn goes_to_loop<'a>(model: &Model<'a>, wrapper: Node<'a>) -> bool {
    let functions = model.values(wrapper.callee().unwrap_or(wrapper)).iter().filter_map(|value| value.function());
    functions.into_iter().any(|function| is_loop_decorator(model, function))
}

fn is_loop_decorator<'a>(model: &Model<'a>, function: Node<'a>) -> bool {
    let is_given = |mention: Node| mention.variable().any(|binding| binding.parent().parent() == function);
    let runs_the_function = |call: Node<'a>| call.descendants().any(|node| node.is(Kind::Name) && is_given(node));
    let mut calls = function.named_within("run_sync").filter_map(Node::call);
    calls.any(|call| model.is_call_of(call, &["anyio.from_thread.run_sync"]) && runs_the_function(call))
}

fn plainest_form<'a>(model: &Model<'a>, handler: &Handler<'a>) -> Form {
    let function = handler.function;
    let registrations = model.handlers_of(function);
    let is_registration = |node| registrations.iter().any(|registration| registration.site == node);
    let is_plain = function.is(Kind::Function)
        && !handler.is_guessed
        && registrations.iter().all(is_registered_directly)
        && function.decorators().all(is_registration)
        && !function.executed().any(|node| node.is(Kind::Yield))
        && !model.may_be_taken_from_server(function);
    if !is_plain {
        Form::Decorator
    } else if model.references(function).into_iter().all(is_registration) && !model.may_have_unseen_uses(function) {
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

fn make_async<'a>(patch: &mut Patch<'a, '_>, handler: &Handler<'a>) {
    let start = handler.function.header_start();
    patch.add(handler.function.file.source.at(start..start).replace("async "));
    unwrap_registration(patch, handler);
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

/// `sites` are all that get the decorator in this file. Each patch defines it in the same words, so it goes in once.
fn decorate<'a>(patch: &mut Patch<'a, '_>, handler: &Handler<'a>, sites: &[Node<'a>]) -> Option<()> {
    let site = handler.site;
    let name = decorator_for(patch, sites)?;
    if site.role() == Role::Decorator {
        let source = &site.file.source;
        let next_line = source.line_at(site.end()).end + 1;
        patch.add(source.at(next_line..next_line).replace(format!("{}@{name}\n", site.parent().indentation())));
    } else {
        patch.wrap(site, format!("{name}("), ")");
    }
    unwrap_registration(patch, handler);
    Some(())
}

fn decorator_for<'a>(patch: &mut Patch<'a, '_>, sites: &[Node<'a>]) -> Option<String> {
    let first = sites.iter().min()?.top_statement();
    let takes_any_function = sites.iter().any(|site| site.role() != Role::Decorator);
    let fits = |function: &Node<'a>| {
        is_loop_decorator(patch.model, *function)
            && (!takes_any_function || function.named_within("iscoroutinefunction").next().is_some())
    };
    let mut earlier = first.file.root().body().filter(|&statement| statement.is(Kind::Function) && statement < first);
    if let Some(existing) = earlier.find(fits) {
        return Some(existing.name().to_owned());
    }
    let name = free_name(first, "serial");
    let ending = if takes_any_function { FOR_ANY_FUNCTION } else { FOR_PLAIN_FUNCTIONS };
    let (parameters, result) = (free_name(first, "P"), free_name(first, "R"));
    let paragraphs = [TYPE_VARIABLES, &[DECORATOR, ending].concat()].map(|template| {
        patch.code(first, &template.replace("$name", &name).replace("$P", &parameters).replace("$R", &result))
    });
    patch.define_before(first, &paragraphs)?;
    Some(name)
}

/// Takes a registration out of the support module's `on_event_loop(...)`.
fn unwrap_registration<'a>(patch: &mut Patch<'a, '_>, handler: &Handler<'a>) {
    if handler.is_kept_on_loop {
        patch.replace(handler.registration.parent(), handler.registration.text());
    }
}
