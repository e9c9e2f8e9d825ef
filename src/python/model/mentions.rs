//! Where each name is mentioned in the project, and what the project defines under it.
//!
//! Most attributes, such as `append`, have a name that the project never defines. Knowing that saves working out the
//! object before the dot.

use rustc_hash::FxHashMap;

use super::Model;
use crate::python::syntax::{Kind, Node};

pub type Mentions<'a> = FxHashMap<&'a str, Name<'a>>;

#[derive(Default)]
pub struct Name<'a> {
    nodes: Vec<Node<'a>>,
    /// An attribute, a variable of a class or a module, an import or a class: what may hold anything.
    is_data: bool,
    is_function: bool,
    is_property: bool,
}

impl<'a> Name<'a> {
    fn add(&mut self, node: Node<'a>) {
        self.nodes.push(node);
        match node.kind() {
            Kind::Attribute => self.is_data |= node.is_stored(),
            Kind::Name if node.is_stored() && !self.is_data => self.is_data = !node.is_local(),
            Kind::Alias | Kind::Class => self.is_data = true,
            Kind::Function => {
                self.is_function = true;
                self.is_property |= node.is_property();
            }
            _ => {}
        }
    }
}

impl<'a> Model<'a> {
    /// Every node in the project whose `name()` is this. The quick way to find what a rule is about.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Node<'a>> {
        self.mentions().get(name).into_iter().flat_map(|name| &name.nodes).copied()
    }

    /// May an attribute of this name give something that the project put there?
    pub(super) fn may_hold_data(&self, name: &str) -> bool {
        self.mentions().get(name).is_some_and(|name| name.is_data || name.is_property)
    }

    pub(super) fn has_property(&self, name: &str) -> bool {
        self.mentions().get(name).is_some_and(|name| name.is_property)
    }

    /// False for an attribute that cannot give a function, a class or an object of the project.
    pub fn may_be_own(&self, expression: Node<'a>) -> bool {
        let is_defined = |name: &Name| name.is_data || name.is_function;
        !expression.is(Kind::Attribute) || self.mentions().get(expression.name()).is_some_and(is_defined)
    }

    fn mentions(&self) -> &Mentions<'a> {
        self.mentions.get_or_init(|| {
            let mut mentions = Mentions::default();
            mentions.reserve(self.files.iter().map(|file| file.names().len()).sum::<usize>() / 2);
            for (written, nodes) in self.files.iter().flat_map(|file| file.names()) {
                let name = mentions.entry(written).or_default();
                name.nodes.reserve(nodes.len());
                nodes.for_each(|node| name.add(node));
            }
            for local in self.all(Kind::Alias).filter_map(Node::alias_name) {
                mentions.entry(local).or_default().is_data = true;
            }
            mentions
        })
    }
}
