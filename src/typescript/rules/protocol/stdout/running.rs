//! The code that runs in a process that serves stdio: on the way to the server's start, after it, and in its handlers.
//! Another command of the same program, and a way out such as `--help`, are not part of it.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::typescript::model::{Model, Sdk, closure};
use crate::typescript::rules::protocol::branches::{branches_around, ends_process, leaves_function, may_run_together};
use crate::typescript::rules::protocol::server::Server;
use crate::typescript::syntax::{Kind, Node};

/// They run their callback in the same mode of the program, unlike the `action` of a command.
const SCHEDULERS: [&str; 6] = ["Promise", "finally", "nextTick", "queueMicrotask", "setInterval", "setTimeout"];
const OTHER_TRANSPORTS: [Sdk; 4] = [Sdk::NodeTransport, Sdk::WebTransport, Sdk::SseTransport, Sdk::MemoryTransport];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// It runs under a condition that may belong to another mode of the program.
    MayRun,
    Runs,
}

pub struct Running<'m, 'a> {
    model: &'m Model<'a>,
    /// For each function or program that leads to the server's start, the places in it that do.
    leading: FxHashMap<Node<'a>, Vec<Node<'a>>>,
    /// The other functions and programs that those run.
    called: FxHashMap<Node<'a>, Certainty>,
    handlers: FxHashSet<Node<'a>>,
}

impl<'m, 'a> Running<'m, 'a> {
    pub fn on_stdio(server: &Server<'m, 'a>) -> Self {
        let model = server.model;
        let mut leading: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for place in closure(server.stdio_starts.iter().copied(), |place| places_that_run(model, place.owner())) {
            leading.entry(place.owner()).or_default().push(place);
        }
        let mut running = Self { model, leading, called: FxHashMap::default(), handlers: FxHashSet::default() };
        running.add_called();
        // Loading a file shows that its handlers are meant, even where the call that registers them cannot be followed.
        let files =
            FxHashSet::from_iter(running.leading.keys().chain(running.called.keys()).map(|code| code.file.root()));
        let served = server.registrations().filter(|registration| files.contains(&registration.call.file.root()));
        let hooks = server.initialized_hooks().map(|(_, hook)| hook);
        let handlers =
            served.map(|registration| registration.handler).chain(hooks).flat_map(|handler| model.functions(handler));
        running.handlers = server.run_by(handlers).into_iter().collect();
        running
    }

    /// `None` if a stdio server does not run this node.
    pub fn certainty_of(&self, node: Node<'a>) -> Option<Certainty> {
        let owner = node.owner();
        if self.handlers.contains(&owner) {
            return Some(Certainty::Runs);
        }
        match self.leading.get(&owner) {
            Some(starts) => starts.iter().filter_map(|&start| beside_start(node, start)).max(),
            None => Some(within_callee(self.model, node)?.min(*self.called.get(&owner)?)),
        }
    }

    fn add_called(&mut self) {
        let mut waiting = Vec::from_iter(self.leading.keys().copied());
        let files = FxHashSet::from_iter(waiting.iter().map(|code| code.file.root()));
        for program in files.into_iter().filter(|program| !self.leading.contains_key(program)) {
            self.called.insert(program, Certainty::Runs);
            waiting.push(program);
        }
        while let Some(code) = waiting.pop() {
            let calls = code.executed().filter(|node| node.is_call()).map(|call| (call, run_by_call(self.model, call)));
            let imports =
                code.file.imports().filter(|import| import.specifier.owner() == code && !import.is_type_only());
            let loads = imports.filter_map(|import| Some((import.specifier, vec![self.model.target(import)?.root()])));
            for (place, callees) in Vec::from_iter(calls.chain(loads).filter(|(_, callees)| !callees.is_empty())) {
                let Some(certainty) = self.certainty_of(place) else { continue };
                for callee in callees.into_iter().filter(|callee| !self.leading.contains_key(callee)) {
                    if self.called.get(&callee) < Some(&certainty) {
                        self.called.insert(callee, certainty);
                        waiting.push(callee);
                    }
                }
            }
        }
    }
}

/// The calls of a function, the imports of a program, or else the place where a callback is written.
fn places_that_run<'a>(model: &Model<'a>, code: Node<'a>) -> Vec<Node<'a>> {
    let mut places = Vec::from_iter(model.callers(code));
    if code.is_root() {
        let imports = model.imports().filter(|&import| model.target(import).is_some_and(|file| file.root() == code));
        places.extend(imports.filter(|import| !import.is_type_only()).map(|import| import.specifier));
    } else if places.is_empty() && code.passed_to().is_some() {
        places.push(code);
    }
    // One function may connect the server to whichever transport it is given.
    let gives = |call: Node<'a>, kind| call.arguments().any(|argument| model.is(argument, kind));
    let gives_other_transport =
        |call| !gives(call, Sdk::StdioTransport) && OTHER_TRANSPORTS.iter().any(|&kind| gives(call, kind));
    places.retain(|&place| !model.is_test(place.file) && !gives_other_transport(place));
    places
}

fn run_by_call<'a>(model: &Model<'a>, call: Node<'a>) -> Vec<Node<'a>> {
    let scheduled = call.arguments().filter(|_| SCHEDULERS.contains(&call.callee_name()));
    model.callees(call).chain(scheduled.flat_map(|callback| model.functions(callback))).collect()
}

/// For a node in the same function as a place that leads to the server's start.
fn beside_start(node: Node, start: Node) -> Option<Certainty> {
    let mut own_branches = branches_around(node).filter(|branch| !branch.contains(start)).peekable();
    let is_conditional = own_branches.peek().is_some();
    if !may_run_together(node, start) || own_branches.any(ends_process) {
        return None;
    }
    // Two conditions may choose between the modes of the program.
    let start_is_conditional = branches_around(start).any(|branch| !branch.contains(node));
    let is_for_all_modes = start.is_function() && is_conditional;
    Some(if (is_conditional && start_is_conditional) || is_for_all_modes { Certainty::MayRun } else { Certainty::Runs })
}

/// For a node in a function that is called, or a module that is loaded, on the way.
fn within_callee<'a>(model: &Model<'a>, node: Node<'a>) -> Option<Certainty> {
    let is_for_script = |branch: Node| {
        let test = branch.parent().first_child().map_or("", Node::text);
        test.contains("require.main") || test.contains("import.meta")
    };
    let ends_in_exit = node.local_ancestors().filter(|outer| outer.is_block()).any(ends_process);
    if ends_in_exit || branches_around(node).any(is_for_script) {
        return None;
    }
    // A caller that tests the result may stop after an early return, as after `--version`.
    let is_tested = |value: Node| {
        value.local_ancestors().any(|outer| outer.parent().is(Kind::IfStatement) && outer.previous_sibling().is_none())
    };
    let is_result_tested =
        |call: Node| is_tested(call) || call.stored_as().is_some_and(|name| name.reads().any(is_tested));
    let may_stop = branches_around(node).any(leaves_function) && model.callers(node.owner()).any(is_result_tested);
    Some(if may_stop { Certainty::MayRun } else { Certainty::Runs })
}
