//! Which objects outlive a request, so that overlapping requests share them.

use std::cell::{Cell, RefCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::libraries::LIBRARIES;
use crate::python::model::{Edge, Link, Model, Reach, Value};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

const MAX_STEPS: usize = 2_000;
/// Methods whose result is a part of their object.
const PART_GETTERS: [&str; 5] = ["cursor", "get", "items", "setdefault", "values"];
const TASK_STARTERS: [&str; 3] = ["create_task", "ensure_future", "start_soon"];

pub struct Sharing<'a, 'm> {
    pub model: &'m Model<'a>,
    /// All that runs while the server serves.
    pub reach: Reach<'a>,
    callers: FxHashMap<Node<'a>, Vec<(Node<'a>, Edge<'a>)>>,
    /// The functions in which handlers are defined. Their variables last as long as those handlers.
    factories: FxHashSet<Node<'a>>,
    states: RefCell<FxHashMap<Node<'a>, Option<Node<'a>>>>,
    steps: Cell<usize>,
}

impl<'a, 'm> Sharing<'a, 'm> {
    pub fn among(model: &'m Model<'a>, handlers: &[Node<'a>]) -> Self {
        let runs_here = |edge: &Edge<'a>| edge.link != Link::Callback || is_called_at_once(model, edge.site);
        let reach = model.reach(handlers.iter().copied().chain(background_work(model)), runs_here);
        let mut callers: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for &caller in &reach.functions {
            for &edge in model.edges(caller).iter().filter(|edge| runs_here(edge)) {
                callers.entry(edge.function).or_default().push((caller, edge));
            }
        }
        let factories = handlers.iter().filter_map(|handler| handler.function()).collect();
        Self { model, reach, callers, factories, states: RefCell::default(), steps: Cell::new(0) }
    }

    /// Every node that runs while the server serves.
    pub fn executed(&self) -> impl Iterator<Item = Node<'a>> {
        self.reach.functions.iter().flat_map(|function| function.executed())
    }

    pub fn calls(&self) -> impl Iterator<Item = Node<'a>> {
        self.reach.functions.iter().flat_map(|function| function.executed_of(Kind::Call))
    }

    /// These handlers and the plain functions that they lead to, in the order of `reach`.
    pub fn run_on_thread_of(&self, handlers: impl Iterator<Item = Node<'a>>) -> Vec<Node<'a>> {
        let reach = self.model.reach(handlers, |edge| !edge.function.is_async() && self.reach.contains(edge.function));
        self.reach.functions.iter().copied().filter(|&function| reach.contains(function)).collect()
    }

    pub fn callers(&self, function: Node<'a>) -> &[(Node<'a>, Edge<'a>)] {
        self.callers.get(&function).map_or(&[], Vec::as_slice)
    }

    pub fn runs_only_at_start_up(&self, node: Node<'a>) -> bool {
        !self.reach.contains(node.owner())
    }

    /// Are this scope's variables made anew for each request?
    pub fn is_per_request(&self, scope: Node<'a>) -> bool {
        let function = if scope.kind().is_function() { scope } else { scope.owner() };
        function.kind().is_function() && self.reach.contains(function) && !self.factories.contains(&function)
    }

    /// The lasting variable, attribute or class that an expression is, or is a part of.
    pub fn state(&self, node: Node<'a>) -> Option<Node<'a>> {
        if let Some(&known) = self.states.borrow().get(&node) {
            return known;
        }
        // What cannot be followed to its end may be shared.
        if self.steps.get() >= MAX_STEPS {
            return Some(node);
        }
        self.states.borrow_mut().insert(node, None);
        self.steps.set(self.steps.get() + 1);
        let state = self.work_out(node);
        self.steps.set(self.steps.get() - 1);
        self.states.borrow_mut().insert(node, state);
        state
    }

    fn first_state(&self, nodes: impl IntoIterator<Item = Node<'a>>) -> Option<Node<'a>> {
        nodes.into_iter().find_map(|node| self.state(node))
    }

    fn work_out(&self, node: Node<'a>) -> Option<Node<'a>> {
        match node.kind() {
            Kind::Name => self.state_of_name(node),
            Kind::Parameter => self.state_of_parameter(node),
            Kind::Attribute if node.name() == "lifespan_context" => Some(node),
            Kind::Attribute => self.state_of_attribute(node),
            Kind::Subscript if !node.child(Role::Key)?.is(Kind::Slice) => self.state_of_elements(node.object()?, 0),
            Kind::Call if !self.model.run_by(node).is_empty() => self.result(node),
            Kind::Call if PART_GETTERS.contains(&node.callee_name()) => self.state_of_elements(node.receiver()?, 0),
            Kind::Call if self.model.is_call_of(node, &["builtins.getattr", "builtins.next", "builtins.vars"]) => {
                self.state_of_elements(node.positional(0)?, 0)
            }
            Kind::Call if self.model.is_call_of(node, &["typing.cast"]) => self.state(node.positional(1)?),
            Kind::Await | Kind::Walrus => self.state(node.value()?),
            Kind::Conditional | Kind::BooleanOperation => {
                self.first_state(node.children().filter(|part| part.role() != Role::Test))
            }
            _ => None,
        }
    }

    fn definition(&self, node: Node<'a>) -> Option<Node<'a>> {
        let is_own_module =
            |binding: Node<'a>| self.model.values(binding).iter().any(|value| matches!(value, Value::Module(_)));
        let mut bindings = self.model.definitions(node).into_iter();
        bindings.find(|&binding| !binding.is(Kind::Alias) || is_own_module(binding))
    }

    fn state_of_name(&self, name: Node<'a>) -> Option<Node<'a>> {
        let is_local = name.home().is_some_and(|scope| self.is_per_request(scope));
        if !is_local || name.variable().any(|binding| binding.is(Kind::Alias)) {
            return self.definition(name);
        }
        if !name.is_stored() {
            return self.first_state(name.reaching());
        }
        let assignment = name.ancestors().find_map(Node::assignment)?;
        let is_element = name.parent() != assignment || matches!(assignment.kind(), Kind::For | Kind::ForClause);
        match assignment.kind() {
            Kind::AugmentedAssign => None,
            _ if is_element => self.state_of_elements(assignment.value()?, 0),
            _ => self.state(assignment.value()?),
        }
    }

    /// A collection that a request makes, such as a sorted copy, may hold lasting objects.
    fn state_of_elements(&self, whole: Node<'a>, depth: usize) -> Option<Node<'a>> {
        const MAX_COPIES: usize = 4;
        let sources: Vec<_> = match whole.kind() {
            _ if depth == MAX_COPIES => Vec::new(),
            Kind::List | Kind::Tuple | Kind::Set => whole.children().collect(),
            Kind::Comprehension => whole.body().collect(),
            Kind::Subscript => Vec::from_iter(whole.object()),
            Kind::Name => whole.reaching().into_iter().filter_map(Node::assigned).collect(),
            Kind::Call if whole.callee_name() == "copy" => Vec::from_iter(whole.receiver()),
            Kind::Call if self.model.paths(whole.callee()?).any(|path| path.starts_with("builtins.")) => {
                whole.arguments().collect()
            }
            _ => Vec::new(),
        };
        self.state(whole).or_else(|| sources.into_iter().find_map(|source| self.state_of_elements(source, depth + 1)))
    }

    fn state_of_parameter(&self, parameter: Node<'a>) -> Option<Node<'a>> {
        let function = parameter.scope();
        // If nothing in a request names this method, its object was there before.
        let is_never_named = self.callers(function).iter().all(|(_, edge)| edge.link == Link::Guess);
        let is_class = function.has_decorator("classmethod");
        let has_mutable_default =
            parameter.value().is_some_and(|value| matches!(value.kind(), Kind::Dict | Kind::List));
        let is_lasting = is_self(parameter) && (is_never_named || is_class)
            || has_mutable_default && self.model.handlers_of(function).is_empty();
        self.first_state(self.passed(parameter)).or(is_lasting.then_some(parameter))
    }

    fn state_of_attribute(&self, attribute: Node<'a>) -> Option<Node<'a>> {
        let object = attribute.object()?;
        let values = self.model.values(object);
        if values.iter().any(|value| matches!(value, Value::Module(_) | Value::Class(_))) {
            return self.definition(attribute);
        }
        match self.state(object) {
            Some(outer) => self.result(attribute).or_else(|| self.definition(attribute)).or(Some(outer)),
            None => self.held_by_new_object(attribute),
        }
    }

    /// What a call or a property gives out of lasting state.
    fn result(&self, site: Node<'a>) -> Option<Node<'a>> {
        let mut functions = self.model.run_by(site).into_iter().filter(|function| !function.name().starts_with("__"));
        functions.find_map(|function| {
            let exits = function.executed().filter(|node| matches!(node.kind(), Kind::Return | Kind::Yield));
            let mut results = exits.filter_map(Node::value);
            let is_cached = ["lru_cache", "cache", "cached_property"].iter().any(|name| function.has_decorator(name));
            if is_cached { results.next() } else { self.first_state(results) }
        })
    }

    /// An object of the request's own may have been given a lasting one, or find one on its class.
    fn held_by_new_object(&self, attribute: Node<'a>) -> Option<Node<'a>> {
        if attribute.is_stored() {
            return None;
        }
        let bindings = self.model.definitions(attribute);
        let is_on_class = |binding: &Node| binding.is(Kind::Name) && binding.parent().annotation().is_none();
        if bindings.iter().all(is_on_class) {
            return bindings.first().copied();
        }
        let stores =
            bindings.into_iter().filter(|store| store.is(Kind::Attribute) && self.is_per_request(store.owner()));
        self.result(attribute).or_else(|| self.first_state(stores.filter_map(Node::assigned)))
    }

    fn passed(&self, parameter: Node<'a>) -> Vec<Node<'a>> {
        let function = parameter.scope();
        let is_self = is_self(parameter);
        let argument = |site: Node<'a>| match site.kind() {
            _ if is_self && ["__init__", "__post_init__"].contains(&function.name()) => None,
            Kind::Call if is_self => site.receiver().or(site.callee()),
            Kind::Call => self.model.passed_by(site, parameter),
            _ => site.children().next().filter(|_| is_self),
        };
        let mut passed: Vec<_> = self.callers(function).iter().filter_map(|(_, edge)| argument(edge.site)).collect();
        // The object whose method is a handler lasts as long as the server.
        let handlers = self.model.handlers_of(function).iter().filter(|_| is_self);
        passed.extend(handlers.filter_map(|handler| handler.site.object()));
        passed
    }
}

fn is_self(parameter: Node) -> bool {
    parameter.scope().takes_self() && parameter.previous_sibling().is_none()
}

/// Is this function given to one such as `sorted` or `map`, which runs it on the same thread?
fn is_called_at_once<'a>(model: &Model<'a>, function: Node<'a>) -> bool {
    let argument = function.parent().only(Kind::Keyword).unwrap_or(function);
    let mut paths = argument.parent().callee().into_iter().flat_map(|callee| model.paths(callee));
    paths.all(|path| LIBRARIES.safe.allows_call(path)) && argument.parent().callee_name() != "run_in_executor"
}

/// The tasks and HTTP routes that run on the event loop beside the handlers.
fn background_work<'a>(model: &Model<'a>) -> Vec<Node<'a>> {
    let starts = TASK_STARTERS.into_iter().flat_map(|name| model.named(name)).filter_map(Node::call);
    let started = starts.filter(|&start| !model.is_test(start)).filter_map(|start| start.positional(0));
    let tasks = model.values_of(started.map(|task| task.callee().unwrap_or(task)));
    let routes = model.method_calls(Type::MCPServer, "custom_route").into_iter();
    let routes = routes.filter_map(|route| route.parent_as(Role::Decorator));
    tasks.into_iter().filter_map(Value::function).chain(routes).collect()
}
