//! What is not known to be safe on a worker thread. 1.x never let calls overlap, so such code stays serial.

use std::cell::LazyCell;

use super::files::{self, Effect};
use super::hazards::{Cause, Hazard};
use super::libraries::LIBRARIES;
use super::sharing::Sharing;
use crate::python::model::{Edge, Link, Model, Value};
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role};

/// How far a shared value is followed into its parts and its definitions.
const MAX_DEPTH: usize = 6;

pub fn find<'a>(sharing: &Sharing<'a, '_>, functions: &[Node<'a>]) -> Vec<Hazard<'a>> {
    let model = sharing.model;
    let unproven = |site, state| Hazard::new(Cause::Unproven, site, state);
    let calls = || functions.iter().flat_map(|function| function.executed_of(Kind::Call));
    let is_unsafe_call =
        |call: Node<'a>| files::effect(model, call) == Some(Effect::Changes) || !is_safe_call(model, call);
    let mut hazards = Vec::from_iter(calls().filter(|&call| is_unsafe_call(call)).map(|call| unproven(call, None)));
    // Any such call, in any request, may be changing the file that another request reads.
    let may_change_files = LazyCell::new(|| sharing.calls().any(is_unsafe_call));
    let file_reads = calls().filter(|&call| files::effect(model, call) == Some(Effect::Reads) && *may_change_files);
    hazards.extend(file_reads.map(|call| unproven(call, None)));
    for mention in functions.iter().flat_map(|function| function.executed()).filter(|&node| is_whole_use(model, node)) {
        if let Some(state) = sharing.state(mention).filter(|_| !is_shareable(model, mention, 0)) {
            hazards.push(unproven(mention, Some(state)));
        }
    }
    for &function in functions {
        let is_unknown = |decorator: &Node<'a>| !is_safe_decorator(model, function, *decorator);
        hazards.extend(function.decorators().filter(is_unknown).map(|decorator| unproven(decorator, None)));
    }
    hazards
}

fn is_safe_call<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    let Some(callee) = call.callee() else { return true };
    let values = model.values(callee);
    if values.is_empty() {
        // The object of a method is judged where it is made, or where it is taken from shared state.
        let is_guessed = |edge: &Edge| edge.site == call && edge.link == Link::Guess;
        let may_be_own_method = || model.values_of(callee.object()).is_empty() && model.has_method_named(callee.name());
        return callee.is(Kind::Attribute) && !may_be_own_method() || model.edges(call.owner()).iter().any(is_guessed);
    }
    values.iter().all(|&value| is_safe_to_call(model, value))
}

fn is_safe_to_call<'a>(model: &Model<'a>, callee: Value<'a>) -> bool {
    match callee {
        Value::External(path) => LIBRARIES.safe.allows_call(path),
        Value::Instance(instance) | Value::Member(instance, _) => match instance.of {
            Type::External(path) => LIBRARIES.safe.allows_call(path) || LIBRARIES.safe.objects.covers(path),
            Type::MCPServer | Type::Server | Type::ToolManager => false,
            _ => true,
        },
        Value::Class(class) => {
            let mut bases = model.lineage(class).iter().filter_map(|base| base.path());
            bases.all(|path| LIBRARIES.safe.allows_call(path))
        }
        _ => true,
    }
}

/// A library's decorator runs code of its own around each call.
fn is_safe_decorator<'a>(model: &Model<'a>, function: Node<'a>, decorator: Node<'a>) -> bool {
    let is_registration = model.handlers_of(function).iter().any(|handler| handler.site == decorator);
    let named = decorator.callee().unwrap_or(decorator);
    let values = model.values(named);
    is_registration
        || named.name() == "setter"
        || !values.is_empty() && values.iter().all(|&value| is_safe_to_call(model, value))
}

/// Is this value used as it is, and not only to reach an attribute that the project defines?
fn is_whole_use<'a>(model: &Model<'a>, node: Node<'a>) -> bool {
    let is_read = matches!(node.kind(), Kind::Name | Kind::Attribute | Kind::Call) && !node.is_stored();
    let is_method = node.is(Kind::Attribute) && node.role() == Role::Callee;
    is_read
        && !is_method
        && !node.is_in_annotation()
        && node.attribute().is_none_or(|attribute| model.definitions(attribute).is_empty())
}

/// May overlapping requests use what this expression gives? Changes to it are found apart from this.
fn is_shareable<'a>(model: &Model<'a>, node: Node<'a>, depth: usize) -> bool {
    if depth > MAX_DEPTH {
        return false;
    }
    let is_none = |value: &&Value| value.literal().is_some_and(|literal| literal.is(Kind::None));
    let mut values = model.values(node).iter().filter(|value| !is_none(value)).peekable();
    if values.peek().is_some() {
        return values.all(|&value| is_shareable_value(model, value, depth));
    }
    let is_part_shareable = |part: Node<'a>| is_shareable(model, part, depth + 1);
    // A call such as `sorted` uses a generator up, and keeps only its elements.
    let is_argument_shareable = |argument: Node<'a>| match argument.kind() {
        Kind::Comprehension if is_collecting(model, node) => argument.body().all(is_part_shareable),
        _ => is_part_shareable(argument),
    };
    match node.kind() {
        Kind::None | Kind::FString | Kind::Compare | Kind::Slice => true,
        Kind::Binary | Kind::Unary | Kind::BooleanOperation | Kind::Conditional | Kind::Starred => {
            node.children().all(is_part_shareable)
        }
        Kind::Subscript => node.object().is_some_and(is_part_shareable),
        Kind::Call if model.run_by(node).is_empty() => match node.receiver() {
            Some(receiver) => is_part_shareable(receiver),
            None => is_safe_call(model, node) && node.arguments().all(is_argument_shareable),
        },
        Kind::Call => model.run_by(node).into_iter().all(|function| {
            let mut results = function.returned_values();
            is_plain_type(function.annotation()) || results.all(is_part_shareable)
        }),
        Kind::Name | Kind::Attribute => match &model.definitions(node)[..] {
            [] => node.object().is_some_and(is_part_shareable),
            bindings => bindings.iter().all(|&binding| is_given_shareable(model, binding, depth + 1)),
        },
        _ => false,
    }
}

fn is_collecting<'a>(model: &Model<'a>, call: Node<'a>) -> bool {
    model.is_call_of(call, &["builtins.dict", "builtins.list", "builtins.set", "builtins.sorted", "builtins.tuple"])
}

fn is_given_shareable<'a>(model: &Model<'a>, binding: Node<'a>, depth: usize) -> bool {
    if binding.is(Kind::Parameter) {
        let passed = model.passed(binding);
        return is_plain_type(binding.annotation())
            || !passed.is_empty() && passed.into_iter().all(|argument| is_shareable(model, argument, depth));
    }
    let Some(assignment) = binding.ancestors().find_map(Node::assignment) else {
        return binding.is(Kind::Function) && is_plain_type(binding.annotation());
    };
    is_plain_type(assignment.annotation()) || assignment.value().is_some_and(|value| is_shareable(model, value, depth))
}

/// Is this annotation made of nothing but the built-in types of data?
fn is_plain_type(annotation: Option<Node>) -> bool {
    const PLAIN: [&str; 16] = [
        "Dict",
        "Final",
        "List",
        "Literal",
        "Optional",
        "Set",
        "Tuple",
        "bool",
        "bytes",
        "dict",
        "float",
        "frozenset",
        "int",
        "list",
        "set",
        "str",
    ];
    annotation.is_some_and(|annotation| {
        annotation.descendants().all(|part| part.name().is_empty() || PLAIN.contains(&part.name()))
    })
}

fn is_shareable_value<'a>(model: &Model<'a>, value: Value<'a>, depth: usize) -> bool {
    let is_safe_type = |path: &str| LIBRARIES.safe.objects.covers(path) || sdk::is_sdk_path(path);
    let holds_shareable = || model.held(value).into_iter().all(|held| is_shareable_value(model, held, depth + 1));
    match value {
        _ if depth > MAX_DEPTH => false,
        Value::Instance(instance) | Value::Member(instance, _) => match instance.of {
            Type::External(path) => is_safe_type(path) && holds_shareable(),
            _ => true,
        },
        Value::Object { class, .. } => model.lineage(class).iter().filter_map(|base| base.path()).all(is_safe_type),
        Value::Literal(display) => {
            let is_generator = display.is(Kind::Comprehension) && !display.text().starts_with(['[', '{']);
            !is_generator && holds_shareable()
        }
        Value::Many(element) | Value::Pair(element) => is_shareable_value(model, *element, depth + 1),
        Value::Module(_) | Value::External(_) | Value::Function(_) | Value::Bound(_) | Value::Class(_) => true,
    }
}
