//! Which of the exceptions that a project raises get out of its handlers.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::python::model::{Handler, Model, Value};
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, Role};

/// A `raise` or an `assert` with a text of the author's, or a call of `raise_for_status`.
#[derive(Clone)]
pub struct Raise<'a> {
    pub statement: Node<'a>,
    /// The call that makes the exception.
    pub made: Option<Node<'a>>,
    /// The names of its class and of all its bases; empty if they are not known.
    pub classes: Vec<&'a str>,
    pub handler: Node<'a>,
}

/// A place from which a function is run.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub site: Node<'a>,
    pub function: Node<'a>,
}

pub struct Flow<'a, 'm> {
    model: &'m Model<'a>,
    steps: RefCell<FxHashMap<Node<'a>, Rc<[Step<'a>]>>>,
}

const BUILTIN_BASES: [(&str, &str); 5] = [
    ("KeyError IndexError", "LookupError"),
    ("ZeroDivisionError OverflowError", "ArithmeticError"),
    ("NotImplementedError RecursionError", "RuntimeError"),
    ("ModuleNotFoundError", "ImportError"),
    (
        "IOError FileNotFoundError FileExistsError PermissionError IsADirectoryError NotADirectoryError TimeoutError \
         ConnectionError ConnectionRefusedError",
        "OSError",
    ),
];

const STATUS_CHECK: &str = "raise_for_status";
const STATUS_ERRORS: [&str; 6] =
    ["HTTPStatusError", "HTTPError", "RequestException", "ClientResponseError", "ClientError", "OSError"];

impl Raise<'_> {
    pub fn is_authored(&self) -> bool {
        self.statement.callee_name() != STATUS_CHECK
    }

    pub fn is_any(&self, names: &[&str]) -> bool {
        self.classes.iter().any(|class| names.contains(class))
    }
}

impl<'a, 'm> Flow<'a, 'm> {
    pub fn new(model: &'m Model<'a>) -> Self {
        Self { model, steps: RefCell::default() }
    }

    pub fn escaping(&self, handlers: &[&Handler<'a>]) -> Vec<Raise<'a>> {
        let mut raises = self.model.all(Kind::Raise).chain(self.model.all(Kind::Assert));
        if raises.next().or_else(|| self.model.named(STATUS_CHECK).next()).is_none() {
            return Vec::new();
        }
        let mut by_class: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (function, handler) in self.reach(handlers, None) {
            for raise in function.executed().filter_map(|node| self.authored(node, handler)) {
                by_class.entry(raise.classes.clone()).or_default().push(raise);
            }
        }
        let mut escaping = Vec::new();
        for (classes, raises) in by_class {
            let open = self.reach(handlers, Some(&classes));
            let uncaught = raises.into_iter().filter(|raise| !self.is_swallowed(raise.statement, &classes));
            escaping.extend(
                uncaught.filter_map(|raise| Some(Raise { handler: *open.get(&raise.statement.owner())?, ..raise })),
            );
        }
        escaping.sort_by_key(|raise| raise.statement);
        escaping
    }

    /// The functions from which an exception of these classes gets out, each with a handler that it leaves.
    fn reach(&self, handlers: &[&Handler<'a>], classes: Option<&[&str]>) -> FxHashMap<Node<'a>, Node<'a>> {
        let is_open = |site| classes.is_none_or(|classes| !self.is_swallowed(site, classes));
        let mut reached = FxHashMap::default();
        let mut pending: VecDeque<_> = handlers.iter().map(|it| (it.function, it.function)).collect();
        while let Some((function, handler)) = pending.pop_front() {
            if reached.contains_key(&function) {
                continue;
            }
            let steps = self.steps(function);
            let wrappers: Vec<_> = steps
                .iter()
                .filter(|step| step.site.role() == Role::Decorator && !step.site.is(Kind::Lambda))
                .collect();
            let is_shielded = |site: Node<'a>| {
                let is_inside = self
                    .model
                    .handlers_of(function)
                    .iter()
                    .all(|it| it.site < site || it.site.role() != Role::Decorator);
                let mut its_own = wrappers.iter().filter(|wrapper| wrapper.site == site);
                is_inside
                    && its_own.all(|wrapper| {
                        self.calls_of_wrapped(wrapper.function).is_some_and(|it| !it.into_iter().any(is_open))
                    })
            };
            if wrappers.iter().any(|wrapper| is_shielded(wrapper.site)) {
                pending.extend(wrappers.iter().map(|wrapper| (wrapper.function, handler)));
                continue;
            }
            reached.insert(function, handler);
            pending.extend(steps.iter().filter(|step| is_open(step.site)).map(|step| (step.function, handler)));
        }
        reached
    }

    /// Where a decorator's wrapper calls the function that it wraps.
    fn calls_of_wrapped(&self, wrapper: Node<'a>) -> Option<Vec<Node<'a>>> {
        let reads = wrapper.owner().parameters().next()?.reads();
        Some(reads.filter(|&read| wrapper.body().any(|it| it.contains(read))).collect::<Vec<_>>())
            .filter(|it| !it.is_empty())
    }

    /// The model's edges, and a guess by name wherever it does not know what is called.
    pub fn steps(&self, function: Node<'a>) -> Rc<[Step<'a>]> {
        let model = self.model;
        let work = || {
            let mut steps: Vec<_> =
                model.edges(function).iter().map(|it| Step { site: it.site, function: it.function }).collect();
            for site in function.executed().filter(|node| node.is(Kind::Call)) {
                steps.extend(self.guessed(site).into_iter().map(|function| Step { site, function }));
            }
            steps.into()
        };
        Rc::clone(self.steps.borrow_mut().entry(function).or_insert_with(work))
    }

    fn guessed(&self, call: Node<'a>) -> Vec<Node<'a>> {
        let model = self.model;
        let Some(callee) = call.callee() else { return Vec::new() };
        let is_validator =
            |method: &Node| method.decorators().any(|it| it.callee().unwrap_or(it).name().ends_with("validator"));
        let classes = model.values_of([Some(callee), callee.object()].into_iter().flatten()).into_iter();
        let classes = classes.filter_map(|it| if let Value::Class(class) = it { Some(class) } else { None });
        // An operator, an index or a loop may run one of these, on an object that is made here.
        let is_special = |method: &Node| method.is(Kind::Function) && method.name().starts_with("__");
        let is_operator = |method: &Node| is_special(method) && !["__init__", "__del__"].contains(&method.name());
        let methods = classes.flat_map(|class| model.own_lineage(class)).flat_map(Node::body);
        let mut guessed: Vec<_> = methods.filter(|it| is_validator(it) || is_operator(it)).collect();
        if model.values(callee).is_empty() && model.run_by(call).is_empty() {
            let is_of_unknown = callee.is(Kind::Attribute)
                && model.values_of(callee.object()).iter().all(|it| it.literal().is_some_and(|it| it.is(Kind::None)));
            let is_common =
                ["get", "append", "update", "items", "keys", "values", "pop", "strip", "split", "join", "format"]
                    .contains(&callee.name());
            let namesakes = model.named(callee.name()).filter(|it| it.is(Kind::Function) && !model.is_test(*it));
            guessed.extend(namesakes.filter(|_| is_of_unknown && !is_common));
        }
        guessed
    }

    fn authored(&self, statement: Node<'a>, handler: Node<'a>) -> Option<Raise<'a>> {
        if statement.callee_name() == STATUS_CHECK && self.model.run_by(statement).is_empty() {
            return Some(Raise { statement, made: None, classes: STATUS_ERRORS.to_vec(), handler });
        }
        let value = statement.value().filter(|_| matches!(statement.kind(), Kind::Raise | Kind::Assert))?;
        if statement.is(Kind::Assert) {
            return Some(Raise { statement, made: None, classes: vec!["AssertionError"], handler });
        }
        let is_passed_on = value.is(Kind::Name) && value.reaching().iter().any(|binding| binding.is(Kind::Except));
        let classes = self.classes(value);
        let is_own = self.model.values(value).iter().any(|it| matches!(it, Value::Object { .. } | Value::Class(_)));
        let is_bare = value.is(Kind::Call) && value.children().count() == 1 || self.model.paths(value).next().is_some();
        let is_exit = classes
            .iter()
            .any(|it| ["SystemExit", "KeyboardInterrupt", "StopIteration", "CancelledError"].contains(it));
        let is_mute = is_bare && !is_own && self.model.run_by(value).is_empty();
        (!is_passed_on && !is_exit && !is_mute).then(|| Raise {
            statement,
            made: value.only(Kind::Call),
            classes,
            handler,
        })
    }

    /// The names of an exception's class and of its bases, if it can only be of one class.
    pub fn classes(&self, exception: Node<'a>) -> Vec<&'a str> {
        let mut lineages = self.model.values(exception).iter().map(|&value| match value {
            Value::Class(class) | Value::Object { class, .. } => {
                let name = |base: &Value<'a>| {
                    if let Value::Class(own) = base { Some(own.name()) } else { base.path().map(short_name) }
                };
                self.model.lineage(class).iter().filter_map(name).collect()
            }
            Value::Instance(instance) => vec![short_name(instance.of.name())],
            _ => Vec::from_iter(value.path().map(short_name)),
        });
        let first: Vec<_> = lineages.next().unwrap_or_default();
        let mut names = if lineages.all(|other| other == first) { first } else { Vec::new() };
        let bases = BUILTIN_BASES.iter().filter(|(heirs, _)| heirs.split(' ').any(|heir| names.contains(&heir)));
        names.extend(bases.map(|&(_, base)| base).collect::<Vec<_>>());
        names
    }

    /// The `except` clauses that an exception from here meets in its function: the first that fits, of each `try`.
    pub fn catchers(&self, site: Node<'a>, classes: &[&str]) -> Vec<Node<'a>> {
        let fits = |clause: &Node<'a>| {
            let Some(caught) = clause.child(Role::Caught) else { return true };
            let named = caught.descendants().filter(|it| it.attribute().is_none() && !it.is(Kind::Tuple));
            let mut names = named.flat_map(|it| self.classes(it).first().copied().into_iter().chain([it.name()]));
            names.any(|name| ["Exception", "BaseException"].contains(&name) || classes.contains(&name))
        };
        let attempts = site.local_ancestors().filter_map(|node| node.parent_as(Role::Body)?.only(Kind::Try));
        attempts.filter_map(|attempt| attempt.children().filter(|it| it.is(Kind::Except)).find(fits)).collect()
    }

    fn is_swallowed(&self, site: Node<'a>, classes: &[&str]) -> bool {
        let raises_again = |clause: Node<'a>| {
            let mut raises = clause.executed().filter(|node| node.is(Kind::Raise));
            raises.any(|raise| raise.value().is_none_or(|value| value.is(Kind::Name) && value.name() == clause.name()))
        };
        self.catchers(site, classes).into_iter().any(|clause| !raises_again(clause))
    }
}

fn short_name(path: &str) -> &str {
    sdk::type_of(path).name().rsplit('.').next().unwrap_or(path)
}
