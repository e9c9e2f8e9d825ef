//! Which class a server is built from.

use super::{Instance, Model, Value};
use crate::python::sdk::{self, Type};
use crate::python::syntax::{Kind, Node, Role};

impl<'a> Model<'a> {
    /// The calls that may have built a server. One of unknown origin may be any of its type.
    pub fn server_constructions(&self, server: Instance<'a>) -> Vec<Node<'a>> {
        server.origin.map_or_else(|| self.constructions(server.of), |origin| vec![origin])
    }

    /// The calls that give a library the SDK's class and arguments for it, as `partial(FastMCP, "notes")` does.
    pub fn deferred_constructions(&self, of: Type) -> Vec<Node<'a>> {
        let mentions = ["FastMCP", "MCPServer"].into_iter().flat_map(|name| self.named(name));
        let calls = mentions.filter_map(|mention| mention.parent_as(Role::Argument)?.only(Kind::Call));
        calls.filter(|&call| call.children().count() > 2 && self.class_handed_over(call, of).is_some()).collect()
    }

    fn class_handed_over(&self, call: Node<'a>, of: Type) -> Option<Node<'a>> {
        const INSPECTORS: [&str; 6] = ["builtins", "inspect", "mock", "pydantic", "typing", "unittest"];
        let class = call.positional(0).filter(|&first| self.names_sdk(first, of) && !first.is(Kind::Call))?;
        let may_build = |path: &str| !INSPECTORS.iter().any(|inspector| sdk::is_within(path, inspector));
        self.paths(call.callee()?).any(may_build).then_some(class)
    }

    /// The project's classes that a server may be an instance of, with their bases.
    pub fn server_subclasses(&self, server: Instance<'a>) -> Vec<Node<'a>> {
        let mut classes = Vec::new();
        for call in self.server_constructions(server) {
            let called = self.values_of(call.callee()).into_iter();
            classes.extend(called.filter_map(|value| if let Value::Class(class) = value { Some(class) } else { None }));
            if ["__init__", "super"].contains(&call.callee_name()) {
                classes.extend(call.ancestors().find_map(Node::class));
            }
        }
        // A library may derive a class and leave it to others to build one.
        let is_derived = |&class: &Node<'a>| {
            self.instances(Value::Object { class, origin: None }).iter().any(|base| base.of == server.of)
        };
        if server.origin.is_none() {
            classes.extend(self.all(Kind::Class).filter(is_derived));
        }
        classes.into_iter().flat_map(|class| self.own_lineage(class)).collect()
    }

    /// The expressions that name the SDK's class where a server is built from it, or a subclass derived.
    pub fn server_class_names(&self, server: Instance<'a>) -> Vec<Node<'a>> {
        let bases = self.server_subclasses(server).into_iter().flat_map(Node::arguments);
        let class_in = |call: Node<'a>| self.class_handed_over(call, server.of).or(call.callee());
        let callees = self.server_constructions(server).into_iter().filter_map(class_in);
        let unaliased = |name: Node<'a>| {
            let given = |&name: &Node<'a>| {
                let unparameterised = name.only(Kind::Subscript).and_then(Node::object);
                unparameterised.or_else(|| self.class_handed_over(name, server.of)).or_else(|| self.sole_value(name))
            };
            std::iter::successors(Some(name), given).take(20).filter(|&name| self.names_sdk(name, server.of)).last()
        };
        let mut names: Vec<_> = bases.chain(callees).filter_map(unaliased).collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}
