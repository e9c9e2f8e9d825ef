//! What building a server does besides. A factory runs late, and more than once.

use crate::typescript::model::{Model, Value};
use crate::typescript::rules::protocol::effects::Write;
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

/// Globals whose functions only compute, or only log.
const HARMLESS_GLOBALS: [&str; 17] = [
    "Array",
    "Boolean",
    "Date",
    "Error",
    "Intl",
    "JSON",
    "Map",
    "Math",
    "Number",
    "Object",
    "RegExp",
    "Set",
    "String",
    "URL",
    "console",
    "parseFloat",
    "parseInt",
];

/// Can this code wait for the first message, and then run twice? It must not fail, since nobody would see why.
pub fn can_run_late<'a>(model: &Model<'a>, code: &[Node<'a>]) -> bool {
    let may_fail = |node: Node<'a>| node.is(Kind::ThrowStatement) || library_called(model, node);
    can_repeat(model, code)
        && !model.reached_from(code.iter().copied()).into_iter().flat_map(Node::executed).any(may_fail)
}

/// Does this code start nothing, and change nothing outside itself?
pub fn can_repeat<'a>(model: &Model<'a>, code: &[Node<'a>]) -> bool {
    let reached = model.reached_from(code.iter().copied());
    let is_outer =
        |name: Node<'a>| name.binding().is_some_and(|binding| !reached.iter().any(|part| part.contains(binding)));
    let has_effect = |node: Node<'a>| {
        let root = node.callee().map(Node::chain_root).filter(|root| root.is(Kind::IdentifierReference));
        let reads_settings = node.text().starts_with("process.env") || node.calls_global("process", "cwd");
        let calls_global = !reads_settings
            && root.is_some_and(|root| root.binding().is_none() && !HARMLESS_GLOBALS.contains(&root.text()));
        let is_awaited =
            node.is(Kind::AwaitExpression) || (node.is_function() && node.is_async() && reached.contains(&node));
        let changes_outer = changed_by(node).is_some_and(|name| {
            is_outer(name) || name.is(Kind::ThisExpression) && code.iter().any(|part| part.contains(name))
        });
        calls_global || is_awaited || changes_outer || (node.is(Kind::NewExpression) && library_called(model, node))
    };
    !reached.iter().flat_map(|part| part.executed()).any(has_effect)
}

/// A variable or field that this code makes, and that is changed later. Each request would get its own.
pub fn state_of<'a>(model: &Model<'a>, code: &[Node<'a>]) -> Option<Node<'a>> {
    let changes = |name: Node<'a>| name.local_ancestors().take(6).any(|node| changed_by(node) == Some(name));
    let is_changed_later = |name: Node<'a>| {
        let runs_at_once = |function: Node<'a>| {
            function.passed_to().is_some_and(|call| matches!(call.callee_name(), "forEach" | "map"))
        };
        name.references().any(|reference| {
            reference.owner() != name.owner() && !runs_at_once(reference.owner()) && changes(reference)
        })
    };
    let has_changing_field = |class: Node<'a>| {
        let mut uses = class.descendants().filter(|node| node.is(Kind::ThisExpression));
        uses.any(|this| this.owner().parent().name() != "constructor" && changes(this))
    };
    let is_passed_collection = |name: Node<'a>| {
        let is_empty_collection =
            |value: Node<'a>| matches!(value.text(), "[]" | "{}") || matches!(value.callee_name(), "Map" | "Set");
        name.definition().is_some_and(is_empty_collection) && name.reads().any(|read| read.passed_to().is_some())
    };
    let holds_state = |node: &Node<'a>| match node.kind() {
        Kind::BindingIdentifier => {
            node.parent().is(Kind::VariableDeclarator) && (is_changed_later(*node) || is_passed_collection(*node))
        }
        Kind::NewExpression => model
            .values(*node)
            .iter()
            .any(|value| matches!(value, Value::Instance(class) if has_changing_field(*class))),
        _ => false,
    };
    model.reached_from(code.iter().copied()).into_iter().flat_map(Node::executed).find(holds_state)
}

/// The variable, or `this`, whose value an assignment or a call changes.
fn changed_by(node: Node) -> Option<Node> {
    Write::at(node).map(|write| write.target.chain_root())
}

fn library_called<'a>(model: &Model<'a>, node: Node<'a>) -> bool {
    let is_pure =
        |module: &str| sdk::is_sdk(module) || module.starts_with("zod") || module.trim_start_matches("node:") == "path";
    let is_library = |value: &Value| value.package().is_some_and(|module| !is_pure(module));
    node.callee().is_some_and(|callee| model.values(callee).iter().any(is_library))
}
