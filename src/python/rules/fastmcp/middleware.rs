//! `fastmcp-middleware`: middleware that sees other messages in fastmcp 4, or whose errors reach clients in another way.

use super::servers;
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::Model;
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

pub fn check(context: &Context) {
    if !context.origin.ran_fastmcp_before(4) {
        return;
    }
    let model = context.model;
    let is_switched_off =
        |call: &Node| call.argument("transform_errors", 3).is_some_and(|value| value.text() == "False");
    for call in servers::calls_of(model, "ErrorHandlingMiddleware").into_iter().filter(|call| !is_switched_off(call)) {
        let mut list = List::of(call);
        call.keyword("transform_errors").into_iter().for_each(|keyword| _ = list.remove(keyword));
        let fix = Fix::new(Safety::Unsafe, [list.push("transform_errors=False").edit()]);
        let message = "with this, fastmcp 4 sends a tool's failure as a protocol error, which the model does not read";
        let help = "pass `transform_errors=False`; the text then loses its `Invalid params:` or `Internal error:`";
        context.report(Finding::error(Rule::FastmcpMiddleware, call.location(), message).help(help).fix(fix));
    }
    for hook in model.named("on_message").filter(|&hook| is_of_middleware(model, hook)) {
        let tells_messages_apart =
            hook.named_within("method").chain(hook.named_within("type")).any(|part| part.parent().is(Kind::Compare));
        let counts_or_refuses =
            |node: Node| node.is(Kind::AugmentedAssign) || node.is(Kind::Raise) && node.value().is_some();
        if !tells_messages_apart && hook.executed().any(counts_or_refuses) {
            let message = "in fastmcp 4, `on_message` also counts or refuses notifications and `server/discover`";
            let help = "test `context.method`, or use a narrower hook such as `on_call_tool`";
            context.report(Finding::warning(Rule::FastmcpMiddleware, hook.name_location(), message).help(help));
        }
    }
}

fn is_of_middleware<'a>(model: &Model<'a>, method: Node<'a>) -> bool {
    let mut bases = method.class().into_iter().flat_map(|class| model.lineage(class)).filter_map(|base| base.path());
    method.is(Kind::Function) && bases.any(|path| sdk::is_within(path, "fastmcp.server.middleware"))
}
