//! `fastmcp-prompt-result`: a prompt must now give a string, or a list of strings and fastmcp's own `Message`.

use super::{Break, servers};
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{HandlerKind, Model, Value};
use crate::python::patch::Patch;
use crate::python::rules::Context;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

const HELP: &str = "return a string, or a list of `Message(content, role=...)` from `fastmcp.prompts`";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Item {
    Text,
    Message,
    /// The protocol's own `PromptMessage`.
    ProtocolMessage,
    /// A dictionary or an object, which 2.x sent as JSON text.
    Data,
}

/// What a `return` may give.
struct Returned<'a> {
    value: Node<'a>,
    alone: Vec<Item>,
    listed: Vec<Item>,
}

impl Returned<'_> {
    fn is_refused(&self) -> bool {
        let is_refused_in_list = |item: &Item| matches!(item, Item::ProtocolMessage | Item::Data);
        self.alone.iter().any(|&item| item != Item::Text) || self.listed.iter().any(is_refused_in_list)
    }
}

pub fn breaks(model: &Model) -> Vec<Break> {
    let mut breaks = Vec::new();
    for handler in servers::handlers(model, HandlerKind::Prompt) {
        let refused = Vec::from_iter(returns(model, handler.function).into_iter().filter(Returned::is_refused));
        let Some(first) = refused.first() else { continue };
        let finding = Finding::error(
            Rule::FastmcpPromptResult,
            first.value.location(),
            "fastmcp 4 refuses what this prompt returns",
        );
        breaks.push(Break::new(3, finding.help(HELP).fix(fix(model, handler.function, &refused))));
    }
    breaks
}

pub fn check(context: &Context) {
    let model = context.model;
    for handler in servers::handlers(model, HandlerKind::Prompt).filter(|_| context.origin.ran_fastmcp_before(3)) {
        let (returns, annotation) = (returns(model, handler.function), handler.function.annotation());
        let is_unknown = |returned: &&Returned| returned.alone.is_empty() && returned.listed.is_empty();
        let promises_text = annotation.is_some_and(|annotation| annotation.name() == "str");
        if let Some(unknown) = returns.iter().find(is_unknown).filter(|_| !promises_text) {
            let message = "fastmcp 4 refuses this result, unless it is a string or a list of strings and `Message`";
            context.report(Finding::undecided(Rule::FastmcpPromptResult, unknown.value.location(), message).help(HELP));
        }
        let gives_messages = !returns.iter().any(Returned::is_refused)
            && returns.iter().any(|returned| returned.listed.contains(&Item::Message));
        for class in annotation
            .filter(|_| gives_messages)
            .into_iter()
            .flat_map(|annotation| annotation.named_within("PromptMessage"))
        {
            let mut patch = context.patch();
            let message_class = patch.import(class, "fastmcp.prompts", "Message");
            patch.replace(class, message_class);
            let message = "in fastmcp 4, `Message(...)` is no `PromptMessage`";
            context.report(
                Finding::warning(Rule::FastmcpPromptResult, class.location(), message)
                    .help("write `Message`")
                    .fix(patch.safe()),
            );
        }
    }
}

fn returns<'a>(model: &Model<'a>, function: Node<'a>) -> Vec<Returned<'a>> {
    let values = function.returned_values();
    let returned = values.map(|value| {
        let (mut alone, mut listed) = (Vec::from_iter(value.is(Kind::FString).then_some(Item::Text)), Vec::new());
        for &whole in model.values(value) {
            match item(whole) {
                Some(item) => alone.push(item),
                None => listed.extend(model.held(whole).into_iter().filter_map(item)),
            }
            let parts = whole.literal().into_iter().flat_map(Node::children);
            listed.extend(
                parts.filter(|part| part.is(Kind::FString) && !part.parent().is(Kind::Dict)).map(|_| Item::Text),
            );
        }
        Returned { value, alone, listed }
    });
    returned.collect()
}

fn item(value: Value) -> Option<Item> {
    match value {
        Value::Literal(literal) if literal.is(Kind::String) => Some(Item::Text),
        Value::Literal(literal) if literal.is(Kind::Dict) => Some(Item::Data),
        Value::Instance(instance) => match instance.of {
            Type::PromptMessage => Some(Item::ProtocolMessage),
            Type::Unlisted("AssistantMessage" | "Message" | "UserMessage") | Type::TextContent => Some(Item::Data),
            Type::External(path) if sdk::is_within(path, "fastmcp") && path.ends_with(".Message") => {
                Some(Item::Message)
            }
            Type::External(path) if sdk::is_within(path, "fastmcp") && path.ends_with(".PromptMessage") => {
                Some(Item::ProtocolMessage)
            }
            _ => None,
        },
        _ => None,
    }
}

fn fix<'a>(model: &Model<'a>, function: Node<'a>, refused: &[Returned<'a>]) -> Option<Fix> {
    let mut patch = Patch::new(model);
    let class = patch.import(function, "fastmcp.prompts", "Message");
    for Returned { value, alone, listed } in refused {
        let items = [&alone[..], listed].concat();
        let are_all = |kinds: &[Item]| items.iter().all(|item| kinds.contains(item));
        let (open, close) = if listed.is_empty() { ("[", "]") } else { ("", "") };
        let written = if value.is(Kind::List) { Vec::from_iter(value.children()) } else { vec![*value] };
        let is_built_here = |part: &Node| {
            part.callee_name() == "PromptMessage"
                || part.callee_name() == "Message"
                || matches!(part.kind(), Kind::String | Kind::FString)
        };
        if !alone.is_empty() && !listed.is_empty() {
            return None;
        } else if written.iter().all(is_built_here) && are_all(&[Item::Text, Item::Message, Item::ProtocolMessage]) {
            let protocol_messages = written.iter().filter(|part| part.callee_name() == "PromptMessage");
            protocol_messages.filter_map(|call| call.callee()).for_each(|callee| patch.replace(callee, &class));
            patch.wrap(*value, open, close);
        } else if are_all(&[Item::Message]) {
            patch.wrap(*value, open, close);
        } else if are_all(&[Item::ProtocolMessage]) {
            patch.wrap(
                *value,
                format!("[{class}(message.content, message.role) for message in {open}"),
                format!("{close}]"),
            );
        } else if are_all(&[Item::Text, Item::Data]) && listed.is_empty() {
            patch.wrap(*value, format!("[{class}("), ")]");
        } else if are_all(&[Item::Text, Item::Data]) {
            patch.wrap(*value, format!("[{class}(message) for message in "), "]");
        } else {
            return None;
        }
    }
    if let Some(annotation) = function.annotation() {
        let others = if refused.len() < returns(model, function).len() { " | str" } else { "" };
        patch.replace(annotation, format!("list[{class}]{others}"));
    }
    // Whoever calls the function itself gets other objects now.
    Some(patch.fix(if model.callers(function).is_empty() { Safety::Safe } else { Safety::Unsafe }))
}
