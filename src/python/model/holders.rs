//! Whose attribute a camelCase name is: a protocol model's, a test double's, or somebody else's.

use std::sync::LazyLock;

use serde::Deserialize;

use super::{Instance, Model, Value};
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

/// What one of the possible values of an expression is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Candidate {
    Model,
    /// An object of the project's that has the attribute.
    Own,
    Double,
    Other,
    Unknown,
}

#[derive(Deserialize)]
struct Libraries {
    doubles: Vec<String>,
    pass_values_on: Vec<String>,
    built_on_sdk: Vec<String>,
    have_own_attributes: Vec<String>,
}

static LIBRARIES: LazyLock<Libraries> =
    LazyLock::new(|| sdk::table(include_str!("../../../rules/python/holders.toml")));

impl<'a> Model<'a> {
    pub fn holder(&self, object: Node<'a>, field: &'a str) -> Holder {
        let candidates: Vec<_> = self.values(object).iter().filter_map(|&value| self.candidate(value, field)).collect();
        let has = |candidate| candidates.contains(&candidate);
        match () {
            () if has(Candidate::Model) && has(Candidate::Own) => Holder::Mixed,
            () if has(Candidate::Model) => Holder::Sdk,
            () if has(Candidate::Own) => Holder::Other,
            () if has(Candidate::Unknown) || candidates.is_empty() => Holder::Unknown,
            () if has(Candidate::Double) && self.is_test(object) => Holder::Double,
            // What the tests pass says nothing of what the code gets when it runs for real.
            () if has(Candidate::Double) && !has(Candidate::Other) => Holder::Unknown,
            () => Holder::Other,
        }
    }

    fn candidate(&self, value: Value<'a>, field: &'a str) -> Option<Candidate> {
        let has_field = |instance: &Instance| sdk::fields(instance.of).any(|known| known == field);
        if self.instances(value).iter().any(has_field) {
            return Some(Candidate::Model);
        }
        match value {
            Value::Object { class, .. } | Value::Class(class) if self.is_test(class) => Some(Candidate::Double),
            Value::Object { class, .. } | Value::Class(class) => {
                let defines = self.own_lineage(class).any(|base| !self.attribute_bindings(base, field).is_empty());
                Some(if defines { Candidate::Own } else { Candidate::Other })
            }
            Value::Instance(instance) | Value::Member(instance, _) => Some(self.external_candidate(instance)),
            Value::Module(_) | Value::External(_) => Some(Candidate::Other),
            _ => None,
        }
    }

    fn external_candidate(&self, instance: Instance<'a>) -> Candidate {
        let path = instance.of.name();
        if path.split('.').any(is_double_class) {
            // The code under test also calls a test's mock, and what it gets there is a mock too.
            let is_own = instance.origin.is_some_and(|call| !self.is_test(call) && self.makes_double(call));
            return if is_own { Candidate::Own } else { Candidate::Double };
        }
        let library = instance.of.external_path().and_then(|path| path.split('.').next());
        if library.is_none_or(may_give_models) { Candidate::Unknown } else { Candidate::Other }
    }

    /// Is this a call of `MagicMock`, `SimpleNamespace` or the like, under any name?
    fn makes_double(&self, call: Node<'a>) -> bool {
        let paths = call.callee().into_iter().flat_map(|callee| self.paths(callee));
        is_double_class(call.callee_name()) || paths.filter_map(|path| path.rsplit('.').next()).any(is_double_class)
    }

    /// A mock, or an object of a class that only tests have.
    pub fn is_double(&self, value: Value<'a>) -> bool {
        self.candidate(value, "") == Some(Candidate::Double)
    }

    /// Does this give an object that is no protocol model an attribute of its name?
    pub fn is_definition(&self, node: Node<'a>) -> bool {
        let is_plain_class = |class: Node<'a>| {
            let mut bases = self.lineage(class).iter().filter_map(|base| base.path());
            class.is(Kind::Class) && !bases.any(|base| base.ends_with(".TypedDict") || sdk::is_sdk_path(base))
        };
        match node.kind() {
            Kind::Function => is_plain_class(node.scope()),
            Kind::Name => node.is_stored() && is_plain_class(node.scope()),
            Kind::Attribute => {
                let is_on_self = node.object().is_some_and(|object| object.name() == "self");
                node.is_stored() && is_on_self && node.function().and_then(Node::class).is_some_and(is_plain_class)
            }
            Kind::Keyword => {
                let is_test_record = |value: &Value<'a>| match *value {
                    Value::Class(class) => {
                        self.is_test(class) && is_plain_class(class) && !self.names_parameter(class, node)
                    }
                    Value::Instance(instance) => instance.of.name() == "collections.namedtuple" && self.is_test(node),
                    _ => false,
                };
                let call = node.parent();
                self.makes_double(call)
                    || call.callee_name() == "configure_mock"
                    || self.values_of(call.callee()).iter().any(is_test_record)
            }
            _ => false,
        }
    }

    /// Does a keyword fill a parameter of a class's own `__init__`, which may store it under any name?
    fn names_parameter(&self, class: Node<'a>, keyword: Node<'a>) -> bool {
        let mut parameters = self.method(class, "__init__").into_iter().flat_map(Node::parameters);
        parameters.any(|parameter| parameter.name() == keyword.name())
    }

    /// The strings that an expression may be: those it is given, those of a loop over a display, or a test's parameters.
    pub fn possible_strings(&self, node: Node<'a>) -> Vec<&'a str> {
        let mut displays: Vec<_> = self.values(node).iter().filter_map(|value| value.literal()).collect();
        for binding in node.only(Kind::Name).into_iter().flat_map(Node::variable) {
            if binding.is(Kind::Parameter) {
                displays.extend(binding.scope().decorators().filter(|call| call.callee_name() == "parametrize"));
            }
            let target = binding.parent().only(Kind::Tuple).unwrap_or(binding);
            let repeat = target.assignment().filter(|holder| matches!(holder.kind(), Kind::For | Kind::ForClause));
            let iterated = repeat.and_then(Node::value).map(|source| source.receiver().unwrap_or(source));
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

fn is_double_class(name: &str) -> bool {
    LIBRARIES.doubles.iter().any(|double| double == name)
}

fn may_give_models(library: &str) -> bool {
    let is_in = |list: &[String]| list.iter().any(|listed| listed == library);
    let is_standard = ruff_python_stdlib::sys::is_known_standard_library(11, library);
    is_standard && !is_in(&LIBRARIES.have_own_attributes)
        || library.contains("mcp")
        || is_in(&LIBRARIES.pass_values_on)
        || is_in(&LIBRARIES.built_on_sdk)
}
