//! `initialize-hook`: work that waits for a handshake, which a new client never makes.

use super::effects::{Write, is_logging, is_repeatable};
use super::server::{Server, tests_era};
use crate::finding::{Finding, Severity};
use crate::protocol::{findings, method};
use crate::typescript::syntax::{Kind, Node};

/// Methods of a server that only tell what it knows.
const GETTERS: [&str; 2] = ["getClientVersion", "getClientCapabilities"];
/// Methods that set something up, or ask the client for it.
const SETTING_UP: [&str; 6] = ["elicitInput", "enable", "listRoots", "setInterval", "setTimeout", "update"];

pub fn check<'a>(server: &Server<'_, 'a>, findings: &mut Vec<Finding>) {
    for (target, hook) in server.initialized_hooks() {
        findings.extend(finding(server, target.key().unwrap_or(target), hook, method::INITIALIZED));
    }
    for registration in server.registrations() {
        let awaited = registration.method.filter(|name| [method::INITIALIZE, method::INITIALIZED].contains(name));
        if let Some((awaited, place)) = awaited.zip(registration.call.argument(0)) {
            findings.extend(finding(server, place, registration.handler, awaited));
        }
    }
}

fn finding<'a>(server: &Server<'_, 'a>, place: Node<'a>, hook: Node<'a>, awaited: &str) -> Option<Finding> {
    let model = server.model;
    let functions = Vec::from_iter(model.functions(hook));
    let steps = steps_besides_logging(server, &functions);
    let sets_up = |&step: &Node<'a>| {
        Write::at(step).is_some_and(|write| !write.is_local())
            || step.is(Kind::ThrowStatement)
            || SETTING_UP.contains(&step.callee_name())
            || server.registrations().any(|registration| registration.call == step)
    };
    let is_unknown_call = |&step: &Node<'a>| {
        step.is_call()
            && model.callees(step).next().is_none()
            && !GETTERS.contains(&step.callee_name())
            && !is_repeatable(model, step)
    };
    let (work, is_undecided) = match steps.iter().copied().find(sets_up) {
        Some(work) => (work, false),
        None if functions.is_empty() && !hook.is_global("undefined") => (hook, true),
        None => (steps.iter().copied().find(is_unknown_call)?, true),
    };
    // Code that tells the two kinds of client apart has been given a way for both.
    let is_aware = place.file.root().descendants().any(|node| tests_era(node) || node.name() == "inputResponses");
    let severity = if is_undecided || (is_aware && !model.is_moving) { Severity::Warning } else { Severity::Error };
    let label = if is_undecided {
        "if this sets something up, such a client goes without it"
    } else {
        "this is not done for such a client"
    };
    let finding = findings::initialize_hook(severity, place.location(), "this hook", awaited);
    Some(Finding { is_undecided, ..finding }.label(work.location(), label))
}

/// What these functions run, at any depth, but for the insides of a logger.
fn steps_besides_logging<'a>(server: &Server<'_, 'a>, functions: &[Node<'a>]) -> Vec<Node<'a>> {
    let all = server.run_by(functions.iter().copied());
    let logging_calls =
        all.iter().flat_map(|function| function.executed()).filter(|&step| step.is_call() && is_logging(step));
    let loggers = server.run_by(logging_calls.flat_map(|call| server.model.callees(call)));
    let others = all.iter().filter(|function| !loggers.contains(function));
    others.flat_map(|function| function.executed()).filter(|&step| !step.local_ancestors().any(is_logging)).collect()
}
