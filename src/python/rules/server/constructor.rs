//! `constructor-arguments`: positional arguments that now mean something else, and keywords that were never known.

use super::settings;
use super::unpacked::Unpacked;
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
const KEYWORDS: &str = "name title description instructions website_url icons version auth_server_provider \
    token_verifier tools resources extensions debug log_level warn_on_duplicate_resources warn_on_duplicate_tools \
    warn_on_duplicate_prompts dependencies lifespan auth resource_security request_state_security cache_hints \
    subscriptions middleware";

pub fn check(context: &Context) {
    for construction in context.model.constructions(Type::MCPServer) {
        check_order(context, construction, 0);
        if context.origin.is_migrating() {
            check_keywords(context, construction);
        }
    }
}

/// `shift` is how many places earlier a positional argument stands for the SDK, when a subclass passes it on.
fn check_order<'a>(context: &Context<'a, '_>, call: Node<'a>, shift: isize) {
    let place = |position: usize| position.checked_add_signed(-shift).filter(|&place| place > 0);
    let plain = call.arguments().take_while(|argument| !argument.is(Kind::Starred)).enumerate();
    let late: Vec<_> = plain.filter_map(|(at, argument)| Some((argument, *OLD_ORDER.get(place(at)?)?))).collect();
    if let Some(&(first, _)) = late.first()
        && (context.origin.is_migrating() || reads_like_instructions(first))
    {
        let mut list = List::of(call);
        for &(argument, name) in &late {
            let code = list.position(argument).and_then(|at| list.codes().nth(at)).unwrap_or_default().to_owned();
            list.set(argument, format!("{name}={code}"));
        }
        let mut patch = context.patch();
        patch.add(list.edit());
        let safety = if context.origin.is_migrating() { Safety::Safe } else { Safety::Unsafe };
        let message = "the second argument is now the title, so clients no longer get these instructions";
        let finding = Finding::new(Rule::ConstructorArguments, context.severity_of_change(), first.location(), message);
        let can_name = call.arguments().all(|argument| !argument.is(Kind::Starred));
        context.report(finding.help("pass it as `instructions=`").fix(can_name.then(|| patch.fix(safety))));
    }
    let passed_on = call.arguments().enumerate().find_map(|(at, it)| Some((at, it.only(Kind::Starred)?.value()?)));
    if let Some((at, rest)) = passed_on
        && let Some(parameter) = rest.variable().find(|it| it.is(Kind::Parameter) && it.passing() == Passing::Args)
        && shift == 0
    {
        let function = parameter.scope();
        let own = function.parameters().take_while(|&it| it != parameter).count() - usize::from(function.takes_self());
        let others = context.model.callers(function).into_iter().filter(|it| !it.has_unpacked_arguments());
        others.for_each(|caller| check_order(context, caller, own as isize - at as isize));
    }
}

fn reads_like_instructions(argument: Node) -> bool {
    argument.text().to_lowercase().contains("instruction") || argument.is(Kind::String) && argument.text().len() > 80
}

fn check_keywords<'a>(context: &Context<'a, '_>, call: Node<'a>) {
    let written = call.keywords().filter(|keyword| !keyword.name().is_empty()).map(|it| (it.name(), it));
    for (name, place) in written.chain(Unpacked::by(context.model, call).names) {
        if KEYWORDS.split(' ').any(|known| known == name) || settings::is_transport_setting(name) {
            continue;
        }
        let is_written = place.parent() == call;
        let mut patch = context.patch();
        patch.add(List::of(call).remove(place).edit());
        let message = format!("the server refuses the keyword `{name}`, which early 1.x releases ignored");
        let finding = if is_written { Finding::error } else { Finding::warning }(
            Rule::ConstructorArguments,
            place.location(),
            message,
        );
        let has_effect = place.descendants().any(|node| node.is(Kind::Call) && !settings::is_plain_call(node));
        let safety = if has_effect { Safety::Unsafe } else { Safety::Safe };
        context.report(finding.help("remove it").fix(is_written.then(|| patch.fix(safety))));
    }
}
