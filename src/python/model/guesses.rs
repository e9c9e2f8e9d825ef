//! Functions that are found at run time, as by `getattr` or `inspect.getmembers`.

use rustc_hash::FxHashSet;

use super::{Handler, Model, Value};
use crate::python::syntax::{Kind, Node, Role};

impl<'a> Model<'a> {
    /// For each registration of an unknown function, every function that it could be. Too many is the safe side for
    /// a fix that only keeps what 1.x did.
    pub fn guessed_handlers(&self) -> Vec<Handler<'a>> {
        let wrappers = self.handlers().iter().filter(|handler| self.wraps_the_unknown(handler.function));
        let unknown = self.registered().unknown.iter().chain(wrappers);
        let unknown: Vec<_> = unknown.copied().filter(|handler| !self.is_test(handler.site)).collect();
        if unknown.is_empty() {
            return Vec::new();
        }
        let servings = self.servings().iter().map(|serving| serving.site);
        let start_up = self.leading_to(unknown.iter().map(|handler| handler.site).chain(servings));
        let candidates = self
            .all(Kind::Function)
            .filter(|function| !start_up.contains(function) && self.is_unaccounted_for(*function));
        let candidates: Vec<_> = candidates.collect();
        let guesses = |handler: Handler<'a>| {
            candidates.iter().map(move |&function| Handler { function, is_guessed: true, ..handler })
        };
        unknown.into_iter().flat_map(guesses).collect()
    }

    /// What `getattr(holder, "do_" + name)(...)` or `globals()[name](...)` may call.
    pub(super) fn named_at_run_time(&self, call: Node<'a>) -> Vec<Node<'a>> {
        let Some(callee) = call.only(Kind::Call).and_then(Node::callee) else { return Vec::new() };
        let is_local = callee.is(Kind::Name) && callee.variable().any(|binding| binding.is(Kind::Name));
        let lookup = if is_local { self.sole_value(callee).unwrap_or(callee) } else { callee };
        let (holders, name) = match lookup.object() {
            Some(table) if table.callee_name() == "globals" => (vec![call.file.root()], lookup.child(Role::Key)),
            _ if lookup.callee_name() == "getattr" => (self.bodies_of(lookup.positional(0)), lookup.positional(1)),
            _ => return Vec::new(),
        };
        let Some(name) = name.filter(|name| !name.is(Kind::String)) else { return Vec::new() };
        let quoted = name.text().trim_start_matches('f').strip_prefix(['"', '\'']).unwrap_or_default();
        let prefix = quoted.split(['"', '\'', '{', '%']).next().unwrap_or_default();
        let fits = |member: &Node| {
            member.is(Kind::Function) && member.name().starts_with(prefix) && !member.name().starts_with("__")
        };
        holders.into_iter().flat_map(Node::body).filter(fits).collect()
    }

    /// The classes or the module that hold an object's functions.
    fn bodies_of(&self, holder: Option<Node<'a>>) -> Vec<Node<'a>> {
        let bodies = |holder: Value<'a>| match holder {
            Value::Object { class, .. } | Value::Class(class) => self.own_lineage(class).collect(),
            Value::Module(place) => Vec::from_iter(place.file.and_then(|path| self.file(path)).map(|file| file.root())),
            _ => Vec::new(),
        };
        self.values_of(holder).into_iter().flat_map(bodies).collect()
    }

    /// Does this function call an argument of the one around it, of which nothing is known?
    fn wraps_the_unknown(&self, function: Node<'a>) -> bool {
        let mut given = function.function().into_iter().flat_map(Node::parameters);
        given.any(|parameter| {
            parameter.reads().any(|read| read.call().is_some() && function.contains(read.owner()))
                && self.values(parameter).iter().all(|value| value.function().is_none())
        })
    }

    /// Nothing but a test calls it by name, and it is no known handler.
    fn is_unaccounted_for(&self, function: Node<'a>) -> bool {
        let is_called = |&reference: &Node<'a>| reference.call().is_some() && !self.is_test(reference);
        !function.name().starts_with("__")
            && !function.is_property()
            && !self.is_test(function)
            && self.handlers_of(function).is_empty()
            && !self.references(function).iter().any(is_called)
    }

    /// The functions that hold these nodes, and all that mention one of those.
    fn leading_to(&self, nodes: impl Iterator<Item = Node<'a>>) -> FxHashSet<Node<'a>> {
        let (mut pending, mut found) = (Vec::from_iter(nodes), FxHashSet::default());
        while let Some(node) = pending.pop() {
            if let Some(function) = node.function().filter(|&function| found.insert(function)) {
                pending.extend(self.references(function).into_iter().chain(self.callers(function)));
            }
        }
        found
    }
}
