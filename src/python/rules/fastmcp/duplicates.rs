//! `renamed-member`: the three `on_duplicate_*` keywords became one.

use rustc_hash::FxHashSet;

use super::{Break, servers};
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{HandlerKind, Model};
use crate::python::patch::List;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

/// Each keyword, with the handlers that it covered and the methods that add an object of that kind.
const KEYWORDS: [(&str, HandlerKind, &[&str]); 3] = [
    ("on_duplicate_tools", HandlerKind::Tool, &["add_tool"]),
    ("on_duplicate_resources", HandlerKind::Resource, &["add_resource", "add_template"]),
    ("on_duplicate_prompts", HandlerKind::Prompt, &["add_prompt"]),
];

pub fn breaks(model: &Model) -> Vec<Break> {
    servers::constructions(model).into_iter().filter_map(|construction| merged(model, construction)).collect()
}

fn merged<'a>(model: &Model<'a>, construction: Node<'a>) -> Option<Break> {
    let given = Vec::from_iter(KEYWORDS.iter().filter_map(|(name, ..)| construction.keyword(name)));
    let (&first, others) = given.split_first()?;
    let policy = first.value()?.text();
    let mut list = List::of(construction);
    list.set(first, format!("on_duplicate={policy}"));
    others.iter().for_each(|&keyword| _ = list.remove(keyword));

    let is_unaffected = |&(name, kind, adders): &(&str, HandlerKind<'a>, &[&str])| {
        let has_same_policy =
            construction.keyword(name).and_then(Node::value).is_some_and(|value| value.text() == policy);
        has_same_policy || has_no_duplicates(model, kind, adders)
    };
    let safety = if KEYWORDS.iter().all(is_unaffected) { Safety::Safe } else { Safety::Unsafe };
    let message = format!("fastmcp 4 no longer takes the keyword `{}`", first.name());
    let finding = Finding::error(Rule::RenamedMember, first.name_location(), message);
    let help = "write `on_duplicate`, which covers tools, resources and prompts alike";
    Some(Break::new(3, finding.help(help).fix(Fix::new(safety, [list.edit()]))))
}

fn has_no_duplicates<'a>(model: &Model<'a>, kind: HandlerKind<'a>, adders: &[&str]) -> bool {
    let mut keys = FxHashSet::default();
    let are_distinct = servers::handlers(model, kind).all(|handler| {
        let uri = || model.constant(handler.registration.argument("uri", 0)?)?.string();
        let key = if kind == HandlerKind::Resource { uri() } else { servers::registered_name(model, &handler) };
        let is_in_loop = handler.site.local_ancestors().any(|node| matches!(node.kind(), Kind::For | Kind::While));
        !is_in_loop && key.is_some_and(|key| keys.insert(key))
    });
    are_distinct
        && model.unknown_handlers().iter().all(|handler| handler.kind != kind)
        && adders.iter().all(|method| servers::uses(model, method).is_empty())
}
