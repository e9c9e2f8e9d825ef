//! Logging that goes to stdout.

use crate::finding::{Finding, Fix, Safety, Severity};
use crate::protocol::findings;
use crate::rule::Rule;
use crate::rust::model::{Meaning, Model};
use crate::rust::patch::layout;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const WRITER: &str = ".with_writer(std::io::stderr)";

pub fn check<'a>(model: &Model<'a>, call: Node<'a>, start: Node<'a>) -> Option<Finding> {
    let path = call.only(CALL_EXPR)?.path().filter(|&path| starts_formatter(model, path))?;
    let whole = call.chain_end().unwrap_or(call);
    let binding = whole.bound_variable();
    let mut chains = binding.into_iter().flat_map(Node::uses).filter_map(Node::chain_end).chain([whole]);
    if chains.any(|chain| chain.mentions(&["with_writer", "map_writer", "with_test_writer"])) {
        return None;
    }
    let fix = if path.name().ends_with("init") {
        spelled_out(model, call)
    } else {
        Fix::safe(layout::suffixed(call, WRITER))
    };
    let finding = findings::stray_stdout(Rule::RmcpStdout, Severity::Error, path.location(), "this logs");
    Some(finding.label(start.location(), "the server starts here").help(format!("build it with `{WRITER}`")).fix(fix))
}

/// A formatter of tracing-subscriber writes to stdout unless it is told otherwise.
fn starts_formatter<'a>(model: &Model<'a>, path: Node<'a>) -> bool {
    let Some(Meaning::Foreign(full)) = model.resolve(path).map(|found| found.meaning) else { return false };
    let ["tracing_subscriber", rest @ ..] = full.as_slice() else { return false };
    matches!(
        rest,
        ["fmt"] | ["fmt", "fmt" | "init" | "try_init" | "layer"] | [.., "FmtSubscriber" | "Subscriber", "builder"]
    )
}

/// `fmt::init()` takes no writer. Without the feature `env-filter`, its longer form does not read `RUST_LOG`.
fn spelled_out<'a>(model: &Model<'a>, call: Node<'a>) -> Fix {
    let dependency = model.package(call).and_then(|package| package.dependency("tracing-subscriber"));
    let (safety, filter) = match dependency.is_some_and(|dependency| dependency.has_feature("env-filter")) {
        true => (Safety::Safe, ".with_env_filter(tracing_subscriber::EnvFilter::from_default_env())\n"),
        false => (Safety::Unsafe, ""),
    };
    let links = layout::indented(&format!("{filter}{WRITER}\n.{}()", call.name()));
    Fix::new(safety, [layout::replacement(call, &format!("tracing_subscriber::fmt()\n{links}"))])
}
