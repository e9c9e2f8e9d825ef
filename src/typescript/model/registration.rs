//! The calls that give a server or a client a handler.

use super::graph::{ANY, Invocation, Key};
use super::{Model, Sdk, Value};
use crate::typescript::sdk;
use crate::typescript::syntax::{Kind, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    Tool,
    Prompt,
    Resource,
    /// A low-level handler of requests, or of notifications.
    Request,
    Notification,
}

const METHODS: [(&str, Offer); 8] = [
    ("tool", Offer::Tool),
    ("registerTool", Offer::Tool),
    ("prompt", Offer::Prompt),
    ("registerPrompt", Offer::Prompt),
    ("resource", Offer::Resource),
    ("registerResource", Offer::Resource),
    ("setRequestHandler", Offer::Request),
    ("setNotificationHandler", Offer::Notification),
];
const ANNOTATIONS: [&str; 5] = ["title", "readOnlyHint", "destructiveHint", "idempotentHint", "openWorldHint"];

#[derive(Clone)]
pub struct Registration<'a> {
    pub call: Node<'a>,
    pub offer: Offer,
    /// The last argument. `Model::functions` gives what it may be.
    pub handler: Node<'a>,
    /// Of a low-level handler, such as `tools/call`.
    pub method: Option<&'a str>,
    /// Which of the handler's parameters is the context.
    pub context_index: Option<usize>,
}

impl Registration<'_> {
    /// Is it `tool`, `prompt` or `resource`, which v2 lacks?
    pub fn is_positional(&self) -> bool {
        matches!(self.call.callee_name(), "tool" | "prompt" | "resource")
    }
}

impl<'a> Model<'a> {
    /// In the order of the source.
    pub fn registrations(&self) -> &[Registration<'a>] {
        &self.registrations
    }

    /// Gives each handler its context, which may show more servers and handlers.
    pub(super) fn find_registrations(&mut self) {
        loop {
            let calls = METHODS
                .iter()
                .flat_map(|&(name, offer)| self.members(name).filter_map(Node::called).map(move |call| (call, offer)));
            let unseen = calls.filter(|(call, _)| !self.registered_by.contains_key(call));
            let found = Vec::from_iter(unseen.filter_map(|(call, offer)| self.registration(call, offer)));
            if found.is_empty() {
                break;
            }
            for registration in found {
                let context = self.graph.slot(Key::Constant(Value::Sdk(Sdk::Context, None)));
                let mut arguments = vec![None; registration.context_index.unwrap_or(0)];
                arguments.extend(registration.context_index.map(|_| Some(context)));
                self.graph
                    .invoke(registration.handler, Invocation { site: registration.call, arguments, result: None });
                self.registered_by.insert(registration.call, 0);
                self.registrations.push(registration);
            }
            self.graph.solve();
        }
        self.registrations.sort_by_key(|registration| registration.call);
        self.registered_by = self.registrations.iter().map(|registration| registration.call).zip(0..).collect();
    }

    fn registration(&self, call: Node<'a>, offer: Offer) -> Option<Registration<'a>> {
        let (receiver, first, handler) = (call.receiver()?, call.argument(0)?, call.arguments().last()?);
        let is_low_level = matches!(offer, Offer::Request | Offer::Notification);
        let of_schema = self.sdk_name(first).and_then(sdk::method_of_schema).filter(|_| is_low_level);
        let is_of_sdk = if is_low_level {
            let is_unknown = self.values(receiver).is_empty() && first.string().is_some_and(|name| name.contains('/'));
            of_schema.is_some() || is_unknown || self.is(receiver, Sdk::Server) || self.is(receiver, Sdk::Client)
        } else {
            self.is(receiver, Sdk::McpServer) || self.registers_on_unknown_server(call)
        };
        if !is_of_sdk {
            return None;
        }
        let has_arguments = |key| match call.callee_name() {
            "tool" | "prompt" => self.positional_parts(call).is_none_or(|parts| parts.iter().any(|part| part.0 == key)),
            _ => call.argument(1).is_some_and(|config| self.may_have_property(config, key)),
        };
        let context_index = match offer {
            Offer::Tool => Some(usize::from(has_arguments("inputSchema"))),
            Offer::Prompt => Some(usize::from(has_arguments("argsSchema"))),
            Offer::Resource => call.argument(1).map(|uri| if self.is_template(uri) { 2 } else { 1 }),
            Offer::Request => Some(1),
            Offer::Notification => None,
        };
        let method = of_schema.or(first.string()).filter(|_| is_low_level);
        Some(Registration { call, offer, handler, method, context_index })
    }

    /// A module that is loaded by a computed name gets the server in a way that the model cannot follow.
    /// Then the call's own form has to tell: a name first, a function last, and no other object with such a method.
    fn registers_on_unknown_server(&self, call: Node<'a>) -> bool {
        let is_distinctive = !matches!(call.callee_name(), "prompt" | "resource");
        let is_unknown = |receiver: Node<'a>| {
            let is_mock = |value: &Value<'a>| value.holder().is_some_and(|node| self.is_test(node.file));
            let declared = receiver.chain_root().binding();
            let is_parameter =
                declared.is_some_and(|name| name.local_ancestors().any(|node| node.is(Kind::FormalParameters)));
            // A library that calls back gives a server of its own.
            let caller = declared.filter(|_| is_parameter).and_then(|name| name.owner().passed_to()?.callee());
            let is_of_library =
                caller.is_some_and(|callee| self.values(callee).iter().any(|value| value.package().is_some()));
            (is_parameter || is_distinctive) && !is_of_library && self.values(receiver).iter().all(is_mock)
        };
        let is_name = |name: Node<'a>| {
            self.values(name).contains(&Value::Text) || (is_distinctive && self.values(name).is_empty())
        };
        let is_handler =
            |last: Node<'a>| self.functions(last).next().is_some() || (is_distinctive && call.arguments().count() > 2);
        let has_form = call.argument(0).is_some_and(is_name) && call.arguments().skip(1).last().is_some_and(is_handler);
        let imports_server =
            || self.imports().any(|import| sdk::is_sdk(import.module()) && import.module().contains("/server"));
        has_form && call.receiver().is_some_and(is_unknown) && imports_server()
    }

    fn may_have_property(&self, object: Node<'a>, name: &str) -> bool {
        self.values(object).is_empty() || self.objects(object).any(|object| object.property(name).is_some())
    }

    fn is_template(&self, uri: Node<'a>) -> bool {
        self.values(uri).iter().any(|value| value.package().is_some_and(sdk::is_sdk))
    }

    /// The arguments of `tool` or `prompt` between the name and the handler, each with its key in v2's configuration.
    /// 1.x told them apart by their values, so this is `None` where the source does not show those.
    pub fn positional_parts(&self, call: Node<'a>) -> Option<Vec<(&'static str, Node<'a>)>> {
        let arguments = Vec::from_iter(call.arguments());
        let [_, middle @ .., _] = &arguments[..] else { return None };
        if arguments.iter().any(|argument| argument.is(Kind::SpreadElement)) {
            return None;
        }
        let is_tool = call.callee_name() == "tool";
        let schema = if is_tool { "inputSchema" } else { "argsSchema" };
        let keys = match *middle {
            [] => vec![],
            [only] if self.is_description(only)? => vec!["description"],
            [only] => vec![self.key_of_object(only, call)?],
            [first, second]
                if !is_tool || self.is_description(first).or(self.is_annotations(second).map(|is| !is))? =>
            {
                vec!["description", self.key_of_object(second, call)?]
            }
            [_, _] => vec![schema, "annotations"],
            [_, _, _] if is_tool => vec!["description", schema, "annotations"],
            _ => return None,
        };
        Some(keys.into_iter().zip(middle.iter().copied()).collect())
    }

    fn key_of_object(&self, object: Node<'a>, call: Node<'a>) -> Option<&'static str> {
        if call.callee_name() == "prompt" {
            return Some("argsSchema");
        }
        // Without a shape, the first parameter is the context, whose properties are few and known.
        let takes_arguments = |handler: Node<'a>| {
            let first = handler.parameters().next().and_then(Node::pattern);
            let is_of_context = |name: &str| name == "sessionId" || sdk::context_path(name).is_some();
            handler.parameters().count() > 1
                || first.is_some_and(|first| {
                    let read = first.children().chain(first.reads().filter_map(Node::accessed));
                    read.map(Node::name).any(|name| !is_of_context(name))
                })
        };
        let by_handler = || self.functions(call.arguments().last()?).any(takes_arguments).then_some(false);
        Some(if self.is_annotations(object).or_else(by_handler)? { "annotations" } else { "inputSchema" })
    }

    fn is_description(&self, argument: Node<'a>) -> Option<bool> {
        let values = self.values(argument);
        let is_object = values.iter().any(|value| matches!(value, Value::Object(_)) || value.is_zod());
        let is_passed_on = argument.unwrapped().name() == "description";
        ((values.contains(&Value::Text) || is_passed_on && !is_object) != is_object).then_some(!is_object)
    }

    fn is_annotations(&self, argument: Node<'a>) -> Option<bool> {
        let is_annotation = |object: Node<'a>, property: Node<'a>| {
            let is_plain = |value: &Value| *value == Value::Text;
            ANNOTATIONS.contains(&property.name()) && self.property_values(object, property.name()).iter().all(is_plain)
        };
        let has_schema = |object| self.property_values(object, ANY).iter().any(|value| value.is_zod());
        let has_annotation = |object: Node<'a>| object.children().any(|property| is_annotation(object, property));
        let is_passed_on = matches!(argument.unwrapped().name(), "shape" | "inputSchema" | "paramsSchema");
        if is_passed_on
            || self.values(argument).iter().any(|value| value.is_zod())
            || self.objects(argument).any(has_schema)
        {
            return Some(false);
        }
        self.objects(argument).next().map(|_| self.objects(argument).any(has_annotation))
    }
}
