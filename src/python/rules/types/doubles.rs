//! Where tests give a mock, a stub or a namespace an attribute of a protocol model.

use crate::finding::Location;
use crate::python::model::{Access, Model, Value};
use crate::python::syntax::{Kind, Node, Role};

/// A place that names an attribute of a test double.
pub struct Mention<'a> {
    pub location: Location,
    /// The calls and classes that make the double.
    pub makers: Vec<Node<'a>>,
}

/// The keywords, class attributes and strings by which doubles get an attribute of this name.
pub fn definitions<'a>(model: &Model<'a>, name: &'a str) -> Vec<Mention<'a>> {
    let is_declared = |node: &Node<'a>| model.is_test(*node) && !node.is(Kind::Attribute) && model.is_definition(*node);
    let declared = model.named(name).filter(is_declared).map(|node| {
        let maker = if node.is(Kind::Keyword) { node.parent() } else { node.scope() };
        Mention { location: node.name_location(), makers: vec![maker] }
    });
    let test_files = model.files.iter().filter(|file| model.is_test(file.root()) && file.text().contains(name));
    let strings = test_files.flat_map(|file| file.all(Kind::String));
    let spelled = strings.filter_map(|string| {
        let location = word_in(string, name)?;
        Some(Mention { location, makers: vec![call_that_takes_names(model, string)?] })
    });
    declared.chain(spelled).collect()
}

/// A use of an attribute of a double.
pub fn mention<'a>(model: &Model<'a>, access: Access<'a>) -> Mention<'a> {
    Mention { location: access.name_location(), makers: makers(model, access.object) }
}

/// The calls and classes that make what an expression may be.
pub fn makers<'a>(model: &Model<'a>, object: Node<'a>) -> Vec<Node<'a>> {
    let makers_of = |value: &Value<'a>| match *value {
        Value::Object { class, origin } => [Some(class), origin],
        Value::Member(instance, _) => [instance.origin, None],
        other => [other.origin(), None],
    };
    model.values(object).iter().flat_map(makers_of).flatten().collect()
}

/// Where a string has this name, alone or in a list such as `"content isError"`.
fn word_in(string: Node, name: &str) -> Option<Location> {
    let text = string.string().filter(|text| text.split([' ', ',']).any(|word| word == name))?;
    let start = string.name_location().range.start + text.find(name)?;
    Some(string.file.source.at(start..start + name.len()))
}

/// `Mock(spec=["isError"])`, `Mock(**{"isError": True})`, `type("Result", (), {"isError": True})` or a `namedtuple`.
fn call_that_takes_names<'a>(model: &Model<'a>, string: Node<'a>) -> Option<Node<'a>> {
    let is_listed = matches!(string.parent().kind(), Kind::List | Kind::Tuple) || string.role() == Role::Key;
    let given = if is_listed { string.parent() } else { string };
    let keyword = given.parent().only(Kind::Keyword);
    let call = keyword.unwrap_or(given).parent_as(Role::Argument)?;
    let takes_names = match keyword.map(Node::name) {
        Some("spec" | "spec_set" | "") => model.values(call).iter().any(|&value| model.is_double(value)),
        Some(_) => false,
        None => model.is_call_of(call, &["builtins.type", "collections.namedtuple"]),
    };
    takes_names.then_some(call)
}
