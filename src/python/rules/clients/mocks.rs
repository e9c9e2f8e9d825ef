//! `outdated-assertion`, for a mock that expects a call of the SDK as the code made it before the fixes.

use crate::finding::{Finding, Fix};
use crate::python::model::{Access, Model};
use crate::python::rules::Context;
use crate::python::rules::server::settings::is_transport_setting;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const EXPECTATIONS: [&str; 6] = [
    "assert_any_await",
    "assert_any_call",
    "assert_awaited_once_with",
    "assert_awaited_with",
    "assert_called_once_with",
    "assert_called_with",
];
const OTHER_RUNNERS: [&str; 4] = ["anyio", "asyncio", "subprocess", "uvicorn"];

pub fn check(context: &Context) {
    let model = context.model;
    for expected in EXPECTATIONS.into_iter().flat_map(|name| model.named(name)).filter_map(Node::call) {
        let Some(path) = expected.receiver().and_then(mocked_path) else { continue };
        let (holder, name) = path.rsplit_once('.').unwrap_or(("", &path));
        let calls = match name {
            "run" if OTHER_RUNNERS.iter().any(|it| holder.contains(it)) => continue,
            "run" | "sse_app" | "streamable_http_app" => model.method_calls(Type::MCPServer, name),
            "FastMCP" | "MCPServer" => model.constructions(Type::MCPServer),
            "debug" | "error" | "info" | "log" | "warning" if expected.keyword("message").is_some() => {
                model.method_calls(Type::Context, name)
            }
            _ if name.starts_with("list_") => model.method_calls(Type::ClientSession, name),
            _ => continue,
        };
        let calls: Vec<_> = calls.into_iter().filter(|&it| !model.is_test(it)).collect();
        let rewritten = calls.iter().find_map(|&call| Some((call, added_keyword(call, expected)?)));
        if let Some((call, keyword)) = rewritten.filter(|_| !calls.iter().any(|&call| may_match(model, call, expected)))
        {
            let message = format!("the code now passes `{}`, which this does not expect", keyword.name());
            let finding = Finding::warning(Rule::OutdatedAssertion, expected.location(), message);
            let old = expected.keyword("message").filter(|_| keyword.name() == "data");
            let fix = old.map(|old| Fix::safe([old.name_location().replace("data")]));
            context
                .report(finding.label(call.location(), "the call").help("expect the call as it now stands").fix(fix));
        }
    }
    check_settings(context);
}

/// What a mock stands for, with dots: the way to it from another mock, or the target of the `patch` that made it.
fn mocked_path(mock: Node) -> Option<String> {
    if mock.is(Kind::Attribute) {
        return Some(mock.text().to_owned());
    }
    let binding = mock.only(Kind::Name)?.variable().next()?;
    let patch = if binding.is(Kind::Parameter) {
        // The innermost decorator fills the first parameter.
        let function = binding.scope();
        let position = function.parameters().skip(usize::from(function.takes_self())).position(|it| it == binding)?;
        let patches: Vec<_> = function.decorators().filter(|&it| patched_path(it).is_some()).collect();
        *patches.iter().rev().nth(position)?
    } else {
        binding.assignment()?.value()?
    };
    patched_path(patch)
}

fn patched_path(patch: Node) -> Option<String> {
    match Access::of(patch) {
        Some(access) => Some(format!("{}.{}", access.object.text(), access.name)),
        None => patch.positional(0).filter(|_| patch.callee_name() == "patch")?.string().map(str::to_owned),
    }
}

/// One of the keywords that fixes write.
fn added_keyword<'a>(call: Node<'a>, expected: Node<'a>) -> Option<Node<'a>> {
    let is_of_fix = |name| is_transport_setting(name) || ["data", "instructions", "params", "version"].contains(&name);
    call.keywords().find(|it| is_of_fix(it.name()) && expected.keyword(it.name()).is_none())
}

fn may_match<'a>(model: &Model<'a>, call: Node<'a>, expected: Node<'a>) -> bool {
    let text = |it: Node<'a>| model.constant(it).and_then(Node::string);
    let may_equal = |one, other| text(one).zip(text(other)).is_none_or(|(one, other)| one == other);
    let is_expected = |keyword: Node<'a>| {
        let values = keyword.value().zip(expected.keyword(keyword.name()).and_then(Node::value));
        values.is_some_and(|(given, wanted)| may_equal(given, wanted))
    };
    call.has_unpacked_arguments()
        || expected.has_unpacked_arguments()
        || call.arguments().count() == expected.arguments().count()
            && call.keywords().count() == expected.keywords().count()
            && call.arguments().zip(expected.arguments()).all(|(given, wanted)| may_equal(given, wanted))
            && call.keywords().all(is_expected)
}

/// `assert mock.settings.port == 9000`, where the code no longer sets it.
fn check_settings(context: &Context) {
    let model = context.model;
    let settings = || model.named("settings").filter_map(|it| it.only(Kind::Attribute)?.attribute());
    let is_asserted = |it: &Node| it.statement().is(Kind::Assert) || it.parent().callee_name().starts_with("assert");
    for read in settings().filter(is_asserted).filter(|&it| model.is_test(it) && is_transport_setting(it.name())) {
        let is_still_set = settings().any(|it| it.name() == read.name() && !model.is_test(it));
        let passed = model.servings().iter().find_map(|it| it.site.call()?.keyword(read.name()));
        if let Some(passed) =
            passed.filter(|_| !is_still_set && read.object().is_some_and(|it| !model.has_type(it, Type::Settings)))
        {
            let message = format!("the code no longer sets `settings.{}`", read.name());
            let finding = Finding::warning(Rule::OutdatedAssertion, read.location(), message);
            context.report(finding.label(passed.location(), "it is passed here").help("expect it in that call"));
        }
    }
}
