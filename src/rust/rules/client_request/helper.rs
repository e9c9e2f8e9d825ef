//! The items that rewritten tools share. Each is written once, into the innermost module that holds all the tools.

use crate::finding::Edit;
use crate::rust::model::Model;
use crate::rust::patch::{Patch, layout};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub struct Helper {
    name: &'static str,
    code: &'static str,
    /// A word of the code, which tells it from a user's item of the same name.
    mark: &'static str,
}

pub const ASK_USER: Helper =
    Helper { name: "ask_user", code: include_str!("../../../../rules/rust/ask_user.rs.txt"), mark: "ControlFlow" };
pub const OUTCOME: Helper = Helper {
    name: "ToolOutcome",
    code: include_str!("../../../../rules/rust/tool_outcome.rs.txt"),
    mark: "InputRequired",
};

impl Helper {
    /// Adds the item if the crate lacks it, and returns the path by which `tool` names it.
    /// `None` if its name is taken.
    pub fn provide<'a>(
        &self,
        model: &Model<'a>,
        patch: &mut Patch<'_, 'a>,
        tool: Node<'a>,
        all_tools: &[Node<'a>],
    ) -> Option<String> {
        let mut declared = model.modules_around(tool).flat_map(|module| module.declarations(self.name));
        if let Some(existing) = declared.next() {
            let prefix = model.path_between(tool, existing).filter(|_| existing.mentions(&[self.mark]))?;
            return Some(format!("{prefix}{}", self.name));
        }
        let is_item = |child: &Node| !matches!(child.kind(), L_CURLY | R_CURLY) && !child.is_test_code();
        let last_item = shared_module(model, tool, all_tools).children().filter(is_item).last()?;
        let code = self.code.trim_end().replace("rmcp::", &patch.path(""));
        patch.add([appended_item(last_item, &code)]);
        Some(format!("{}{}", model.path_between(tool, last_item)?, self.name))
    }
}

/// Where a tool is compiled only under a condition, rmcp may be so too. The helper then stays in the tool's module.
fn shared_module<'a>(model: &Model<'a>, tool: Node<'a>, all_tools: &[Node<'a>]) -> Node<'a> {
    let own_module = model.module_around(tool);
    let is_conditional = |tool: Node<'a>| model.ancestors_in_crate(tool).any(|item| item.attribute("cfg").is_some());
    if is_conditional(tool) {
        return own_module;
    }
    let is_sharing = |&other: &Node<'a>| model.crate_root(other) == model.crate_root(tool) && !is_conditional(other);
    let sharing: Vec<_> = all_tools.iter().copied().filter(is_sharing).collect();
    let holds_all = |&module: &Node<'a>| sharing.iter().all(|&other| model.is_within(other, module));
    model.modules_around(tool).find(holds_all).unwrap_or(own_module)
}

/// A comment at the end of the last item's line stays with that item.
fn appended_item(last_item: Node, code: &str) -> Edit {
    let line = last_item.file.source.line_at(last_item.end());
    let rest_of_line = last_item.at(last_item.end()..line.end);
    let has_comment = rest_of_line.text().trim_start().starts_with("//");
    let place = if has_comment { rest_of_line } else { last_item.location() };
    place.insert_after(layout::rendered(last_item, &format!("\n\n{}", layout::from_template(code))))
}
