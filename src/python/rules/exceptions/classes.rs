//! The classes of an exception, and the `except` clauses that catch it.

use crate::python::model::{Model, Value};
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role};

/// Built-in classes, each with those that derive from it.
const BUILTIN_BASES: [(&str, &[&str]); 5] = [
    ("ArithmeticError", &["OverflowError", "ZeroDivisionError"]),
    ("ImportError", &["ModuleNotFoundError"]),
    ("LookupError", &["IndexError", "KeyError"]),
    (
        "OSError",
        &[
            "ConnectionError",
            "ConnectionRefusedError",
            "FileExistsError",
            "FileNotFoundError",
            "IOError",
            "IsADirectoryError",
            "NotADirectoryError",
            "PermissionError",
            "TimeoutError",
        ],
    ),
    ("RuntimeError", &["NotImplementedError", "RecursionError"]),
];

/// The names of an exception's class and of its bases. Empty unless it can only be of one class.
pub fn classes_of<'a>(model: &Model<'a>, exception: Node<'a>) -> Vec<&'a str> {
    let name_of = |class: &Value<'a>| match class {
        // A class of the project's is not the SDK's class of the same name.
        Value::Class(own) if Type::listed(own.name()).is_some() => None,
        Value::Class(own) => Some(own.name()),
        _ => class.path().map(short_name),
    };
    let mut lineages = model.values(exception).iter().map(|value| match *value {
        Value::Class(class) | Value::Object { class, .. } => model.lineage(class).iter().filter_map(name_of).collect(),
        Value::Instance(instance) => vec![short_name(instance.of.name())],
        _ => Vec::from_iter(name_of(value)),
    });
    let first: Vec<_> = lineages.next().unwrap_or_default();
    let mut names = if lineages.all(|other| other == first) { first } else { Vec::new() };
    for (base, derived) in BUILTIN_BASES {
        if derived.iter().any(|name| names.contains(name)) {
            names.push(base);
        }
    }
    names
}

/// Is an exception of these classes, raised at this place, caught in the same function and not raised again?
/// With no classes, any exception is meant.
pub fn is_swallowed<'a>(model: &Model<'a>, place: Node<'a>, classes: &[&str]) -> bool {
    let catches = |clause: &Node<'a>| {
        let Some(caught) = clause.child(Role::Caught) else { return true };
        let named = caught.descendants().filter(|part| part.attribute().is_none() && !part.is(Kind::Tuple));
        let mut names = named.flat_map(|part| classes_of(model, part).into_iter().take(1).chain([part.name()]));
        names.any(|name| ["Exception", "BaseException"].contains(&name) || classes.contains(&name))
    };
    let attempts = place.local_ancestors().filter_map(|node| node.parent_as(Role::Body)?.only(Kind::Try));
    let mut clauses =
        attempts.filter_map(|attempt| attempt.children().filter(|part| part.is(Kind::Except)).find(catches));
    clauses.any(|clause| !raises_again(clause))
}

fn raises_again(clause: Node) -> bool {
    let mut raises = clause.executed_of(Kind::Raise);
    raises.any(|raise| raise.value().is_none_or(|value| value.is(Kind::Name) && value.name() == clause.name()))
}

fn short_name(path: &str) -> &str {
    sdk::type_of(path).name().rsplit('.').next().unwrap_or(path)
}
