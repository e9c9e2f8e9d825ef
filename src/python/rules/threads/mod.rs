//! `event-loop-call`, `thread-bound-object` and `shared-state`: `def` handlers now run on worker threads, and overlap.

mod coroutines;
mod decorator;
mod files;
mod hazards;
mod keep_on_loop;
mod libraries;
mod sharing;
mod unproven;

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::Context;
use crate::finding::{Finding, Safety, Severity};
use crate::python::model::{Handler, HandlerKind, Link, Model};
use crate::python::patch::Patch;
use crate::python::planner::{Behaviour, Subject};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;
use hazards::{Cause, Hazard};
use sharing::Sharing;

const HELP: &str = "make it `async def`, so that it runs on the event loop, one call at a time";

/// The servers of one class, whose `def` handlers run on worker threads.
#[derive(Clone, Copy)]
pub struct Servers {
    pub of: Type<'static>,
    /// The code was written for a release that ran them on the event loop, one at a time.
    pub were_serial: bool,
}

pub fn check(context: &Context) {
    check_servers(context, Servers { of: Type::MCPServer, were_serial: context.origin.is_migrating() });
    coroutines::check(context);
}

pub fn check_servers(context: &Context, servers: Servers) {
    let mut endangered = endangered_handlers(context.model, servers);
    endangered.sort_by_key(|(handler, _)| (handler.site, handler.is_guessed));
    // A site that registers several functions is fixed once.
    endangered.dedup_by_key(|(handler, _)| handler.site);
    let supported = supported_handlers(context.model, servers);
    let handlers: Vec<_> = endangered.iter().map(|&(handler, _)| handler).chain(supported.iter().copied()).collect();
    let mut patches = keep_on_loop::patches(context.model, &handlers).into_iter();
    for ((handler, hazard), patch) in endangered.iter().zip(&mut patches) {
        context.report(finding(servers, handler, hazard, patch));
    }
    for (handler, patch) in supported.iter().zip(patches) {
        let Some(wrapper) = handler.registration.parent().callee() else { continue };
        let message = "without `on_event_loop`, this handler runs on a worker thread";
        let finding = Finding::error(Rule::SharedState, wrapper.location(), message).help(HELP);
        context.keep(Behaviour::OnEventLoop, Subject::Import(wrapper), finding.fix(patch.map(Patch::safe)));
    }
}

/// The handlers that are registered through the support module's `on_event_loop`, one for each site.
fn supported_handlers<'a>(model: &Model<'a>, servers: Servers) -> Vec<Handler<'a>> {
    let unknown = model.unknown_handlers().iter().map(|&handler| Handler { is_guessed: true, ..handler });
    let all = model.handlers().iter().copied().chain(unknown);
    let mut supported: Vec<_> =
        all.filter(|handler| handler.is_kept_on_loop && handler.server.of == servers.of).collect();
    // That function also awaits what a handler returns.
    supported.retain(|handler| coroutines::unawaited(model, handler).is_empty());
    supported.sort_by_key(|handler| (handler.site, handler.function.is_async()));
    supported.dedup_by_key(|handler| handler.site);
    supported
}

fn endangered_handlers<'a>(model: &Model<'a>, servers: Servers) -> Vec<(Handler<'a>, Hazard<'a>)> {
    let handlers = model.handlers_on(servers.of, servers.were_serial);
    let threaded: Vec<_> = handlers.iter().filter(|handler| runs_on_thread(model, handler)).collect();
    let mut endangered = Vec::new();
    if !threaded.is_empty() {
        let functions: Vec<_> = handlers.iter().map(|handler| handler.function).collect();
        let sharing = Sharing::among(model, &functions);
        let worst = hazards_of(&sharing, &threaded, servers);
        endangered.extend(threaded.into_iter().filter_map(|handler| Some((*handler, *worst.get(&handler.function)?))));
    }
    if servers.were_serial {
        let is_threaded = |handler: &&Handler<'a>| {
            handler.server.of == servers.of && !model.is_test(handler.site) && runs_on_thread(model, handler)
        };
        for handler in model.unknown_handlers().iter().filter(is_threaded) {
            let hazard = Hazard::new(Cause::Unproven, handler.site, None);
            endangered.push((Handler { is_guessed: true, ..*handler }, hazard));
        }
    }
    endangered
}

/// Looks for the gravest kinds first, and for each lesser one only behind the handlers that are still in doubt.
fn hazards_of<'a>(
    sharing: &Sharing<'a, '_>,
    threaded: &[&Handler<'a>],
    servers: Servers,
) -> FxHashMap<Node<'a>, Hazard<'a>> {
    let (mut found, written) = hazards::find(sharing);
    let mut worst = worst_hazards(sharing, found.clone());
    if !servers.were_serial {
        return worst;
    }
    let code_in_doubt = |worst: &FxHashMap<Node<'a>, _>| {
        sharing.run_on_thread_of(
            threaded.iter().map(|handler| handler.function).filter(|function| !worst.contains_key(function)),
        )
    };
    found.extend(hazards::reads(sharing, &written, &code_in_doubt(&worst)));
    worst = worst_hazards(sharing, found.clone());
    found.extend(unproven::find(sharing, &code_in_doubt(&worst)));
    worst_hazards(sharing, found)
}

fn runs_on_thread<'a>(model: &Model<'a>, handler: &Handler<'a>) -> bool {
    let wrappers = outermost_wrappers(model, handler);
    let is_made_async = !wrappers.is_empty() && wrappers.iter().all(|wrapper| wrapper.is_async());
    let wrapping_call = handler.site.only(Kind::Call).filter(|call| call.role() != Role::Decorator);
    let mut wrapping = outermost_decorator(handler).into_iter().chain(wrapping_call);
    // A guessed handler may be what a known wrapper calls, and the server then runs that wrapper.
    let given = model.values(handler.site.parent_as(Role::Decorator).unwrap_or(handler.site));
    let is_given_async = !given.is_empty() && given.iter().all(|value| value.function().is_some_and(Node::is_async));
    handler.kind != HandlerKind::Completion
        && !handler.function.is_async()
        && !is_given_async
        && !is_made_async
        && handler.registration.keyword("run_in_thread").is_none()
        && !handler.is_kept_on_loop
        && !wrapping.any(|wrapper| decorator::goes_to_loop(model, wrapper))
}

/// The server is given what the decorators below its own have made of the function.
fn outermost_decorator<'a>(handler: &Handler<'a>) -> Option<Node<'a>> {
    match handler.site.role() {
        Role::Decorator => handler.site.next_sibling().filter(|next| next.role() == Role::Decorator),
        _ => handler.function.decorators().next(),
    }
}

/// The functions of the project that the outermost decorator may put in the handler's place.
fn outermost_wrappers<'a>(model: &Model<'a>, handler: &Handler<'a>) -> Vec<Node<'a>> {
    let Some(decorator) = outermost_decorator(handler) else { return Vec::new() };
    model.edges(handler.function).iter().filter(|edge| edge.site == decorator).map(|edge| edge.function).collect()
}

/// For each function, the gravest hazard that it meets itself or through the plain functions that it calls.
fn worst_hazards<'a>(sharing: &Sharing<'a, '_>, mut hazards: Vec<Hazard<'a>>) -> FxHashMap<Node<'a>, Hazard<'a>> {
    let gravity = |hazard: &Hazard| (hazard.cause, !hazard.is_certain);
    hazards.sort_by_key(gravity);
    let mut worst = FxHashMap::default();
    for equally_grave in hazards.chunk_by(|one, other| gravity(one) == gravity(other)) {
        let function_of = |site: Node<'a>| site.parent_as(Role::Decorator).unwrap_or(site.owner());
        let mut pending: VecDeque<_> = equally_grave.iter().map(|&hazard| (function_of(hazard.site), hazard)).collect();
        while let Some((function, hazard)) = pending.pop_front() {
            if function.is_async() || worst.contains_key(&function) {
                continue;
            }
            worst.insert(function, hazard);
            for &(caller, edge) in sharing.callers(function) {
                // Code that needs the loop is often called only where there is one.
                let may_be_guarded = hazard.cause == Cause::EventLoop && !hazards::is_unconditional(edge.site);
                let is_certain = hazard.is_certain && edge.link == Link::Call && !may_be_guarded;
                pending.push_back((caller, Hazard { is_certain, ..hazard }));
            }
        }
    }
    worst
}

fn finding<'a>(servers: Servers, handler: &Handler<'a>, hazard: &Hazard<'a>, patch: Option<Patch>) -> Finding {
    let (rule, consequence, at_site) = match hazard.cause {
        Cause::EventLoop => (Rule::EventLoopCall, "which has no event loop", "needs the event loop's thread"),
        Cause::ThreadBound => (Rule::ThreadBoundObject, "and uses an object of another thread", "used here"),
        Cause::Write => (Rule::SharedState, "and changes state that overlapping calls share", "changed here"),
        Cause::Read => (Rule::SharedState, "and reads state while other calls change it", "read here"),
        Cause::Unproven => (Rule::SharedState, "and uses what is not known to be safe when calls overlap", "used here"),
    };
    let noun = handler.kind.noun();
    let message = match handler.is_guessed {
        true => format!("a plain function that is registered here now runs on a worker thread, {consequence}"),
        false => format!("this {noun} now runs on a worker thread, {consequence}"),
    };
    let is_break = servers.were_serial || hazard.is_certain;
    let fix = patch.map(|patch| patch.fix(if is_break { Safety::Safe } else { Safety::Unsafe }));
    let severity = if is_break && !handler.is_guessed { Severity::Error } else { Severity::Warning };
    let is_nameless = handler.is_guessed || handler.function.name().is_empty();
    let place = if is_nameless { handler.site.location() } else { handler.function.name_location() };
    let mut finding = Finding::new(rule, severity, place, message);
    if hazard.site != handler.site {
        finding = finding.label(hazard.site.location(), at_site);
    }
    if let Some(state) = hazard.state.filter(|&state| state != hazard.site) {
        finding = finding.label(state.name_location(), "made here");
    }
    finding.help(HELP).fix(fix)
}
