//! Which exceptions get out of a server's handlers.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::classes::{classes_of, is_swallowed};
use super::crashes::{STATUS_CHECK, may_crash};
use crate::python::model::{Model, Value};
use crate::python::syntax::{Kind, Node, Role};

const STATUS_ERRORS: [&str; 6] =
    ["HTTPStatusError", "HTTPError", "RequestException", "ClientResponseError", "ClientError", "OSError"];
/// These steer the program, and are no message to anyone.
const SIGNALS: [&str; 5] = ["CancelledError", "KeyboardInterrupt", "StopAsyncIteration", "StopIteration", "SystemExit"];
/// On an object of unknown type, these are taken for the methods of a built-in one.
const BUILTIN_METHODS: [&str; 11] =
    ["append", "format", "get", "items", "join", "keys", "pop", "split", "strip", "update", "values"];

/// A `raise` or an `assert` with a text of the author's, or a call of `raise_for_status`.
#[derive(Clone)]
pub struct Raise<'a> {
    pub statement: Node<'a>,
    /// The names of its class and of all its bases; empty if they are not known.
    pub classes: Vec<&'a str>,
    /// A handler that it leaves.
    pub handler: Node<'a>,
}

/// A function, and a place that may run it.
#[derive(Clone, Copy)]
struct Call<'a> {
    site: Node<'a>,
    function: Node<'a>,
}

pub struct Escapes<'a, 'm> {
    model: &'m Model<'a>,
    calls: RefCell<FxHashMap<Node<'a>, Rc<[Call<'a>]>>>,
}

impl Raise<'_> {
    pub fn is_any(&self, names: &[&str]) -> bool {
        self.classes.iter().any(|class| names.contains(class))
    }
}

impl<'a, 'm> Escapes<'a, 'm> {
    pub fn new(model: &'m Model<'a>) -> Self {
        Self { model, calls: RefCell::default() }
    }

    /// What the project raises in any function outside its tests, whether or not that is caught.
    pub fn all_raises(&self) -> Vec<Raise<'a>> {
        let model = self.model;
        let status_checks = model.named(STATUS_CHECK).filter_map(Node::call);
        let places = model.all(Kind::Raise).chain(model.all(Kind::Assert)).chain(status_checks);
        places
            .filter(|&place| !model.is_test(place))
            .filter_map(|place| self.raise_at(place, place.function()?))
            .collect()
    }

    /// What the project raises and no code between it and one of these handlers catches, in source order.
    pub fn raises_from(&self, handlers: &[Node<'a>]) -> Vec<Raise<'a>> {
        let mut by_class: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (function, handler) in self.reach(handlers, None) {
            let places =
                [Kind::Raise, Kind::Assert, Kind::Call].into_iter().flat_map(|kind| function.executed_of(kind));
            for raise in places.filter_map(|place| self.raise_at(place, handler)) {
                by_class.entry(raise.classes.clone()).or_default().push(raise);
            }
        }
        let mut escaping = Vec::new();
        for (classes, raises) in by_class {
            let handler_of = self.reach(handlers, Some(&classes));
            for raise in raises.into_iter().filter(|raise| !is_swallowed(self.model, raise.statement, &classes)) {
                escaping.extend(handler_of.get(&raise.statement.owner()).map(|&handler| Raise { handler, ..raise }));
            }
        }
        escaping.sort_by_key(|raise| raise.statement);
        escaping
    }

    /// The calls and operations that may fail with an exception which gets out of these handlers, in source order.
    pub fn crashes_from(&self, handlers: &[Node<'a>]) -> Vec<Node<'a>> {
        let executed = self.reach(handlers, Some(&[])).into_keys().flat_map(Node::executed);
        let is_uncaught = |place: &Node<'a>| !is_swallowed(self.model, *place, &[]);
        let mut places: Vec<_> = executed.filter(|&place| may_crash(self.model, place)).filter(is_uncaught).collect();
        places.extend(handlers.iter().filter(|handler| !handler.kind().is_function()));
        places.sort_unstable();
        places
    }

    /// The functions from which an exception of these classes gets out, each with a handler that it leaves.
    /// `None` leaves every `except` out of account.
    fn reach(&self, handlers: &[Node<'a>], classes: Option<&[&str]>) -> FxHashMap<Node<'a>, Node<'a>> {
        let is_open = |site| classes.is_none_or(|classes| !is_swallowed(self.model, site, classes));
        let mut reached = FxHashMap::default();
        let known = handlers.iter().filter(|handler| handler.kind().is_function());
        let mut pending: VecDeque<_> = known.map(|&handler| (handler, handler)).collect();
        while let Some((function, handler)) = pending.pop_front() {
            if reached.contains_key(&function) {
                continue;
            }
            let calls = self.calls_in(function);
            let is_wrapper = |call: &&Call| call.site.role() == Role::Decorator && !call.site.is(Kind::Lambda);
            let wrappers: Vec<_> = calls.iter().filter(is_wrapper).collect();
            let swallows = |decorator: Node<'a>| {
                let mut own_wrappers = wrappers.iter().filter(|wrapper| wrapper.site == decorator);
                let catches = |wrapper: &&Call<'a>| {
                    let wrapped_calls = calls_of_wrapped(wrapper.function);
                    !wrapped_calls.is_empty() && !wrapped_calls.into_iter().any(is_open)
                };
                self.is_below_registration(function, decorator) && own_wrappers.all(catches)
            };
            if wrappers.iter().any(|wrapper| swallows(wrapper.site)) {
                pending.extend(wrappers.iter().map(|wrapper| (wrapper.function, handler)));
                continue;
            }
            reached.insert(function, handler);
            pending.extend(calls.iter().filter(|call| is_open(call.site)).map(|call| (call.function, handler)));
        }
        reached
    }

    /// A decorator above the registration wraps the function only for its other callers.
    fn is_below_registration(&self, function: Node<'a>, decorator: Node<'a>) -> bool {
        let mut sites = self.model.handlers_of(function).iter().map(|handler| handler.site);
        sites.all(|site| site < decorator || site.role() != Role::Decorator)
    }

    /// The model's edges, and a guess by name wherever it does not know what is called.
    fn calls_in(&self, function: Node<'a>) -> Rc<[Call<'a>]> {
        let find = || {
            let known = self.model.edges(function).iter().map(|edge| Call { site: edge.site, function: edge.function });
            let guessed = function.executed().filter_map(Node::callee).flat_map(|callee| {
                let functions = self.implicit_methods(callee).chain(self.namesakes(callee));
                functions.map(move |function| Call { site: callee.parent(), function })
            });
            known.chain(guessed).collect()
        };
        Rc::clone(self.calls.borrow_mut().entry(function).or_insert_with(find))
    }

    /// The validators and special methods of a class that is called: an operator, an index or a loop may run one.
    fn implicit_methods(&self, callee: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let model = self.model;
        let is_implicit = |method: &Node| {
            let is_special = method.name().starts_with("__") && !["__init__", "__del__"].contains(&method.name());
            let mut decorators = method.decorators().map(|decorator| decorator.callee().unwrap_or(decorator));
            method.is(Kind::Function)
                && (is_special || decorators.any(|decorator| decorator.name().ends_with("validator")))
        };
        let is_of_pydantic = ["model_", "parse_"].iter().any(|prefix| callee.name().starts_with(prefix));
        let named = [callee].into_iter().chain(callee.object()).filter(|_| is_of_pydantic || model.may_be_own(callee));
        let called = model.values_of(named).into_iter();
        let classes = called.filter_map(|value| if let Value::Class(class) = value { Some(class) } else { None });
        classes.flat_map(|class| model.own_lineage(class)).flat_map(Node::body).filter(is_implicit)
    }

    /// For a method of an object of unknown type, the project's functions of that name.
    fn namesakes(&self, callee: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        let model = self.model;
        let is_none = |value: &Value| value.literal().is_some_and(|literal| literal.is(Kind::None));
        let is_unknown = callee.is(Kind::Attribute)
            && model.may_be_own(callee)
            && !BUILTIN_METHODS.contains(&callee.name())
            && model.values(callee).is_empty()
            && model.values_of(callee.object()).iter().all(is_none);
        let mentions = is_unknown.then(|| model.named(callee.name())).into_iter().flatten();
        mentions.filter(|&mention| mention.is(Kind::Function) && !model.is_test(mention))
    }

    fn raise_at(&self, statement: Node<'a>, handler: Node<'a>) -> Option<Raise<'a>> {
        let model = self.model;
        if statement.callee_name() == STATUS_CHECK && model.run_by(statement).is_empty() {
            return Some(Raise { statement, classes: STATUS_ERRORS.to_vec(), handler });
        }
        let value = statement.value().filter(|_| matches!(statement.kind(), Kind::Raise | Kind::Assert))?;
        if statement.is(Kind::Assert) {
            return Some(Raise { statement, classes: vec!["AssertionError"], handler });
        }
        let is_passed_on = value.is(Kind::Name) && value.reaching().iter().any(|binding| binding.is(Kind::Except));
        let is_own = model.values(value).iter().any(|made| matches!(made, Value::Object { .. } | Value::Class(_)));
        let has_no_arguments =
            value.is(Kind::Call) && value.children().count() == 1 || model.paths(value).next().is_some();
        let has_no_text = has_no_arguments && !is_own && model.run_by(value).is_empty();
        let raise = Raise { statement, classes: classes_of(model, value), handler };
        (!is_passed_on && !has_no_text && !raise.is_any(&SIGNALS)).then_some(raise)
    }
}

/// Where a decorator's wrapper uses the function that it wraps.
fn calls_of_wrapped(wrapper: Node<'_>) -> Vec<Node<'_>> {
    let reads = wrapper.owner().parameters().take(1).flat_map(Node::reads);
    reads.filter(|&read| wrapper.body().any(|statement| statement.contains(read))).collect()
}
