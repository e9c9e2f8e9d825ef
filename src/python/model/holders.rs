//! Whose attribute a camelCase name is: a protocol model's, a test double's, or somebody else's.

use super::{Model, Value};
use crate::python::sdk;
use crate::python::syntax::{Kind, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Sdk,
    /// A model on one path, and an object of the project's with that attribute on another.
    Mixed,
    /// A mock, or an object of a class that only tests have.
    Double,
    Other,
    Unknown,
}

const DOUBLES: [&str; 6] = ["AsyncMock", "MagicMock", "Mock", "NonCallableMock", "SimpleNamespace", "create_autospec"];

/// These hand on what they are given, so their results may be anything.
const CARRIERS: [&str; 7] = ["anyio", "fastmcp", "pydantic", "pytest", "starlette", "trio", "typing_extensions"];

impl<'a> Model<'a> {
    pub fn holder(&self, object: Node<'a>, field: &'a str) -> Holder {
        let holders: Vec<_> = self.values(object).iter().filter_map(|&value| self.holder_of(value, field)).collect();
        let has = |holder| holders.contains(&holder);
        match () {
            () if has(Holder::Sdk) && has(Holder::Mixed) => Holder::Mixed,
            () if has(Holder::Sdk) => Holder::Sdk,
            () if has(Holder::Mixed) => Holder::Other,
            () if has(Holder::Unknown) || holders.is_empty() => Holder::Unknown,
            // What the tests pass says nothing of what the code gets when it runs for real.
            () if has(Holder::Double) && !self.is_test(object) && !has(Holder::Other) => Holder::Unknown,
            () if has(Holder::Double) && self.is_test(object) => Holder::Double,
            () => Holder::Other,
        }
    }

    /// `Mixed` stands for a class of the project's that has the attribute.
    fn holder_of(&self, value: Value<'a>, field: &'a str) -> Option<Holder> {
        let is_model = || self.instances(value).iter().any(|it| sdk::fields(it.of).any(|known| known == field));
        Some(match value {
            Value::Object { class, .. } | Value::Class(class) => {
                let defines = self.own_lineage(class).any(|it| !self.attribute_bindings(it, field).is_empty());
                match () {
                    () if is_model() => Holder::Sdk,
                    () if self.is_test(class) => Holder::Double,
                    () if defines => Holder::Mixed,
                    () => Holder::Other,
                }
            }
            Value::Instance(_) if is_model() => Holder::Sdk,
            Value::Instance(instance) | Value::Member(instance, _) => {
                let library = instance.of.name().split('.').next().unwrap_or_default();
                match () {
                    () if instance.of.name().split('.').any(|name| DOUBLES.contains(&name)) => {
                        // A test's mock is also called in the code under test, and what it gives there is a mock too.
                        let is_own =
                            instance.origin.is_some_and(|it| !self.is_test(it) && DOUBLES.contains(&it.callee_name()));
                        if is_own { Holder::Mixed } else { Holder::Double }
                    }
                    () if may_give_models(library) => Holder::Unknown,
                    () => Holder::Other,
                }
            }
            Value::Module(_) | Value::External(_) => Holder::Other,
            _ => return None,
        })
    }

    /// A mock, or an object of a class that only tests have.
    pub fn is_double(&self, value: Value<'a>) -> bool {
        self.holder_of(value, "") == Some(Holder::Double)
    }

    /// Does this give an object that is no protocol model an attribute of its name?
    pub fn is_definition(&self, node: Node<'a>) -> bool {
        let is_plain_class = |class: Node<'a>| {
            let mut bases = self.lineage(class).iter().filter_map(|base| base.path());
            class.is(Kind::Class) && !bases.any(|base| base.ends_with(".TypedDict") || sdk::is_sdk_path(base))
        };
        match node.kind() {
            Kind::Name | Kind::Function => {
                (node.is_stored() || node.is(Kind::Function))
                    && node.scope().is(Kind::Class)
                    && is_plain_class(node.scope())
            }
            Kind::Attribute => {
                let class = node.function().and_then(Node::class);
                node.is_stored()
                    && node.object().is_some_and(|it| it.name() == "self")
                    && class.is_some_and(is_plain_class)
            }
            Kind::Keyword => {
                let is_test_class = |value: &Value<'a>| match *value {
                    Value::Class(class) => {
                        self.is_test(class) && is_plain_class(class) && self.method(class, "__init__").is_none()
                    }
                    _ => false,
                };
                let call = node.parent();
                DOUBLES.contains(&call.callee_name())
                    || call.callee_name() == "configure_mock"
                    || self.values_of(call.callee()).iter().any(is_test_class)
            }
            _ => false,
        }
    }

    /// The strings that an expression may be: those it is given, those of a loop over a display, or a test's parameters.
    pub fn possible_strings(&self, node: Node<'a>) -> Vec<&'a str> {
        let mut displays: Vec<_> = self.values(node).iter().filter_map(|value| value.literal()).collect();
        for binding in node.only(Kind::Name).into_iter().flat_map(Node::variable) {
            if binding.is(Kind::Parameter) {
                displays.extend(binding.scope().decorators().filter(|it| it.callee_name() == "parametrize"));
            }
            let target = binding.parent().only(Kind::Tuple).unwrap_or(binding);
            let repeat = target.assignment().filter(|it| matches!(it.kind(), Kind::For | Kind::ForClause));
            let iterated = repeat.and_then(Node::value).map(|it| it.receiver().unwrap_or(it));
            for value in self.values_of(iterated) {
                displays.extend(if let Value::Many(element) = value { element.literal() } else { value.literal() });
            }
        }
        displays.into_iter().flat_map(Node::descendants).filter_map(Node::string).collect()
    }

    pub fn imports_sdk(&self, node: Node<'a>) -> bool {
        node.file.all(Kind::Alias).any(|alias| self.import_path(alias).is_some_and(|path| sdk::is_sdk_path(&path)))
    }
}

fn may_give_models(library: &str) -> bool {
    let is_standard = ruff_python_stdlib::sys::is_known_standard_library(11, library);
    is_standard && !["argparse", "xml"].contains(&library)
        || library.starts_with(char::is_uppercase)
        || library.contains("mcp")
        || library == "server"
        || CARRIERS.contains(&library)
}
