//! `rmcp-stdout`: output of a stdio server that lands among its messages.

mod logger;
mod startup;

use rustc_hash::FxHashSet;

use crate::finding::{Finding, Fix, Safety, Severity};
use crate::protocol::findings;
use crate::rule::Rule;
use crate::rust::model::{LazyFile, Model};
use crate::rust::rules::{Context, undecided};
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

pub fn check<'a>(context: &Context<'a, '_>) {
    let model = context.model;
    let pairs = model
        .method_calls("serve")
        .filter(|call| call.arguments().pop().is_some_and(|transport| is_standard_pair(transport)));
    let starts: Vec<_> = model.uses_of("stdio", None).chain(pairs).filter(|&start| !model.is_test(start)).collect();
    let Some(&start) = starts.first() else { return };
    let is_served = |&handler: &Node<'a>| starts.iter().any(|&start| model.is_same_package(start, handler));
    let handlers: Vec<_> = model.request_handlers().into_iter().filter(is_served).collect();
    let mut certain: FxHashSet<_> = handlers.iter().flat_map(|&handler| prints(handler)).collect();
    let startup: Vec<_> = starts.iter().flat_map(|&start| startup::calls(model, start)).collect();
    let helpers = startup::within(model, &startup);
    let all: FxHashSet<_> = startup.iter().chain(&helpers).copied().collect();
    context.report_all(all.iter().filter_map(|&call| logger::check(model, call, start)));
    certain.extend(startup.into_iter().filter(is_print));
    let printed_from =
        |code: Vec<Node<'a>>| code.into_iter().flat_map(prints).chain(all.iter().copied().filter(is_print));
    let reached = if model.files().any(may_print) { model.possible_reach(handlers.clone()) } else { Vec::new() };
    let possible: FxHashSet<_> = printed_from(reached).collect();
    if possible.is_empty() {
        return;
    }
    // A crate that prints elsewhere has other modes, which may share a helper and want its output.
    if !prints_elsewhere(model, &possible) {
        certain.extend(printed_from(model.reach(handlers)));
    }
    context.report_all(possible.iter().filter_map(|&print| finding(print, start, certain.contains(&print))));
}

/// By the text, since following every call of a server is slow, and most servers write only to stderr.
fn may_print(file: &LazyFile) -> bool {
    let text = file.source.text();
    let is_macro = |rest: &str| rest.trim_start_matches("ln").trim_start().starts_with('!');
    memchr::memmem::find_iter(text.as_bytes(), "print")
        .any(|at| !text[..at].ends_with('e') && is_macro(&text[at + "print".len()..]))
}

fn prints_elsewhere<'a>(model: &Model<'a>, in_server: &FxHashSet<Node<'a>>) -> bool {
    let printing = model.files().filter(|file| file.contains("println!") && !file.source.path().ends_with("build.rs"));
    let mut all = printing.filter_map(|file| file.root()).flat_map(prints);
    all.any(|print| !in_server.contains(&print) && !model.is_test(print))
}

fn finding(print: Node, start: Node, is_certain: bool) -> Option<Finding> {
    let name = print.name_node()?;
    let writer = format!("`{}!` writes", name.text());
    let finding = findings::stray_stdout(Rule::RmcpStdout, Severity::Error, name.location(), &writer)
        .label(start.location(), "the server starts here")
        .help(format!("write `e{}!`", name.text()));
    let (finding, safety) = match is_certain {
        true => (finding, Safety::Safe),
        false => (undecided(finding, "if the server gets here"), Safety::Unsafe),
    };
    Some(finding.fix(Fix::new(safety, [name.location().insert_before("e")])))
}

fn is_standard_pair(transport: Node) -> bool {
    let pair = transport.definition().and_then(Node::expression).unwrap_or(transport);
    pair.is(TUPLE_EXPR) && pair.mentions(&["stdin"]) && pair.mentions(&["stdout"])
}

fn is_print(call: &Node) -> bool {
    call.is(MACRO_CALL) && ["println", "print"].contains(&call.name())
}

fn prints(code: Node) -> impl Iterator<Item = Node> {
    let tokens = code.mentions_of("println").chain(code.mentions_of("print"));
    tokens.filter_map(|token| token.user_of_name().only(MACRO_CALL))
}
