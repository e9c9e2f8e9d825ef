//! `rmcp-stdout`: output of a stdio server that lands among its messages.

mod logger;
mod startup;

use rustc_hash::FxHashSet;

use crate::finding::{Finding, Fix, Safety, Severity};
use crate::rule::Rule;
use crate::rust::rules::Context;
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
    let reached: FxHashSet<_> =
        model.reach(handlers).into_iter().flat_map(prints).chain(all.into_iter().filter(is_print)).collect();
    if reached.is_empty() {
        return;
    }
    // A crate that prints elsewhere has other modes, which may share a helper and want its output.
    let printing = model.files().filter(|file| file.contains("println!")).filter_map(|file| file.root());
    let has_other_modes = printing.flat_map(prints).any(|print| {
        !reached.contains(&print) && !model.is_test(print) && !print.file.source.path().ends_with("build.rs")
    });
    let finding = |print: Node| {
        let (severity, safety, condition) = match certain.contains(&print) || !has_other_modes {
            true => (Severity::Error, Safety::Safe, ""),
            false => (Severity::Warning, Safety::Unsafe, " if the server gets here"),
        };
        let name = print.name_node()?;
        let message = format!("`{}!` writes among the messages of a stdio server{condition}", name.text());
        let finding = Finding::new(Rule::RmcpStdout, severity, name.location(), message)
            .label(start.location(), "stdout carries the protocol");
        Some(
            finding
                .help(format!("write `e{}!`", name.text()))
                .fix(Fix::new(safety, [name.location().insert_before("e")])),
        )
    };
    context.report_all(reached.iter().copied().filter_map(finding));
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
