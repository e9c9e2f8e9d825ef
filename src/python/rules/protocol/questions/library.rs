//! What is known of the functions and methods outside the project.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::python::sdk::{self, Type};
use crate::python::syntax::Node;

/// From best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Nature {
    Pure,
    /// Changes nothing, but may give another result the next time.
    Reads,
    /// Gives another result every time.
    Varies,
    Unknown,
}

#[derive(Deserialize)]
struct Known {
    pure_builtins: Vec<String>,
    pure: Vec<String>,
    reading: Vec<String>,
    varying: Vec<String>,
    plain_data: Vec<String>,
    pure_methods: Vec<String>,
    reading_methods: Vec<String>,
    logging: Vec<String>,
}

static KNOWN: LazyLock<Known> =
    LazyLock::new(|| sdk::table(include_str!("../../../../../rules/python/repeatable.toml")));

fn is_listed(list: &[String], path: &str) -> bool {
    list.iter().any(|listed| sdk::is_within(path, listed))
}

pub fn is_logger(path: &str) -> bool {
    is_listed(&KNOWN.logging, path) || path == "get_logger"
}

pub fn function(path: &str) -> Nature {
    let is_builtin =
        |name: &str| is_listed(&KNOWN.pure_builtins, name) || name.ends_with("Error") || name.starts_with("str.");
    let is_model = sdk::is_sdk_path(path) && sdk::is_model(sdk::type_of(path));
    match () {
        () if is_listed(&KNOWN.varying, path) => Nature::Varies,
        () if path.strip_prefix("builtins.").is_some_and(is_builtin) => Nature::Pure,
        () if is_model || path == "pathlib.Path" || is_listed(&KNOWN.pure, path) => Nature::Pure,
        () if is_listed(&KNOWN.reading, path) => Nature::Reads,
        () => Nature::Unknown,
    }
}

/// For a call of a method on plain data.
pub fn method(call: Node) -> Nature {
    match call.callee_name() {
        // With one argument, it renames a file.
        "replace" if call.arguments().count() >= 2 => Nature::Pure,
        name if is_listed(&KNOWN.pure_methods, name) => Nature::Pure,
        name if is_listed(&KNOWN.reading_methods, name) => Nature::Reads,
        _ => Nature::Unknown,
    }
}

/// Is an instance of this type text, a number, a collection, a path or one of the SDK's messages?
pub fn is_plain_data(of: Type) -> bool {
    is_listed(&KNOWN.plain_data, of.name()) && !sdk::is_within(of.name(), "builtins.open")
        || sdk::is_model(of)
        || of == Type::AcceptedElicitation
}
