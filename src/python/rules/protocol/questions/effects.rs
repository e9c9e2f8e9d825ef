//! Whether code can run again, as all that precedes a question does, without anyone noticing.

use super::library::{self, Nature};
use super::plan::Askers;
use super::{Obstacle, replay};
use crate::python::model::{Model, Value};
use crate::python::rules::protocol::members;
use crate::python::rules::protocol::state::is_mutation;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

const EFFECT: &str = "has an effect before the question, and a retried call would repeat it";
const UNKNOWN: &str = "may have an effect before the question, and a retried call would repeat it";
const VARIES: &str = "differs each time, and a retried call must come to the same question";

pub struct Effects<'a, 'm> {
    model: &'m Model<'a>,
    askers: &'m Askers<'a>,
    entered: Vec<Node<'a>>,
    /// Something was met that changes nothing, but whose result or order may change.
    pub is_unsure: bool,
}

/// The first effect that a function has before a node, to show where there is no rewrite anyway.
pub fn first_before<'a>(model: &Model<'a>, askers: &Askers<'a>, node: Node<'a>) -> Option<Obstacle<'a>> {
    let prefix = super::prefix::Prefix::before(node.function()?, node.statement());
    let mut effects = Effects::new(model, askers);
    prefix.run.into_iter().filter_map(|part| effects.examine(part).err()).find(|obstacle| obstacle.text == EFFECT)
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Operator,
    Client,
}

/// Who gets what a call logs, if that is all it does.
pub fn log_audience<'a>(model: &Model<'a>, call: Node<'a>) -> Option<Audience> {
    const LEVELS: [&str; 8] = ["critical", "debug", "error", "exception", "info", "log", "warn", "warning"];
    let (name, receiver) = (call.callee_name(), call.receiver());
    let is_of_request = |object: Node<'a>| {
        members::CONTEXTS.iter().any(|&of| model.has_type(object, of)) || members::is_session(model, object)
    };
    if receiver.is_some_and(is_of_request) {
        return (LEVELS.contains(&name) || ["report_progress", "send_log_message"].contains(&name))
            .then_some(Audience::Client);
    }
    let is_logger = |object: Node<'a>| {
        let types = model.types(object).into_iter().map(|made| made.of.name());
        types.chain(model.paths(object)).any(library::is_logger)
    };
    let is_to_terminal = call.keyword("file").is_none_or(|file| file.text().ends_with("stderr"));
    (LEVELS.contains(&name) && receiver.is_some_and(is_logger)
        || model.is_call_of(call, &["builtins.print"]) && is_to_terminal)
        .then_some(Audience::Operator)
}

impl<'a, 'm> Effects<'a, 'm> {
    pub fn new(model: &'m Model<'a>, askers: &'m Askers<'a>) -> Self {
        Self { model, askers, entered: Vec::new(), is_unsure: false }
    }

    pub fn examine(&mut self, node: Node<'a>) -> Result<(), Obstacle<'a>> {
        if node.role() == Role::Annotation {
            return Ok(());
        }
        let is_said = self.askers.is_question(node) || node.is(Kind::Call) && self.is_log(node);
        for part in node.children().filter(|part| !is_said || part.role() != Role::Callee) {
            self.examine(part)?;
        }
        match node.kind() {
            _ if is_said => Ok(()),
            _ if node.is_stored() => self.store(node),
            Kind::Call => self.call(node),
            Kind::Name | Kind::Attribute => self.read(node),
            Kind::With | Kind::Yield => Err(Obstacle::new(node, UNKNOWN)),
            Kind::For | Kind::ForClause if node.is_async() => Err(Obstacle::new(node, UNKNOWN)),
            Kind::Await if !node.value().is_some_and(|awaited| self.is_followed(awaited)) => {
                Err(Obstacle::new(node, UNKNOWN))
            }
            _ => Ok(()),
        }
    }

    /// Is this a call whose work is seen when it is examined, and not left to whatever it returns?
    fn is_followed(&self, call: Node<'a>) -> bool {
        let waited_for = call.positional(0).filter(|_| self.model.is_call_of(call, &["asyncio.wait_for"]));
        call.is(Kind::Call)
            && (self.askers.is_question(call)
                || log_audience(self.model, call).is_some()
                || !self.model.run_by(call).is_empty()
                || waited_for.is_some_and(|inner| self.is_followed(inner)))
    }

    /// A log statement of the asker stays there, and so comes after the question. One in a function is repeated.
    fn is_log(&mut self, call: Node<'a>) -> bool {
        let Some(audience) = log_audience(self.model, call) else { return false };
        let is_statement = call.with_await().parent().is(Kind::ExpressionStatement);
        self.is_unsure |= audience == Audience::Client || !is_statement;
        true
    }

    fn store(&self, target: Node<'a>) -> Result<(), Obstacle<'a>> {
        let is_private = match target.object() {
            Some(object) => self.is_own(object),
            None if target.scope().is(Kind::Class) => true,
            None if target.parent().is(Kind::AugmentedAssign) => self.is_own(target),
            None => target.is_local(),
        };
        is_private.then_some(()).ok_or(Obstacle::new(target.statement(), EFFECT))
    }

    /// Does this variable only hold what its function made? A tool and its resolvers share their arguments.
    fn is_own(&self, name: Node<'a>) -> bool {
        let is_fresh = |binding: Node<'a>| match binding.assigned() {
            Some(value) if value.is(Kind::Call) => {
                let copies = ["dict", "float", "int", "len", "list", "set", "sorted", "str", "sum"];
                copies.contains(&value.callee_name())
                    || ["copy", "join", "split", "strip"].contains(&value.callee_name())
            }
            Some(value) => {
                use Kind::{Binary, Comprehension, Dict, FString, List, Set};
                value.kind().is_constant()
                    || matches!(value.kind(), Binary | Comprehension | Dict | FString | List | Set)
            }
            None if binding.is(Kind::Parameter) => {
                binding.annotation().is_some_and(|class| ["float", "int", "str"].contains(&class.name()))
            }
            None => binding.parent().is(Kind::AugmentedAssign),
        };
        name.is_local() && name.variable().all(is_fresh)
    }

    fn call(&mut self, call: Node<'a>) -> Result<(), Obstacle<'a>> {
        let callees = self.model.values_of(call.callee());
        if callees.is_empty() {
            return self.method(call);
        }
        callees.into_iter().try_for_each(|callee| match callee {
            Value::Function(function) | Value::Bound(function) => self.enter(call, function),
            Value::External(path) => self.weigh(call, library::function(path)),
            Value::Class(class) => {
                let is_record = |base: &Value<'a>| match *base {
                    Value::Class(class) => {
                        !class.body().any(|member| member.is(Kind::Function) && !member.is_property())
                    }
                    base => base.path().is_some_and(|path| {
                        ["BaseModel", "Enum", "NamedTuple", "TypedDict"].iter().any(|record| path.ends_with(record))
                    }),
                };
                let has_factory = class.named_within("default_factory").next().is_some();
                let is_pure = !has_factory && self.model.lineage(class).iter().all(is_record);
                self.weigh(call, if is_pure { Nature::Pure } else { Nature::Unknown })
            }
            Value::Member(instance, _)
                if library::is_plain_data(instance.of) || instance.of == Type::External("pydantic.BaseModel") =>
            {
                self.method(call)
            }
            _ if ["check_client_capability", "get_context"].contains(&call.callee_name()) => Ok(()),
            _ => self.weigh(call, Nature::Unknown),
        })
    }

    fn method(&mut self, call: Node<'a>) -> Result<(), Obstacle<'a>> {
        match call.receiver() {
            Some(receiver) if is_mutation(call) => {
                self.is_own(receiver).then_some(()).ok_or(Obstacle::new(call, EFFECT))
            }
            Some(_) if call.callee_name() == "get_context" => Ok(()),
            Some(_) => self.weigh(call, library::method(call)),
            None => self.weigh(call, Nature::Unknown),
        }
    }

    fn weigh(&mut self, node: Node<'a>, nature: Nature) -> Result<(), Obstacle<'a>> {
        self.is_unsure |= nature == Nature::Reads;
        match nature {
            Nature::Pure | Nature::Reads => Ok(()),
            Nature::Varies => Err(Obstacle::new(node, VARIES)),
            Nature::Unknown => Err(Obstacle::new(node, UNKNOWN)),
        }
    }

    fn enter(&mut self, site: Node<'a>, function: Node<'a>) -> Result<(), Obstacle<'a>> {
        if self.entered.contains(&function) || replay::is_asker(function) {
            return Ok(());
        }
        let plain = ["cache", "classmethod", "lru_cache", "property", "staticmethod"];
        if function.decorators().any(|decorator| !plain.contains(&decorator.callee().unwrap_or(decorator).name())) {
            return Err(Obstacle::new(site, UNKNOWN));
        }
        self.entered.push(function);
        let outcome = function.body().try_for_each(|statement| self.examine(statement));
        outcome.map_err(|inner| Obstacle { node: site, cause: inner.cause.or(Some(inner.node)), ..inner })
    }

    fn read(&mut self, node: Node<'a>) -> Result<(), Obstacle<'a>> {
        let model = self.model;
        // A function that is handed to another, as to `map`, is as good as called.
        for &value in model.values(node).iter().filter(|_| node.call_given().is_some()) {
            match value {
                Value::Function(function) | Value::Bound(function) => self.enter(node, function)?,
                Value::External(path) if node.name().starts_with(char::is_lowercase) && !path.starts_with("sys.") => {
                    self.weigh(node, library::function(path))?;
                }
                _ => {}
            }
        }
        let Some(object) = node.object() else {
            self.is_unsure |= !node.is_local() && !self.is_steady(node);
            return Ok(());
        };
        model.run_by(node).into_iter().try_for_each(|property| self.enter(node, property))?;
        let is_of_request = [Type::Context, Type::RequestContext].iter().any(|&of| model.has_type(object, of));
        let nature = match node.name() {
            "request_id" if is_of_request => Nature::Varies,
            "request_context" | "session" => Nature::Pure,
            _ if is_of_request || model.paths(node).any(|path| path == "os.environ") => Nature::Reads,
            _ if model.values(object).iter().any(|holder| matches!(holder, Value::Module(_) | Value::Class(_)))
                && !self.is_steady(node) =>
            {
                Nature::Reads
            }
            _ => Nature::Pure,
        };
        self.weigh(node, nature)
    }

    /// Is this variable from outside the function the same whenever it is read?
    fn is_steady(&self, node: Node<'a>) -> bool {
        let model = self.model;
        let definitions = model.definitions(node);
        if definitions.iter().all(|definition| matches!(definition.kind(), Kind::Alias | Kind::Class | Kind::Function))
        {
            return true;
        }
        let is_changed = |reader: Node<'a>| {
            let uses = std::iter::successors(Some(reader), |part| part.parent_as(Role::Object).or(part.call()));
            uses.skip(1).any(is_mutation)
        };
        let is_data = |value: &Value<'a>| match value {
            Value::Instance(instance) => library::is_plain_data(instance.of),
            other => matches!(other, Value::Literal(_)),
        };
        let values = model.values(node);
        let is_text = definitions[0]
            .assigned()
            .is_some_and(|value| matches!(value.kind(), Kind::FString | Kind::Compare | Kind::Binary));
        let is_fixed = node.attribute().is_some_and(|method| method.name() == "get_context")
            || is_text
            || !values.is_empty() && values.iter().all(is_data);
        definitions.len() == 1 && is_fixed && !model.readers(definitions[0]).into_iter().any(is_changed)
    }
}
