//! `list-cursor`: a `ClientSession` takes the cursor of a listing inside `params`.

use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{Access, Holder};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const LISTINGS: [&str; 4] = ["list_prompts", "list_resource_templates", "list_resources", "list_tools"];

pub fn check(context: &Context) {
    let model = context.model;
    for name in LISTINGS {
        let of_session = model.method_calls(Type::ClientSession, name);
        let own = Vec::from_iter(model.named(name).filter(|&node| node.is(Kind::Function) && !model.is_test(node)));
        let has_own_cursor = own.iter().flat_map(|method| method.parameters()).any(|found| found.name() == "cursor");
        for call in model.named(name).filter_map(Node::call).filter(|call| call.keyword("params").is_none()) {
            let Some((cursor, object)) = call.argument("cursor", 0).zip(call.receiver()) else { continue };
            let argument = cursor.parent().only(Kind::Keyword).unwrap_or(cursor);
            let may_be_session = context.origin.is_migrating()
                && model.types(object).is_empty()
                && model.holder(object, name) == Holder::Unknown;
            let is_paged = argument.is(Kind::Keyword) || is_from_earlier_page(cursor);
            let finding = if of_session.contains(&call) || may_be_session && is_paged && !has_own_cursor {
                let safety = if model.has_type(object, Type::Client) { Safety::Unsafe } else { Safety::Safe };
                let message = format!("`ClientSession.{name}` takes no `cursor` in mcp 2");
                Finding::error(Rule::ListCursor, argument.location(), message).fix(fix(context, call, cursor, safety))
            } else if may_be_session && own.is_empty() && !cursor.kind().is_constant() {
                let message = format!("cannot tell whether this is a `ClientSession`, whose `{name}` takes no cursor");
                let finding = Finding::undecided(Rule::ListCursor, argument.location(), message);
                finding.fix(fix(context, call, cursor, Safety::Unsafe))
            } else {
                continue;
            };
            context.report(finding.help("pass `params=PaginatedRequestParams(cursor=...)`"));
        }
    }
}

fn is_from_earlier_page(cursor: Node) -> bool {
    let assigned = cursor.only(Kind::Name).into_iter().flat_map(Node::variable).filter_map(Node::assigned);
    let mut accesses = assigned.chain([cursor]).flat_map(Node::descendants).filter_map(Access::of);
    accesses.any(|access| ["nextCursor", "next_cursor"].contains(&access.name))
}

fn fix<'a>(context: &Context<'a, '_>, call: Node<'a>, cursor: Node<'a>, safety: Safety) -> Fix {
    let (mut patch, argument) = (context.patch(), cursor.parent().only(Kind::Keyword).unwrap_or(cursor));
    if cursor.is(Kind::None) {
        patch.add(List::of(call).remove(argument).edit());
    } else {
        let class = patch.import(call, "mcp.types", "PaginatedRequestParams");
        patch.add(List::of(call).set(argument, format!("params={class}(cursor={})", cursor.text())).edit());
    }
    patch.fix(safety)
}
