//! `event-size-limit`: a client of 2.x refuses an event of more than 1 MiB, where 1.x read any size.

use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{Model, Value};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node, Passing, Role};
use crate::rule::Rule;

pub const LIMIT: &str = "max_sse_event_size";

/// What connects, and the first minor version in which it takes the limit.
const CONNECTIONS: [(&str, u64); 3] =
    [("StreamableHttpParameters", 3), ("sse_client", 4), ("streamable_http_client", 3)];

/// Later ones need Python 3.11, which the project may not.
const LAST_MINOR_FOR_ANY_PYTHON: u64 = 3;

pub fn check(context: &Context) {
    let model = context.model;
    for (name, minor) in CONNECTIONS {
        let calls = model.sdk_mentions(name).into_iter().filter_map(Node::call);
        for call in calls.filter(|&call| call.keyword(LIMIT).is_none() && !model.is_test(call)) {
            let is_installable = minor <= LAST_MINOR_FOR_ANY_PYTHON || context.origin.declared.needs_python_3_11;
            let is_safe = is_installable && !has_strict_stub(model, name);
            report(context, call, minor, if is_safe { Safety::Safe } else { Safety::Unsafe });
        }
    }
}

/// Does a test put a function of its own, with no `**options`, in the place of this one?
fn has_strict_stub<'a>(model: &Model<'a>, name: &str) -> bool {
    let names_it = |target: &Node| target.string().is_some_and(|path| path.rsplit('.').next() == Some(name));
    let patches = model.all(Kind::String).filter(names_it).filter_map(Node::call_given);
    let stubs = model.values_of(patches.flat_map(|patch| patch.children_as(Role::Argument)));
    let takes_options = |stub: Node| stub.parameters().any(|parameter| parameter.passing() == Passing::Kwargs);
    stubs.into_iter().filter_map(Value::function).any(|stub| !takes_options(stub))
}

fn report(context: &Context, call: Node, minor: u64, safety: Safety) {
    let fix = Fix::new(safety, [List::of(call).push(format!("{LIMIT}=None")).edit()]);
    let message = "on mcp 2 this connection fails on a result of more than 1 MiB, which mcp 1 read";
    let finding = Finding::warning(Rule::EventSizeLimit, call.callee().unwrap_or(call).location(), message);
    context.report(finding.help(format!("pass `{LIMIT}=None` or a larger limit, which needs mcp 2.{minor}")).fix(fix));
}
