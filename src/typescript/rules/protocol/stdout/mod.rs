//! `stray-stdout`: output of a stdio server that lands among its messages.

mod running;

use super::branches::branches_around;
use super::server::Server;
use crate::finding::{Finding, Fix, Safety, Severity};
use crate::protocol::findings;
use crate::rule::Rule;
use crate::typescript::model::{Model, Value};
use crate::typescript::patch::Patch;
use crate::typescript::syntax::{Kind, Node};
use running::{Certainty, Running};

const CONSOLE_METHODS: [&str; 3] = ["log", "info", "debug"];
/// The first major version of dotenv that prints a banner.
const LOUD_DOTENV: u32 = 17;

pub fn check(server: &Server, findings: &mut Vec<Finding>) {
    let model = server.model;
    let Some(&start) = server.stdio_starts.first() else { return };
    let (prints, banners) = (prints(server), dotenv_calls(server));
    if prints.is_empty() && banners.is_empty() {
        return;
    }
    let running = Running::on_stdio(server);
    for print in prints {
        let Some(certainty) = running.certainty_of(print) else { continue };
        // Code that was written for v2 may well test the transport before it prints.
        let may_be_guarded = !model.is_moving && branches_around(print).next().is_some() || is_chosen_by_mode(print);
        let is_certain = certainty == Certainty::Runs && !may_be_guarded;
        findings.extend(
            print_finding(model, print, is_certain)
                .map(|finding| finding.label(start.location(), "the server starts here")),
        );
    }
    for call in banners.into_iter().filter(|&call| running.certainty_of(call).is_some()) {
        let finding =
            findings::stray_stdout(Rule::StrayStdout, Severity::Warning, call.location(), "dotenv 17 prints a banner");
        findings.push(finding.help("pass `{ quiet: true }`").fix(quiet(model, call)));
    }
}

/// As in `onStdio ? console.error : console.log`. A test of an argument, such as a log level, is no such choice.
fn is_chosen_by_mode(print: Node) -> bool {
    let Some(branch) = branches_around(print).next() else { return false };
    let mut parts = branch.parent().children();
    let Some(test) = parts.next().filter(|_| !branch.parent().is(Kind::SwitchStatement)) else { return false };
    let is_stderr = |node: Node| matches!(node.text(), "console.error" | "process.stderr");
    let is_of_call = |name: Node| name.owner() == print.owner() && !name.owner().is_root();
    parts.filter(|&other| other != branch).any(|other| other.descendants().any(is_stderr))
        && !test.free_names().any(is_of_call)
        && branch.parent().children().all(is_one_step)
}

fn is_one_step(branch: Node) -> bool {
    !branch.is_block() || branch.children().count() == 1
}

/// Each `console.log` and the like, and `process.stdout.write`, unless the project gives it another meaning.
fn prints<'a>(server: &Server<'_, 'a>) -> Vec<Node<'a>> {
    let is_stdout =
        |stream: Node| stream.name() == "stdout" && stream.object().is_some_and(|owner| owner.name() == "process");
    let writes = Vec::from_iter(server.members("write").filter(|member| member.object().is_some_and(is_stdout)));
    if writes.iter().any(|write| write.is_written()) {
        return Vec::new();
    }
    let mut prints = writes;
    for method in CONSOLE_METHODS {
        let is_on_console = |member: &Node| member.object().is_some_and(|owner| owner.is_global("console"));
        let members = Vec::from_iter(server.members(method).filter(is_on_console));
        if !members.iter().any(|member| member.is_written()) {
            prints.extend(members);
        }
    }
    prints
}

fn print_finding<'a>(model: &Model<'a>, print: Node<'a>, is_certain: bool) -> Option<Finding> {
    let (name, new_name) = match print.name() {
        "write" => (print.object()?.key()?, "stderr"),
        _ => (print.key()?, "error"),
    };
    let mut patch = Patch::new(model);
    patch.replace(name.only(Kind::IdentifierName)?, new_name);
    let help = format!("write `{}`", print.text().replace(name.text(), new_name));
    let condition = if is_certain { "" } else { "if the server gets here, " };
    let writer = format!("{condition}`{}` writes", print.text());
    let (severity, safety) =
        if is_certain { (Severity::Error, Safety::Safe) } else { (Severity::Warning, Safety::Unsafe) };
    let finding = findings::stray_stdout(Rule::StrayStdout, severity, print.location(), &writer).help(help);
    Some(Finding { is_undecided: !is_certain, ..finding }.fix(Fix { safety, ..patch.safe() }))
}

/// The calls of dotenv's `config` that may print.
fn dotenv_calls<'a>(server: &Server<'_, 'a>) -> Vec<Node<'a>> {
    let model = server.model;
    let is_loud = |range: &str| {
        let major = range.split(|letter: char| !letter.is_ascii_digit()).find_map(|number| number.parse::<u32>().ok());
        major.is_none_or(|major| major >= LOUD_DOTENV)
    };
    let imports = model.imports().filter(|import| import.module() == "dotenv").map(|import| import.specifier.file);
    let files = imports
        .filter(|file| model.packages.declaration(file.path(), "dotenv").is_some_and(|entry| is_loud(&entry.range)));
    let is_config = |call: &Node<'a>| {
        call.callee().is_some_and(|callee| model.values(callee).contains(&Value::Export("dotenv", "config")))
    };
    let is_quiet = |call: &Node<'a>| {
        call.argument(0).is_some_and(|options| model.objects(options).any(|object| object.property("quiet").is_some()))
    };
    files.flat_map(|file| file.all(Kind::CallExpression)).filter(|call| is_config(call) && !is_quiet(call)).collect()
}

fn quiet<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Fix> {
    let mut patch = Patch::new(model);
    match call.argument(0) {
        None => patch.replace_range(
            call.file,
            call.end() - 1..call.end() - 1,
            call.file.style().restyled("{ quiet: true }"),
        ),
        Some(options) => patch.insert_after(options.only(Kind::ObjectExpression)?.children().last()?, ", quiet: true"),
    }
    Some(Fix { safety: if model.is_moving { Safety::Safe } else { Safety::Unsafe }, ..patch.safe() })
}
