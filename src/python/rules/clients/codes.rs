//! `client-error-code`: the errors that a client makes up for a timeout and for a lost session have new codes.

use crate::finding::{Finding, Safety};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    for access in
        model.accesses_of(Type::ErrorData, "code").into_iter().chain(model.accesses_of(Type::MCPError, "code"))
    {
        let copies =
            access.node.assigned_to().and_then(|target| target.only(Kind::Name)).into_iter().flat_map(Node::reads);
        for others in copies.chain([access.node]).map(compared_with) {
            let is_new = |other: &Node| {
                ["-32001", "-32600"].contains(&other.text()) || model.sdk_mentions("REQUEST_TIMEOUT").contains(other)
            };
            let has_new = others.iter().any(is_new);
            others.into_iter().filter(|_| !has_new).for_each(|other| check_code(context, other));
        }
    }
    if context.origin.is_migrating() && model.named("ClientSession").next().is_some() {
        check_texts(context);
    }
}

/// Every node of the other sides of a comparison, or of the patterns of a `match`.
fn compared_with(code: Node<'_>) -> Vec<Node<'_>> {
    let holder = code.parent();
    let others = holder.children().filter(|&side| side != code);
    match holder.kind() {
        Kind::Compare => others.flat_map(Node::descendants).collect(),
        Kind::Match => others.filter_map(|case| case.children().next()).flat_map(Node::descendants).collect(),
        _ => Vec::new(),
    }
}

fn check_code<'a>(context: &Context<'a, '_>, old: Node<'a>) {
    let model = context.model;
    let is_status = model.paths(old).any(|path| path.starts_with("http") && path.ends_with(".REQUEST_TIMEOUT"));
    let (name, number, message, safety) = match model.constant(old).map_or("", Node::text) {
        number if number == "408" || is_status => (
            "REQUEST_TIMEOUT",
            "-32001",
            "a request that times out has the code -32001 in mcp 2, not 408",
            Safety::Safe,
        ),
        // Any malformed request has this code too.
        "32600" => {
            ("INVALID_REQUEST", "-32600", "a lost session has the code -32600 in mcp 2, not 32600", Safety::Unsafe)
        }
        _ => return,
    };
    let mut patch = context.patch();
    // A bare name in a pattern would capture the code, not compare it.
    let is_pattern = old.local_ancestors().any(|outer| outer.is(Kind::Pattern));
    let spelled = if is_pattern { number.to_owned() } else { patch.import(old, "mcp.types", name) };
    patch.replace(old, spelled);
    let safety = if context.origin.is_migrating() { safety } else { Safety::Unsafe };
    let finding = Finding::new(Rule::ClientErrorCode, context.severity_of_change(), old.location(), message);
    context.report(finding.help(format!("compare with `mcp.types.{name}`")).fix(patch.fix(safety)));
}

fn check_texts(context: &Context) {
    let is_old = |text: &str| text.to_lowercase().starts_with("timed out while waiting");
    let is_searched = |text: &Node| text.parent().is(Kind::Compare) || text.parent().name() == "match";
    for text in context.model.all(Kind::String).filter(|text| text.string().is_some_and(is_old)).filter(is_searched) {
        let message = "mcp 2 words a timeout differently: \"Request 'tools/call' timed out\"";
        let finding = Finding::error(Rule::ClientErrorCode, text.location(), message);
        context.report(finding.help("compare the error's `code` with `mcp.types.REQUEST_TIMEOUT`"));
    }
}
