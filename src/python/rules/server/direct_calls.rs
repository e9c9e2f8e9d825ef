//! `call-tool-result`: code that calls the server's `call_tool()` itself now gets a `CallToolResult`.

use crate::finding::{Finding, Fix};
use crate::python::model::Model;
use crate::python::patch::{Patch, free_name};
use crate::python::planner::{Behaviour, Subject};
use crate::python::rules::Context;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role};
use crate::rule::Rule;

pub const NOW_A_RESULT: &str = "`call_tool()` now gives a `CallToolResult`, where 1.x gave a list or a pair";
const HELP: &str = "read its `content` and `structured_content`";
const RUNNERS: [&str; 3] = ["run", "run_until_complete", "wait_for"];

/// Which of the old shapes a caller got depended on the tool, so a function decides that at run time.
const HELPER: &str = r#"def $name(result: @{typing.Any}) -> @{typing.Any}:
    """Pair a tool's content with its structured content if it has any."""
    if result.is_error or result.meta:  # the tool made this result itself
        return result
    if result.structured_content is None:
        return result.content
    return result.content, result.structured_content"#;

pub fn check(context: &Context) {
    let model = context.model;
    let mut changed: Vec<_> = direct_calls(model).map(|call| (call, result_of(model, call))).collect();
    changed.retain(|&(_, result)| {
        let uses = uses_of(result);
        if context.origin.is_migrating() {
            !uses.iter().all(|&used| fits_new_result(model, used))
        } else {
            uses.iter().any(|&used| takes_a_sequence(used)) && !is_inspected(&uses)
        }
    });
    changed.sort_unstable();
    for in_one_file in changed.chunk_by(|(one, _), (other, _)| one.file.path() == other.file.path()) {
        let (first, _) = in_one_file[0];
        for &(call, result) in in_one_file {
            let finding = match result == call {
                true => Finding::undecided(Rule::CallToolResult, call.location(), NOW_A_RESULT),
                false => Finding::error(Rule::CallToolResult, call.location(), NOW_A_RESULT).fix(with_helper(
                    context,
                    first,
                    |patch, name| patch.wrap(result, format!("{name}("), ")"),
                )),
            };
            context.report(finding.help(HELP));
        }
    }
    replace_support_helper(context);
}

/// The support module of the first release had this helper, as `legacy_result`.
fn replace_support_helper(context: &Context) {
    let model = context.model;
    let is_of_support = |path: &str| path.strip_prefix(sdk::SUPPORT) == Some(".legacy_result");
    let aliases =
        model.named("legacy_result").filter(|&name| name.is(Kind::Alias) && model.paths(name).any(is_of_support));
    for alias in aliases {
        let Some(first) = alias.reads().min() else { continue };
        for read in alias.reads() {
            let finding = Finding::error(Rule::CallToolResult, read.location(), NOW_A_RESULT).help(HELP);
            let fix = with_helper(context, first, |patch, name| patch.replace(read, name));
            context.keep(Behaviour::LegacyResult, Subject::Import(read), finding.fix(fix));
        }
    }
}

fn direct_calls<'a>(model: &Model<'a>) -> impl Iterator<Item = Node<'a>> {
    let is_in_override = |call: Node| call.function().is_some_and(|function| function.name() == "call_tool");
    let is_of_base = |call: Node| call.receiver().is_some_and(|receiver| receiver.callee_name() == "super");
    let converts =
        |call: Node| call.keyword("convert_result").and_then(Node::value).is_some_and(|flag| flag.text() == "True");
    let below_server =
        [model.method_calls(Type::ToolManager, "call_tool"), model.method_calls(Type::ServerTool, "run")];
    let converted = below_server.into_iter().flatten().filter(move |&call| converts(call) && !is_in_override(call));
    let on_server = model.method_calls(Type::MCPServer, "call_tool").into_iter();
    on_server.filter(move |&call| !(is_in_override(call) && is_of_base(call))).chain(converted)
}

/// The expression that gives the awaited result, or the call itself if that is not in sight.
fn result_of<'a>(model: &Model<'a>, call: Node<'a>) -> Node<'a> {
    let is_runner = |outer: &Node<'a>| {
        let runs_it = |function: &Node| RUNNERS.iter().any(|runner| function.named_within(runner).next().is_some());
        RUNNERS.contains(&outer.callee_name()) || model.run_by(*outer).iter().any(runs_it)
    };
    call.parent_as(Role::Argument).filter(is_runner).unwrap_or(call).with_await()
}

/// `first` is the file's first call that needs the helper. Each fix defines it there alike, so it goes in once.
fn with_helper<'a>(context: &Context<'a, '_>, first: Node<'a>, use_it: impl Fn(&mut Patch, &str)) -> Option<Fix> {
    let (mut patch, at) = (context.patch(), first.top_statement());
    let docstring = HELPER.lines().nth(1)?.trim();
    let is_helper =
        |statement: &Node| statement.is(Kind::Function) && statement.body().any(|line| line.text() == docstring);
    let name = match at.file.root().body().take_while(|&statement| statement < at).find(is_helper) {
        Some(existing) => existing.name().to_owned(),
        None => {
            let name = free_name(at, "tool_output");
            let code = patch.code(at, HELPER).replace("$name", &name);
            patch.define_before(at, &[code])?;
            name
        }
    };
    use_it(&mut patch, &name);
    Some(patch.safe())
}

/// The reads of the variable to which a result is assigned, or else the result itself.
pub fn uses_of(result: Node) -> Vec<Node> {
    let Some(target) = result.assigned_to().and_then(|target| target.only(Kind::Name)) else { return vec![result] };
    target.reads().filter(|read| read.owner() != target.owner() || read.reaching().contains(&target)).collect()
}

/// Is the result thrown away, or treated as the object that it now is?
fn fits_new_result<'a>(model: &Model<'a>, used: Node<'a>) -> bool {
    let reads_new_field =
        |function: Node| function.named_within("structured_content").any(|field| field.is(Kind::Attribute));
    let callees = used.parent_as(Role::Argument).map(|call| model.run_by(call)).unwrap_or_default();
    used.parent().is(Kind::ExpressionStatement)
        || used.attribute().is_some()
        || callees.into_iter().any(reads_new_field)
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
