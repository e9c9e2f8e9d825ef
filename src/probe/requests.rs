//! The shape of a correct request in each era.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::exchange::Request;
use crate::protocol::method::{INITIALIZE, named_parameter};
use crate::protocol::{LATEST_LEGACY_VERSION, VERSION, header, meta};

pub const NO_SUCH_VERSION: &str = "2999-01-01";
/// No server has a resource, a host or an origin of this name.
pub const NOWHERE: &str = "mcp-migrate.invalid";

/// Without its `id`, which the connection gives it.
pub fn message(method: &str, params: Value) -> Request {
    Request::post(json!({"jsonrpc": "2.0", "id": null, "method": method, "params": params}))
}

pub fn notification(method: &str, params: Value) -> Request {
    Request::post(json!({"jsonrpc": "2.0", "method": method, "params": params}))
}

pub fn modern(method: &str, mut params: Value) -> Request {
    let name = named_parameter(method).and_then(|parameter| params[parameter].as_str()).map(header_value);
    params["_meta"] =
        json!({meta::VERSION: VERSION, meta::CAPABILITIES: capabilities(), meta::CLIENT_INFO: client_info()});
    let request = message(method, params).with_header(header::VERSION, VERSION).with_header(header::METHOD, method);
    match name {
        Some(name) => request.with_header(header::NAME, &name),
        None => request,
    }
}

pub fn initialize() -> Request {
    let params =
        json!({"protocolVersion": LATEST_LEGACY_VERSION, "capabilities": capabilities(), "clientInfo": client_info()});
    message(INITIALIZE, params)
}

fn capabilities() -> Value {
    json!({"elicitation": {"form": {}, "url": {}}, "sampling": {}, "roots": {}})
}

fn client_info() -> Value {
    json!({"name": "mcp-migrate", "version": env!("CARGO_PKG_VERSION")})
}

/// The text itself where a header can carry it.
pub fn header_value(text: &str) -> String {
    let printable = text.bytes().all(|byte| (b' '..=b'~').contains(&byte)) && text.trim() == text;
    if printable && !is_encoded(text) { text.to_owned() } else { encoded_header_value(text) }
}

pub fn is_encoded(value: &str) -> bool {
    value.starts_with("=?base64?") && value.ends_with("?=")
}

pub fn encoded_header_value(text: &str) -> String {
    format!("=?base64?{}?=", BASE64_STANDARD.encode(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_a_header_cannot_carry_is_encoded() {
        assert_eq!(header_value("a b"), "a b");
        assert_eq!(header_value("a\r\nb"), "=?base64?YQ0KYg==?=");
        for text in ["é", " a", "=?base64?YQ==?="] {
            assert_eq!(header_value(text), encoded_header_value(text));
        }
    }
}
