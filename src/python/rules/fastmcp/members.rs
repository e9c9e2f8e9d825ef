//! `renamed-member` and `removed-member`: the server's attributes and keywords that a table lists.

use super::tables::{Keyword, Member, TABLES};
use super::{Break, servers};
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{Access, Model};
use crate::python::patch::{List, Patch};
use crate::python::rules::server::effects::has_effect;
use crate::python::sdk::{Decorator, Type};
use crate::python::syntax::{Kind, Node, caught_by};
use crate::rule::Rule;

pub fn attributes(model: &Model) -> Vec<Break> {
    let mut breaks = Vec::new();
    for row in &TABLES.members {
        let traced = servers::uses(model, &row.name);
        let is_the_projects_own =
            !row.name.starts_with('_') && traced.iter().any(|access| access.node.is_stored()) && row.to.is_some();
        for access in traced.into_iter().filter(|&access| !is_the_projects_own && !tries_both(row, access)) {
            breaks.push(Break {
                gone_in: row.gone_in,
                is_guarded: servers::is_guarded(access),
                finding: changed(model, row, access),
            });
        }
        for access in servers::untraced_uses(model, &row.name) {
            if row.anywhere {
                breaks.push(Break {
                    gone_in: row.gone_in,
                    is_guarded: servers::is_guarded(access),
                    finding: changed(model, row, access),
                });
            } else if row.keyed_by.is_some() && access.node.call().and_then(servers::waiting_for).is_some() {
                let message = format!("if this is a fastmcp server, it no longer has `{}`", row.name);
                let finding =
                    Finding::undecided(Rule::RenamedMember, access.name_location(), message).help(advice(row));
                breaks.push(Break { gone_in: row.gone_in, is_guarded: true, finding });
            }
        }
    }
    breaks.extend(servers::uses(model, "_mcp_server").into_iter().filter_map(|access| of_inner_server(model, access)));
    breaks
}

/// Code that tests for the old member, and has the new one beside it, runs on every version.
fn tries_both(row: &Member, access: Access) -> bool {
    let mut others = access.node.owner().executed().filter_map(Access::of);
    servers::is_guarded(access)
        && others.any(|other| Some(other.name) == row.to.as_deref() && other.object.text() == access.object.text())
}

pub fn advice(row: &Member) -> String {
    match (&row.to, &row.keyed_by) {
        (Some(new), Some(_)) => format!("use `{new}()`, which gives a list"),
        (Some(new), None) => format!("write `{new}({})`", row.with.as_deref().unwrap_or_default()),
        (None, _) => row.advice.clone(),
    }
}

fn changed<'a>(model: &Model<'a>, row: &Member, access: Access<'a>) -> Finding {
    let rule = if row.to.is_some() { Rule::RenamedMember } else { Rule::RemovedMember };
    let message = format!("in fastmcp 4, the server no longer has `{}`", row.name);
    Finding::error(rule, access.name_location(), message).help(advice(row)).fix(renamed(model, row, access))
}

fn renamed<'a>(model: &Model<'a>, row: &Member, access: Access<'a>) -> Option<Fix> {
    let (new, mut patch) = (row.to.as_deref()?, Patch::new(model));
    if access.node.callee_name() == "hasattr" {
        patch.add(access.name_location().replace(new.split('.').next()?));
        return Some(patch.safe());
    }
    let call = access.node.call().filter(|call| row.keeps_arguments || call.arguments().next().is_none())?;
    patch.rename(access.node, new);
    if let Some(argument) = &row.with {
        let argument = patch.code(call, argument);
        patch.add(List::of(call).push(argument).edit());
    }
    if let Some(key) = &row.keyed_by {
        let listing = servers::waiting_for(call)?;
        let (before, after) = servers::keyed(listing, &row.item, key, "");
        patch.wrap(listing, before, after);
    }
    let may_be_caught = row.raises_another_error && call.local_ancestors().any(names_not_found_error);
    Some(patch.fix(if may_be_caught { Safety::Unsafe } else { Safety::Safe }))
}

fn names_not_found_error(block: Node) -> bool {
    caught_by(block).iter().any(|class| class.name() == "NotFoundError")
}

/// `_mcp_server` is the SDK's low-level server, which lost its decorators and its current request.
fn of_inner_server<'a>(model: &Model<'a>, access: Access<'a>) -> Option<Break> {
    let attribute = access.node.attribute()?;
    let message = format!("in fastmcp 4, the inner server no longer has `{}`", attribute.name());
    let finding = Finding::error(Rule::RemovedMember, attribute.name_location(), message);
    if attribute.name() == "request_context" {
        let mut patch = Patch::new(model);
        let context = patch.import(attribute, "fastmcp", "Context");
        patch.replace(access.node, format!("{context}({})", access.object.text()));
        let fix = (!attribute.is_stored() && !model.is_test(attribute)).then(|| patch.safe());
        return Some(Break::new(4, finding.help("read `request_context` of a `Context`").fix(fix)));
    }
    let is_gone = Decorator::named(attribute.name()).is_some()
        || attribute.name().ends_with("_handlers") && !attribute.name().starts_with('_');
    is_gone
        .then(|| Break::new(4, finding.help("add a `Middleware`, or call the inner server's `add_request_handler()`")))
}

pub fn keywords(model: &Model) -> Vec<Break> {
    let constructions = servers::constructions(model);
    let mut breaks = Vec::new();
    for row in &TABLES.keywords {
        let keywords = model.named(&row.name).filter(|mention| mention.is(Kind::Keyword));
        for keyword in keywords.filter(|keyword| is_call_of(model, &constructions, keyword.parent(), row)) {
            let message = format!("fastmcp 4 no longer takes the keyword `{}`", row.name);
            let finding = Finding::error(Rule::RemovedMember, keyword.name_location(), message);
            let removal = Fix::safe([List::of(keyword.parent()).remove(keyword).edit()]);
            let fix = (row.unused && !has_effect(model, keyword)).then_some(removal);
            breaks.push(Break::new(
                row.gone_in,
                finding.help(if row.unused { "remove it" } else { &row.advice }).fix(fix),
            ));
        }
    }
    breaks
}

fn is_call_of<'a>(model: &Model<'a>, constructions: &[Node<'a>], call: Node<'a>, row: &Keyword) -> bool {
    let is_on_server = call.receiver().is_some_and(|receiver| model.has_type(receiver, Type::FastmcpServer));
    row.of.iter().any(|callee| match callee.as_str() {
        "FastMCP" => constructions.contains(&call),
        method => call.callee_name() == method && (is_on_server || servers::is_of_fastmcp(model, call)),
    })
}
