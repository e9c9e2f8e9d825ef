//! Code that chooses between the two generations of the SDK at run time.

use super::Model;
use crate::python::renames::{self, Generation};
use crate::python::sdk;
use crate::python::syntax::{Kind, Node, Role};

impl<'a> Model<'a> {
    /// Which generation alone has what this alias imports.
    pub fn generation_of_import(&self, alias: Node<'a>) -> Option<Generation> {
        renames::generation(&self.import_path(alias)?)
    }

    /// The dotted path that an alias imports from outside the project, as it is written.
    pub fn import_path(&self, alias: Node<'a>) -> Option<String> {
        let import = alias.parent();
        if import.is(Kind::Import) {
            return self.module_named(alias, alias.name()).path().map(str::to_owned);
        }
        Some([self.imported_module(import)?.path()?, alias.name()].join("."))
    }

    /// The `try` and `if` statements that import from one generation in one branch, and not in another that
    /// imports from the SDK too.
    pub fn version_switches(&self) -> Vec<Node<'a>> {
        let old_imports = self.all(Kind::Alias).filter(|&alias| self.generation_of_import(alias).is_some());
        let mut switches: Vec<_> = old_imports.filter_map(|alias| self.switch_around(alias)).collect();
        switches.dedup();
        switches
    }

    fn switch_around(&self, alias: Node<'a>) -> Option<Node<'a>> {
        let generation = self.generation_of_import(alias);
        let is_other = |other: Node<'a>| {
            let is_sdk = self.import_path(other).is_some_and(|path| sdk::is_sdk_path(&path));
            let is_counterpart = other.local_name() == alias.local_name();
            self.generation_of_import(other).map_or(is_sdk && is_counterpart, |other| Some(other) != generation)
        };
        alias.local_ancestors().filter(|node| matches!(node.kind(), Kind::Try | Kind::If)).find(|&switch| {
            let mut others = switch.descendants().filter(|node| node.is(Kind::Alias));
            others.any(|other| branch_of(switch, other) != branch_of(switch, alias) && is_other(other))
        })
    }

    /// The code that runs only on the generation that it is written for: the switches, and whatever tests a name that
    /// they set, the SDK's version, or the presence of an attribute.
    pub fn version_dependent(&self, switches: &[Node<'a>]) -> Vec<Node<'a>> {
        let is_flag = |node: Node<'a>| {
            let is_set_by_switch = |binding: &Node<'a>| switches.iter().any(|switch| switch.contains(*binding));
            let is_derived =
                |binding: &Node<'a>| binding.assigned().is_some_and(|value| value.descendants().any(is_probe));
            let definitions = if node.kind().is_expression() { self.definitions(node) } else { Vec::new() };
            is_probe(node)
                || definitions
                    .iter()
                    .any(|binding| !binding.is(Kind::Alias) && is_set_by_switch(binding) || is_derived(binding))
        };
        let choices = self.all(Kind::If).chain(self.all(Kind::Conditional));
        let tested =
            choices.filter(|choice| choice.child(Role::Test).is_some_and(|test| test.descendants().any(is_flag)));
        // A branch that leaves makes the rest of its block the other branch.
        let with_rest = |choice: Node<'a>| {
            let leaves = choice.body().last().is_some_and(|last| matches!(last.kind(), Kind::Return | Kind::Raise));
            std::iter::successors(Some(choice), move |node| node.next_sibling().filter(|_| leaves))
        };
        let attempts = self.all(Kind::Try).filter(|&attempt| catches(attempt, &["AttributeError", "TypeError"]));
        switches.iter().copied().chain(tested.flat_map(with_rest)).chain(attempts).collect()
    }

    /// Is this in a `try` that catches a failed import?
    pub fn is_import_guarded(&self, node: Node<'a>) -> bool {
        let mut attempts = node.local_ancestors().filter_map(|node| node.parent_as(Role::Body)?.only(Kind::Try));
        attempts
            .any(|attempt| catches(attempt, &["", "ImportError", "ModuleNotFoundError", "Exception", "BaseException"]))
    }
}

/// Does a `try` name one of these exceptions? The empty name is a bare `except`.
fn catches(attempt: Node, names: &[&str]) -> bool {
    attempt.children().filter(|part| part.is(Kind::Except)).any(|handler| match handler.child(Role::Caught) {
        Some(caught) => caught.descendants().any(|name| !name.name().is_empty() && names.contains(&name.name())),
        None => names.contains(&""),
    })
}

/// Does this ask what the installed SDK is like?
fn is_probe(node: Node) -> bool {
    let names_sdk = node.positional(0).and_then(Node::string).is_some_and(sdk::is_sdk_path);
    let is_in_both = node.positional(1).and_then(Node::string).is_some_and(sdk::is_member_in_both_generations);
    node.callee_name() == "signature"
        || node.callee_name() == "hasattr" && !is_in_both
        || names_sdk && ["version", "find_spec"].contains(&node.callee_name())
}

/// The `except` or `else` clause of a statement that holds a node, or else the statement.
fn branch_of<'a>(switch: Node<'a>, node: Node<'a>) -> Node<'a> {
    let child = node.ancestors().find(|node| node.parent() == switch);
    child.filter(|child| matches!(child.kind(), Kind::Except | Kind::Branch)).unwrap_or(switch)
}
