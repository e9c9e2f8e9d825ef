//! `fastmcp-task`: background tasks moved to an extension, without which the server does not start.

use super::servers;
use crate::finding::{Finding, Safety};
use crate::python::model::HandlerKind;
use crate::python::rules::Context;
use crate::python::syntax::Node;
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    if model.named("TasksExtension").next().is_some() {
        return;
    }
    let is_on = |keyword: &Node| keyword.value().is_some_and(|value| !["False", "None"].contains(&value.text()));
    let of_tools = servers::handlers(model, HandlerKind::Tool)
        .filter_map(|handler| Some((handler.registration.keyword("task")?, handler.server.origin)));
    let of_servers =
        servers::constructions(model).into_iter().filter_map(|call| Some((call.keyword("tasks")?, Some(call))));
    for (keyword, construction) in of_tools.chain(of_servers).filter(|(keyword, _)| is_on(keyword)) {
        let fix = construction.and_then(|construction| {
            let mut patch = context.patch();
            let code = patch.code(construction, "$.add_extension(@{fastmcp_tasks.TasksExtension}())");
            servers::configure(&mut patch, construction, &code)?;
            // Old clients cannot use the extension, and wait for the result instead.
            Some(patch.fix(if context.origin.ran_fastmcp_before(4) { Safety::Unsafe } else { Safety::Safe }))
        });
        let message = "fastmcp 4 does not start a server with tasks, unless it has the tasks extension";
        let help = "install `fastmcp[tasks]`, and call `add_extension(TasksExtension())`, from `fastmcp_tasks`";
        context.report(Finding::error(Rule::FastmcpTask, keyword.location(), message).help(help).fix(fix));
    }
}
