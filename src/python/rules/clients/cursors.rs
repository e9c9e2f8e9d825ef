//! `list-cursor`: a `ClientSession` takes the cursor of a listing inside `params`.

use crate::finding::{Finding, Safety};
use crate::python::model::Holder;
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
        let is_own = model
            .named(name)
            .any(|method| !model.is_test(method) && method.parameters().any(|parameter| parameter.name() == "cursor"));
        for call in model.named(name).filter_map(Node::call) {
            let Some((cursor, object)) = call.argument("cursor", 0).zip(call.receiver()) else { continue };
            let is_likely = || {
                let is_cursor = call.keyword("cursor").is_some() || cursor.name().to_lowercase().contains("cursor");
                let is_unknown = model.types(object).is_empty() && model.holder(object, name) == Holder::Unknown;
                context.origin.is_migrating() && is_cursor && is_unknown && !is_own
            };
            if !of_session.contains(&call) && !is_likely() || call.keyword("params").is_some() {
                continue;
            }
            let mut patch = context.patch();
            let argument = cursor.parent().only(Kind::Keyword).unwrap_or(cursor);
            if cursor.is(Kind::None) {
                patch.add(List::of(call).remove(argument).edit());
            } else {
                let class = patch.import(call, "mcp.types", "PaginatedRequestParams");
                patch.add(List::of(call).set(argument, format!("params={class}(cursor={})", cursor.text())).edit());
            }
            let safety = if model.has_type(object, Type::Client) { Safety::Unsafe } else { Safety::Safe };
            let message = format!("`ClientSession.{name}` takes no `cursor` in mcp 2");
            let finding = Finding::error(Rule::ListCursor, argument.location(), message);
            context.report(finding.help("pass `params=PaginatedRequestParams(cursor=...)`").fix(patch.fix(safety)));
        }
    }
}
