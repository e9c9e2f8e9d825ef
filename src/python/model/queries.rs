//! The questions that rules ask most.

use rustc_hash::FxHashMap;

use super::{Instance, Model, Value};
use crate::finding::Location;
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node};

/// A use of an attribute: `object.name`, or the name as a string in `getattr`, `hasattr`, `setattr` or `patch.object`.
#[derive(Clone, Copy, Debug)]
pub struct Access<'a> {
    /// The attribute, or the call.
    pub node: Node<'a>,
    pub object: Node<'a>,
    pub name: &'a str,
}

impl<'a> Access<'a> {
    pub fn of(node: Node<'a>) -> Option<Self> {
        if node.is(Kind::Attribute) {
            return Some(Self { node, object: node.object()?, name: node.name() });
        }
        let takes_a_name = match node.callee_name() {
            "object" => node.receiver().is_some_and(|receiver| receiver.name() == "patch"),
            name => ["getattr", "hasattr", "setattr", "delattr"].contains(&name),
        };
        takes_a_name.then(|| Some(Self { node, object: node.positional(0)?, name: written_name(node)?.string()? }))?
    }

    pub fn is_by_string(self) -> bool {
        self.node.is(Kind::Call)
    }

    pub fn name_location(self) -> Location {
        written_name(self.node).unwrap_or(self.node).name_location()
    }
}

/// The second argument of a call. For a constant that only names attributes, the string that it is given.
fn written_name(call: Node) -> Option<Node> {
    let argument = call.positional(1)?;
    let mut bindings = argument.only(Kind::Name).into_iter().flat_map(Node::variable);
    match (bindings.next(), bindings.next()) {
        (Some(binding), None) if binding.reads().all(|read| read.parent().callee_name().ends_with("attr")) => {
            binding.assigned()
        }
        _ => Some(argument),
    }
}

impl<'a> Model<'a> {
    /// Every use of an attribute in the project.
    pub fn accesses(&self) -> impl Iterator<Item = Access<'a>> {
        self.all(Kind::Attribute).filter_map(Access::of).chain(self.accesses_by_string().iter().copied())
    }

    /// The uses of one attribute, on any object.
    pub fn accesses_named(&self, name: &str) -> impl Iterator<Item = Access<'a>> {
        let by_string = self.accesses_by_string().iter().copied().filter(move |access| access.name == name);
        self.named(name).filter_map(Access::of).chain(by_string)
    }

    fn accesses_by_string(&self) -> &[Access<'a>] {
        self.accesses_by_string.get_or_init(|| {
            let functions = ["getattr", "hasattr", "setattr", "delattr", "object"].into_iter();
            functions.flat_map(|function| self.named(function)).filter_map(Node::call).filter_map(Access::of).collect()
        })
    }

    /// The uses of one attribute on objects of one type.
    pub fn accesses_of(&self, of: Type, name: &str) -> Vec<Access<'a>> {
        self.accesses_named(name).filter(|&access| self.is_sdk_member(access, of)).collect()
    }

    /// Is this the attribute of an external type, and not one that a subclass of the project defines?
    pub fn is_sdk_member(&self, access: Access<'a>, of: Type) -> bool {
        self.values(access.object).iter().any(|&value| {
            let is_own = matches!(value, Value::Object { class, .. } if self.method(class, access.name).is_some());
            !is_own && self.instances(value).iter().any(|instance| instance.of == of)
        })
    }

    /// The calls of one method on objects of one type.
    pub fn method_calls(&self, of: Type, method: &str) -> Vec<Node<'a>> {
        let accesses = self.named(method).filter_map(Access::of).filter(|access| access.node.call().is_some());
        accesses.filter(|&access| self.is_sdk_member(access, of)).filter_map(|access| access.node.call()).collect()
    }

    /// The external types that an expression may have, those of a subclass's bases included.
    pub fn types(&self, node: Node<'a>) -> Vec<Instance<'a>> {
        self.values(node).iter().flat_map(|&value| self.instances(value)).collect()
    }

    pub fn has_type(&self, node: Node<'a>, of: Type) -> bool {
        self.types(node).iter().any(|instance| instance.of == of)
    }

    /// The dotted paths of the external things that an expression may name.
    pub fn paths(&self, node: Node<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
        self.values(node).iter().filter_map(|value| value.path())
    }

    /// Is this a call of one of these external functions or classes?
    pub fn is_call_of(&self, call: Node<'a>, paths: &[&str]) -> bool {
        call.callee().is_some_and(|callee| self.paths(callee).any(|path| paths.contains(&path)))
    }

    /// Does this expression name a class of the SDK, or of our support module, of this type?
    pub fn names_sdk(&self, node: Node<'a>, of: Type) -> bool {
        self.paths(node).any(|path| sdk::is_of_either_sdk(path) && sdk::type_of(path) == of)
    }

    /// The expressions that read a name of the SDK's, from whichever of its modules and under any alias.
    pub fn sdk_mentions(&self, name: &str) -> Vec<Node<'a>> {
        let renamed = self
            .named(name)
            .filter(|alias| alias.alias_name().is_some_and(|local| local != name))
            .flat_map(Node::reads);
        let plain = self.named(name).filter(|mention| mention.kind().is_expression() && !mention.is_stored());
        let is_it = |path: &str| {
            sdk::is_sdk_path(path) && !sdk::is_within(path, sdk::SUPPORT) && path.rsplit('.').next() == Some(name)
        };
        plain.chain(renamed).filter(|&mention| self.paths(mention).any(is_it)).collect()
    }

    /// The calls that reach the constructor of an SDK class unchanged: of the class itself, of a subclass with no
    /// `__init__`, and of `super().__init__` in a subclass.
    pub fn constructions(&self, of: Type) -> Vec<Node<'a>> {
        let all = self.constructions.get_or_init(|| {
            let mut by_type: FxHashMap<&str, Vec<_>> = FxHashMap::default();
            for call in self.all(Kind::Call) {
                self.constructed_types(call)
                    .into_iter()
                    .for_each(|made| by_type.entry(made.name()).or_default().push(call));
            }
            by_type
        });
        all.get(of.name()).cloned().unwrap_or_default()
    }

    /// The SDK type whose constructor gets this call's arguments.
    pub fn constructed(&self, call: Node<'a>) -> Option<Type<'a>> {
        self.constructed_types(call).first().copied()
    }

    /// The class may be reached in any way: by its name, through an attribute, or as the result of a call.
    fn constructed_types(&self, call: Node<'a>) -> Vec<Type<'a>> {
        let of_sdk = |path: &'a str| sdk::is_of_either_sdk(path).then(|| sdk::type_of(path));
        let Some(callee) = call.callee() else { return Vec::new() };
        let name = callee.name();
        let is_named_as_method =
            callee.is(Kind::Attribute) && name != "__init__" && !name.starts_with(char::is_uppercase);
        if is_named_as_method && !self.may_hold_data(name) {
            return Vec::new();
        }
        let is_method = |path: &str| is_named_as_method && path.ends_with(name);
        let made_by = |&value: &Value<'a>| match value {
            Value::External(path) if !is_method(path) => of_sdk(path),
            Value::Class(class) if self.method(class, "__init__").is_none() => {
                self.lineage(class).iter().find_map(|base| of_sdk(base.path()?))
            }
            Value::Member(instance, "__init__") => Some(instance.of),
            _ => None,
        };
        let mut types = Vec::from_iter(self.values(callee).iter().filter_map(made_by));
        types.dedup();
        types
    }

    /// The only constant that an expression can be: a literal, or a name that is bound once, to one.
    pub fn constant(&self, node: Node<'a>) -> Option<Node<'a>> {
        std::iter::successors(Some(node), |&node| self.sole_value(node)).take(20).find(|node| node.kind().is_constant())
    }

    /// The expression that a name or attribute is given, if it is given exactly one.
    pub fn sole_value(&self, node: Node<'a>) -> Option<Node<'a>> {
        match self.definitions(node)[..] {
            [binding] if !binding.scope().is(Kind::Class) || binding.parent().annotation().is_none() => {
                binding.assigned()
            }
            _ => None,
        }
    }

    pub fn is_test(&self, node: Node) -> bool {
        self.tests.contains(&node.file.root())
    }
}
