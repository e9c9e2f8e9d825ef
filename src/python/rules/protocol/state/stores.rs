//! Collections that outlive a request, and what is done with a key in them.

use std::collections::BTreeMap;

use crate::python::model::{Model, Value};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Write,
    Read,
    Remove,
}

#[derive(Clone, Copy)]
pub struct Lookup<'a> {
    /// The subscript, the call or the `in` test.
    pub node: Node<'a>,
    pub store: Node<'a>,
    pub key: Node<'a>,
    pub action: Action,
}

impl Action {
    pub fn label(self) -> &'static str {
        match self {
            Self::Write => "written here",
            Self::Read => "read here",
            Self::Remove => "removed here",
        }
    }
}

impl<'a> Lookup<'a> {
    /// The use of an expression as a key in a store that outlives the request.
    pub fn by(model: &Model<'a>, key: Node<'a>) -> Option<Self> {
        let parent = key.parent();
        let (node, store, action) = match parent.kind() {
            Kind::Subscript if key.role() == Role::Key => (parent, parent.object()?, action_on(parent)),
            Kind::Compare if parent.operator().ends_with("in") => (parent, key.next_sibling()?, Action::Read),
            _ => {
                let call = key.call_given().filter(|call| call.positional(0) == Some(key))?;
                let action = match call.callee_name() {
                    "setdefault" | "add" | "set" | "setex" | "hset" | "put" | "rpush" | "incr" => Action::Write,
                    "get" | "hget" | "hgetall" | "lrange" | "exists" => Action::Read,
                    "pop" | "discard" | "remove" | "delete" => Action::Remove,
                    _ => return None,
                };
                // The project's own method is followed to the collection that it uses.
                (call, call.receiver().filter(|_| model.run_by(call).is_empty())?, action)
            }
        };
        let is_lasting =
            outlives_request(model, store) && !model.has_type(store, Type::External("contextvars.ContextVar"));
        is_lasting.then_some(Self { node, store, key, action })
    }
}

fn action_on(subscript: Node) -> Action {
    let is_changed = subscript.ancestors().take_while(|outer| outer.start() == subscript.start());
    match () {
        () if subscript.parent().is(Kind::Delete) => Action::Remove,
        () if is_changed.into_iter().any(is_mutation) => Action::Write,
        () => Action::Read,
    }
}

/// Is this a target, or a call of a method that changes a list, a set or a dictionary?
pub fn is_mutation(node: Node) -> bool {
    const METHODS: [&str; 13] = [
        "add",
        "append",
        "appendleft",
        "clear",
        "discard",
        "extend",
        "insert",
        "pop",
        "popitem",
        "remove",
        "setdefault",
        "sort",
        "update",
    ];
    node.is_stored() || node.receiver().is_some() && METHODS.contains(&node.callee_name())
}

/// False for what the function that mentions it has just made.
pub fn outlives_request<'a>(model: &Model<'a>, store: Node<'a>) -> bool {
    let root = std::iter::successors(Some(store), |node| node.object()).last().unwrap_or(store);
    let is_made_here = |value: &Value<'a>| value.origin().is_some_and(|made| made.function() == store.function());
    let values = model.values(root);
    root.kind().is_expression()
        && !matches!(root.kind(), Kind::Dict | Kind::List | Kind::Tuple | Kind::Set | Kind::String)
        && !(root.is_local() && !values.is_empty() && values.iter().all(is_made_here))
}

/// What tells one store from another: where it is defined or, failing that, its name.
pub fn identity<'a>(model: &Model<'a>, store: Node<'a>) -> (Option<Node<'a>>, &'a str) {
    let made = model.values(store).iter().find_map(|value| value.origin());
    let defined = made.or_else(|| model.definitions(store).first().copied().filter(|_| !store.is_local()));
    (defined, if defined.is_some() { "" } else { store.name() })
}

/// The lookups by any of `keys`, one list for each store.
pub fn grouped<'a>(model: &Model<'a>, keys: &[Node<'a>]) -> Vec<Vec<Lookup<'a>>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for lookup in keys.iter().filter_map(|&key| Lookup::by(model, key)) {
        groups.entry(identity(model, lookup.store)).or_default().push(lookup);
    }
    groups.into_values().collect()
}

/// The expression around a key that is as good a key: its `id`, its text, or a tuple with it.
pub fn derived_key(key: Node) -> Option<Node> {
    let parent = key.parent();
    let is_derived = match parent.kind() {
        Kind::FString | Kind::Binary => true,
        Kind::Tuple => !parent.parent().is(Kind::Return),
        Kind::Subscript => {
            key.role() == Role::Object && parent.child(Role::Key).is_some_and(|index| index.is(Kind::Slice))
        }
        Kind::Call => ["id", "str", "repr", "hash", "hex", "format", "ref", "cast"].contains(&parent.callee_name()),
        Kind::Attribute => {
            return parent.call().filter(|_| ["decode", "encode", "lower", "strip"].contains(&parent.name()));
        }
        _ => false,
    };
    is_derived.then_some(parent)
}

/// A store's name for a message.
pub fn shown(store: Node<'_>) -> &str {
    let names = std::iter::successors(Some(store), |node| node.object().or(node.receiver())).map(Node::name);
    names.into_iter().find(|name| !name.is_empty()).unwrap_or("the store")
}
