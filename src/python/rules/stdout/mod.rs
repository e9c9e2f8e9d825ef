//! `stray-stdout`: text on stdout before a stdio server starts, or after it stops, lands among its messages.

mod unserved;

use super::Context;
use crate::finding::{Safety, Severity};
use crate::protocol::findings;
use crate::python::model::Model;
use crate::python::patch::{List, Patch};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    if model.named("stdout").chain(model.named("print")).any(|name| is_diversion(model, name)) {
        return;
    }
    let strays = unserved::calls(model);
    let is_stray = |call: Node| strays.binary_search_by_key(&call, |stray| stray.call).is_ok();
    for stray in &strays {
        let mut patch = context.patch();
        let output = divert(&mut patch, stray.call).or_else(|| divert_console(&mut patch, stray.call, is_stray));
        let Some(output) = output.filter(|_| !is_redirected(stray.call)) else { continue };
        let is_break = context.origin.is_migrating() || stray.is_certain && !stray.is_after && output == Output::Text;
        let severity = if is_break { Severity::Error } else { Severity::Warning };
        let writer = match output {
            Output::Log => "this logs",
            Output::Text if stray.is_after => "after the server stops, this writes",
            Output::Text => "before the server starts, this writes",
        };
        let safety = if is_break { Safety::Safe } else { Safety::Unsafe };
        let finding = findings::stray_stdout(Rule::StrayStdout, severity, stray.call.location(), writer);
        context.report(finding.label(stray.serving.location(), "stdio is served here").fix(patch.fix(safety)));
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Text,
    Log,
}

/// If a call writes to stdout, sends that to stderr.
fn divert<'a>(patch: &mut Patch<'a, '_>, call: Node<'a>) -> Option<Output> {
    let model = patch.model;
    let path = model.paths(call.callee()?).next().unwrap_or_default();
    let mut streams = call.arguments().chain(call.keywords().filter_map(Node::value)).chain(call.receiver());
    if let Some(stream) = streams.find(|&it| is_stdout(model, it)) {
        let output = match call.callee_name() {
            "print" | "write" | "writelines" | "pprint" | "echo" => Output::Text,
            "StreamHandler" | "basicConfig" | "add" => Output::Log,
            _ => return None,
        };
        let sys = patch.import_module(call, "sys");
        patch.replace(stream, format!("{sys}.stderr"));
        return Some(output);
    }
    let (keyword, is_stream) = match path {
        "builtins.print" | "rich.print" => ("file", true),
        "pprint.pprint" => ("stream", true),
        "click.echo" | "click.secho" | "typer.echo" | "typer.secho" => ("err", false),
        _ => return None,
    };
    if call.keyword(keyword).or(call.keyword("file")).or(call.keyword("")).is_some() {
        return None;
    }
    let value = if is_stream { format!("{}.stderr", patch.import_module(call, "sys")) } else { "True".to_owned() };
    add_keyword(patch, call, &format!("{keyword}={value}"));
    Some(Output::Text)
}

/// A `rich` console that other commands print with too stays as it is, and this call gets another.
fn divert_console<'a>(
    patch: &mut Patch<'a, '_>,
    call: Node<'a>,
    is_stray: impl Fn(Node<'a>) -> bool,
) -> Option<Output> {
    let console = call.receiver().filter(|_| ["print", "log", "rule"].contains(&call.callee_name()))?;
    let made =
        patch.model.types(console).into_iter().find(|it| it.of == Type::External("rich.console.Console"))?.origin?;
    made.keywords().all(|it| !["stderr", "file", ""].contains(&it.name())).then(|| {
        let mentions = made.assigned_to().into_iter().flat_map(|target| patch.model.named(target.name()));
        let is_it = |read: &Node<'a>| patch.model.types(*read).iter().any(|it| it.origin == Some(made));
        let reads = mentions.filter(|it| it.kind().is_expression() && !it.is_stored()).filter(is_it);
        if Vec::from_iter(reads).into_iter().all(|it| it.attribute().and_then(Node::call).is_some_and(&is_stray)) {
            add_keyword(patch, made, "stderr=True");
        } else {
            let other = patch.spell(call, "{rich.console.Console}(stderr=True)");
            patch.replace(console, other);
        }
        Output::Text
    })
}

fn add_keyword<'a>(patch: &mut Patch<'a, '_>, call: Node<'a>, keyword: &str) {
    let mut list = List::of(call);
    // A generator expression that stood alone had no parentheses of its own.
    if let Some(bare) = call.positional(0).filter(|it| it.range() == call.name_location().range) {
        list.set(bare, bare.text());
    }
    patch.add(list.push(keyword).edit());
}

fn is_stdout<'a>(model: &Model<'a>, node: Node<'a>) -> bool {
    let written = if node.is(Kind::Name) { model.sole_value(node).unwrap_or(node) } else { node };
    written.name() == "stdout" && model.paths(written).any(|path| path == "sys.stdout")
}

/// Does the project replace `sys.stdout` or `print` for good? Wrapping stdout to set its encoding diverts nothing.
fn is_diversion<'a>(model: &Model<'a>, target: Node<'a>) -> bool {
    let is_wrapped = |value: Node<'a>| value.is(Kind::Call) && value.descendants().any(|it| is_stdout(model, it));
    target.object().is_some_and(|it| ["sys", "builtins"].contains(&it.name()))
        && target.assigned().is_some_and(|value| !is_wrapped(value) && !is_temporary(target))
        && !model.is_test(target)
}

/// A tool that captures what some library prints puts stdout back before it returns.
fn is_temporary(target: Node) -> bool {
    let restores = |node: Node| node.is_stored() && node.text() == target.text() && node != target;
    let is_serving = |node: Node| ["run", "stdio_server", "run_stdio_async"].contains(&node.callee_name());
    let imports = |node: Node| node.is(Kind::Alias) && node.name() != "io" && node.name() != "sys";
    target
        .function()
        .is_some_and(|it| it.executed().any(restores) && !it.executed().any(|node| is_serving(node) || imports(node)))
}

fn is_redirected(call: Node) -> bool {
    let blocks = call.local_ancestors().filter_map(|node| node.parent_as(Role::Body)?.only(Kind::With));
    blocks.flat_map(Node::children).any(|item| item.value().is_some_and(|it| it.callee_name() == "redirect_stdout"))
}
