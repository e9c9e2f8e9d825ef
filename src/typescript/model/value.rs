//! What an expression may be.

use crate::typescript::sdk;
use crate::typescript::syntax::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value<'a> {
    Function(Node<'a>),
    Class(Node<'a>),
    Instance(Node<'a>),
    Object(Node<'a>),
    /// An array or a set, by the place that makes it.
    Array(Node<'a>),
    Map(Node<'a>),
    /// A file of the project, by its program.
    Module(Node<'a>),
    Text,
    /// A module from outside the project.
    Package(&'a str),
    /// A name that such a module exports.
    Export(&'a str, &'a str),
    /// Anything else that came out of that module.
    Foreign(&'a str),
    /// An object of the SDK, with the `new` that makes it, unless it is known only by its type.
    Sdk(Sdk, Option<Node<'a>>),
    /// A zod schema, a method that makes one from another, and the `shape` of one.
    Schema,
    SchemaMethod,
    Shape,
}

/// The SDK's types, which have one name here for both generations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sdk {
    McpServer,
    /// The low-level server.
    Server,
    Client,
    /// What a handler gets beside its arguments.
    Context,
    /// `ctx.mcpReq`
    McpRequest,
    /// `ctx.http`, its `req`, and the `headers` of that.
    Http,
    HttpRequest,
    Headers,
    StdioTransport,
    NodeTransport,
    WebTransport,
    SseTransport,
    MemoryTransport,
}

impl Sdk {
    pub(super) fn of_export(module: &str, name: &str) -> Option<Self> {
        Some(match sdk::current_name(module, name)? {
            "McpServer" => Self::McpServer,
            "Server" => Self::Server,
            "Client" => Self::Client,
            "ServerContext" | "ClientContext" => Self::Context,
            "StdioServerTransport" => Self::StdioTransport,
            "NodeStreamableHTTPServerTransport" => Self::NodeTransport,
            "WebStandardStreamableHTTPServerTransport" => Self::WebTransport,
            "SSEServerTransport" => Self::SseTransport,
            "InMemoryTransport" => Self::MemoryTransport,
            _ => return None,
        })
    }

    fn member(self, name: &str) -> Option<Self> {
        Some(match (self, name) {
            (Self::McpServer, "server") => Self::Server,
            (Self::Context, "mcpReq") => Self::McpRequest,
            (Self::Context, "http") => Self::Http,
            (Self::Http, "req") | (Self::Context, "requestInfo") => Self::HttpRequest,
            (Self::HttpRequest, "headers") => Self::Headers,
            _ => return None,
        })
    }
}

impl<'a> Value<'a> {
    /// The node under which the value's properties are kept, if it is the project's own.
    pub fn holder(self) -> Option<Node<'a>> {
        match self {
            Self::Function(node)
            | Self::Class(node)
            | Self::Instance(node)
            | Self::Object(node)
            | Self::Array(node)
            | Self::Map(node)
            | Self::Module(node) => Some(node),
            _ => None,
        }
    }

    /// The module that the value came out of, if that is outside the project.
    pub fn package(self) -> Option<&'a str> {
        match self {
            Self::Package(module) | Self::Export(module, _) | Self::Foreign(module) => Some(module),
            _ => None,
        }
    }

    pub fn is_zod(self) -> bool {
        matches!(self, Self::Schema | Self::SchemaMethod | Self::Shape) || self.package().is_some_and(is_zod_module)
    }

    pub fn is_server(self) -> bool {
        matches!(self, Self::Sdk(Sdk::McpServer | Sdk::Server, _))
    }

    /// A value of the type that a package exports under this name.
    pub(super) fn of_type(module: &str, name: &str) -> Option<Self> {
        match name {
            "ZodRawShape" | "ZodRawShapeCompat" => Some(Self::Shape),
            "ZodType" | "ZodTypeAny" | "ZodSchema" | "ZodObject" | "AnyZodObject" => Some(Self::Schema),
            _ => Sdk::of_export(module, name).map(|kind| Self::Sdk(kind, None)),
        }
    }

    /// A member of a value that is not the project's own.
    pub(super) fn member(self, name: &'a str) -> Option<Self> {
        match self {
            Self::Package(module) if name == "default" || (name == "z" && is_zod_module(module)) => Some(self),
            Self::Package(module) => Some(Self::Export(module, name)),
            Self::Export(module, _) if is_zod_module(module) => Some(Self::Export(module, name)),
            Self::Export(module, _) | Self::Foreign(module) => Some(Self::Foreign(module)),
            Self::Sdk(kind, made_at) => Some(Self::Sdk(kind.member(name)?, made_at)),
            Self::Schema if name == "shape" => Some(Self::Shape),
            Self::Schema if name.to_lowercase().contains("parse") => None,
            Self::Schema => Some(Self::SchemaMethod),
            Self::Shape => Some(Self::Schema),
            _ => None,
        }
    }

    /// What a call of a value that is not the project's own gives.
    pub(super) fn result(self, call: Node<'a>) -> Option<Self> {
        match self {
            Self::SchemaMethod => Some(Self::Schema),
            Self::Export(_, "toJSONSchema") => None,
            Self::Export(module, _) if is_zod_module(module) => Some(Self::Schema),
            Self::Export(module, "completable") if sdk::is_sdk(module) => Some(Self::Schema),
            Self::Export(module, name) => {
                Some(Sdk::of_export(module, name).map_or(Self::Foreign(module), |kind| Self::Sdk(kind, Some(call))))
            }
            _ => self.package().map(Self::Foreign),
        }
    }
}

pub fn is_zod_module(module: &str) -> bool {
    module == "zod" || module.starts_with("zod/")
}
