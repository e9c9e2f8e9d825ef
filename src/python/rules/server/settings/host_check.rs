//! 1.x decided which `Host` headers to accept in the constructor, and 2.x decides when it serves. If `host` or
//! `transport_security` changes in between, the decision must be written out.

use super::super::effects;
use super::super::old_defaults::FIRST_MINOR_WITH_HOST_CHECK;
use super::uses::Uses;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};

pub const LOOPBACK: [&str; 3] = ["127.0.0.1", "localhost", "::1"];

pub const NOTE: &str = "1.x accepted only loopback `Host` headers even after `settings.host` was changed. \
    `transport_security` now says so; add your public names to its lists to serve other machines.";

const ONLY_LOOPBACK: &str = r#"@{mcp.server.transport_security.TransportSecuritySettings}(
    # To serve other machines, add the names that they use.
    allowed_hosts=["127.0.0.1:*", "localhost:*", "[::1]:*"],
    allowed_origins=["http://127.0.0.1:*", "http://localhost:*", "http://[::1]:*"],
)"#;
const ANY_HOST: &str =
    "@{mcp.server.transport_security.TransportSecuritySettings}(enable_dns_rebinding_protection=False)";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pin {
    /// Passing the settings on gives the same decision.
    Needless,
    Loopback,
    Off,
}

impl Pin {
    /// The value of `transport_security` that makes this decision.
    pub fn template(self) -> &'static str {
        if self == Self::Loopback { ONLY_LOOPBACK } else { ANY_HOST }
    }
}

/// `None` if the decision depends on values that are only known at run time.
pub fn pin<'a>(context: &Context<'a, '_>, uses: &Uses<'a, '_>) -> Option<Pin> {
    let model = context.model;
    if !uses.class.has_setting("transport_security") {
        return Some(Pin::Needless);
    }
    let is_explicit = |value: Node<'a>| effects::is_security_settings(model, model.sole_value(value).unwrap_or(value));
    let is_plain = |store: Node<'a>| store.assigned().is_some_and(|value| is_explicit(value) || value.is(Kind::None));
    let is_read = uses.accesses.iter().any(|access| access.name == "transport_security" && !access.node.is_stored());
    if !uses.stores("transport_security").all(is_plain) {
        return None;
    }
    if uses.stores("host").next().is_none() && !is_read {
        return Some(Pin::Needless);
    }
    if let Some(given) = uses.given("transport_security") {
        return is_explicit(given).then_some(Pin::Needless);
    }
    let host = uses.given("host").map_or(Some(LOOPBACK[0]), |given| model.constant(given)?.string())?;
    match LOOPBACK.contains(&host) {
        _ if context.origin.ran_before(FIRST_MINOR_WITH_HOST_CHECK) => Some(Pin::Needless),
        true => Some(Pin::Loopback),
        false => (!is_read).then_some(Pin::Off),
    }
}
