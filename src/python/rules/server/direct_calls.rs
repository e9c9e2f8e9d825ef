//! `call-tool-result`: code that calls the server's `call_tool()` itself now gets a `CallToolResult`.

use crate::finding::Finding;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::support::Part;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

const RUNNERS: [&str; 4] = ["run", "run_until_complete", "wait_for", "_run"];

pub fn check(context: &Context) {
    let model = context.model;
    let below =
        [(Type::ToolManager, "call_tool"), (Type::ServerTool, "run")].map(|(of, name)| model.method_calls(of, name));
    let converts =
        |call: &Node| call.keyword("convert_result").and_then(Node::value).is_some_and(|it| it.text() == "True");
    let is_override = |call: &Node| call.function().is_some_and(|function| function.name() == "call_tool");
    let converted = below.into_iter().flatten().filter(|call| converts(call) && !is_override(call));
    for call in model.method_calls(Type::MCPServer, "call_tool").into_iter().chain(converted) {
        if is_override(&call) && call.receiver().is_some_and(|it| it.callee_name() == "super") {
            continue;
        }
        let runner = call.parent_as(Role::Argument).filter(|outer| RUNNERS.contains(&outer.callee_name()));
        let result = runner.unwrap_or(call).with_await();
        let uses = uses_of(result);
        let is_changed = if context.origin.is_migrating() {
            uses.iter().any(|&it| !is_indifferent(it))
        } else {
            uses.iter().any(|&it| takes_a_sequence(it)) && !is_inspected(&uses)
        };
        if !is_changed || result.parent().callee_name().ends_with(Part::LegacyResult.export()) {
            continue;
        }
        let mut patch = context.patch();
        let convert = patch.import_support(call, Part::LegacyResult);
        patch.wrap(result, format!("{convert}("), ")");
        let message = "`call_tool()` now gives a `CallToolResult`, where 1.x gave a list or a pair";
        let finding = if result == call { Finding::warning } else { Finding::error }(
            Rule::CallToolResult,
            call.location(),
            message,
        );
        context.report(
            finding.help("read its `content` and `structured_content`").fix((result != call).then(|| patch.safe())),
        );
    }
}

pub fn uses_of(result: Node) -> Vec<Node> {
    match result.assigned_to().and_then(|target| target.only(Kind::Name)) {
        Some(target) => {
            target.reads().filter(|read| read.owner() != target.owner() || read.reaching().contains(&target)).collect()
        }
        None => vec![result],
    }
}

/// Is the result thrown away, or treated as the object that it now is?
fn is_indifferent(used: Node) -> bool {
    used.parent().is(Kind::ExpressionStatement) || used.attribute().is_some()
}

pub fn takes_a_sequence(used: Node) -> bool {
    let is_unpacked = used.assigned_to().is_some_and(|target| matches!(target.kind(), Kind::Tuple | Kind::List));
    let is_iterated = used.role() == Role::Value && matches!(used.parent().kind(), Kind::For | Kind::ForClause);
    let is_indexed = used.role() == Role::Object && used.parent().is(Kind::Subscript);
    is_unpacked || is_iterated || is_indexed || used.parent().callee_name() == "len"
}

fn is_inspected(uses: &[Node]) -> bool {
    uses.iter().any(|used| ["isinstance", "hasattr", "getattr"].contains(&used.parent().callee_name()))
}
