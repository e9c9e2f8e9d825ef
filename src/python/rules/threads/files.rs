//! What requests do to files, which all of them share.

use rustc_hash::FxHashSet;

use super::hazards::{Cause, Hazard};
use super::libraries::LIBRARIES;
use super::sharing::Sharing;
use crate::python::model::Model;
use crate::python::syntax::{Kind, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Reads,
    Changes,
}

/// What a call of the standard library does to the file system, if anything.
pub fn effect<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Effect> {
    let (files, callee) = (&LIBRARIES.files, call.callee()?);
    if !model.run_by(call).is_empty() {
        return None;
    }
    if callee.name() == "open" {
        let only_reads = mode_of_open(model, call).is_some_and(|mode| !mode.contains(['w', 'a', 'x', '+']));
        return Some(if only_reads { Effect::Reads } else { Effect::Changes });
    }
    if let Some(path) = model.paths(callee).next() {
        return files.reading_functions.covers(path).then_some(Effect::Reads);
    }
    // `Path.replace` takes one argument, and `str.replace` two.
    let moves = callee.name() == "replace" && call.arguments().count() == 1;
    let is_in_memory = model.types(call.receiver()?).iter().any(|instance| instance.of.name().starts_with("io."));
    if moves || files.changing_methods.covers(callee.name()) && !is_in_memory {
        return Some(Effect::Changes);
    }
    files.reading_methods.covers(callee.name()).then_some(Effect::Reads)
}

/// `None` if the mode is not a constant.
fn mode_of_open<'a>(model: &Model<'a>, call: Node<'a>) -> Option<&'a str> {
    let is_function = model.paths(call.callee()?).next().is_some();
    match call.argument("mode", usize::from(is_function)) {
        Some(mode) => model.constant(mode)?.string(),
        None => Some("r"),
    }
}

/// The files that a request reads and writes back: of two overlapping requests, one loses its change.
pub fn rewritten<'a>(sharing: &Sharing<'a, '_>) -> Vec<Hazard<'a>> {
    let transfers = sharing.calls().filter_map(|call| whole_file_transfer(sharing.model, call));
    let (writes, reads): (Vec<_>, Vec<_>) = transfers.partition(|transfer| transfer.effect == Effect::Changes);
    // A path is the same if it is the same lasting variable or constant, or the same expression in one function.
    let identities = |path: Node<'a>| {
        let is_named = matches!(path.kind(), Kind::Name | Kind::Attribute);
        let as_variable = sharing.state(path).filter(|_| is_named).map(|state| (Some(state), ""));
        let function = (!path.is(Kind::String)).then(|| path.owner());
        as_variable.into_iter().chain([(function, path.text())])
    };
    let read: FxHashSet<_> = reads.iter().flat_map(|transfer| identities(transfer.path)).collect();
    let rewrites = writes.iter().filter(|write| identities(write.path).any(|identity| read.contains(&identity)));
    rewrites.map(|write| Hazard::new(Cause::Write, write.call, sharing.state(write.path))).collect()
}

struct Transfer<'a> {
    call: Node<'a>,
    path: Node<'a>,
    effect: Effect,
}

fn whole_file_transfer<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Transfer<'a>> {
    let (path, effect) = match (call.callee_name(), call.receiver()) {
        ("read_text" | "read_bytes", receiver) => (receiver?, Effect::Reads),
        ("write_text" | "write_bytes", receiver) => (receiver?, Effect::Changes),
        ("open", receiver) => {
            let mode = mode_of_open(model, call).filter(|mode| !mode.contains('a'))?;
            let effect = if mode.contains(['w', '+']) { Effect::Changes } else { Effect::Reads };
            (receiver.or(call.positional(0))?, effect)
        }
        _ if model.is_call_of(call, &["os.replace", "os.rename"]) => (call.positional(1)?, Effect::Changes),
        (name, Some(_)) if LIBRARIES.files.savers.covers(name) => (call.positional(0)?, Effect::Changes),
        (name, _) if LIBRARIES.files.loaders.covers(name) => (call.positional(0)?, Effect::Reads),
        _ => return None,
    };
    let is_converted = model.is_call_of(path, &["builtins.str", "pathlib.Path"]);
    Some(Transfer { call, path: path.positional(0).filter(|_| is_converted).unwrap_or(path), effect })
}
