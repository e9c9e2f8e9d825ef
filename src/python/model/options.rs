//! Values that come from the command line, and the choices to which a value is limited.

use super::Model;
use crate::python::syntax::{Kind, Node, Role};

impl<'a> Model<'a> {
    /// Is this an attribute of what `argparse` gives? To a type checker, it may be anything.
    pub fn is_parsed_option(&self, value: Node<'a>) -> bool {
        let holders = value.only(Kind::Attribute).and_then(Node::object).map(|object| self.types(object));
        holders.unwrap_or_default().iter().any(|holder| holder.of.name().starts_with("argparse."))
    }

    /// The calls of argparse's `add_argument` or of click's `option` that declare the option whose value this is.
    pub fn option_declarations(&self, value: Node<'a>) -> Vec<Node<'a>> {
        let declarations: Vec<_> = match self.definitions(value)[..] {
            [binding] if binding.is(Kind::Parameter) => {
                binding.scope().decorators().filter(|decorator| decorator.callee_name() == "option").collect()
            }
            _ if self.is_parsed_option(value) && !self.named(value.name()).any(is_stored_attribute) => {
                self.named("add_argument").filter_map(Node::call).collect()
            }
            _ => Vec::new(),
        };
        let declares_it = |declaration: &Node<'a>| {
            let mut names = declaration.arguments().chain(declaration.keyword("dest").and_then(Node::value));
            names.any(|name| name.string().is_some_and(|name| name.trim_matches('-').replace('-', "_") == value.name()))
        };
        declarations.into_iter().filter(declares_it).collect()
    }

    /// Every string that this expression can be, if the code limits it to a few.
    pub fn string_choices(&self, value: Node<'a>) -> Option<Vec<&'a str>> {
        let source = self.sole_value(value).unwrap_or(value);
        let constants = match source.kind() {
            Kind::Conditional => source.children().filter(|part| part.role() != Role::Test).collect(),
            _ => self.promised_literals(value).or_else(|| self.option_choices(source)).unwrap_or_else(|| vec![source]),
        };
        constants.into_iter().map(|constant| self.constant(constant)?.string()).collect()
    }

    /// The members of the `Literal[...]` with which a variable or parameter is annotated.
    pub fn promised_literals(&self, value: Node<'a>) -> Option<Vec<Node<'a>>> {
        let [binding] = self.definitions(value)[..] else { return None };
        let annotation = binding.only(Kind::Parameter).or(binding.assignment())?.annotation()?;
        let annotation = self.sole_value(annotation).unwrap_or(annotation);
        let members =
            annotation.child(Role::Key).filter(|_| annotation.object().is_some_and(|of| of.name() == "Literal"))?;
        Some(if members.is(Kind::Tuple) { members.children().collect() } else { vec![members] })
    }

    /// An option's choices and its default, which argparse does not hold to them.
    fn option_choices(&self, value: Node<'a>) -> Option<Vec<Node<'a>>> {
        let [declaration] = self.option_declarations(value)[..] else { return None };
        let given = |name| declaration.keyword(name).and_then(Node::value);
        let of_click = given("type").filter(|of| of.callee_name() == "Choice").and_then(|of| of.positional(0));
        let choices = given("choices").or(of_click).filter(|list| matches!(list.kind(), Kind::List | Kind::Tuple))?;
        Some(choices.children().chain(given("default")).collect())
    }
}

fn is_stored_attribute(node: Node) -> bool {
    node.is(Kind::Attribute) && node.is_stored() && node.object().is_some_and(|object| object.name() != "self")
}
