//! What lists, tuples and dictionaries hold.

use super::{Model, Value};
use crate::python::modules::Place;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

impl<'a> Model<'a> {
    /// The elements of a collection, or the values of a mapping.
    pub fn held(&self, whole: Value<'a>) -> Vec<Value<'a>> {
        match whole {
            Value::Many(element) => vec![*element],
            Value::Literal(display) if !display.kind().is_constant() => self.held_by_display(display),
            Value::Instance(instance) if is_container_type(instance.of) => {
                instance.origin.map(|origin| self.held_by_display(origin)).unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    fn held_by_display(&self, display: Node<'a>) -> Vec<Value<'a>> {
        let work = || {
            let mut values = Vec::new();
            for part in display.children() {
                match (part.role(), part.kind()) {
                    (Role::Spread, _) => values.extend(self.values(part).iter().flat_map(|&whole| self.held(whole))),
                    (_, Kind::Starred) => {
                        values.extend(self.values_of(part.value()).iter().flat_map(|&whole| self.held(whole)))
                    }
                    (Role::Key | Role::Callee, _) | (_, Kind::ForClause) => {}
                    _ => values.extend(self.values(part).iter().filter(|value| !is_constant(value))),
                }
            }
            for alias in self.aliases_of(display) {
                values.extend(self.added_through(alias));
            }
            values
        };
        self.remembered(&self.elements, display, work).to_vec()
    }

    /// The expressions that read the variable or attribute to which this one is assigned.
    pub fn aliases_of(&self, made: Node<'a>) -> Vec<Node<'a>> {
        let Some(target) = made.assigned_to() else { return Vec::new() };
        if target.is(Kind::Name) && target.home().is_some_and(|scope| scope.kind().is_function()) {
            return target.reads().collect();
        }
        let is_it = |node: &Node<'a>| self.values(*node).iter().any(|value| value.origin() == Some(made));
        let is_used = |node: &Node| node.kind().is_expression() && !node.is_stored() && node.role() == Role::Object;
        self.named(target.name()).filter(is_used).filter(is_it).collect()
    }

    /// The calls of one method on the object that `made` makes.
    pub(super) fn calls_on(&self, made: Node<'a>, method: &str) -> Vec<Node<'a>> {
        let attributes = self.aliases_of(made).into_iter().filter_map(Node::attribute);
        attributes.filter(|attribute| attribute.name() == method).filter_map(Node::call).collect()
    }

    fn added_through(&self, alias: Node<'a>) -> Vec<Value<'a>> {
        let Some(user) = alias.parent_as(Role::Object) else { return Vec::new() };
        let argument = |position| self.values_of(user.call().and_then(|call| call.positional(position)));
        match user.name() {
            _ if user.is(Kind::Subscript) && user.is_stored() => self.values(user).to_vec(),
            "append" | "add" | "appendleft" => argument(0),
            "insert" | "setdefault" => argument(1),
            "extend" | "update" => argument(0).into_iter().flat_map(|whole| self.held(whole)).collect(),
            _ => Vec::new(),
        }
    }

    /// What a loop over a value gives.
    pub(super) fn iterated(&self, whole: Value<'a>) -> Vec<Value<'a>> {
        if whole.literal().is_some_and(|display| display.is(Kind::Dict)) { Vec::new() } else { self.held(whole) }
    }

    /// What unpacking or indexing a value gives at a position.
    pub(super) fn part(&self, whole: Value<'a>, position: usize) -> Vec<Value<'a>> {
        match whole {
            Value::Literal(tuple) if tuple.is(Kind::Tuple) => self.values_of(tuple.children().nth(position)),
            Value::Pair(second) => Vec::from_iter((position == 1).then_some(*second)),
            _ => self.held(whole),
        }
    }

    pub(super) fn pairs(&self, seconds: impl Iterator<Item = Value<'a>>) -> Vec<Value<'a>> {
        let plain = seconds.filter(|second| !matches!(second, Value::Pair(_)));
        self.many(plain.map(|second| Value::Pair(self.arena.alloc(second))))
    }

    pub(super) fn subscript(&self, subscript: Node<'a>) -> Vec<Value<'a>> {
        let Some(key) = subscript.child(Role::Key) else { return Vec::new() };
        let pick = |whole: Value<'a>| match (whole, key.text().parse()) {
            (Value::External("sys.modules"), _) => Vec::from_iter(self.loaded_module(key)),
            (Value::External(_) | Value::Class(_), _) => vec![whole],
            _ if key.is(Kind::Slice) => vec![whole],
            (_, Ok(position)) => self.part(whole, position),
            _ => self.under_key(whole, key),
        };
        self.values_of(subscript.object()).into_iter().flat_map(pick).collect()
    }

    /// What `sys.modules` holds under a key.
    fn loaded_module(&self, key: Node<'a>) -> Option<Value<'a>> {
        match key.name() {
            "__name__" if key.is(Kind::Name) => {
                Some(Value::Module(Place { file: Some(key.file.path()), folder: None }))
            }
            _ => Some(self.module_named(key, self.constant(key)?.string()?)),
        }
    }

    fn under_key(&self, whole: Value<'a>, key: Node<'a>) -> Vec<Value<'a>> {
        let item = whole.literal().zip(key.string()).and_then(|(display, key)| display.item(key));
        item.filter(|item| !item.is(Kind::None)).map_or_else(|| self.held(whole), |item| self.values(item).to_vec())
    }

    pub(super) fn container_call(&self, call: Node<'a>) -> Vec<Value<'a>> {
        let method = call.callee_name();
        if !["get", "pop", "popleft", "setdefault", "values", "items", "copy"].contains(&method) {
            return Vec::new();
        }
        let result = |whole: Value<'a>| match (method, call.positional(0)) {
            ("values" | "copy", _) => self.many(self.held(whole)),
            ("items", _) => self.pairs(self.held(whole).into_iter()),
            (_, Some(key)) => self.under_key(whole, key),
            (_, None) => self.held(whole),
        };
        self.values_of(call.receiver()).into_iter().flat_map(result).collect()
    }
}

pub fn is_container_type(of: Type) -> bool {
    let Type::External(path) = of else { return false };
    ["builtins.dict", "builtins.list", "builtins.set"].contains(&path)
        || path.starts_with("collections.")
        || path.starts_with("weakref.Weak")
}

fn is_constant(value: &Value) -> bool {
    value.literal().is_some_and(|literal| literal.kind().is_constant())
}
