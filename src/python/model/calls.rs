//! Who calls whom.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;

use super::{Model, Value};
use crate::python::syntax::{Kind, Node, Role};

#[derive(Clone, Copy, Debug)]
pub struct Edge<'a> {
    /// The call, the read of a property, the `with` item, the decorator, or the function given as an argument.
    pub site: Node<'a>,
    pub function: Node<'a>,
    pub link: Link,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Call,
    /// Handed to outside code, which may run it here, later, or on another thread.
    Callback,
    /// One of the functions that a computed name may stand for.
    Guess,
}

/// The functions that can be reached from some others, each by a shortest way.
pub struct Reach<'a> {
    /// The starts, then the rest, nearest first.
    pub functions: Vec<Node<'a>>,
    reached_by: FxHashMap<Node<'a>, Option<(Node<'a>, Edge<'a>)>>,
}

impl<'a> Model<'a> {
    /// What the body of a function, or of a module, may run. A function also runs the wrappers of its decorators.
    pub fn edges(&self, owner: Node<'a>) -> &'a [Edge<'a>] {
        self.edges.get(&self.open, owner, || {
            let mut edges = Vec::new();
            for site in owner.executed() {
                if matches!(site.kind(), Kind::Call | Kind::Attribute | Kind::WithItem) {
                    edges.extend(self.run_by(site).into_iter().map(|function| Edge {
                        site,
                        function,
                        link: Link::Call,
                    }));
                }
                let guessed = self.named_at_run_time(site).into_iter();
                edges.extend(guessed.map(|function| Edge { site, function, link: Link::Guess }));
                edges.extend(self.handed_over(site).map(|function| Edge { site, function, link: Link::Callback }));
            }
            for site in owner.decorators() {
                let decorators = self.values(site).iter().filter_map(|value| value.function());
                let wrappers =
                    decorators.flat_map(|decorator| self.returned(decorator)).filter_map(|value| value.function());
                let is_wrapper = |function: &Node| function.function().is_some() && !function.contains(owner);
                let wrappers = wrappers
                    .filter(is_wrapper)
                    .filter(|wrapper| wrapper.decorators().all(|own| own.callee_name() == "wraps"));
                edges.extend(wrappers.map(|function| Edge { site, function, link: Link::Call }));
            }
            self.arena.alloc_slice_copy(&edges)
        })
    }

    /// The project's functions that a call, the read of a property, or a `with` item runs.
    pub fn run_by(&self, site: Node<'a>) -> Vec<Node<'a>> {
        let methods = |value: Value<'a>, names: &[&str]| match value {
            Value::Object { class, .. } => names.iter().filter_map(|name| self.method(class, name)).collect(),
            _ => Vec::new(),
        };
        let run = |value: Value<'a>| match (site.kind(), value) {
            (Kind::Call, Value::Function(function) | Value::Bound(function)) => vec![function],
            (Kind::Call, Value::Class(class)) => {
                methods(Value::Object { class, origin: None }, &["__new__", "__init__", "__post_init__"])
            }
            (Kind::Call, _) => methods(value, &["__call__"]),
            (Kind::WithItem, _) => methods(value, &["__enter__", "__exit__", "__aenter__", "__aexit__"]),
            _ => methods(value, &[site.name()]).into_iter().filter(|method| method.is_property()).collect(),
        };
        let may_run_own_code = match site.kind() {
            Kind::Attribute => site.role() != Role::Callee && self.has_property(site.name()),
            _ => site.callee().is_none_or(|callee| self.may_be_own(callee)),
        };
        if !may_run_own_code {
            return Vec::new();
        }
        self.values_of(site.children().next()).into_iter().flat_map(run).collect()
    }

    fn handed_over(&self, site: Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let argument = if site.parent().is(Kind::Keyword) { site.parent() } else { site };
        let call = argument.parent_as(Role::Argument).and_then(|call| call.only(Kind::Call));
        let may_be_function = matches!(site.kind(), Kind::Name | Kind::Attribute | Kind::Lambda);
        let is_argument = may_be_function && call.is_some() && self.may_be_own(site);
        let is_handed = is_argument && call.is_some_and(|call| self.run_by(call).is_empty());
        let values = if is_handed { self.values(site) } else { &[] };
        values.iter().filter_map(|value| value.function())
    }

    /// Follows the edges that `follows` accepts, from functions or modules.
    pub fn reach(&self, starts: impl IntoIterator<Item = Node<'a>>, follows: impl Fn(&Edge<'a>) -> bool) -> Reach<'a> {
        let mut reach = Reach { functions: Vec::new(), reached_by: FxHashMap::default() };
        let mut pending: VecDeque<_> = starts.into_iter().map(|start| (start, None)).collect();
        while let Some((function, way)) = pending.pop_front() {
            if let std::collections::hash_map::Entry::Vacant(entry) = reach.reached_by.entry(function) {
                entry.insert(way);
                reach.functions.push(function);
                let edges = self.edges(function).iter().filter(|edge| follows(edge));
                pending.extend(edges.map(|&edge| (edge.function, Some((function, edge)))));
            }
        }
        reach
    }
}

impl<'a> Reach<'a> {
    pub fn contains(&self, function: Node<'a>) -> bool {
        self.reached_by.contains_key(&function)
    }

    /// The start from which a function is reached, and the edges on the way, outermost first.
    pub fn way_to(&self, mut function: Node<'a>) -> (Node<'a>, Vec<Edge<'a>>) {
        let mut edges = Vec::new();
        while let Some(&Some((caller, edge))) = self.reached_by.get(&function) {
            edges.push(edge);
            function = caller;
        }
        edges.reverse();
        (function, edges)
    }
}
