//! What may raise an exception that the project did not write.

use crate::python::model::{Model, Value};
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role};

pub const STATUS_CHECK: &str = "raise_for_status";

const HARMLESS_BUILTINS: [&str; 7] = ["bool", "isinstance", "len", "print", "repr", "str", "type"];
const HARMLESS_METHODS: [&str; 6] = ["endswith", "lower", "startswith", "strip", "title", "upper"];

/// A call of one of the project's functions is not such a place: its body may hold one.
pub fn may_crash<'a>(model: &Model<'a>, place: Node<'a>) -> bool {
    let may_fail = match place.kind() {
        Kind::Call => place.parent().kind() != Kind::Raise && !is_harmless(model, place),
        Kind::Subscript => !place.is_in_annotation() && place.child(Role::Key).is_some_and(|key| !key.is(Kind::Slice)),
        Kind::Binary | Kind::AugmentedAssign => place.operator().starts_with(['/', '%']),
        Kind::Await => place.value().is_some_and(|awaited| !awaited.is(Kind::Call)),
        Kind::Import | Kind::ImportFrom => true,
        _ => false,
    };
    // What an `except` clause does is to report another error.
    may_fail && !place.local_ancestors().any(|outer| outer.is(Kind::Except))
}

/// Does this method of a request's context only tell the client something?
fn is_notification(method: &str) -> bool {
    ["debug", "error", "info", "log", "report_progress", "warning"].contains(&method)
        || method.starts_with("notify_")
        || method.starts_with("send_") && !["send_ping", "send_request"].contains(&method)
}

fn is_harmless<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    let is_harmless_callee = |callee: &Value<'a>| match *callee {
        Value::Function(_) | Value::Bound(_) => true,
        Value::External(path) => {
            sdk::is_within(path, "logging")
                || path.strip_prefix("builtins.").is_some_and(|name| HARMLESS_BUILTINS.contains(&name))
        }
        Value::Member(object, name) if [Type::Context, Type::ServerSession].contains(&object.of) => {
            is_notification(name)
        }
        Value::Member(object, _) => object.of.external_path().is_some_and(|path| sdk::is_within(path, "logging")),
        _ => false,
    };
    let callees = model.values_of(call.callee());
    if callees.is_empty() {
        return call.receiver().is_some() && HARMLESS_METHODS.contains(&call.callee_name());
    }
    callees.iter().all(is_harmless_callee)
}
