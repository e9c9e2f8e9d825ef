//! The functions that a server calls to answer a request.

use super::{Instance, Model};
use crate::python::sdk::Type;
use crate::python::syntax::Node;

#[derive(Clone, Copy, Debug)]
pub struct Handler<'a> {
    pub kind: HandlerKind<'a>,
    pub function: Node<'a>,
    /// The call that names the server: `mcp.tool(...)`, `mcp.add_tool(...)`, or a 2.x low-level constructor.
    pub registration: Node<'a>,
    /// Where the function is given: its decorator, or the argument of a call.
    pub site: Node<'a>,
    /// Of `MCPServer`, `Server` or `fastmcp.FastMCP`.
    pub server: Instance<'a>,
    /// Registered through the support module's `on_event_loop`.
    pub is_kept_on_loop: bool,
    /// The site's function is not known, and this is one that it could be.
    pub is_guessed: bool,
}

#[derive(Default)]
pub(super) struct Registered<'a> {
    pub(super) known: Vec<Handler<'a>>,
    /// Sites whose function is not known; each stands in for its own function.
    pub(super) unknown: Vec<Handler<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HandlerKind<'a> {
    Tool,
    Resource,
    Prompt,
    Completion,
    /// By the name of the 1.x decorator, such as `call_tool`.
    LowLevel(&'a str),
}

impl HandlerKind<'_> {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Tool | Self::LowLevel("call_tool") => "tool",
            Self::Resource => "resource",
            Self::Prompt => "prompt",
            Self::Completion | Self::LowLevel(_) => "handler",
        }
    }
}

impl<'a> Model<'a> {
    pub fn handlers(&self) -> &[Handler<'a>] {
        &self.registered().known
    }

    /// The handlers of one class of servers, and if wanted the functions that they may find at run time.
    pub fn handlers_on(&self, server: Type, with_guesses: bool) -> Vec<Handler<'a>> {
        let guessed = if with_guesses { self.guessed_handlers() } else { Vec::new() };
        self.handlers().iter().copied().chain(guessed).filter(|handler| handler.server.of == server).collect()
    }

    /// The registrations whose function is not known. Each one's site stands in for its function.
    pub fn unknown_handlers(&self) -> &[Handler<'a>] {
        &self.registered().unknown
    }

    /// The handlers that one function is.
    pub fn handlers_of(&self, function: Node<'a>) -> &[Handler<'a>] {
        let all = self.handlers();
        let start = all.partition_point(|handler| handler.function < function);
        let end = all.partition_point(|handler| handler.function <= function);
        &all[start..end]
    }

    pub(super) fn registered(&self) -> &Registered<'a> {
        self.handlers.get_or_init(|| self.find_registered())
    }
}
