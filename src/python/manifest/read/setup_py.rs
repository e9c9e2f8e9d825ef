//! `setup.py`: the literals that reach `setup()`, directly or through variables.

use super::pip;
use crate::finding::Location;
use crate::python::manifest::list::{List, Manifests, Part, Role};
use crate::python::manifest::requirement::{Frozen, Requirement, normalized};
use crate::python::syntax::{self, File, Kind, Node};
use crate::source::lines::unquoted;
use crate::source::template::Template;

/// A string that is part of an argument's value.
pub struct Literal {
    pub location: Location,
    /// An element of a list, so that a comma can add another.
    pub is_element: bool,
    /// That of the dictionary entry which holds it.
    pub key: Option<String>,
}

pub fn read(file: &File, manifests: &mut Manifests) {
    for (name, role) in
        [("install_requires", Role::Runtime), ("extras_require", Role::Extra), ("tests_require", Role::Extra)]
    {
        for literals in argument(file, name) {
            let part = literals.first().and_then(|literal| literal.key.clone()).map(Part::Extra);
            manifests.lists.push(List { part, ..List::new(file.path(), role, literals.iter().flat_map(requirements)) });
        }
    }
    let strings = |name| argument(file, name).into_iter().flatten().filter_map(|literal| unquoted(&literal.location));
    for location in strings("python_requires") {
        manifests.add_python(location.clone(), location.text());
    }
    manifests.own_names.extend(strings("name").map(|name| normalized(name.text())));
}

fn requirements(Literal { location, is_element, .. }: &Literal) -> Vec<Requirement> {
    let text = location.text();
    if let Some(mut requirement) = Requirement::in_literal(location) {
        if !is_element {
            requirement.neighbour = Some(Template::insertion(requirement.location.range.end, "\\n", ""));
        }
        if requirement.specifier.contains('\\') {
            requirement.frozen = Some(Frozen::Computed);
        }
        return vec![requirement];
    }
    match ["\"\"\"", "'''"].iter().find_map(|quote| text.strip_prefix(quote)?.strip_suffix(quote)) {
        Some(_) => pip::requirements(&location.source, location.range.start + 3..location.range.end - 3),
        None => Vec::new(),
    }
}

/// The strings in an argument of `setup()`: one list, and one more for each value of a dictionary.
pub fn argument(file: &File, name: &str) -> Vec<Vec<Literal>> {
    let mut variables: Vec<_> = file.root().descendants().flat_map(values_of_variables).collect();
    let mut lists = vec![Vec::new()];
    let mut keys = vec![None];
    let given = file.root().descendants().filter_map(|node| value_of_argument(node, name));
    // Each value, with the index of the list that it adds to.
    let mut pending: Vec<(Node, usize)> = given.map(|value| (value, 0)).collect();
    while let Some((value, list)) = pending.pop() {
        if matches!(value.kind(), Kind::String | Kind::FString) {
            let is_element = matches!(value.parent().kind(), Kind::List | Kind::Tuple);
            lists[list].push(Literal { location: value.location(), is_element, key: keys[list].map(str::to_owned) });
        } else if value.is(Kind::Name) {
            // Each value is taken once, which also ends any cycle.
            let values = variables.extract_if(.., |(variable, _)| *variable == value.name());
            pending.extend(values.map(|(_, value)| (value, list)));
        } else if value.is(Kind::Dict) || is_call_of(value, &["dict"]) {
            let spread = value.children_as(syntax::Role::Spread).map(|entry| (None, entry));
            let entries = value.items().map(|(key, entry)| (key.string(), entry)).chain(spread);
            let keywords = value.keywords().filter_map(|keyword| Some((Some(keyword.name()), keyword.value()?)));
            for (key, entry) in entries.chain(keywords) {
                pending.push((entry, lists.len()));
                lists.push(Vec::new());
                keys.push(key.filter(|key| !key.is_empty()));
            }
        } else {
            pending.extend(parts(value).into_iter().rev().map(|part| (part, list)));
        }
    }
    lists.retain(|list| !list.is_empty());
    for list in &mut lists {
        list.sort_by_key(|literal| (!literal.is_element, literal.location.range.start));
    }
    lists
}

/// The expressions whose strings end up in this one.
fn parts(value: Node) -> Vec<Node> {
    match value.kind() {
        Kind::List | Kind::Tuple | Kind::Starred | Kind::Binary | Kind::Conditional => {
            value.children().filter(|part| part.role() != syntax::Role::Test).collect()
        }
        Kind::Call if value.callee_name().starts_with("split") => Vec::from_iter(value.receiver()),
        Kind::Call if is_call_of(value, &["list", "tuple", "set", "sorted"]) => {
            Vec::from_iter(value.arguments().next())
        }
        Kind::Call => Vec::from_iter(value.callee()),
        _ => Vec::new(),
    }
}

fn is_call_of(value: Node, builtins: &[&str]) -> bool {
    value.callee().is_some_and(|callee| callee.is(Kind::Name) && builtins.contains(&callee.name()))
}

/// A keyword argument, or a dictionary entry that may become one.
fn value_of_argument<'a>(node: Node<'a>, name: &str) -> Option<Node<'a>> {
    match node.kind() {
        Kind::Keyword if node.name() == name => node.value(),
        Kind::Dict => node.item(name),
        Kind::Subscript if node.child(syntax::Role::Key)?.string() == Some(name) => match node.assignment() {
            Some(assignment) => assignment.value(),
            None => added_by(node.attribute()?.call()?),
        },
        _ => None,
    }
}

/// What a node assigns or adds to a variable, and what a function ends by returning.
fn values_of_variables(node: Node<'_>) -> Vec<(&str, Node<'_>)> {
    let (targets, value) = match node.kind() {
        Kind::Assign | Kind::AugmentedAssign => (node.children_as(syntax::Role::Target).collect(), node.value()),
        Kind::Call => (Vec::from_iter(node.receiver()), added_by(node)),
        Kind::Function => (vec![node], node.body().last().and_then(|last| last.only(Kind::Return)?.value())),
        _ => return Vec::new(),
    };
    targets.into_iter().filter_map(|target| Some((variable_of(target)?, value?))).collect()
}

fn added_by(call: Node) -> Option<Node> {
    call.positional(0).filter(|_| matches!(call.callee_name(), "append" | "extend"))
}

/// `extras` for both `extras` and `extras["cli"]`.
fn variable_of(target: Node<'_>) -> Option<&str> {
    match target.kind() {
        Kind::Name | Kind::Function => Some(target.name()),
        Kind::Subscript => variable_of(target.object()?),
        _ => None,
    }
}
