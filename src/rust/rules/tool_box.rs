//! `rmcp-macro-syntax`, for the tool box of rmcp 0.1: `#[tool(tool_box)]`, `tool_box!` and `Self::tool_box()`.

use crate::finding::{Edit, Finding, Fix};
use crate::rule::Rule;
use crate::rust::model::{Meaning, Model};
use crate::rust::patch::{Patch, item_removal, layout};
use crate::rust::rules::Context;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub fn check(context: &Context) {
    let model = context.model;
    let attributes = model.attributes("tool").filter_map(|attribute| marked_block(model, attribute));
    let macros = model.uses_of("tool_box", None).filter_map(|path| listed_tools(model, path));
    let calls = model.named("tool_box").filter_map(|segment| called_box(model, segment.parent()));
    context.report_all(attributes.chain(macros).chain(calls));
}

/// The attribute that takes the place of a tool box in this impl block.
fn successor<'a>(model: &Model<'a>, patch: &mut Patch<'_, 'a>, block: Node<'a>) -> String {
    if block.implemented().is_some() {
        // The field that later releases read does not exist here.
        return format!("#[{}(router = Self::tool_router())]", patch.name("tool_handler"));
    }
    let is_apart = model.impls_of("ServerHandler").any(|handler| {
        model.own_type(handler) == model.own_type(block) && model.module_around(handler) != model.module_around(block)
    });
    format!("#[{}{}]", patch.name("tool_router"), if is_apart { "(vis = \"pub(crate)\")" } else { "" })
}

fn marked_block<'a>(model: &Model<'a>, attribute: Node<'a>) -> Option<Finding> {
    let mut patch = Patch::at(model, attribute);
    let new = successor(model, &mut patch, attribute.parent().only(IMPL)?);
    let finding =
        Finding::error(Rule::RmcpMacroSyntax, attribute.location(), "`#[tool]` no longer goes on an impl block");
    Some(finding.help(format!("write `{new}`")).fix(patch.safe([attribute.replace(new)])))
}

/// The impl block of a `tool_box!` that an attribute can replace: one that lists just the block's tools, or `@derive`.
pub fn replaceable_box(path: Node) -> Option<Node> {
    let call = path.parent().only(MACRO_CALL)?;
    let block = call.parent().parent().only(IMPL)?;
    let words: Vec<_> = call.child(TOKEN_TREE)?.descendants_of(IDENT).map(Node::text).collect();
    let tools: Vec<_> = block.methods().filter(|method| method.attribute("tool").is_some()).map(Node::name).collect();
    let is_whole = words.len() == tools.len() + 1 && tools.iter().all(|tool| words.contains(tool));
    is_whole.then_some(block)
}

fn listed_tools<'a>(model: &Model<'a>, path: Node<'a>) -> Option<Finding> {
    let block = replaceable_box(path)?;
    let mut patch = Patch::at(model, block);
    let new = successor(model, &mut patch, block);
    let attribute = block.location().insert_before(layout::rendered(block, &format!("{new}\n")) + block.indentation());
    let finding = Finding::error(Rule::RmcpMacroSyntax, path.location(), "rmcp 3 has no `tool_box!`");
    Some(finding.help(format!("put `{new}` on the block")).fix(patch.safe([attribute, item_removal(path.parent())])))
}

/// `Self::tool_box()`, which the old macros wrote.
fn called_box<'a>(model: &Model<'a>, path: Node<'a>) -> Option<Finding> {
    let call = path.call().filter(|&call| model.callee(call).is_none())?;
    let Meaning::Member(..) = model.resolve(path)?.meaning else { return None };
    let listing = call.next_in_chain().filter(|next| next.calls(&["list"])).and_then(Node::name_node);
    let mut edits: Vec<Edit> = vec![path.name_node()?.replace("tool_router")];
    edits.extend(listing.map(|name| name.replace("list_all")));
    let is_known = call.next_in_chain().is_some_and(|next| next.calls(&["list", "call"]));
    let finding = Finding::error(Rule::RmcpMacroSyntax, path.location(), "`tool_box()` is now `tool_router()`");
    Some(finding.help("it gives a `ToolRouter`, with `list_all` and `call`").fix(is_known.then(|| Fix::safe(edits))))
}
