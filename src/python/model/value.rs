//! What an expression may be.

use crate::python::modules::Place;
use crate::python::sdk::Type;
use crate::python::syntax::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    Module(Place<'a>),
    /// A module, class, function or constant from outside the project, by its dotted path: `asyncio.create_task`,
    /// `builtins.print`, `mcp.server.fastmcp.FastMCP`.
    External(&'a str),
    /// A function, method or lambda of the project.
    Function(Node<'a>),
    /// A method that was taken from an object, so that its first parameter is filled.
    Bound(Node<'a>),
    Class(Node<'a>),
    /// An instance of a class of the project. `origin` is the call that made it, where that is known.
    Object {
        class: Node<'a>,
        origin: Option<Node<'a>>,
    },
    /// What a call of something external gave, or what an annotation promises.
    Instance(Instance<'a>),
    /// An attribute of an external instance whose type is not known, such as a method.
    Member(Instance<'a>, &'a str),
    /// A constant, or a display or comprehension.
    Literal(Node<'a>),
    /// A collection whose elements, or whose values if it is a mapping, are this.
    Many(&'a Value<'a>),
    /// Key and value, as from `items()` and `enumerate()`; only the second is known.
    Pair(&'a Value<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instance<'a> {
    pub of: Type<'a>,
    /// The call that made it or, for a member of an SDK object, that made that object.
    pub origin: Option<Node<'a>>,
}

pub type Values<'a> = &'a [Value<'a>];

impl<'a> Value<'a> {
    pub fn instance(of: Type<'a>, origin: Option<Node<'a>>) -> Self {
        Self::Instance(Instance { of, origin })
    }

    pub fn path(self) -> Option<&'a str> {
        if let Self::External(path) = self { Some(path) } else { None }
    }

    pub fn function(self) -> Option<Node<'a>> {
        if let Self::Function(function) | Self::Bound(function) = self { Some(function) } else { None }
    }

    pub fn literal(self) -> Option<Node<'a>> {
        if let Self::Literal(literal) = self { Some(literal) } else { None }
    }

    /// The expression that made this object.
    pub fn origin(self) -> Option<Node<'a>> {
        match self {
            Self::Object { origin, .. } | Self::Instance(Instance { origin, .. }) => origin,
            Self::Literal(literal) => Some(literal),
            _ => None,
        }
    }
}
