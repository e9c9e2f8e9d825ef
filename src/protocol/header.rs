//! The HTTP headers of the protocol. Their names ignore case.

pub const VERSION: &str = "MCP-Protocol-Version";
pub const METHOD: &str = "Mcp-Method";
pub const NAME: &str = "Mcp-Name";
pub const PARAMETER_PREFIX: &str = "Mcp-Param-";
/// Only older clients send it.
pub const SESSION: &str = "Mcp-Session-Id";
/// Only older clients send it.
pub const LAST_EVENT: &str = "Last-Event-ID";

/// What a CORS or forwarding list must let through.
pub const REQUIRED: [&str; 3] = [VERSION, METHOD, NAME];

pub fn is_of_mcp(name: &str) -> bool {
    name.to_ascii_lowercase().starts_with("mcp-")
}

/// The required headers that a list of names does not let through.
pub fn missing_from(names: &[impl AsRef<str>]) -> Vec<&'static str> {
    let is_listed = |header: &str| names.iter().any(|name| name.as_ref().eq_ignore_ascii_case(header));
    if is_listed("*") {
        return Vec::new();
    }
    REQUIRED.into_iter().filter(|header| !is_listed(header)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_without_regard_to_case() {
        assert_eq!(missing_from(&["mcp-session-id", "MCP-PROTOCOL-VERSION"]), [METHOD, NAME]);
        assert!(missing_from(&["content-type", "*"]).is_empty());
    }
}
