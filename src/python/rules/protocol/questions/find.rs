//! Where a server sends its client a request.

use crate::python::model::{Access, Model};
use crate::python::rules::protocol::members;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// Elicitation with a model class.
    Form,
    /// Elicitation with a JSON schema.
    RawForm,
    Url,
    Sampling,
    Roots,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Receiver {
    Sdk,
    Fastmcp,
    /// Known only by the name of the method.
    Guessed,
}

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub method: Access<'a>,
    pub topic: Topic,
    pub receiver: Receiver,
}

const METHODS: [(Type, &str, Topic); 12] = [
    (Type::Context, "elicit", Topic::Form),
    (Type::Context, "elicit_url", Topic::Url),
    (Type::ServerSession, "create_message", Topic::Sampling),
    (Type::ServerSession, "elicit", Topic::RawForm),
    (Type::ServerSession, "elicit_form", Topic::RawForm),
    (Type::ServerSession, "elicit_url", Topic::Url),
    (Type::ServerSession, "list_roots", Topic::Roots),
    (Type::ServerSession, "send_request", Topic::Other),
    (Type::FastmcpContext, "elicit", Topic::Form),
    (Type::FastmcpContext, "list_roots", Topic::Roots),
    (Type::FastmcpContext, "sample", Topic::Sampling),
    (Type::FastmcpContext, "sample_step", Topic::Sampling),
];

/// In source order.
pub fn questions<'a>(model: &Model<'a>) -> Vec<Question<'a>> {
    let typed = METHODS.into_iter().flat_map(|(of, name, topic)| {
        let receiver = if of == Type::FastmcpContext { Receiver::Fastmcp } else { Receiver::Sdk };
        members::uses(model, &[of], &[name]).into_iter().map(move |method| Question { method, topic, receiver })
    });
    let mut all: Vec<_> = typed.chain(through_functions(model)).chain(guessed(model)).collect();
    all.retain(|question| !is_only_tested(question.method.node));
    all.sort_by_key(|question| question.method.node);
    all.dedup_by_key(|question| question.method.node);
    all
}

/// The SDK's functions that take the session.
fn through_functions<'a>(model: &Model<'a>) -> impl Iterator<Item = Question<'a>> {
    [(Type::ElicitWithValidation, Topic::RawForm), (Type::ElicitUrl, Topic::Url)].into_iter().flat_map(
        |(function, topic)| {
            members::constructions(model, &[function]).into_iter().filter_map(Node::callee).map(move |node| Question {
                method: Access { node, object: node, name: function.name() },
                topic,
                receiver: Receiver::Sdk,
            })
        },
    )
}

/// A context that arrives through `**kwargs` or a registry has no known type, and little else has these methods.
fn guessed<'a>(model: &Model<'a>) -> Vec<Question<'a>> {
    let has_server = !model.handlers().is_empty() || !model.servings().is_empty();
    let guess = |method: Access<'a>| {
        let of = if method.object.name().ends_with("session") { Type::ServerSession } else { Type::Context };
        let &(.., topic) = METHODS
            .iter()
            .find(|&&(holder, name, topic)| holder == of && name == method.name && topic != Topic::Other)?;
        let is_own = model.named(method.name).any(|node| node.class().is_some() && !model.is_test(node));
        let is_named_so = ["ctx", "context", "session"].iter().any(|name| method.object.name().ends_with(name));
        let is_likely = has_server && members::is_unknown(model, method.object) && (is_named_so || !is_own);
        let is_ambiguous = is_own && topic == Topic::Sampling;
        (is_likely && !is_ambiguous).then_some(Question { method, topic, receiver: Receiver::Guessed })
    };
    members::reads(model, &METHODS.map(|(_, name, _)| name)).into_iter().filter_map(guess).collect()
}

/// `callable(ctx.elicit)` and the like ask nothing.
fn is_only_tested(method: Node) -> bool {
    let parent = method.parent();
    method.call().is_none()
        && (parent.callee_name() == "callable" || matches!(parent.kind(), Kind::Compare | Kind::If | Kind::Unary))
}

impl Topic {
    pub fn feature(self) -> Option<&'static str> {
        match self {
            Self::Form | Self::RawForm | Self::Url => Some("elicitation"),
            Self::Sampling => Some("sampling"),
            Self::Roots => Some("roots"),
            Self::Other => None,
        }
    }
}
