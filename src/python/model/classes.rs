//! The project's classes: their bases, and what their attributes hold.

use super::{Instance, Model, Value, Values};
use crate::python::sdk;
use crate::python::syntax::{Kind, Node};

impl<'a> Model<'a> {
    /// The class, then its bases depth first: `Class` for the project's, `External` for the others.
    pub fn lineage(&self, class: Node<'a>) -> Values<'a> {
        self.remembered(&self.lineages, class, || {
            let mut lineage = vec![Value::Class(class)];
            for base in self.values_of(class.arguments()) {
                match base {
                    Value::Class(base) => lineage.extend(self.lineage(base)),
                    Value::External(_) => lineage.push(base),
                    _ => {}
                }
            }
            lineage
        })
    }

    /// The class and its bases, as far as they are the project's.
    pub fn own_lineage(&self, class: Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.lineage(class).iter().filter_map(|base| if let Value::Class(base) = base { Some(*base) } else { None })
    }

    /// The project's classes that derive from this one, directly or not.
    pub fn subclasses(&self, class: Node<'a>) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let pairs = self.subclasses.get(&self.open, (), || {
            let derived = self.all(Kind::Class).filter(|class| class.arguments().next().is_some());
            let pairs = derived.flat_map(|class| self.own_lineage(class).skip(1).map(move |base| (base, class)));
            self.sorted_pairs(pairs.collect())
        });
        super::references::paired_with(pairs, class)
    }

    /// The external types of a value: its own, or for an object of the project, those of its bases.
    pub fn instances(&self, value: Value<'a>) -> Vec<Instance<'a>> {
        match value {
            Value::Instance(instance) => vec![instance],
            Value::Object { class, origin } => {
                let bases = self.lineage(class).iter().filter_map(|base| base.path());
                bases.map(|path| Instance { of: sdk::type_of(path), origin }).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The method that an object of this class has under a name.
    pub fn method(&self, class: Node<'a>, name: &str) -> Option<Node<'a>> {
        self.own_lineage(class).find_map(|class| class.bindings(name).find(|binding| binding.is(Kind::Function)))
    }

    /// Where a class's own code sets an attribute: in its body, or through the first parameter of a method.
    pub fn attribute_bindings(&self, class: Node<'a>, name: &'a str) -> Vec<Node<'a>> {
        let is_on_self = |store: &Node<'a>| {
            let parameter = store.object().and_then(|object| object.only(Kind::Name)?.variable().next());
            parameter.is_some_and(|first| first.scope().class() == Some(class) && first.previous_sibling().is_none())
        };
        let stores = class.named_within(name).filter(|node| node.is(Kind::Attribute) && node.is_stored());
        class.bindings(name).chain(stores.filter(is_on_self)).collect()
    }

    fn declared(&self, class: Node<'a>, name: &'a str) -> Values<'a> {
        self.remembered(&self.members, (class, name), || {
            let bindings = self.attribute_bindings(class, name);
            let mut values = Vec::new();
            for &binding in &bindings {
                values.extend(if binding.is_property() { self.returned(binding) } else { self.values(binding) });
            }
            if bindings.iter().any(|binding| binding.is(Kind::Name)) && self.method(class, "__init__").is_none() {
                let constructions = self.references(class).into_iter().filter_map(Node::call);
                let mut fields =
                    class.body().filter(|statement| statement.annotation().is_some() && statement.is(Kind::Assign));
                let position = fields.position(|field| bindings.iter().any(|binding| binding.parent() == field));
                let position = position.filter(|_| self.own_lineage(class).count() == 1).unwrap_or(usize::MAX);
                values.extend(self.values_of(constructions.filter_map(|call| call.argument(name, position))));
            }
            values
        })
    }

    pub(super) fn class_member(&self, class: Node<'a>, name: &'a str) -> Vec<Value<'a>> {
        let Some(holder) = self.own_lineage(class).find(|class| class.bindings(name).next().is_some()) else {
            let bases = self.lineage(class).iter().filter_map(|base| base.path());
            return bases.map(|path| self.external(path, name)).collect();
        };
        let bind = |&value: &Value<'a>| match value {
            Value::Function(method) if method.has_decorator("classmethod") => Value::Bound(method),
            _ => value,
        };
        self.declared(holder, name).iter().map(bind).collect()
    }

    pub(super) fn object_member(&self, class: Node<'a>, origin: Option<Node<'a>>, name: &'a str) -> Vec<Value<'a>> {
        let mut values = self.inherited(self.lineage(class), origin, name);
        // An object of unknown origin, such as `self`, may be of any subclass.
        for subclass in self.subclasses(class).filter(|_| origin.is_none()) {
            values.extend(self.declared(subclass, name).iter().map(|&value| bound(value)));
        }
        values
    }

    fn inherited(&self, lineage: &[Value<'a>], origin: Option<Node<'a>>, name: &'a str) -> Vec<Value<'a>> {
        let mut values = Vec::new();
        for &base in lineage {
            if let Value::Class(class) = base {
                values.extend(self.declared(class, name).iter().map(|&value| bound(value)));
                if class.bindings(name).any(|binding| binding.is(Kind::Function)) {
                    return values;
                }
            }
        }
        if values.is_empty() {
            let bases = lineage.iter().filter_map(|base| base.path());
            values.extend(bases.flat_map(|path| self.member(Value::instance(sdk::type_of(path), origin), name)));
        }
        values
    }

    /// What `super()` stands for.
    pub(super) fn bases_of_self(&self, call: Node<'a>) -> Vec<Value<'a>> {
        let bases = call.ancestors().find_map(Node::class).into_iter().flat_map(Node::arguments);
        let as_object = |base: Value<'a>| match base {
            Value::Class(class) => Some(Value::Object { class, origin: Some(call) }),
            _ => base.path().map(|path| Value::instance(sdk::type_of(path), None)),
        };
        self.values_of(bases).into_iter().filter_map(as_object).collect()
    }
}

fn bound(value: Value) -> Value {
    match value {
        Value::Function(method) if method.takes_self() => Value::Bound(method),
        _ => value,
    }
}
