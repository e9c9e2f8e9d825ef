//! What a piece of code does besides computing a value.

use super::known::KNOWN;
use crate::typescript::model::{Model, Value};
use crate::typescript::syntax::{Kind, Node};

const MAX_CALL_DEPTH: usize = 3;

/// A change to a variable, or to an object.
#[derive(Clone, Copy)]
pub struct Write<'a> {
    /// The name, member or call that makes it.
    pub place: Node<'a>,
    /// The variable that is assigned, or the expression whose object is changed.
    pub target: Node<'a>,
    pub is_of_variable: bool,
}

impl<'a> Write<'a> {
    pub fn at(place: Node<'a>) -> Option<Self> {
        let target = match place.kind() {
            Kind::IdentifierReference => Some(place).filter(|name| name.is_written())?,
            Kind::CallExpression if place.calls_global("Object", "assign") => place.argument(0)?,
            Kind::CallExpression => {
                place.receiver().filter(|_| KNOWN.mutating_methods.contains(place.callee_name()))?
            }
            _ => place.object().filter(|_| place.is_written())?,
        };
        Some(Self { place, target, is_of_variable: place == target })
    }

    /// Whether it changes only what its own function has made.
    pub fn is_local(self) -> bool {
        let root = self.target.chain_root();
        let is_own_variable = root.binding().is_some_and(|binding| binding.owner() == self.place.owner());
        let is_literal =
            |value: Node| matches!(value.kind(), Kind::ArrayExpression | Kind::ObjectExpression | Kind::NewExpression);
        is_literal(root) || (is_own_variable && (self.is_of_variable || root.definition().is_some_and(is_literal)))
    }
}

pub fn is_logging(call: Node) -> bool {
    let writes_to_stderr = call.receiver().is_some_and(|stream| stream.text() == "process.stderr");
    writes_to_stderr || (call.receiver().is_some() && KNOWN.logging_methods.contains(call.callee_name()))
}

/// Whether a value goes nowhere but into a log, also by way of variables.
pub fn is_only_logged(value: Node) -> bool {
    is_logged_within(value, MAX_CALL_DEPTH)
}

fn is_logged_within(value: Node, depth: usize) -> bool {
    if value.local_ancestors().any(is_logging) {
        return true;
    }
    let declarator = value.local_ancestors().find(|outer| outer.is(Kind::VariableDeclarator));
    let (Some(pattern), Some(depth)) = (declarator.and_then(Node::pattern), depth.checked_sub(1)) else { return false };
    let mut reads =
        pattern.descendants().filter(|name| name.is(Kind::BindingIdentifier)).flat_map(Node::reads).peekable();
    reads.peek().is_some() && reads.all(|read| is_logged_within(read, depth))
}

/// Whether one step is known to give the same again, with no effect but a log. What it holds is judged by itself.
pub fn is_repeatable<'a>(model: &Model<'a>, step: Node<'a>) -> bool {
    is_repeatable_within(model, step, MAX_CALL_DEPTH)
}

fn is_repeatable_within<'a>(model: &Model<'a>, step: Node<'a>, depth: usize) -> bool {
    if let Some(write) = Write::at(step) {
        return write.is_local();
    }
    match step.kind() {
        Kind::AwaitExpression | Kind::YieldExpression | Kind::TaggedTemplateExpression => false,
        // A variable that other code assigns may hold something else by the second call.
        Kind::IdentifierReference => {
            let is_shared = step.binding().is_some_and(|binding| binding.owner() != step.owner());
            !is_shared || !step.references().any(Node::is_written)
        }
        _ if step.is_call() && !is_logging(step) => is_repeatable_call(model, step, depth),
        _ => true,
    }
}

fn is_repeatable_call<'a>(model: &Model<'a>, call: Node<'a>, depth: usize) -> bool {
    let has_repeatable_body =
        |function: Node<'a>| depth > 0 && function.executed().all(|step| is_repeatable_within(model, step, depth - 1));
    let Some(callee) = call.callee() else { return false };
    let is_own = model.values(callee).iter().any(|value| matches!(value, Value::Function(_) | Value::Class(_)));
    let global = callee.object().unwrap_or(callee);
    let is_pure_global = KNOWN.pure_globals.contains(global.name()) && global.is_global(global.name());
    let is_schema = |receiver: Node<'a>| model.values(receiver).iter().any(|value| value.is_zod());
    let is_foreign = model.values(callee).iter().any(|value| value.package().is_some());
    let is_pure = (is_pure_global && !KNOWN.impure_functions.contains(callee.name()))
        || call.receiver().is_some_and(is_schema)
        || (callee.is_member() && KNOWN.pure_methods.contains(callee.name()) && !is_foreign && !may_be_a_store(call));
    let callbacks = call.arguments().flat_map(|argument| model.functions(argument));
    (is_own || is_pure) && model.callees(call).chain(callbacks).all(has_repeatable_body)
}

/// A database has a `find` and a `replace` too. Those of arrays and strings are not awaited or returned for later.
fn may_be_a_store(call: Node) -> bool {
    call.parent().is(Kind::AwaitExpression) || call.own_statement().is_some()
}
