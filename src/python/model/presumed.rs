//! The types of values that cannot be traced, from what the code does with them.

use super::{Holder, Instance, Model, Value};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

/// The methods of a session that little else has.
const SESSION_METHODS: [&str; 7] = [
    "call_tool",
    "get_prompt",
    "list_prompts",
    "list_resource_templates",
    "list_resources",
    "list_tools",
    "read_resource",
];

/// The keyword by which a client is given a callback, and the position and type of what the SDK passes to it.
const CALLBACKS: [(&str, usize, Type); 5] = [
    ("elicitation_callback", 1, Type::ElicitRequestFormParams),
    ("elicitation_callback", 1, Type::ElicitRequestURLParams),
    ("logging_callback", 0, Type::LoggingMessageNotificationParams),
    ("message_handler", 0, Type::ServerNotification),
    ("sampling_callback", 1, Type::CreateMessageRequestParams),
];

impl<'a> Model<'a> {
    /// Is this a call such as `await peer.call_tool(...)`, on an object of which nothing else is known?
    pub fn is_presumed_session_call(&self, call: Node<'a>) -> bool {
        let name = call.callee_name();
        let Some(receiver) = call.receiver().filter(|_| SESSION_METHODS.contains(&name)) else { return false };
        let is_awaited = call.parent().is(Kind::Await) || call.role() == Role::Argument;
        let is_own_method = |node: Node<'a>| node.class().is_some() && !self.is_test(node);
        let is_of_sdk = |instance: &Instance| instance.of.external_path().is_none();
        is_awaited
            && !self.types(receiver).iter().any(is_of_sdk)
            && self.holder(receiver, name) == Holder::Unknown
            && !self.named(name).any(is_own_method)
    }

    /// What such a call gives. The object may also be a server, whose listings are plain lists.
    pub(super) fn presumed_result(&self, call: Node<'a>) -> Vec<Value<'a>> {
        if !self.is_presumed_session_call(call) {
            return Vec::new();
        }
        let is_listing = call.callee_name().starts_with("list_");
        let receivers = std::iter::once(Type::ClientSession).chain(is_listing.then_some(Type::MCPServer));
        receivers.flat_map(|of| self.member_call(Instance { of, origin: None }, call.callee_name(), call)).collect()
    }

    /// What the SDK passes for a parameter of a client's callback.
    pub(super) fn passed_to_callback(&self, parameter: Node<'a>) -> Vec<Value<'a>> {
        let function = parameter.scope();
        let gives_function = |keyword: Node<'a>| {
            keyword.is(Kind::Keyword)
                && self.values(keyword).iter().any(|value| value.function() == Some(function))
                && self.constructed(keyword.parent()).is_some()
        };
        let is_passed = |&&(keyword, position, _): &&(&str, usize, Type)| {
            function.parameters().nth(position + usize::from(function.takes_self())) == Some(parameter)
                && self.named(keyword).any(gives_function)
        };
        CALLBACKS.iter().filter(is_passed).map(|&(.., of)| Value::instance(of, None)).collect()
    }
}
