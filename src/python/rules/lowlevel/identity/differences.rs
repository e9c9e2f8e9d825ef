//! Where a call of `InitializationOptions` differs from the server's own attributes, and the fix that ends it.

use crate::finding::Fix;
use crate::python::model::{Instance, Model};
use crate::python::patch::{List, Patch, own_lines};
use crate::python::rules::Context;
use crate::python::rules::lowlevel::arguments::constructor_argument;
use crate::python::rules::lowlevel::first_name;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};

/// As the options and the server name them.
pub const FIELDS: [(&str, &str); 5] = [
    ("server_name", "name"),
    ("server_version", "version"),
    ("instructions", "instructions"),
    ("website_url", "website_url"),
    ("icons", "icons"),
];

pub struct Options<'a> {
    call: Node<'a>,
    /// An expression for the server that can be used beside the call.
    server: Option<Node<'a>>,
    constructor: Option<Node<'a>>,
    differences: Vec<Difference<'a>>,
}

struct Difference<'a> {
    field: &'static str,
    attribute: &'static str,
    /// What the options say.
    told: Option<Node<'a>>,
}

impl<'a> Options<'a> {
    pub fn new(model: &Model<'a>, call: Node<'a>, server: Option<Node<'a>>, servers: &[Instance<'a>]) -> Self {
        let origin = if let [only] = servers { only.origin } else { None };
        let constructor = origin
            .filter(|&origin| model.constructed(origin) == Some(Type::Server) && !origin.has_unpacked_arguments());
        let is_given = |value: &Node| !value.is(Kind::None);
        let mut differences = Vec::new();
        for (field, attribute) in FIELDS {
            let told = call.keyword(field).and_then(Node::value).filter(is_given);
            let own = constructor.and_then(|constructor| constructor_argument(constructor, attribute)).filter(is_given);
            let is_same = match (told, own) {
                (Some(told), _) if told.name() == attribute && is_of_server(model, told) => true,
                (Some(told), Some(own)) if is_same_value(model, told, own) => true,
                (None, _) if call.has_unpacked_arguments() => false,
                (None, None) => true,
                _ => is_assigned(model, call, attribute, told.map_or("None", Node::text)),
            };
            differences.extend((!is_same).then_some(Difference { field, attribute, told }));
        }
        Self { call, server, constructor, differences }
    }

    pub fn first_difference(&self) -> Option<(&'static str, Node<'a>)> {
        self.differences.first().map(|difference| (difference.field, difference.told.unwrap_or(self.call)))
    }

    pub fn fix(&self, context: &Context<'a, '_>) -> Option<Fix> {
        if self.call.has_unpacked_arguments() {
            return None;
        }
        self.give_to_constructor(context.patch()).or_else(|| self.assign_to_server(context.patch()))
    }

    fn give_to_constructor(&self, mut patch: Patch<'a, '_>) -> Option<Fix> {
        let constructor = self.constructor?;
        let mut list = List::of(constructor);
        for difference in &self.differences {
            let told = difference.told.filter(|&told| means_the_same_at(told, constructor))?;
            if constructor_argument(constructor, difference.attribute).is_some() {
                return None;
            }
            list.push(format!("{}={}", difference.attribute, told.text()));
            self.read_from_server(&mut patch, difference);
        }
        patch.add(list.edit());
        Some(patch.safe())
    }

    fn assign_to_server(&self, mut patch: Patch<'a, '_>) -> Option<Fix> {
        let (server, statement) = (self.server?, self.call.statement());
        let is_simple = matches!(statement.kind(), Kind::Assign | Kind::ExpressionStatement | Kind::Return);
        let start = own_lines(statement).filter(|_| is_simple && statement.scope() == self.call.scope())?.start;
        let mut lines = String::new();
        for difference in &self.differences {
            let value = difference.told.map_or("None", Node::text);
            let value = if value.contains('\n') { format!("({value})") } else { value.to_owned() };
            lines += &format!("{}{}.{} = {value}\n", statement.indentation(), server.text(), difference.attribute);
            self.read_from_server(&mut patch, difference);
        }
        patch.add(statement.file.source.at(start..start).replace(lines));
        Some(patch.safe())
    }

    /// So that a value is still written only once. A name can stay.
    fn read_from_server(&self, patch: &mut Patch<'a, '_>, difference: &Difference<'a>) {
        if let Some((told, server)) = difference.told.filter(|&told| first_name(told).is_none()).zip(self.server) {
            patch.replace(told, format!("{}.{}", server.text(), difference.attribute));
        }
    }
}

/// Does the function that holds `place` give this value to that attribute of a server?
pub fn is_assigned<'a>(model: &Model<'a>, place: Node<'a>, attribute: &str, value: &str) -> bool {
    let mut stores = place.owner().named_within(attribute).filter(|mention| mention.is_stored());
    stores.any(|store| store.assigned().is_some_and(|assigned| assigned.text() == value) && is_of_server(model, store))
}

fn is_of_server<'a>(model: &Model<'a>, attribute: Node<'a>) -> bool {
    attribute
        .object()
        .is_some_and(|object| model.has_type(object, Type::Server) || model.has_type(object, Type::MCPServer))
}

fn is_same_value<'a>(model: &Model<'a>, one: Node<'a>, other: Node<'a>) -> bool {
    let content = |node| model.constant(node).and_then(Node::string);
    let is_same_variable = || {
        let definitions = |name: Node<'a>| Some(model.definitions(first_name(name)?)).filter(|found| found.len() == 1);
        let is_same_attribute = model.definitions(one).len() == 1 && model.definitions(one) == model.definitions(other);
        one.text() == other.text()
            && (is_same_attribute || definitions(one).is_some_and(|ours| Some(ours) == definitions(other)))
    };
    content(one).is_some_and(|text| content(other) == Some(text)) || is_same_variable()
}

/// Is this a string, or a name that has its one value by the time the constructor is called?
fn means_the_same_at(expression: Node, constructor: Node) -> bool {
    let is_settled = |name: Node| {
        let scope = name.home();
        let is_early = |binding: Node| {
            binding.end() < constructor.start()
                && (binding.is(Kind::Parameter) || Some(binding.statement().parent()) == scope)
        };
        scope.is_some()
            && scope == constructor.scope_of(name.name())
            && name.variable().count() == 1
            && name.variable().all(is_early)
    };
    expression.string().is_some_and(|text| !text.contains('\n')) || expression.is(Kind::Name) && is_settled(expression)
}
