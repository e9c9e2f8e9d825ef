//! `method-allowlist` and `header-allowlist`: lists that let through only what an older client sends.

use super::{Context, value};
use crate::finding::{Edit, Finding, Fix, Safety, Severity};
use crate::protocol::findings::{self, HeaderList};
use crate::protocol::{header, method};
use crate::rust::model::{LazyFile, Model};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;
use crate::tree::list;

pub fn check(context: &Context) {
    let model = context.model;
    let serves_http = model.http_services().next().is_some();
    let severity = if serves_http { Severity::Error } else { Severity::Warning };
    let quoted = format!("\"{}\"", method::INITIALIZE);
    let roots = model.files().filter(|file| file.contains(&quoted)).filter_map(LazyFile::root);
    let literals = roots.flat_map(|root| root.descendants_of(LITERAL)).filter(|literal| literal.text() == quoted);
    for literal in literals.filter(|&literal| !model.is_test(literal)) {
        context.report_all(method_list(model, literal, severity));
    }
    let variants = model.uses_of("ClientRequest", Some("InitializeRequest"));
    context.report_all(variants.filter(|&path| !model.is_test(path)).filter_map(variant_list));
    if serves_http {
        let calls =
            model.named_anywhere("allow_headers").filter(|&call| call.is(METHOD_CALL_EXPR) && !model.is_test(call));
        context.report_all(calls.filter_map(|call| cors_list(model, call)));
    }
}

/// `initialize` is the literal of that name.
fn method_list<'a>(model: &Model<'a>, initialize: Node<'a>, severity: Severity) -> Option<Finding> {
    let (list, items) = alternatives(initialize)?;
    let method_of = |item: &Node<'a>| item.descendants().find_map(|node| value::text_of(model, node));
    let methods: Vec<_> = items.iter().filter_map(method_of).collect();
    let is_handled_apart = list.enclosing(FN).is_some_and(|function| function.text().contains(method::DISCOVER));
    if !method::lacks_discover(&methods) || is_handled_apart {
        return None;
    }
    let item = *items.iter().find(|item| item.contains(initialize))?;
    let new_item = item.text().replace(initialize.text(), &format!("\"{}\"", method::DISCOVER));
    let edits = match list.kind() {
        OR_PAT => vec![item.location().insert_after(format!(" | {new_item}"))],
        BIN_EXPR if list.child(AMP2).is_some() => vec![item.location().insert_after(format!(" && {new_item}"))],
        BIN_EXPR => vec![item.location().insert_after(format!(" || {new_item}"))],
        _ => with_items(list, item, &[new_item]),
    };
    Some(findings::method_list(severity, list.location()).fix(Fix::new(Safety::Unsafe, edits)))
}

/// The array, `vec!`, `a | b` pattern or chain of comparisons in which a literal is one item, and all its items.
fn alternatives(literal: Node) -> Option<(Node, Vec<Node>)> {
    let is_logical = |node: &Node| node.child(PIPE2).or(node.child(AMP2)).is_some();
    let is_within_item = |node: &Node| match node.kind() {
        LITERAL_PAT | TUPLE_STRUCT_PAT | METHOD_CALL_EXPR | CALL_EXPR | ARG_LIST => true,
        BIN_EXPR => !is_logical(node),
        _ => false,
    };
    let list = literal.outer_nodes().find(|node| !is_within_item(node))?;
    match list.kind() {
        OR_PAT => Some((list, list.patterns().collect())),
        ARRAY_EXPR => Some((list, list.expressions().collect())),
        TOKEN_TREE if list.parent().name() == "vec" => Some((list, list.expressions().collect())),
        BIN_EXPR => {
            let chain = list.ancestors().take_while(is_logical).last()?;
            let operands = chain.descendants().filter(is_logical).flat_map(Node::expressions);
            Some((list, operands.filter(|operand| !is_logical(operand)).collect()))
        }
        _ => None,
    }
}

/// Adds items to an array, and counts them in the length of its declared type.
fn with_items(array: Node, after: Node, items: &[String]) -> Vec<Edit> {
    let declaration = array.outer_nodes().find(|node| !node.is(REF_EXPR));
    let declared = declaration.and_then(Node::declared_type);
    let length = declared.and_then(|declared| declared.descendants_of(INT_NUMBER).next_back());
    let new_length = length.map(|length| length.replace((array.expressions().count() + items.len()).to_string()));
    [list::addition(after.location(), items)].into_iter().chain(new_length).collect()
}

/// `ClientRequest::InitializeRequest(_) | ClientRequest::PingRequest(_)`. Such a pattern may only sort requests.
fn variant_list(path: Node) -> Option<Finding> {
    let list = path.parent().parent().only(OR_PAT)?;
    let is_handled = list.enclosing(FN)?.mentions(&["DiscoverRequest"]);
    let finding = findings::method_list(Severity::Warning, list.location()).help("add `DiscoverRequest(_)`");
    (!is_handled).then_some(Finding { is_undecided: true, ..finding })
}

fn cors_list<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Finding> {
    let argument = call.arguments().pop()?;
    let constant = argument.path().and_then(|path| model.own(path)?.only(CONST));
    let list = argument.definition().or(constant).and_then(Node::expression).unwrap_or(argument);
    let list = list.descendants().find(|node| matches!(node.kind(), ARRAY_EXPR | TOKEN_TREE))?;
    let items: Vec<_> = list.expressions().filter_map(|item| Some((item, value::text_of(model, item)?))).collect();
    let missing = header::missing_from(&Vec::from_iter(items.iter().map(|&(_, name)| name)));
    // A list that names no header of the protocol may be for other routes.
    let &(_, mcp_header) = items.iter().find(|(_, name)| header::is_of_mcp(name)).filter(|_| !missing.is_empty())?;
    let finding = findings::header_list(Severity::Error, list.location(), HeaderList::Cors, &missing);
    let Some(&(example, _)) = items.iter().find(|(item, _)| item.text().contains(mcp_header)) else {
        return Some(finding);
    };
    // `HeaderName::from_static` panics on a capital letter.
    let added = missing.iter().map(|name| example.text().replace(mcp_header, &name.to_ascii_lowercase()));
    let edits = with_items(list, list.expressions().last()?, &Vec::from_iter(added));
    Some(finding.fix(Fix::new(Safety::Unsafe, edits)))
}
