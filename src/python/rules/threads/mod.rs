//! `event-loop-call`, `thread-bound-object` and `shared-state`: `def` handlers now run on worker threads, at once.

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
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;
use hazards::{Cause, Hazard};
use sharing::Sharing;

/// The servers of one class, whose `def` handlers run on worker threads.
#[derive(Clone, Copy)]
pub struct Servers {
    pub of: Type<'static>,
    /// The code was written for a release that ran them on the event loop, one at a time.
    pub were_serial: bool,
}

pub fn check(context: &Context) {
    check_servers(context, Servers { of: Type::MCPServer, were_serial: context.origin.is_migrating() });
}

pub fn check_servers(context: &Context, servers: Servers) {
    let mut endangered = endangered_handlers(context.model, servers);
    endangered.sort_by_key(|(handler, _)| handler.site);
    // A site that registers several functions is fixed once.
    endangered.dedup_by_key(|(handler, _)| handler.site);
    for in_one_file in endangered.chunk_by(|(one, _), (other, _)| one.site.file.path() == other.site.file.path()) {
        let handlers: Vec<_> = in_one_file.iter().map(|&(handler, _)| handler).collect();
        for ((handler, hazard), patch) in in_one_file.iter().zip(keep_on_loop::patches(context.model, &handlers)) {
            context.report(finding(servers, handler, hazard, patch));
        }
    }
}

fn endangered_handlers<'a>(model: &Model<'a>, servers: Servers) -> Vec<(Handler<'a>, Hazard<'a>)> {
    let handlers = model.handlers_on(servers.of, servers.were_serial);
    let threaded: Vec<_> = handlers.iter().filter(|handler| runs_on_thread(model, handler)).collect();
    let mut endangered = Vec::new();
    if !threaded.is_empty() {
        let functions: Vec<_> = handlers.iter().map(|handler| handler.function).collect();
        let sharing = Sharing::among(model, &functions);
        let mut found = hazards::find(&sharing);
        if servers.were_serial {
            found.extend(unproven::find(&sharing));
        } else {
            found.retain(|hazard| hazard.cause != Cause::Read);
        }
        let worst = worst_hazards(&sharing, found);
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

fn runs_on_thread<'a>(model: &Model<'a>, handler: &Handler<'a>) -> bool {
    let (function, site) = (handler.function, handler.site);
    let is_decorated = site.role() == Role::Decorator;
    // The server is given what the decorators below its own have made of the function.
    let outermost = function.decorators().find(|&decorator| !is_decorated || decorator > site);
    let wrappers: Vec<_> = model.edges(function).iter().filter(|edge| Some(edge.site) == outermost).collect();
    let is_made_async = !wrappers.is_empty() && wrappers.iter().all(|edge| edge.function.is_async());
    let mut wrapping = outermost.into_iter().chain(site.only(Kind::Call).filter(|_| !is_decorated));
    handler.kind != HandlerKind::Completion
        && !function.is_async()
        && !is_made_async
        && !handler.is_kept_on_loop
        && !wrapping.any(|wrapper| keep_on_loop::goes_to_loop(model, wrapper))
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
                let is_always_called = edge.link == Link::Call && hazards::is_unconditional(edge.site);
                pending.push_back((caller, Hazard { is_certain: hazard.is_certain && is_always_called, ..hazard }));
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
    finding.help("make it `async def`, so that it runs on the event loop, one call at a time").fix(fix)
}
