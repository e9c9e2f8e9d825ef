//! Code that sends stdout elsewhere by itself.

use super::is_stdout;
use crate::python::model::Model;
use crate::python::syntax::{Kind, Node, Role};

/// Does the project replace `sys.stdout` or `print`, and leave it so?
pub fn is_for_good<'a>(model: &Model<'a>) -> bool {
    // Wrapping stdout to set its encoding sends nothing elsewhere.
    let wraps_stdout = |value: Node<'a>| value.is(Kind::Call) && value.descendants().any(|part| is_stdout(model, part));
    model.named("stdout").chain(model.named("print")).any(|target| {
        target.object().is_some_and(|module| ["sys", "builtins"].contains(&module.name()))
            && target.assigned().is_some_and(|value| !wraps_stdout(value) && !is_temporary(target))
            && !model.is_test(target)
    })
}

/// A tool that captures what some library prints puts stdout back before it returns.
fn is_temporary(target: Node) -> bool {
    let Some(function) = target.function() else { return false };
    let restores = |node: Node| node.is_stored() && node.text() == target.text() && node != target;
    let serves = |node: Node| ["run", "stdio_server", "run_stdio_async"].contains(&node.callee_name());
    let imports_code = |node: Node| node.is(Kind::Alias) && !["io", "sys"].contains(&node.name());
    function.executed().any(restores) && !function.executed().any(|node| serves(node) || imports_code(node))
}

/// Is this call inside `with redirect_stdout(...)`?
pub fn encloses(call: Node) -> bool {
    let blocks = call.local_ancestors().filter_map(|node| node.parent_as(Role::Body)?.only(Kind::With));
    let mut managers = blocks.flat_map(Node::children).filter_map(Node::value);
    managers.any(|manager| manager.callee_name() == "redirect_stdout")
}
