//! Keywords that the SDK's methods no longer take, and the `context` that some now need.

use super::{Row, changed, undecided};
use crate::finding::{Finding, Fix};
use crate::python::model::{Access, Model};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

pub fn check_keyword(context: &Context, row: &Row) {
    let model = context.model;
    for keyword in model.named(&row.name).filter(|mention| mention.is(Kind::Keyword)) {
        let call = keyword.parent();
        let finding = || changed(context, row, keyword.name_location(), &format!("the keyword `{}`", row.name));
        if !is_call_of(model, call, row) {
            if context.origin.fastmcp.is_none() && may_be_call_of(model, call, row) {
                context.report(undecided(finding()));
            }
        } else if row.unused {
            let fix = Fix::safe([List::of(call).remove(keyword).edit()]);
            context.report(finding().help("remove it; it had no effect").fix(fix));
        } else {
            context.report(finding());
        }
    }
}

fn is_call_of<'a>(model: &Model<'a>, call: Node<'a>, row: &Row) -> bool {
    if row.method.is_empty() {
        return model.constructed(call) == Some(row.of);
    }
    listed_method(call, row).is_some_and(|method| model.is_sdk_member(method, row.of))
}

/// An awaited method that the project does not define, of an object that cannot be traced.
fn may_be_call_of<'a>(model: &Model<'a>, call: Node<'a>, row: &Row) -> bool {
    let is_own = |mention: Node<'a>| mention.is(Kind::Function) && !model.is_test(mention);
    listed_method(call, row).is_some_and(|method| {
        call.parent().is(Kind::Await)
            && !model.is_test(call)
            && model.values(method.object).is_empty()
            && !model.named(method.name).any(is_own)
    })
}

fn listed_method<'a>(call: Node<'a>, row: &Row) -> Option<Access<'a>> {
    Access::of(call.callee()?).filter(|access| row.method.split(' ').any(|name| name == access.name))
}

pub fn check_context(context: &Context, row: &Row) {
    let lacks_context =
        |call: &Node| call.argument("context", row.position).is_none() && !call.has_unpacked_arguments();
    for call in context.model.method_calls(row.of, &row.method).into_iter().filter(lacks_context) {
        let mut patch = context.patch();
        let class = patch.import(call, "mcp.server.mcpserver", "Context");
        let mut list = List::of(call);
        if row.method.starts_with("render") && call.argument("arguments", row.position - 1).is_none() {
            list.push("arguments=None");
        }
        patch.add(list.push(format!("context={class}()")).edit());
        let message = format!("`{}()` now needs a `context`", row.method);
        let finding = Finding::error(Rule::RenamedMember, call.location(), message);
        context.report(finding.help("pass the handler's own, or `Context()` outside of a request").fix(patch.safe()));
    }
}
