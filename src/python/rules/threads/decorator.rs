//! The decorator that hands each call of a plain function to the event loop, and leaves it plain for other callers.

use crate::finding::Edit;
use crate::python::model::{Handler, Model};
use crate::python::patch::{Patch, free_name};
use crate::python::syntax::{Kind, Node, Role};

const NAME: &str = "on_loop";

const TYPE_VARIABLES: &str = r#"$P = @{typing.ParamSpec}("$P")  # unless UP047
$R = @{typing.TypeVar}("$R")  # unless UP047"#;
const DEFINITION: &str = r#"def $name(function: @{collections.abc.Callable}[$P, $R]) -> @{collections.abc.Callable}[$P, $R]:  # unless UP047
def $name[**$P, $R](function: @{collections.abc.Callable}[$P, $R]) -> @{collections.abc.Callable}[$P, $R]:  # if UP047
    """Run a handler on the event loop, so that its calls never overlap."""

    @@{functools.wraps}(function)
    def handler(*args: $P.args, **kwargs: $P.kwargs) -> $R:
        try:
            @{anyio.from_thread}.check_cancelled()
        except RuntimeError:  # a direct call, and not one on the server's worker thread
            return function(*args, **kwargs)
        return @{anyio.from_thread}.run_sync(lambda: function(*args, **kwargs))

"#;
const FOR_PLAIN_FUNCTIONS: &str = "    return handler";
const FOR_ANY_FUNCTION: &str = "    is_async = @{inspect.iscoroutinefunction}(function)
    return function if is_async else handler";

/// Where the decorator is defined.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Home<'a> {
    /// Beside this variable of the server, so that each file which imports that can import the decorator too.
    BesideServer(Node<'a>),
    /// In this module, above the first registration that needs it.
    Module(Node<'a>),
}

impl<'a> Home<'a> {
    pub fn of(model: &Model<'a>, handler: &Handler<'a>) -> Self {
        let variable = server_of(handler).and_then(|mention| {
            let variable = model.definitions(mention).pop().filter(|variable| variable.assigned().is_some())?;
            let is_global = variable.is(Kind::Name) && variable.statement().parent().is(Kind::Module);
            Patch::new(model).name_beside(variable, mention, NAME).filter(|_| is_global).map(|_| variable)
        });
        variable.map_or(Self::Module(handler.site.file.root()), Self::BesideServer)
    }
}

/// The expression for the server on which a handler is registered, if that stands in the same statement.
fn server_of<'a>(handler: &Handler<'a>) -> Option<Node<'a>> {
    let method = handler.registration.callee().unwrap_or(handler.registration);
    method.object().filter(|server| server.statement() == handler.site.statement())
}

pub struct Decorator<'a> {
    home: Home<'a>,
    name: String,
    /// Every fix holds these edits, and they go in once. There are none if the project has the decorator already.
    definition: Vec<Edit>,
}

impl<'a> Decorator<'a> {
    /// `handlers` are all that get it from this home.
    pub fn at(model: &Model<'a>, home: Home<'a>, handlers: &[Handler<'a>]) -> Option<Self> {
        let place = match home {
            Home::BesideServer(variable) => variable.statement(),
            Home::Module(_) => handlers.iter().map(|handler| handler.site).min()?.top_statement(),
        };
        let takes_any_function = handlers.iter().any(|handler| may_be_async(model, handler));
        let fits = |function: &Node<'a>| {
            is_loop_decorator(model, *function)
                && (!takes_any_function || function.named_within("iscoroutinefunction").next().is_some())
        };
        let mut earlier =
            place.file.root().body().filter(|&statement| statement.is(Kind::Function) && statement < place);
        if let Some(existing) = earlier.find(fits) {
            return Some(Self { home, name: existing.name().to_owned(), definition: Vec::new() });
        }
        let (mut patch, name) = (Patch::new(model), free_name(place, NAME));
        let (parameters, result) = (free_name(place, "P"), free_name(place, "R"));
        let ending = if takes_any_function { FOR_ANY_FUNCTION } else { FOR_PLAIN_FUNCTIONS };
        let paragraphs = [TYPE_VARIABLES, &[DEFINITION, ending].concat()].map(|template| {
            patch.code(place, &template.replace("$name", &name).replace("$P", &parameters).replace("$R", &result))
        });
        patch.define_before(place, &paragraphs)?;
        Some(Self { home, name, definition: patch.into_edits() })
    }

    #[must_use]
    pub fn apply(&self, patch: &mut Patch<'a, '_>, handler: &Handler<'a>) -> Option<()> {
        self.definition.iter().for_each(|edit| patch.add(edit.clone()));
        let name = match self.home {
            Home::BesideServer(variable) => patch.name_beside(variable, server_of(handler)?, &self.name)?,
            Home::Module(_) => self.name.clone(),
        };
        let (site, source) = (handler.site, &handler.site.file.source);
        if site.role() == Role::Decorator {
            let next_line = source.line_at(site.end()).end + 1;
            patch.add(source.at(next_line..next_line).replace(format!("{}@{name}\n", site.parent().indentation())));
        } else {
            patch.wrap(site, format!("{name}("), ")");
        }
        Some(())
    }
}

/// May the site register an `async def` too? Only the plain name of one function is known not to.
fn may_be_async<'a>(model: &Model<'a>, handler: &Handler<'a>) -> bool {
    let names_function = model.definitions(handler.site) == [handler.function] || handler.site == handler.function;
    let is_given_by_expression = handler.site.role() != Role::Decorator;
    handler.function.is_async() || is_given_by_expression && (handler.is_guessed || !names_function)
}

/// Does this call or decorator hand each call of a function to the event loop?
pub fn goes_to_loop<'a>(model: &Model<'a>, wrapper: Node<'a>) -> bool {
    let mut functions = model.values(wrapper.callee().unwrap_or(wrapper)).iter().filter_map(|value| value.function());
    functions.any(|function| is_loop_decorator(model, function))
}

fn is_loop_decorator<'a>(model: &Model<'a>, function: Node<'a>) -> bool {
    let is_parameter = |mention: Node| mention.variable().any(|binding| binding.parent().parent() == function);
    let runs_parameter = |call: Node<'a>| call.descendants().any(|node| node.is(Kind::Name) && is_parameter(node));
    let mut calls = function.named_within("run_sync").filter_map(Node::call);
    calls.any(|call| model.is_call_of(call, &["anyio.from_thread.run_sync"]) && runs_parameter(call))
}
