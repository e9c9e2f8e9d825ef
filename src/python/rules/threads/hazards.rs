//! What is known to go wrong on a worker thread, or when calls overlap.

use rustc_hash::FxHashSet;

use super::files;
use super::libraries::LIBRARIES;
use super::sharing::Sharing;
use crate::python::model::{Instance, Model, Value};
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role, conditions};

/// The gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    EventLoop,
    ThreadBound,
    Write,
    Read,
    /// Nothing is known against it, and nothing shows that it is safe.
    Unproven,
}

#[derive(Clone, Copy)]
pub struct Hazard<'a> {
    pub cause: Cause,
    pub site: Node<'a>,
    /// Where the shared variable or object is made.
    pub state: Option<Node<'a>>,
    /// It is sure to raise, and not only to go wrong now and then.
    pub is_certain: bool,
}

impl<'a> Hazard<'a> {
    pub fn new(cause: Cause, site: Node<'a>, state: Option<Node<'a>>) -> Self {
        Self { cause, site, state, is_certain: false }
    }
}

/// The hazards that are graver than a read, and the state that is written, with a lock or without.
pub fn find<'a>(sharing: &Sharing<'a, '_>) -> (Vec<Hazard<'a>>, FxHashSet<Node<'a>>) {
    let mut hazards: Vec<_> = sharing.executed().filter_map(|site| hazard_at(sharing, site)).collect();
    hazards.extend(files::rewritten(sharing));
    let writes = hazards.iter().filter(|hazard| hazard.cause == Cause::Write);
    let written = writes.filter_map(|hazard| hazard.state).collect();
    hazards.retain(|hazard| hazard.cause < Cause::Write || !is_locked(sharing, hazard.site));
    (hazards, written)
}

/// Where these functions read written state with no lock.
pub fn reads<'a>(sharing: &Sharing<'a, '_>, written: &FxHashSet<Node<'a>>, functions: &[Node<'a>]) -> Vec<Hazard<'a>> {
    let executed = functions.iter().filter(|_| !written.is_empty()).flat_map(|function| function.executed());
    let read_at = |site: Node<'a>| {
        let state = sharing.state(site).filter(|state| written.contains(state) && !is_locked(sharing, site))?;
        Some(Hazard::new(Cause::Read, site, Some(state)))
    };
    executed.filter(|site| matches!(site.kind(), Kind::Name | Kind::Attribute)).filter_map(read_at).collect()
}

fn hazard_at<'a>(sharing: &Sharing<'a, '_>, site: Node<'a>) -> Option<Hazard<'a>> {
    let model = sharing.model;
    let write = |state| Some(Hazard::new(Cause::Write, site, state));
    match site.kind() {
        Kind::Call => use_of_loop(model, site)
            .or_else(|| use_of_connection(sharing, site))
            .or_else(|| change_by_call(sharing, site)),
        Kind::Name if site.is_stored() && !sharing.is_per_request(site.home()?) => write(sharing.state(site)),
        Kind::Attribute if model.has_type(site.object()?, Type::External("threading.local")) => {
            let state = sharing.state(site.object()?)?;
            let mut stores = model.named(site.name()).filter(|mention| mention.is_stored());
            let is_set_at_start_up = stores.any(|store| !sharing.reach.contains(store.owner()));
            is_set_at_start_up.then(|| Hazard::new(Cause::ThreadBound, site, Some(state)))
        }
        Kind::Attribute | Kind::Subscript if site.is_stored() => {
            let object = site.object()?;
            if model.paths(object).next().is_some() {
                return write(None);
            }
            let state = sharing.state(object)?;
            write(sharing.state(site).or(Some(state)))
        }
        _ => None,
    }
}

fn use_of_loop<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Hazard<'a>> {
    model.paths(call.callee()?).find(|path| LIBRARIES.hazards.need_a_loop.covers(path))?;
    let makes_own_loop = call.owner().named_within("set_event_loop").next().is_some();
    let is_certain = is_unconditional(call) && !makes_own_loop;
    Some(Hazard { is_certain, ..Hazard::new(Cause::EventLoop, call, None) })
}

/// A call on a shared connection, or one that hands it to a library.
fn use_of_connection<'a>(sharing: &Sharing<'a, '_>, call: Node<'a>) -> Option<Hazard<'a>> {
    let model = sharing.model;
    let arguments = call.arguments().chain(call.keywords().filter_map(Node::value));
    let handed_over = arguments.filter(|_| model.run_by(call).is_empty());
    call.receiver().into_iter().chain(handed_over).find_map(|object| {
        let mut types = model.types(object).into_iter();
        let (cause, instance) = types.find_map(|instance| Some((cause_of(instance, call, object)?, instance)))?;
        let variable = sharing.state(object)?;
        // Whenever this is reached it raises, unless a mapping of options has switched the check off.
        let is_opened_at_start_up = instance
            .origin
            .is_some_and(|origin| sharing.runs_only_at_start_up(origin) && !origin.has_unpacked_arguments());
        let is_sqlite =
            ["sqlite3.connect", "sqlite3.Connection"].iter().any(|path| sdk::is_within(instance.of.name(), path));
        let is_certain = is_sqlite && cause == Cause::ThreadBound && is_opened_at_start_up;
        let state = instance.origin.filter(|_| cause == Cause::ThreadBound).unwrap_or(variable);
        Some(Hazard { cause, site: call, state: Some(state), is_certain })
    })
}

fn cause_of(instance: Instance, call: Node, object: Node) -> Option<Cause> {
    let (hazards, path) = (&LIBRARIES.hazards, instance.of.name());
    let thread_check = instance.origin.and_then(|origin| origin.keyword("check_same_thread")?.value());
    let allows_any_thread = thread_check.is_some_and(|check| check.text() != "True");
    if hazards.loop_libraries.covers(path) {
        let needs_the_loop = call.receiver() == Some(object) && hazards.loop_methods.covers(call.callee_name());
        needs_the_loop.then_some(Cause::EventLoop)
    } else if hazards.thread_bound.covers(path) && !allows_any_thread {
        Some(Cause::ThreadBound)
    } else {
        (allows_any_thread || hazards.one_at_a_time.covers(path)).then_some(Cause::Write)
    }
}

fn change_by_call<'a>(sharing: &Sharing<'a, '_>, call: Node<'a>) -> Option<Hazard<'a>> {
    let (model, containers, callee) = (sharing.model, &LIBRARIES.containers, call.callee()?);
    if model.paths(callee).any(|path| LIBRARIES.hazards.process_wide.covers(path)) {
        return Some(Hazard::new(Cause::Write, call, None));
    }
    let changed = if model.paths(callee).any(|path| containers.changing_functions.covers(path)) {
        // `next` only reads an iterator that the request made, whatever that runs over.
        call.positional(0).filter(|first| !first.is(Kind::Comprehension))?
    } else if containers.changing_methods.covers(call.callee_name()) && model.run_by(call).is_empty() {
        call.receiver().filter(|&receiver| may_be_container(model, receiver))?
    } else {
        return None;
    };
    Some(Hazard::new(Cause::Write, call, Some(sharing.state(changed)?)))
}

/// `add` or `update` on a library's client is a request, and no change to the client.
fn may_be_container<'a>(model: &Model<'a>, object: Node<'a>) -> bool {
    let values = model.values(object);
    let is_no_container = |value: &Value| match value {
        Value::Instance(instance) => !LIBRARIES.containers.libraries.covers(instance.of.name()),
        Value::Member(..) | Value::External(_) => true,
        _ => value.literal().is_some_and(|literal| literal.is(Kind::None)),
    };
    !values.iter().all(is_no_container) || values.iter().all(|value| value.literal().is_some())
}

/// Is this inside a `with` of a lock that all requests share?
fn is_locked<'a>(sharing: &Sharing<'a, '_>, site: Node<'a>) -> bool {
    let is_lock = |manager: Node<'a>| {
        let types = sharing.model.types(manager);
        let is_file_lock = types.iter().any(|instance| instance.of.name().starts_with("filelock."));
        types.iter().any(|instance| LIBRARIES.hazards.locks.covers(instance.of.name()))
            && (is_file_lock || sharing.state(manager).is_some())
    };
    let blocks = site.local_ancestors().filter_map(|node| node.parent_as(Role::Body)?.only(Kind::With));
    blocks.flat_map(Node::children).filter_map(|item| item.only(Kind::WithItem)?.value()).any(is_lock)
}

/// Is this reached on every call, with nothing to catch a failure?
pub fn is_unconditional(site: Node) -> bool {
    let may_skip = |node: Node| matches!(node.kind(), Kind::Try | Kind::For | Kind::While);
    conditions(site).is_empty() && !site.local_ancestors().any(may_skip)
}
