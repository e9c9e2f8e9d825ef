//! `rmcp-signature`: functions and trait methods that take or give something else than they did.

use crate::finding::{Edit, Finding, Fix};
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::patch::{Patch, appended, layout};
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const LISTS: [&str; 4] = ["list_tools", "list_prompts", "list_resources", "list_resource_templates"];
/// The notifications of a handler, and how many parameters each had before it gained a context.
const NOTIFICATIONS: [(&str, usize); 9] = [
    ("on_initialized", 0),
    ("on_roots_list_changed", 0),
    ("on_resource_list_changed", 0),
    ("on_tool_list_changed", 0),
    ("on_prompt_list_changed", 0),
    ("on_cancelled", 1),
    ("on_progress", 1),
    ("on_logging_message", 1),
    ("on_resource_updated", 1),
];

pub fn check(context: &Context) {
    let model = context.model;
    context.report_all(
        LISTS.iter().flat_map(|name| model.handler_methods(name)).filter_map(|method| optional_page(model, method)),
    );
    for (handler, role) in [("ServerHandler", "RoleServer"), ("ClientHandler", "RoleClient")] {
        context.report_all(
            model.impls_of(handler).flat_map(Node::methods).filter_map(|method| notification(model, method, role)),
        );
    }
    let calls = |name, member| model.uses_of(name, member).filter_map(Node::call);
    context.report_all(calls("schema_for_output", None).filter_map(|call| infallible_schema(model, call)));
    context.report_all(calls("schema_for_type", None).filter_map(|call| shared_schema(model, call)));
    context.report_all(calls("TokioChildProcess", Some("new")).filter_map(|call| owned_command(model, call)));
}

fn error(place: Node, message: &str, help: &str, edits: Option<Vec<Edit>>) -> Finding {
    Finding::error(Rule::RmcpSignature, place.name_node().unwrap_or(place).location(), message)
        .help(help)
        .fix(edits.map(Fix::safe))
}

fn optional_page<'a>(model: &Model<'a>, method: Node<'a>) -> Option<Finding> {
    let declared = method
        .parameters()
        .first()?
        .declared_type()
        .filter(|declared| declared.path().is_some_and(|path| model.is(path, "PaginatedRequestParams")))?;
    let edits = vec![declared.location().insert_before("Option<"), declared.location().insert_after(">")];
    Some(error(
        declared,
        "the request of a list is now an `Option`",
        "write `Option<PaginatedRequestParams>`",
        Some(edits),
    ))
}

fn notification<'a>(model: &Model<'a>, method: Node<'a>, role: &'a str) -> Option<Finding> {
    NOTIFICATIONS.iter().find(|&&(name, count)| method.name() == name && method.parameters().len() == count)?;
    let mut patch = Patch::at(model, method);
    let parameter = format!("_context: {}<{}>", patch.name("service::NotificationContext"), patch.name(role));
    let edits = patch.safe(appended(method.child(PARAM_LIST)?, &parameter)).map(|fix| fix.edits);
    Some(error(method, "a notification now comes with a context", &format!("add `{parameter}`"), edits))
}

fn infallible_schema<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let links = std::iter::successors(call.next_in_chain(), |link| link.next_in_chain());
    let last = links.into_iter().find(|link| !link.calls(&["map_err", "context", "with_context"]));
    let edits = match last {
        Some(link)
            if link.is(TRY_EXPR)
                || link.calls(&["unwrap", "expect", "unwrap_or_else", "unwrap_or_default", "unwrap_or"]) =>
        {
            vec![call.at(call.end()..link.end()).delete()]
        }
        Some(link) if link.calls(&["ok"]) => {
            vec![call.location().insert_before("Some("), call.at(call.end()..link.end()).replace(")")]
        }
        _ => {
            let is_matched = matches!(call.parent().kind(), MATCH_EXPR | LET_EXPR)
                || last.is_some_and(|link| link.calls(&["map", "is_ok", "is_err"]));
            (is_matched && model.origin(call).may_precede(3, 0)).then_some(())?;
            vec![call.location().insert_before("Ok::<_, String>("), call.location().insert_after(")")]
        }
    };
    Some(error(call, "`schema_for_output` no longer gives a `Result`", "use the schema as it is", Some(edits)))
}

/// Until 0.12, `schema_for_type` gave the object, and `cached_schema_for_type` the `Arc`.
fn shared_schema<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let is_old = call.name() == "schema_for_type" && model.is_leaving(call, 0, 12);
    let outer = Some(call.parent().parent())
        .filter(|outer| outer.is(CALL_EXPR) && outer.name() == "new" && outer.text().contains("Arc::new"));
    let is_converted = call.next_in_chain().is_some_and(|next| next.calls(&["into", "as_ref"]));
    let edits = match outer {
        Some(outer) => vec![layout::replacement(outer, &layout::code(call))],
        None if is_old && !is_converted => layout::suffixed(call, ".as_ref().clone()"),
        None => return None,
    };
    is_old.then(|| {
        error(
            call,
            "`schema_for_type` now gives an `Arc`",
            "use it without `Arc::new`, or clone what it holds",
            Some(edits),
        )
    })
}

fn owned_command<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let command = call.arguments().pop().filter(|_| model.origin(call).precedes(0, 2))?;
    let start = command.chain().last()?;
    let edits = match command.kind() {
        REF_EXPR => Some(vec![layout::replacement(command, &layout::code(command.expression()?))]),
        METHOD_CALL_EXPR if start.is(CALL_EXPR) => {
            let rest = &layout::code(command)[layout::code(start).len()..];
            let lines = [
                format!("let mut command = {};", layout::code(start)),
                format!("command{rest};"),
                "command".to_owned(),
            ];
            Some(vec![layout::replacement(command, &layout::block("{", &lines, "}"))])
        }
        METHOD_CALL_EXPR => None,
        _ => return None,
    };
    Some(error(call, "`TokioChildProcess::new` now takes the command by value", "pass the `Command` itself", edits))
}
