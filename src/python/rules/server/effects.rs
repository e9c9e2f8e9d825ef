//! Removes an argument without losing what evaluating it does.

use crate::python::model::Model;
use crate::python::patch::{List, Patch};
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node};

const CONVERSIONS: [&str; 6] =
    ["builtins.bool", "builtins.float", "builtins.int", "builtins.str", "os.environ.get", "os.getenv"];
const STRING_METHODS: [&str; 4] = ["lower", "split", "strip", "upper"];

/// A call that only reads the environment or converts a value.
pub fn is_plain_call<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    let is_on_plain_result = call.receiver().is_some_and(|receiver| is_plain_call(model, receiver));
    model.is_call_of(call, &CONVERSIONS)
        || is_security_settings(model, call)
        || is_on_plain_result && STRING_METHODS.contains(&call.callee_name())
}

pub fn is_security_settings<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    let mut paths = call.callee().into_iter().flat_map(|callee| model.paths(callee));
    paths.any(|path| sdk::type_of(path) == Type::TransportSecuritySettings)
}

pub fn has_effect<'a>(model: &Model<'a>, expression: Node<'a>) -> bool {
    expression.descendants().any(|node| match node.kind() {
        Kind::Call => !is_plain_call(model, node),
        kind => matches!(kind, Kind::Await | Kind::Walrus | Kind::Yield),
    })
}

/// An argument with an effect becomes a statement before the call. Fails if that would change when it runs.
#[must_use]
pub fn remove_argument<'a>(patch: &mut Patch<'a, '_>, argument: Node<'a>) -> Option<()> {
    let (model, call) = (patch.model, argument.parent());
    let value = argument.only(Kind::Keyword).and_then(Node::value).unwrap_or(argument);
    if has_effect(model, value) {
        let mut earlier = call.children().take_while(|&child| child != argument);
        let runs_first = call.statement().value() == Some(call) && !earlier.any(|child| has_effect(model, child));
        let is_whole_statement =
            matches!(call.statement().kind(), Kind::Assign | Kind::ExpressionStatement | Kind::Return);
        let code = value.only(Kind::Call).map(Node::text).filter(|code| !code.contains('\n'))?;
        patch.insert_before(call.statement(), code).filter(|()| runs_first && is_whole_statement)?;
    }
    patch.add(List::of(call).remove(argument).edit());
    Some(())
}
