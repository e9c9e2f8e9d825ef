//! `outdated-assertion`, for a mock that expects a call of the SDK as the code made it before the fixes.

use super::event_size;
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{Access, Model};
use crate::python::patch::{List, quoted};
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
/// The keywords that fixes give to an argument which the call had already, with its old name.
const RENAMED: [(&str, &str); 3] = [("data", "message"), ("instructions", "instructions"), ("params", "cursor")];
const OTHER_RUNNERS: [&str; 4] = ["anyio", "asyncio", "subprocess", "uvicorn"];

pub fn check(context: &Context) {
    let model = context.model;
    for expected in EXPECTATIONS.into_iter().flat_map(|name| model.named(name)).filter_map(Node::call) {
        let Some(path) = expected.receiver().and_then(mocked_path) else { continue };
        let (holder, name) = path.rsplit_once('.').unwrap_or(("", &path));
        let calls = match name {
            "run" if OTHER_RUNNERS.iter().any(|runner| holder.contains(runner)) => continue,
            "run" | "sse_app" | "streamable_http_app" => model.method_calls(Type::MCPServer, name),
            "FastMCP" | "MCPServer" => model.constructions(Type::MCPServer),
            "debug" | "error" | "info" | "log" | "warning" if expected.keyword("message").is_some() => {
                model.method_calls(Type::Context, name)
            }
            "sse_client" | "streamable_http_client" => {
                model.sdk_mentions(name).into_iter().filter_map(Node::call).collect()
            }
            _ if name.starts_with("list_") => model.method_calls(Type::ClientSession, name),
            _ => continue,
        };
        let calls: Vec<_> = calls.into_iter().filter(|&call| !model.is_test(call)).collect();
        if !calls.iter().any(|&call| may_match(model, call, expected)) {
            check_expectation(context, expected, &calls);
        }
    }
    check_settings(context);
}

/// None of the `calls` that the mock stands for matches what is expected of it.
fn check_expectation<'a>(context: &Context<'a, '_>, expected: Node<'a>, calls: &[Node<'a>]) {
    let model = context.model;
    let updates: Vec<_> = calls.iter().filter_map(|&call| Some((call, updated(context, call, expected)?))).collect();
    let differing = updates.iter().map(|(call, _)| call).chain(calls);
    let Some((call, keyword)) = differing.copied().find_map(|call| Some((call, changed_keyword(call, expected)?)))
    else {
        return;
    };
    let message = match call.contains(keyword) {
        true => format!("the code now passes `{}`, which this does not expect", keyword.name()),
        false => format!("the code no longer passes `{}` here", keyword.name()),
    };
    let finding = Finding::error(Rule::OutdatedAssertion, expected.location(), message);
    // With several calls that it may have meant, the new arguments are not known.
    let names = |call: Node<'a>| Vec::from_iter(call.keywords().map(Node::name));
    let is_clear = updates.iter().all(|&(other, _)| names(other) == names(call) && may_match(model, other, call));
    let fix = updates.into_iter().next().filter(|_| is_clear).map(|(_, fix)| fix);
    context.report(finding.label(call.location(), "the call").help("expect the call as it now stands").fix(fix));
}

/// Makes a mock expect a call, if that differs from what it expects only by the keywords that fixes write or move.
fn updated<'a>(context: &Context<'a, '_>, call: Node<'a>, expected: Node<'a>) -> Option<Fix> {
    let (model, mut patch, mut list) = (context.model, context.patch(), List::of(expected));
    if !call.arguments().zip(expected.arguments()).all(|(given, wanted)| may_equal(model, given, wanted)) {
        return None;
    }
    // What was passed by position, or under a keyword that is gone, may now have another keyword.
    let mut unnamed = expected.arguments().skip(call.arguments().count());
    let mut gone: Vec<_> = expected.keywords().filter(|wanted| call.keyword(wanted.name()).is_none()).collect();
    for keyword in call.keywords() {
        let (name, given) = (keyword.name(), keyword.value()?);
        if let Some(wanted) = expected.keyword(name) {
            may_equal(model, given, wanted.value()?).then_some(())?;
            continue;
        }
        let old_name = RENAMED.iter().find(|(new, _)| *new == name).map(|&(_, old)| old);
        let renamed = gone.iter().position(|wanted| Some(wanted.name()) == old_name).map(|index| gone.remove(index));
        match renamed.or_else(|| old_name.and_then(|_| unnamed.next())) {
            Some(old) => {
                let mut value = old.only(Kind::Keyword).and_then(Node::value).unwrap_or(old).text().to_owned();
                if name == "params" {
                    value =
                        format!("{}(cursor={value})", patch.import(expected, "mcp.types", "PaginatedRequestParams"));
                }
                list.set(old, format!("{name}={value}"));
            }
            None if is_written_by_fixes(name) => {
                let known = model.constant(given).map(|constant| constant.text().to_owned());
                let value = known.unwrap_or_else(|| patch.import(expected, "unittest.mock", "ANY"));
                list.push(format!("{name}={value}"));
            }
            None => return None,
        }
    }
    let is_complete = call.arguments().count() <= expected.arguments().count() && unnamed.next().is_none();
    if !is_complete || !gone.iter().all(|wanted| is_transport_setting(wanted.name())) {
        return None;
    }
    gone.into_iter().for_each(|wanted| _ = list.remove(wanted));
    patch.add(list.edit());
    Some(patch.safe())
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
        let position = function
            .parameters()
            .skip(usize::from(function.takes_self()))
            .position(|parameter| parameter == binding)?;
        let patches: Vec<_> = function.decorators().filter(|&decorator| patched_path(decorator).is_some()).collect();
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

fn is_written_by_fixes(keyword: &str) -> bool {
    is_transport_setting(keyword)
        || ["version", event_size::LIMIT].contains(&keyword)
        || RENAMED.iter().any(|&(new, _)| new == keyword)
}

/// A keyword that a fix has added to the call, or else one that is expected and that a fix has moved elsewhere.
fn changed_keyword<'a>(call: Node<'a>, expected: Node<'a>) -> Option<Node<'a>> {
    let added =
        call.keywords().find(|given| is_written_by_fixes(given.name()) && expected.keyword(given.name()).is_none());
    added.or_else(|| {
        expected.keywords().find(|wanted| is_transport_setting(wanted.name()) && call.keyword(wanted.name()).is_none())
    })
}

fn may_equal<'a>(model: &Model<'a>, given: Node<'a>, wanted: Node<'a>) -> bool {
    let text = |node: Node<'a>| model.constant(node).and_then(Node::string);
    text(given).zip(text(wanted)).is_none_or(|(given, wanted)| given == wanted)
}

fn may_match<'a>(model: &Model<'a>, call: Node<'a>, expected: Node<'a>) -> bool {
    let is_expected = |keyword: Node<'a>| {
        let values = keyword.value().zip(expected.keyword(keyword.name()).and_then(Node::value));
        values.is_some_and(|(given, wanted)| may_equal(model, given, wanted))
    };
    call.has_unpacked_arguments()
        || expected.has_unpacked_arguments()
        || call.arguments().count() == expected.arguments().count()
            && call.keywords().count() == expected.keywords().count()
            && call.arguments().zip(expected.arguments()).all(|(given, wanted)| may_equal(model, given, wanted))
            && call.keywords().all(is_expected)
}

/// `assert mock.settings.port == 9000`, where the code no longer sets it.
fn check_settings(context: &Context) {
    let model = context.model;
    let settings = || model.named("settings").filter_map(|node| node.only(Kind::Attribute)?.attribute());
    let is_asserted =
        |read: &Node| read.statement().is(Kind::Assert) || read.parent().callee_name().starts_with("assert");
    for read in settings().filter(is_asserted).filter(|&read| model.is_test(read) && is_transport_setting(read.name()))
    {
        let is_still_set = settings().any(|other| other.name() == read.name() && !model.is_test(other));
        let is_of_mock = read.object().is_some_and(|settings| !model.has_type(settings, Type::Settings));
        let passed = model.servings().iter().find_map(|serving| serving.site.call()?.keyword(read.name()));
        let Some(passed) = passed.filter(|_| !is_still_set && is_of_mock) else { continue };
        let Some(server) = read.object().and_then(Node::object) else { continue };
        let message = format!("the code no longer sets `settings.{}`", read.name());
        let finding = Finding::error(Rule::OutdatedAssertion, read.location(), message);
        let argument = format!(
            "{}.{}.call_args.kwargs[{}]",
            server.text(),
            passed.parent().callee_name(),
            quoted(read, read.name())
        );
        // The test may not get as far as that call.
        let is_reached =
            read.owner().named_within(passed.parent().callee_name()).any(|method| method.attribute().is_some());
        let fix =
            Fix::new(if is_reached { Safety::Safe } else { Safety::Unsafe }, [read.location().replace(&argument)]);
        context
            .report(finding.label(passed.location(), "it is passed here").help(format!("read `{argument}`")).fix(fix));
    }
}
