//! `removed-member`: the keywords that hid tools, prompts and resources became calls of `enable()` and `disable()`.

use super::{Break, servers};
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{Handler, HandlerKind, Model};
use crate::python::patch::{List, Patch, indent_unit, quoted};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

/// In this order, since an excluded tag wins over an included one.
const TAG_FILTERS: [(&str, &str, &str); 2] =
    [("include_tags", "enable", ", only=True"), ("exclude_tags", "disable", "")];

pub fn breaks(model: &Model) -> Vec<Break> {
    let mut breaks = Vec::new();
    for construction in servers::constructions(model) {
        if let Some(keyword) = TAG_FILTERS.iter().find_map(|(name, ..)| construction.keyword(name)) {
            let help = "call `enable(tags=..., only=True)` and `disable(tags=...)` on the server";
            breaks.push(refused(keyword, help, filter_by_calls(model, construction)));
        }
    }
    let kinds = [HandlerKind::Tool, HandlerKind::Prompt, HandlerKind::Resource];
    for handler in kinds.into_iter().flat_map(|kind| servers::handlers(model, kind)) {
        let keyword = handler.registration.keyword("enabled");
        if let Some(keyword) = keyword.filter(|_| handler.registration.callee_name() != "from_function") {
            let help = "register it, and call the server's `disable(names={...})` to hide it";
            breaks.push(refused(keyword, help, disable_by_call(model, &handler, keyword)));
        }
    }
    breaks
}

fn refused(keyword: Node, help: &str, fix: Option<Fix>) -> Break {
    let message = format!("fastmcp 4 no longer takes the keyword `{}`", keyword.name());
    Break::new(3, Finding::error(Rule::RemovedMember, keyword.name_location(), message).help(help).fix(fix))
}

fn filter_by_calls<'a>(model: &Model<'a>, construction: Node<'a>) -> Option<Fix> {
    let (mut patch, mut list, mut calls) = (Patch::new(model), List::of(construction), Vec::new());
    let mut safety = Safety::Safe;
    for (name, method, rest) in TAG_FILTERS {
        let Some(keyword) = construction.keyword(name) else { continue };
        list.remove(keyword);
        let tags = keyword.value().filter(|tags| !tags.text().contains(['\n', '$']))?;
        let written = model.sole_value(tags).unwrap_or(tags);
        match written.kind() {
            Kind::None => continue,
            Kind::Set => calls.push(format!("$.{method}(tags={}{rest})", tags.text())),
            Kind::List | Kind::Tuple => calls.push(format!("$.{method}(tags=set({}){rest})", tags.text())),
            // `None` meant no filter.
            _ => {
                calls.push(format!(
                    "if {0} is not None:\n{1}$.{method}(tags=set({0}){rest})",
                    tags.text(),
                    indent_unit(tags)
                ));
                if tags.descendants().any(|part| part.is(Kind::Call)) {
                    safety = Safety::Unsafe;
                }
            }
        }
    }
    patch.add(list.edit());
    if !calls.is_empty() {
        servers::configure(&mut patch, construction, &calls.join("\n"))?;
    }
    Some(patch.fix(safety))
}

fn disable_by_call<'a>(model: &Model<'a>, handler: &Handler<'a>, keyword: Node<'a>) -> Option<Fix> {
    let mut patch = Patch::new(model);
    patch.add(List::of(handler.registration).remove(keyword).edit());
    let is_enabled = keyword.value()?;
    if is_enabled.text() == "True" {
        return Some(patch.safe());
    }
    let name = quoted(keyword, servers::registered_name(model, handler)?);
    let components = if handler.kind == HandlerKind::Resource {
        "\"resource\", \"template\"".to_owned()
    } else {
        format!("\"{}\"", handler.kind.noun())
    };
    let (server, components) = (handler.registration.receiver()?.text(), patch.code(keyword, &components));
    let call = format!("{server}.disable(names={{{name}}}, components={{{components}}})");
    let code = match is_enabled.text() {
        "False" => call,
        condition if is_enabled.is_atom() => format!("if not {condition}:\n{}{call}", indent_unit(keyword)),
        condition => format!("if not ({condition}):\n{}{call}", indent_unit(keyword)),
    };
    patch.define_after(
        handler.site.parent_as(Role::Decorator).filter(|function| function.class().is_none())?,
        &[code],
    )?;
    Some(patch.safe())
}
