//! `stray-stdout`: text on stdout before a stdio server starts, or after it stops, lands among its messages.

mod branches;
mod redirection;
mod start_and_stop;

use super::Context;
use crate::finding::{Safety, Severity};
use crate::protocol::findings;
use crate::python::model::Model;
use crate::python::patch::{List, Patch};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Output {
    Text,
    Log,
}

pub fn check(context: &Context) {
    let model = context.model;
    if redirection::is_for_good(model) {
        return;
    }
    let calls = start_and_stop::calls(model);
    let is_among_calls = |call: Node| calls.binary_search_by_key(&call, |found| found.call).is_ok();
    for found in calls.iter().filter(|found| !redirection::encloses(found.call)) {
        let mut patch = context.patch();
        let output = send_to_stderr(&mut patch, found.call);
        let Some(output) = output.or_else(|| use_stderr_console(&mut patch, found.call, is_among_calls)) else {
            continue;
        };
        let precedes_every_start = found.is_certain && !found.is_after && output == Output::Text;
        let (severity, safety) = match context.origin.is_migrating() || precedes_every_start {
            true => (Severity::Error, Safety::Safe),
            false => (Severity::Warning, Safety::Unsafe),
        };
        let writer = match output {
            Output::Log => "this logs",
            Output::Text if found.is_after => "after the server stops, this writes",
            Output::Text => "before the server starts, this writes",
        };
        let finding = findings::stray_stdout(Rule::StrayStdout, severity, found.call.location(), writer);
        context.report(finding.label(found.serving.location(), "stdio is served here").fix(patch.fix(safety)));
    }
}

/// `None` if the call does not write to stdout.
fn send_to_stderr<'a>(patch: &mut Patch<'a, '_>, call: Node<'a>) -> Option<Output> {
    let model = patch.model;
    let mut streams = call.arguments().chain(call.keywords().filter_map(Node::value)).chain(call.receiver());
    if let Some(stream) = streams.find(|&stream| is_stdout(model, stream)) {
        let output = match call.callee_name() {
            "print" | "write" | "writelines" | "pprint" | "echo" | "dump" => Output::Text,
            "StreamHandler" | "basicConfig" | "add" | "PrintLoggerFactory" => Output::Log,
            _ => return None,
        };
        let sys = patch.import_module(call, "sys");
        patch.replace(stream, format!("{sys}.stderr"));
        return Some(output);
    }
    let (keyword, takes_stream) = match model.paths(call.callee()?).next()? {
        "builtins.print" | "rich.print" => ("file", true),
        "pprint.pprint" => ("stream", true),
        "click.echo" | "click.secho" | "typer.echo" | "typer.secho" => ("err", false),
        _ => return None,
    };
    let has_positional_stream = keyword != "file" && call.positional(1).is_some();
    if has_positional_stream || [keyword, "file", ""].iter().any(|name| call.keyword(name).is_some()) {
        return None;
    }
    let value = if takes_stream { format!("{}.stderr", patch.import_module(call, "sys")) } else { "True".to_owned() };
    add_keyword(patch, call, &format!("{keyword}={value}"));
    Some(Output::Text)
}

/// For a `rich` console. One that other commands print with too stays as it is, and this call gets another.
fn use_stderr_console<'a>(
    patch: &mut Patch<'a, '_>,
    call: Node<'a>,
    is_around_serving: impl Fn(Node<'a>) -> bool,
) -> Option<Output> {
    let model = patch.model;
    let console = call.receiver().filter(|_| ["print", "log", "rule"].contains(&call.callee_name()))?;
    let made =
        model.types(console).into_iter().find(|made| made.of == Type::External("rich.console.Console"))?.origin?;
    if ["stderr", "file", ""].iter().any(|name| made.keyword(name).is_some()) {
        return None;
    }
    let is_this_console = |mention: &Node<'a>| {
        let is_read = mention.kind().is_expression() && !mention.is_stored();
        is_read && model.types(*mention).iter().any(|instance| instance.origin == Some(made))
    };
    let mentions = made.assigned_to().into_iter().flat_map(|target| model.named(target.name()));
    let mut uses = mentions.filter(is_this_console).map(|read| read.attribute().and_then(Node::call));
    if uses.all(|call| call.is_some_and(&is_around_serving)) {
        add_keyword(patch, made, "stderr=True");
    } else {
        let other = patch.code(call, "@{rich.console.Console}(stderr=True)");
        patch.replace(console, other);
    }
    Some(Output::Text)
}

fn add_keyword<'a>(patch: &mut Patch<'a, '_>, call: Node<'a>, keyword: &str) {
    let mut list = List::of(call);
    // A generator expression that stood alone needed no parentheses of its own.
    let is_bare = |generator: &Node| {
        let has_no_brackets = generator.children().any(|part| part.end() == generator.end());
        generator.is(Kind::Comprehension) && has_no_brackets
    };
    if let Some(generator) = call.positional(0).filter(is_bare) {
        list.set(generator, format!("({})", generator.text()));
    }
    patch.add(list.push(keyword).edit());
}

fn is_stdout<'a>(model: &Model<'a>, node: Node<'a>) -> bool {
    let written = if node.is(Kind::Name) { model.sole_value(node).unwrap_or(node) } else { node };
    written.name() == "stdout" && model.paths(written).any(|path| path == "sys.stdout")
}
