//! The expressions that give a setting its value.

use super::super::effects;
use super::table::Setting;
use crate::python::model::Model;
use crate::python::patch::reindented;
use crate::python::syntax::{Kind, Node};

/// Is this made of constants and of variables that are set once, and that are the same ones at `site`?
pub fn means_the_same<'a>(model: &Model<'a>, value: Node<'a>, site: Node<'a>) -> bool {
    let is_in_same_function = value.owner() == site.owner() && value.function().is_some();
    let is_assigned_somewhere = |attribute: Node<'a>| {
        model.named(attribute.name()).any(|other| other.is_stored() && other.text() == attribute.text())
    };
    value.descendants().all(|node| match node.kind() {
        Kind::Name => is_same_variable(node, site) && is_settled(node, value),
        Kind::Attribute => is_in_same_function && !is_assigned_somewhere(node),
        Kind::Call if effects::is_security_settings(model, node) => true,
        Kind::Call => is_in_same_function && effects::is_plain_call(model, node),
        Kind::String => !node.text().contains('\n'),
        kind => kind.is_constant() || matches!(kind, Kind::List | Kind::Keyword | Kind::Binary | Kind::Unary),
    })
}

fn is_same_variable<'a>(name: Node<'a>, site: Node<'a>) -> bool {
    name.file.path() == site.file.path() && name.home() == site.scope_of(name.name())
}

/// Does this variable keep, from then on, what it holds when `value` is evaluated?
fn is_settled<'a>(name: Node<'a>, value: Node<'a>) -> bool {
    let is_bound_once = name.variable().count() == 1;
    name.variable().all(|binding| if binding.owner() == value.owner() { binding < value } else { is_bound_once })
}

/// May this value be text where the setting is not? The 1.x constructor converted that.
pub fn needs_conversion<'a>(model: &Model<'a>, setting: &Setting, value: Node<'a>) -> bool {
    if setting.annotation == "int" { !is_integer(model, value) } else { !setting.is_text() && is_text(model, value) }
}

/// The value as the constructor converted it. `None` if that cannot be written simply.
pub fn coerced<'a>(model: &Model<'a>, setting: &Setting, value: Node<'a>) -> Option<String> {
    if !needs_conversion(model, setting, value) {
        return Some(reindented(value));
    }
    (setting.annotation == "int").then(|| format!("int({})", reindented(value)))
}

fn is_text<'a>(model: &Model<'a>, value: Node<'a>) -> bool {
    let source = model.sole_value(value).unwrap_or(value);
    let indexed = source.only(Kind::Subscript).and_then(Node::object);
    matches!(source.kind(), Kind::String | Kind::FString)
        || model.is_call_of(source, &["os.environ.get", "os.getenv"])
        || indexed.is_some_and(|object| model.paths(object).any(|path| path == "os.environ"))
}

fn is_integer<'a>(model: &Model<'a>, value: Node<'a>) -> bool {
    let source = model.sole_value(value).unwrap_or(value);
    let annotations = model.definitions(value).into_iter();
    let annotations = annotations.filter_map(|binding| binding.annotation().or(binding.parent().annotation()));
    let option_types =
        model.option_declarations(source).into_iter().filter_map(|option| option.keyword("type")?.value());
    let result_types = model.run_by(source).into_iter().filter_map(Node::annotation);
    source.descendants().all(|part| matches!(part.kind(), Kind::Number | Kind::Binary))
        || model.is_call_of(source, &["builtins.int"])
        || annotations.chain(option_types).chain(result_types).any(|of| of.name() == "int")
}
