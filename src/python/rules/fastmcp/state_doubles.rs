//! `fastmcp-state`, for what tests put in the place of `get_state` and `set_state`: the code now awaits it.

use super::state;
use crate::finding::{Finding, Fix};
use crate::python::model::Model;
use crate::python::patch::Patch;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const ASYNC_MOCK: &str = "AsyncMock";

pub fn check(context: &Context) {
    let model = context.model;
    if !context.origin.ran_fastmcp_before(3) {
        return;
    }
    let calls = Vec::from_iter(state::calls(model).into_iter().filter(|&call| !model.is_test(call)));
    let is_own = |name: &str| model.named(name).any(|node| node.is(Kind::Function) && !model.is_test(node));
    let awaited = state::METHODS.into_iter().filter(|&name| calls.iter().any(|call| call.callee_name() == name));
    let awaited = Vec::from_iter(awaited.filter(|name| !is_own(name)));
    let mentions = awaited.iter().flat_map(|name| model.named(name)).filter(|&mention| model.is_test(mention));
    for mention in mentions {
        let Some(fix) = made_awaitable(model, mention, &awaited) else { continue };
        let message =
            format!("the code must await `{}` in fastmcp 4, and this stand-in cannot be awaited", mention.name());
        let finding = Finding::error(Rule::FastmcpState, mention.name_location(), message);
        context.report(finding.help("make it an `AsyncMock`, or an `async def`").fix(fix));
    }
}

/// `None` if this is no plain stand-in.
fn made_awaitable<'a>(model: &Model<'a>, mention: Node<'a>, awaited: &[&str]) -> Option<Fix> {
    let mut patch = Patch::new(model);
    match mention.kind() {
        Kind::Function if mention.class().is_some() && !mention.is_async() => {
            let start = mention.header_start();
            patch.add(mention.file.source.at(start..start).replace("async "));
        }
        Kind::Attribute if mention.is_stored() => replace_function(&mut patch, mention.assigned()?)?,
        Kind::Keyword if is_plain_mock(mention.parent()) => replace_function(&mut patch, mention.value()?)?,
        Kind::Attribute => {
            let made = model.values(mention.object()?).iter().find_map(|value| value.origin())?;
            let mock = made.assigned_to().filter(|_| is_plain_mock(made))?;
            let is_given = |name: &str| {
                made.keyword(name).is_some() || mention.file.named(name).any(|other| is_store_on(model, other, made))
            };
            (!is_given(mention.name())).then_some(())?;
            let class = patch.import(made, "unittest.mock", ASYNC_MOCK);
            let lines =
                awaited.iter().filter(|name| !is_given(name)).map(|name| format!("{}.{name} = {class}()", mock.text()));
            patch.insert_after(made.statement(), &Vec::from_iter(lines).join("\n"))?;
        }
        _ => return None,
    }
    Some(patch.safe())
}

fn replace_function<'a>(patch: &mut Patch<'a, '_>, function: Node<'a>) -> Option<()> {
    let is_mock = is_plain_mock(function);
    (is_mock || function.is(Kind::Lambda)).then_some(())?;
    let class = patch.import(function, "unittest.mock", ASYNC_MOCK);
    match function.callee().filter(|_| is_mock) {
        Some(callee) => patch.replace(callee, class),
        None => patch.wrap(function, format!("{class}(side_effect="), ")"),
    }
    Some(())
}

/// With a `spec`, a mock learns from the class which methods are coroutines.
fn is_plain_mock(call: Node) -> bool {
    ["MagicMock", "Mock"].contains(&call.callee_name()) && call.argument("spec", 0).is_none()
}

fn is_store_on<'a>(model: &Model<'a>, attribute: Node<'a>, made: Node<'a>) -> bool {
    attribute.is_stored() && model.values_of(attribute.object()).iter().any(|value| value.origin() == Some(made))
}
