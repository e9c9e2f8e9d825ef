//! What the project's classes put in place of the SDK's own members.

use super::Model;
use crate::python::syntax::{Kind, Node, Role};

impl<'a> Model<'a> {
    /// The methods of this name in the classes that derive from the SDK's class through `base`, which is one of
    /// `server_class_names`. None if the SDK's class is called there.
    pub fn overrides_of(&self, base: Node<'a>, name: &str) -> impl Iterator<Item = Node<'a>> {
        let written = base.parent_as(Role::Object).unwrap_or(base);
        let derived = written.parent_as(Role::Argument).and_then(|holder| holder.only(Kind::Class));
        let classes = derived.into_iter().flat_map(|class| self.subclasses(class).chain([class]));
        classes.filter_map(move |class| self.method(class, name))
    }
}
