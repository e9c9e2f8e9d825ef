//! `lookup-error`: asking the high-level server for a resource that it lacks raises no `ValueError` now.

use crate::finding::{Finding, Safety};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, caught_by};
use crate::rule::Rule;

const LOOKUPS: [(Type, &str); 4] = [
    (Type::Context, "read_resource"),
    (Type::MCPServer, "read_resource"),
    (Type::ResourceManager, "get_resource"),
    (Type::ServerResourceTemplate, "create_resource"),
];

pub fn check(context: &Context) {
    let model = context.model;
    let mut classes: Vec<_> = LOOKUPS
        .into_iter()
        .flat_map(|(of, name)| model.method_calls(of, name))
        .filter_map(value_error_around)
        .collect();
    classes.sort_unstable();
    classes.dedup();
    for class in classes {
        let mut patch = context.patch();
        let new = patch.import(class, "mcp.server.mcpserver.exceptions", "ResourceError");
        let both = format!("ValueError, {new}");
        patch.replace(class, if class.parent().is(Kind::Tuple) { both } else { format!("({both})") });
        let safety = if model.is_test(class) { Safety::Safe } else { Safety::Unsafe };
        let message = "a resource that is missing, or whose template fails, raises no `ValueError` in mcp 2";
        let finding = Finding::error(Rule::LookupError, class.location(), message);
        context.report(finding.help("catch `ResourceError`").fix(patch.fix(safety)));
    }
}

/// The `ValueError` of the nearest block that catches one, unless the new exception is caught by then.
fn value_error_around(call: Node<'_>) -> Option<Node<'_>> {
    let blocks = call.local_ancestors().filter(|block| block.body().any(|statement| statement.contains(call)));
    let caught = blocks.map(|block| caught_by(block).into_iter().flat_map(Node::descendants).collect::<Vec<_>>());
    let old = |classes: &[Node<'_>]| classes.iter().position(|class| class.name() == "ValueError");
    let has_new = |classes: &[Node]| {
        classes.iter().any(|class| ["ResourceError", "ResourceNotFoundError"].contains(&class.name()))
    };
    caught.take_while(|classes| !has_new(classes)).find_map(|classes| Some(classes[old(&classes)?]))
}
