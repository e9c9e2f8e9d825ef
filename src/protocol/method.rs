//! The methods of the protocol.

pub const DISCOVER: &str = "server/discover";
pub const LISTEN: &str = "subscriptions/listen";
pub const CALL_TOOL: &str = "tools/call";
pub const COMPLETE: &str = "completion/complete";
pub const GET_PROMPT: &str = "prompts/get";
pub const READ_RESOURCE: &str = "resources/read";

// Only older clients send these.
pub const INITIALIZE: &str = "initialize";
pub const INITIALIZED: &str = "notifications/initialized";
pub const PING: &str = "ping";
pub const SET_LEVEL: &str = "logging/setLevel";
pub const ROOTS_CHANGED: &str = "notifications/roots/list_changed";
pub const SUBSCRIBE: &str = "resources/subscribe";
pub const UNSUBSCRIBE: &str = "resources/unsubscribe";
pub const PROGRESS: &str = "notifications/progress";

// Questions to the client, which a server now returns and no longer sends.
pub const ELICIT: &str = "elicitation/create";
pub const SAMPLE: &str = "sampling/createMessage";
pub const LIST_ROOTS: &str = "roots/list";

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct List {
    pub method: &'static str,
    pub capability: &'static str,
    /// The result's field that holds the items.
    pub field: &'static str,
    /// The item's field that identifies it.
    pub key: &'static str,
    pub noun: &'static str,
}

pub const TOOLS: List = List { method: "tools/list", capability: "tools", field: "tools", key: "name", noun: "tool" };
pub const PROMPTS: List =
    List { method: "prompts/list", capability: "prompts", field: "prompts", key: "name", noun: "prompt" };
pub const RESOURCES: List =
    List { method: "resources/list", capability: "resources", field: "resources", key: "uri", noun: "resource" };
pub const TEMPLATES: List = List {
    method: "resources/templates/list",
    capability: "resources",
    field: "resourceTemplates",
    key: "uriTemplate",
    noun: "template",
};
pub const LISTS: [List; 4] = [TOOLS, PROMPTS, RESOURCES, TEMPLATES];

pub fn is_list(method: &str) -> bool {
    LISTS.iter().any(|list| list.method == method)
}

/// The parameter that the name header repeats. These are also the methods that may ask for input.
pub fn named_parameter(method: &str) -> Option<&'static str> {
    match method {
        CALL_TOOL | GET_PROMPT => Some("name"),
        READ_RESOURCE => Some("uri"),
        _ => None,
    }
}

/// Whether a list of methods covers an older client's first request and not a new client's.
///
/// `initialize` is a common word, so the list must hold another of the protocol's methods too.
pub fn lacks_discover(methods: &[impl AsRef<str>]) -> bool {
    let has = |method: &str| methods.iter().any(|listed| listed.as_ref() == method);
    let has_another = has(INITIALIZED) || has(PING) || LISTS.iter().any(|list| has(list.method));
    has(INITIALIZE) && has_another && !has(DISCOVER)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_list_of_the_protocols_methods_can_lack_discover() {
        assert!(lacks_discover(&["initialize", "tools/list"]));
        assert!(!lacks_discover(&["initialize", "tools/list", "server/discover"]));
        assert!(!lacks_discover(&["initialize", "shutdown"]));
        assert!(!lacks_discover(&["tools/list", "ping"]));
    }
}
