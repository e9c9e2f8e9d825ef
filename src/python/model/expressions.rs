//! What each kind of expression gives.

use super::{Instance, Model, Value, Values};
use crate::python::sdk::{self, Given, Type};
use crate::python::syntax::{Kind, Node, Role};

/// Functions that give back what they are given, for our purposes, with the position of that argument.
const PASS_THROUGH: [(&str, usize); 20] = [
    ("anyio.run", 0),
    ("asyncio.create_task", 0),
    ("asyncio.run", 0),
    ("asyncio.shield", 0),
    ("asyncio.wait_for", 0),
    ("builtins.dict", 0),
    ("builtins.filter", 1),
    ("builtins.iter", 0),
    ("builtins.list", 0),
    ("builtins.reversed", 0),
    ("builtins.set", 0),
    ("builtins.sorted", 0),
    ("builtins.staticmethod", 0),
    ("builtins.tuple", 0),
    ("contextlib.closing", 0),
    ("copy.copy", 0),
    ("copy.deepcopy", 0),
    ("functools.partial", 0),
    ("functools.update_wrapper", 0),
    ("typing.cast", 1),
];

impl<'a> Model<'a> {
    pub(super) fn evaluate(&self, node: Node<'a>) -> Vec<Value<'a>> {
        match node.kind() {
            _ if node.is_stored() => self.stored(node),
            Kind::Name => self.name(node),
            Kind::Attribute if node.name() == "lifespan_context" => self.lifespan_results(),
            // Middleware is rarely annotated, and no other library has an attribute of this name.
            Kind::Attribute if node.name() == "fastmcp_context" => vec![Value::instance(Type::FastmcpContext, None)],
            Kind::Attribute => self.members_of(node.object(), node.name()),
            Kind::Call => self.call(node),
            Kind::Subscript => self.subscript(node),
            Kind::Alias => self.alias(node),
            Kind::Parameter => self.parameter(node),
            Kind::Function | Kind::Lambda => vec![Value::Function(node)],
            Kind::Class => vec![Value::Class(node)],
            Kind::Except => node.child(Role::Caught).map(|caught| self.annotated(caught)).unwrap_or_default(),
            Kind::Await | Kind::Walrus | Kind::Keyword => self.values_of(node.value()),
            Kind::Conditional => self.values_of(node.children().filter(|part| part.role() != Role::Test)),
            Kind::BooleanOperation => self.values_of(node.children()),
            Kind::Binary if ["+", "|"].contains(&node.operator()) => {
                let operands = self.values_of(node.children());
                self.many(operands.into_iter().flat_map(|operand| self.held(operand)))
            }
            Kind::Dict | Kind::List | Kind::Tuple | Kind::Set | Kind::Comprehension => vec![Value::Literal(node)],
            kind if kind.is_constant() => vec![Value::Literal(node)],
            _ => Vec::new(),
        }
    }

    fn members_of(&self, object: Option<Node<'a>>, name: &'a str) -> Vec<Value<'a>> {
        self.values_of(object).into_iter().flat_map(|value| self.member(value, name)).collect()
    }

    /// What the functions yield that the project gives to its servers as `lifespan`.
    fn lifespan_results(&self) -> Vec<Value<'a>> {
        let given = self
            .named("lifespan")
            .filter(|keyword| keyword.is(Kind::Keyword) && self.constructed(keyword.parent()).is_some());
        let functions = self.values_of(given).into_iter().filter_map(Value::function);
        functions.flat_map(|function| self.returned(function)).copied().collect()
    }

    /// What an attribute of a value may be.
    pub fn member(&self, value: Value<'a>, name: &'a str) -> Vec<Value<'a>> {
        match value {
            Value::Module(place) => [self.module_member(place, name), self.set_from_outside(value, name)].concat(),
            Value::External(path) if path.len() < 200 => vec![self.external(path, name)],
            Value::Class(class) => self.class_member(class, name),
            Value::Object { class, origin } => self.object_member(class, origin, name),
            Value::Instance(Instance { of: Type::External("pytest.raises"), origin: Some(call) })
                if name == "value" =>
            {
                call.positional(0).map(|class| self.annotated(class)).unwrap_or_default()
            }
            Value::Instance(instance) => match sdk::member_types(instance.of, name) {
                Some(types) => self.typed(types, instance.origin),
                None => vec![Value::Member(instance, name)],
            },
            _ => Vec::new(),
        }
    }

    /// What other modules assign to a module's variable, as in `state.database = connect()`.
    fn set_from_outside(&self, module: Value<'a>, name: &'a str) -> Vec<Value<'a>> {
        let stores = self.stores.get(&self.open, name, || {
            let stores = self
                .named(name)
                .filter(|&store| store.is(Kind::Attribute) && store.is_stored() && !self.is_test(store));
            let stores: Vec<_> =
                stores.filter(|store| store.object().is_some_and(|object| object.name() != "self")).collect();
            self.arena.alloc_slice_copy(&stores)
        });
        self.values_of(stores.iter().copied().filter(|store| self.values_of(store.object()).contains(&module)))
    }

    fn typed(&self, types: &[Given], origin: Option<Node<'a>>) -> Vec<Value<'a>> {
        let value = |&given: &Given| match given {
            Given::One(of) => Value::instance(of, origin),
            Given::Many(of) => Value::Many(self.arena.alloc(Value::instance(of, origin))),
        };
        types.iter().map(value).collect()
    }

    fn call(&self, call: Node<'a>) -> Vec<Value<'a>> {
        let mut values = self.container_call(call);
        values.extend(self.presumed_result(call));
        if ["enter_async_context", "enter_context", "run_until_complete"].contains(&call.callee_name()) {
            values.extend(self.values_of(call.positional(0)).into_iter().flat_map(|manager| self.entered(manager)));
        }
        if ["__aenter__", "__enter__", "model_copy"].contains(&call.callee_name()) {
            return self.values_of(call.receiver());
        }
        for callee in self.values_of(call.callee()) {
            match callee {
                Value::Function(function) | Value::Bound(function) => values.extend(self.returned(function)),
                Value::Class(class) => values.push(Value::Object { class, origin: Some(call) }),
                Value::External(path) => values.extend(self.external_call(path, call)),
                Value::Member(instance, name) => values.extend(self.member_call(instance, name, call)),
                Value::Instance(instance) if let Some(types) = sdk::member_types(instance.of, "__call__()") => {
                    values.extend(self.typed(types, instance.origin));
                }
                // A decorator gives back the function, or one that stands for it.
                Value::Instance(_) => {
                    values.extend(
                        self.values_of(call.positional(0)).into_iter().filter(|given| given.function().is_some()),
                    );
                }
                _ => {}
            }
        }
        values
    }

    pub(super) fn member_call(&self, instance: Instance<'a>, name: &'a str, call: Node<'a>) -> Vec<Value<'a>> {
        match sdk::member_types(instance.of, &format!("{name}()")) {
            Some(types) => self.typed(types, instance.origin),
            None if instance.of == Type::External("contextvars.ContextVar") && name == "get" => {
                let sets = instance.origin.into_iter().flat_map(|origin| self.calls_on(origin, "set"));
                self.values_of(sets.filter_map(|set| set.positional(0)))
            }
            None if instance.of.name().len() > 200 => Vec::new(),
            None => {
                let path = self.arena.alloc_str(&[instance.of.name(), ".", name].concat());
                let is_of_library = instance.of.external_path().is_some() || path.starts_with("fastmcp.");
                vec![Value::instance(
                    if is_of_library { Type::External(path) } else { Type::Unlisted(path) },
                    Some(call),
                )]
            }
        }
    }

    fn external_call(&self, path: &'a str, call: Node<'a>) -> Vec<Value<'a>> {
        let first = call.positional(0);
        if let Some(&(_, position)) = PASS_THROUGH.iter().find(|(known, _)| *known == path)
            && let Some(argument) = call.positional(position)
        {
            let promised = first.filter(|_| path == "typing.cast");
            let given = self.with_promised(self.values(argument).to_vec(), promised);
            let is_copy = path.starts_with("builtins.") && path != "builtins.staticmethod";
            return if is_copy { self.many(given.into_iter().flat_map(|whole| self.held(whole))) } else { given };
        }
        let loaded_module = || self.constant(first?)?.string();
        match path {
            "builtins.getattr" => {
                let name = call.positional(1).and_then(|name| self.constant(name)?.string());
                let found = name.map(|name| self.members_of(first, name)).unwrap_or_default();
                found.into_iter().chain(self.values_of(call.positional(2))).collect()
            }
            "builtins.next" | "builtins.anext" => {
                self.values_of(first).into_iter().flat_map(|whole| self.iterated(whole)).collect()
            }
            "builtins.enumerate" => {
                self.pairs(self.values_of(first).into_iter().flat_map(|whole| self.iterated(whole)))
            }
            "builtins.super" => self.bases_of_self(call),
            "importlib.import_module" | "pytest.importorskip" if let Some(module) = loaded_module() => {
                vec![self.module_named(call, module)]
            }
            "dataclasses.field" | "pydantic.Field" if call.keyword("default_factory").is_some() => {
                let factories = self.values_of(call.keyword("default_factory"));
                factories.into_iter().flat_map(|factory| self.made_by(factory, call)).collect()
            }
            _ if sdk::is_sdk_path(path) && path.ends_with(".request_ctx.get") => {
                vec![Value::instance(Type::RequestContext, None)]
            }
            _ => {
                let constructors = [".model_validate", ".model_validate_json", ".model_construct", ".from_function"];
                let class = constructors.iter().find_map(|suffix| path.strip_suffix(suffix)).unwrap_or(path);
                vec![Value::instance(sdk::type_of(class), Some(call))]
            }
        }
    }

    fn made_by(&self, factory: Value<'a>, origin: Node<'a>) -> Vec<Value<'a>> {
        match factory {
            Value::Class(class) => vec![Value::Object { class, origin: Some(origin) }],
            Value::External(path) => vec![Value::instance(sdk::type_of(path), Some(origin))],
            _ => factory.function().map(|function| self.returned(function).to_vec()).unwrap_or_default(),
        }
    }

    /// What a call of a function gives. A context manager or a fixture gives what it yields.
    pub fn returned(&self, function: Node<'a>) -> Values<'a> {
        self.remembered(&self.results, function, || {
            if function.is(Kind::Lambda) {
                return self.values_of(function.body());
            }
            let results = |kind| self.values_of(function.executed_of(kind).filter_map(Node::value));
            let yielded = results(Kind::Yield);
            let gives_one =
                ["contextmanager", "asynccontextmanager", "fixture"].map(|name| function.has_decorator(name));
            if gives_one.contains(&true) && function.is_generator() {
                let promised = function.annotation().map(|annotation| self.annotated(annotation)).unwrap_or_default();
                return yielded.into_iter().chain(promised.into_iter().flat_map(|whole| self.held(whole))).collect();
            }
            self.with_promised([results(Kind::Return), self.many(yielded)].concat(), function.annotation())
        })
    }

    /// What `with manager as name` gives.
    pub(super) fn entered(&self, manager: Value<'a>) -> Vec<Value<'a>> {
        let methods = ["__aenter__", "__enter__"].into_iter().flat_map(|name| self.member(manager, name));
        let given: Vec<_> =
            methods.filter_map(Value::function).flat_map(|method| self.returned(method)).copied().collect();
        std::iter::once(manager).chain(given).collect()
    }
}
