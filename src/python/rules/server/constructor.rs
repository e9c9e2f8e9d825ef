//! `constructor-arguments`: positional arguments that now mean something else, and keywords that were never known.

use super::unpacked::Unpacked;
use super::{effects, settings};
use crate::finding::{Finding, Safety};
use crate::python::patch::List;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Passing};
use crate::rule::Rule;

const OLD_ORDER: [&str; 8] = [
    "name",
    "instructions",
    "website_url",
    "icons",
    "auth_server_provider",
    "token_verifier",
    "event_store",
    "retry_interval",
];
const KEYWORDS: [&str; 25] = [
    "auth",
    "auth_server_provider",
    "cache_hints",
    "debug",
    "dependencies",
    "description",
    "extensions",
    "icons",
    "instructions",
    "lifespan",
    "log_level",
    "middleware",
    "name",
    "request_state_security",
    "resource_security",
    "resources",
    "subscriptions",
    "title",
    "token_verifier",
    "tools",
    "version",
    "warn_on_duplicate_prompts",
    "warn_on_duplicate_resources",
    "warn_on_duplicate_tools",
    "website_url",
];
const NOW_THE_TITLE: &str = "the second argument is now the title, so clients no longer get these instructions";

pub fn check(context: &Context) {
    for construction in context.model.constructions(Type::MCPServer) {
        check_order(context, construction, 0, &mut Vec::new());
        if context.origin.is_migrating() {
            check_keywords(context, construction);
        }
    }
    for deferred in context.model.deferred_constructions(Type::MCPServer) {
        check_order(context, deferred, 1, &mut Vec::new());
    }
}

/// `shift` is how many places earlier a positional argument stands for the SDK, when a subclass passes it on.
fn check_order<'a>(context: &Context<'a, '_>, call: Node<'a>, shift: isize, seen: &mut Vec<Node<'a>>) {
    let old_name = |position: usize| OLD_ORDER.get(position.checked_add_signed(-shift).filter(|&place| place > 0)?);
    let plain = call.arguments().take_while(|argument| !argument.is(Kind::Starred)).enumerate();
    let moved: Vec<_> = plain.filter_map(|(position, argument)| Some((argument, *old_name(position)?))).collect();
    if !moved.is_empty() {
        report_moved(context, call, &moved);
    }
    let Some((position, starred)) = call.arguments().enumerate().find(|(_, argument)| argument.is(Kind::Starred))
    else {
        return;
    };
    let is_args = |binding: &Node| binding.is(Kind::Parameter) && binding.passing() == Passing::Args;
    match starred.value().and_then(|value| value.variable().find(is_args)) {
        Some(parameter) if !seen.contains(&parameter) => {
            seen.push(parameter);
            let function = parameter.scope();
            let before = function.parameters().take_while(|&other| other != parameter).count();
            let own = before.saturating_sub(usize::from(function.takes_self()));
            for caller in context.model.callers(function) {
                check_order(context, caller, shift + own as isize - position as isize, seen);
            }
        }
        None if moved.is_empty() && context.origin.is_migrating() => {
            report_starred(context, starred, position.saturating_add_signed(-shift));
        }
        _ => {}
    }
}

fn report_moved<'a>(context: &Context<'a, '_>, call: Node<'a>, moved: &[(Node<'a>, &str)]) {
    let (mut patch, mut list) = (context.patch(), List::of(call));
    for &(argument, name) in moved {
        let code = list.position(argument).and_then(|at| list.codes().nth(at)).unwrap_or_default().to_owned();
        list.set(argument, format!("{name}={code}"));
    }
    patch.add(list.edit());
    let patch = call.arguments().all(|argument| !argument.is(Kind::Starred)).then_some(patch);
    let (first, _) = moved[0];
    if context.origin.is_migrating() {
        let finding = Finding::error(Rule::ConstructorArguments, first.location(), NOW_THE_TITLE);
        context.report(finding.help("pass it as `instructions=`").fix(patch.map(|patch| patch.safe())));
    } else if call.argument("instructions", 3).is_none() {
        let message = "the second argument is the title in mcp 2, and was the instructions in 1.x";
        let finding = Finding::undecided(Rule::ConstructorArguments, first.location(), message);
        let fix = patch.filter(|_| moved.len() == 1).map(|patch| patch.fix(Safety::Unsafe));
        context.report(finding.help("pass it as `instructions=` or as `title=`").fix(fix));
    }
}

/// `first_place` is the place of its first element among the SDK's parameters.
fn report_starred<'a>(context: &Context<'a, '_>, starred: Node<'a>, first_place: usize) {
    let (model, call) = (context.model, starred.parent());
    let variable = starred.value().filter(|value| value.is(Kind::Name));
    let tuple = variable.and_then(|variable| model.sole_value(variable)?.only(Kind::Tuple));
    let tuple = tuple.filter(|tuple| tuple.children().all(|element| !element.is(Kind::Starred)));
    let length = tuple.map(|tuple| tuple.children().count()).filter(|_| call.arguments().last() == Some(starred));
    if length.is_some_and(|length| first_place + length <= 1) {
        return;
    }
    let fix = variable.zip(length).and_then(|(variable, length)| {
        let spell = |(index, &name): (usize, &&str)| match name {
            "name" => format!("{}[{index}]", variable.text()),
            _ => format!("{name}={}[{index}]", variable.text()),
        };
        let arguments: Vec<_> =
            OLD_ORDER.get(first_place..first_place + length)?.iter().enumerate().map(spell).collect();
        let mut patch = context.patch();
        patch.add(List::of(call).set(starred, arguments.join(", ")).edit());
        Some(patch.safe())
    });
    let finding = Finding::error(Rule::ConstructorArguments, starred.location(), NOW_THE_TITLE);
    context.report(finding.help("pass every argument after the name by keyword, such as `instructions=`").fix(fix));
}

fn check_keywords<'a>(context: &Context<'a, '_>, call: Node<'a>) {
    let written = call.keywords().filter(|keyword| !keyword.name().is_empty()).map(|keyword| (keyword.name(), keyword));
    for (name, place) in written.chain(Unpacked::by(context.model, call).names) {
        if KEYWORDS.contains(&name) || settings::is_transport_setting(name) {
            continue;
        }
        let message = format!("the server refuses the keyword `{name}`, which early 1.x releases ignored");
        let finding = if place.parent() == call {
            let mut patch = context.patch();
            let fix = effects::remove_argument(&mut patch, place).map(|()| patch.safe());
            Finding::error(Rule::ConstructorArguments, place.location(), message).fix(fix)
        } else {
            Finding::warning(Rule::ConstructorArguments, place.location(), message)
        };
        context.report(finding.help("remove it"));
    }
}
