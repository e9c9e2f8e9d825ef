//! `rmcp-lost-router` and `rmcp-macro-syntax`: what rmcp's attribute macros now read differently.

use crate::finding::{Finding, Fix, Safety, Severity};
use crate::rule::Rule;
use crate::rust::model::{Model, Type};
use crate::rust::patch::{Patch, layout, removal, with_argument};
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub fn check(context: &Context) {
    let model = context.model;
    for (handler, router) in [("tool_handler", "tool_router"), ("prompt_handler", "prompt_router")] {
        context.report_all(model.attributes(handler).filter_map(|attribute| lost_router(model, attribute, router)));
    }
    context.report_all(model.attributes("tool_handler").filter_map(|attribute| missing_lookup(model, attribute)));
    context.report_all(model.attributes("tool_router").filter_map(empty_router));
    context.report_all(model.attributes("tool").filter_map(|attribute| raw_name(model, attribute)));
    context.report_all(model.attributes("tool").filter_map(task_support));
}

fn lost_router<'a>(model: &Model<'a>, attribute: Node<'a>, router: &'a str) -> Option<Finding> {
    let owner = model.own_type(attribute.parent()).filter(|_| attribute.setting("router").is_none());
    let origin = model.origin(attribute);
    let difference = owner.and_then(|owner| difference(model, owner, router));
    let has_field = owner.is_some_and(|owner| owner.field(router).is_some());
    let must_have_used_field = origin.precedes(1, 4) && attribute.setting("router").is_none();
    let was_used = must_have_used_field || (has_field && origin.may_precede(1, 4));
    let loses_tools = difference.is_some() && attribute.parent().method("call_tool").is_none();
    if !was_used && !loses_tools {
        return None;
    }
    let setting = format!("router = self.{router}");
    let (severity, message) = match difference {
        Some(_) => (Severity::Error, "so what was added to the field is lost, and what was removed is back"),
        None => (Severity::Warning, "and builds it anew for each request"),
    };
    let message =
        format!("`#[{}]` calls `Self::{router}()` in place of the field `{router}`, {message}", attribute.name());
    let mut finding = Finding::new(Rule::RmcpLostRouter, severity, attribute.location(), message);
    if let Some(place) = difference {
        finding = finding.label(place.location(), "the field differs from that router here");
    }
    let safety = if was_used { Safety::Safe } else { Safety::Unsafe };
    Some(
        finding
            .help(format!("write `#[{}({setting})]`", attribute.name()))
            .fix(Fix::new(safety, with_argument(attribute, &setting))),
    )
}

/// A place that gives the field anything but the generated router.
fn difference<'a>(model: &Model<'a>, owner: Node<'a>, router: &'a str) -> Option<Node<'a>> {
    owner.field(router)?;
    let is_generated = |value: Node<'a>| {
        let is_changed = value.variable().is_some_and(|binding| binding.child(MUT_KW).is_some());
        let value = value.definition().and_then(Node::expression).unwrap_or(value);
        !is_changed && value.is(CALL_EXPR) && value.name() == router
    };
    let is_owner = |node: Node<'a>| model.type_of(node) == Some(Type::Own(owner));
    let literals = model.all(RECORD_EXPR).filter_map(|literal| Some((literal, literal.field(router)?)));
    let mut given = literals.filter(|&(literal, _)| is_owner(literal)).filter_map(|(_, field)| field.expression());
    let changes = ["merge", "add_route", "remove_route", "disable_route"];
    let is_assignment = |user: Node| user.is(BIN_EXPR) && user.child(EQ).or(user.child(PLUSEQ)).is_some();
    let is_change = |user: Node| user.calls(&changes) || (is_assignment(user) && user.parent().is(EXPR_STMT));
    let accesses =
        model.named(router).filter(|access| access.is(FIELD_EXPR) && access.expression().is_some_and(is_owner));
    given.find(|&value| !is_generated(value)).or_else(|| accesses.map(Node::parent).find(|&user| is_change(user)))
}

/// The project's own type that a handler macro was given in place of a router.
pub fn own_router<'a>(model: &Model<'a>, attribute: Node<'a>) -> Option<Node<'a>> {
    match model.type_of(attribute.setting("router")?)? {
        Type::Own(item) => Some(item),
        _ => None,
    }
}

fn missing_lookup<'a>(model: &Model<'a>, attribute: Node<'a>) -> Option<Finding> {
    let (router, block) = (own_router(model, attribute)?, attribute.parent());
    let has = |method| model.associated(router, method).is_some();
    if !has("call") || has("get") || block.method("get_tool").is_some() {
        return None;
    }
    let mut patch = Patch::at(model, block);
    let signature = format!("fn get_tool(&self, _name: &str) -> Option<{}> {{", patch.model_name("Tool"));
    let method = layout::indented(&layout::block(&signature, &["None".to_owned()], "}"));
    let opening = block.child(ASSOC_ITEM_LIST)?.child(L_CURLY)?;
    let edit = opening.location().insert_after(layout::rendered(block, &format!("\n{method}\n")));
    let message = format!("`#[tool_handler]` now calls `get` on its router, which `{}` lacks", router.name());
    let finding = Finding::error(Rule::RmcpMacroSyntax, attribute.location(), message);
    Some(finding.help("implement `get_tool` in this block").fix(patch.safe([edit])))
}

fn empty_router(attribute: Node) -> Option<Finding> {
    let has_tools = attribute.parent().methods().any(|method| method.attribute("tool").is_some());
    let is_expanded = attribute.enclosing(MACRO_RULES).is_some();
    (!has_tools && !is_expanded && !attribute.mentions(&["allow_empty"])).then(|| {
        let finding = Finding::error(
            Rule::RmcpMacroSyntax,
            attribute.location(),
            "`#[tool_router]` refuses an impl with no `#[tool]`",
        );
        finding.help("write `#[tool_router(allow_empty)]`").fix(Fix::safe(with_argument(attribute, "allow_empty")))
    })
}

fn raw_name<'a>(model: &Model<'a>, attribute: Node<'a>) -> Option<Finding> {
    let name = attribute.parent().only(FN)?.name();
    let plain = name
        .strip_prefix("r#")
        .filter(|_| attribute.setting("name").is_none() && model.origin(attribute).precedes(3, 14))?;
    let finding = Finding::error(
        Rule::RmcpMacroSyntax,
        attribute.location(),
        format!("clients know this tool as `{name}`, and rmcp 3 calls it `{plain}`"),
    );
    let setting = format!("name = \"{name}\"");
    Some(finding.help(format!("add `{setting}`")).fix(Fix::safe(with_argument(attribute, &setting))))
}

fn task_support(attribute: Node) -> Option<Finding> {
    let execution =
        attribute.arguments().into_iter().find(|argument| argument.is(CALL_EXPR) && argument.name() == "execution")?;
    let finding = Finding::error(Rule::RmcpMacroSyntax, execution.location(), "`#[tool]` has no `execution` in rmcp 3");
    let fix = execution.text().contains("\"forbidden\"").then(|| Fix::safe([removal(execution)]));
    Some(
        finding
            .help("tasks are now an extension: remove this, and return `CallToolResponse::Task` to start one")
            .fix(fix),
    )
}
