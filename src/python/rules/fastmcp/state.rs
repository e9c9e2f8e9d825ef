//! `fastmcp-state`: `ctx.get_state` and `ctx.set_state` became coroutines, and state came to outlast the request.

use super::Break;
use crate::finding::{Finding, Fix};
use crate::python::model::Model;
use crate::python::patch::{List, Patch};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub const METHODS: [&str; 2] = ["get_state", "set_state"];
const HELPER: &str = "_finish_now";
const HELPER_CODE: &str = r#"def _finish_now(step: @{collections.abc.Coroutine}[@{typing.Any}, @{typing.Any}, @{typing.Any}]) -> @{typing.Any}:
    """Use a request's state from plain code. It is in memory, so nothing waits."""
    try:
        step.send(None)
    except StopIteration as finished:
        return finished.value
    step.close()
    raise NotImplementedError("this state store needs `await`")"#;

/// Functions that take a coroutine and run it.
const RUNNERS: [&str; 8] = [
    HELPER,
    "create_task",
    "ensure_future",
    "gather",
    "run",
    "run_coroutine_threadsafe",
    "run_until_complete",
    "wait_for",
];

pub fn calls<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    METHODS.iter().flat_map(|method| model.method_calls(Type::FastmcpContext, method)).collect()
}

pub fn breaks(model: &Model) -> Vec<Break> {
    let never_run = calls(model).into_iter().filter(|&call| !is_run(call));
    let found = never_run.map(|call| {
        let consequence = if call.callee_name() == "get_state" {
            "gives a coroutine, which is always true"
        } else {
            "stores nothing"
        };
        let message = format!("in fastmcp 4, `{}` must be awaited, and this {consequence}", call.callee_name());
        let help = "await it, and pass `serializable=False` to `set_state` for a value that lasts one request";
        Break::new(
            3,
            Finding::error(Rule::FastmcpState, call.callee().unwrap_or(call).name_location(), message)
                .help(help)
                .fix(fix(model, call)),
        )
    });
    found.collect()
}

fn is_run(call: Node) -> bool {
    let is_waited_for = |coroutine: Node| {
        coroutine.parent().is(Kind::Await)
            || coroutine.call_given().is_some_and(|runner| RUNNERS.contains(&runner.callee_name()))
    };
    is_waited_for(call) || call.assigned_to().is_some_and(|variable| variable.reads().any(is_waited_for))
}

fn fix<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Fix> {
    let mut patch = Patch::new(model);
    if call.callee_name() == "set_state" && call.keyword("serializable").is_none() {
        patch.add(List::of(call).push("serializable=False").edit());
    }
    // A generator expression with an `await` would become an asynchronous one.
    if call.owner().is_async() && !call.scope().is(Kind::Comprehension) {
        let needs_parentheses = matches!(call.role(), Role::Object | Role::Callee);
        patch.add(call.location().insert_before(if needs_parentheses { "(await " } else { "await " }));
        if needs_parentheses {
            patch.add(call.location().insert_after(")"));
        }
        return Some(patch.safe());
    }
    if call.file.root().bindings(HELPER).next().is_none() {
        let needing =
            calls(model).into_iter().filter(|other| other.file.path() == call.file.path() && !other.owner().is_async());
        let first = needing.min().unwrap_or(call).top_statement();
        let helper = patch.code(first, HELPER_CODE);
        patch.define_before(first, &[helper])?;
    }
    patch.wrap(call, format!("{HELPER}("), ")");
    Some(patch.safe())
}
