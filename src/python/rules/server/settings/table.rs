//! The settings that 1.x kept in the server, and 2.x takes when it serves.

use crate::python::model::Transport;
use crate::python::patch::quoted;
use crate::python::sdk::Type;
use crate::python::syntax::Node;

/// A class of servers whose constructor took these settings.
pub struct ServerClass {
    pub of: Type<'static>,
    pub settings: &'static [Setting],
}

pub static SDK_SERVER: ServerClass = ServerClass { of: Type::MCPServer, settings: &SETTINGS };

pub struct Setting {
    pub name: &'static str,
    /// The keyword under which a call that serves takes it.
    pub keyword: &'static str,
    /// Its type, in which `@{module.name}` is to be imported.
    pub annotation: &'static str,
    pub default: &'static str,
    /// `None` if both HTTP transports take it.
    pub only: Option<Transport>,
    /// A method that only builds the app refuses it.
    pub is_for_listening: bool,
    /// The 2.x minor version that added it.
    pub first_minor: u64,
}

pub const fn setting(
    name: &'static str,
    annotation: &'static str,
    default: &'static str,
    only: Option<Transport>,
) -> Setting {
    Setting { name, keyword: name, annotation, default, only, is_for_listening: false, first_minor: 0 }
}

const SSE: Option<Transport> = Some(Transport::Sse);
const STREAMABLE: Option<Transport> = Some(Transport::StreamableHttp);

pub static SETTINGS: [Setting; 13] = [
    setting("host", "str", "127.0.0.1", None),
    Setting { is_for_listening: true, ..setting("port", "int", "8000", None) },
    setting("sse_path", "str", "/sse", SSE),
    setting("message_path", "str", "/messages/", SSE),
    setting("streamable_http_path", "str", "/mcp", STREAMABLE),
    setting("stateless_http", "bool", "False", STREAMABLE),
    setting("json_response", "bool", "False", STREAMABLE),
    setting("event_store", "@{typing.Any}", "None", STREAMABLE),
    setting("retry_interval", "int | None", "None", STREAMABLE),
    Setting { first_minor: 2, ..setting("session_idle_timeout", "float | None", "1800", STREAMABLE) },
    Setting { first_minor: 2, ..setting("max_sessions", "int | None", "10_000", STREAMABLE) },
    Setting { first_minor: 1, ..setting("max_request_body_size", "int", "4 * 1024 * 1024", None) },
    setting("transport_security", "@{mcp.server.transport_security.TransportSecuritySettings} | None", "None", None),
];

impl ServerClass {
    pub fn has_setting(&self, name: &str) -> bool {
        self.settings.iter().any(|setting| setting.name == name)
    }
}

impl Setting {
    pub fn is_text(&self) -> bool {
        self.annotation == "str"
    }

    pub fn is_taken_by(&self, transport: Transport) -> bool {
        self.only.is_none_or(|only| only == transport)
    }

    /// The expression for its default, in the style of a file.
    pub fn default(&self, near: Node) -> String {
        if self.is_text() { quoted(near, self.default) } else { self.default.to_owned() }
    }
}

pub fn is_transport_setting(name: &str) -> bool {
    name == super::mount_path::NAME || SDK_SERVER.has_setting(name)
}
