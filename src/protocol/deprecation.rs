//! What still works but is on its way out, and from when it may be gone.

use super::VERSION;
use crate::finding::{Finding, Location};
use crate::rule::Rule;

/// Ends a sentence about any deprecated feature but HTTP+SSE, which may go sooner.
pub const REMOVAL: &str = "may be removed from 2027-07-28";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Deprecation {
    Logging,
    Sampling,
    Roots,
    DynamicClientRegistration,
    SseTransport,
}

impl Deprecation {
    /// The warning for one use. A language may replace the help with one that names its own libraries.
    pub fn warning(self, location: Location) -> Finding {
        Finding::warning(self.rule(), location, self.message()).help(self.advice())
    }

    pub fn message(self) -> String {
        match self {
            Self::Logging => format!("logging to the client {REMOVAL}, and a {VERSION} client gets it only if it asks"),
            Self::Sampling => format!("the sampling capability is deprecated, and {REMOVAL}"),
            Self::Roots => format!("the roots capability is deprecated, and {REMOVAL}"),
            Self::DynamicClientRegistration => format!("Dynamic Client Registration is deprecated, and {REMOVAL}"),
            Self::SseTransport => format!(
                "HTTP+SSE is deprecated and may be removed in the next revision; a {VERSION} client need not speak it"
            ),
        }
    }

    fn rule(self) -> Rule {
        match self {
            Self::Logging => Rule::DeprecatedLogging,
            Self::Sampling => Rule::DeprecatedSampling,
            Self::Roots => Rule::DeprecatedRoots,
            Self::DynamicClientRegistration => Rule::DynamicClientRegistration,
            Self::SseTransport => Rule::SseTransport,
        }
    }

    fn advice(self) -> &'static str {
        match self {
            Self::Logging => "log to stderr, or with OpenTelemetry; put what the model must know in the result",
            Self::Sampling => "call a model provider's API from the server",
            Self::Roots => "take the folders as a tool argument, or from the configuration",
            Self::DynamicClientRegistration => {
                "also accept a URL as `client_id` and fetch the client's metadata from it, and advertise \
                `client_id_metadata_document_supported`"
            }
            Self::SseTransport => {
                "serve Streamable HTTP, beside it if old clients need it, and give clients the `/mcp` URL"
            }
        }
    }
}

/// The warning for a sampling request whose `includeContext` is `scope`, if that value is deprecated.
/// `written` is the setting as the language spells it.
pub fn included_context(location: Location, scope: &str, written: &str) -> Option<Finding> {
    let message = format!("`{written}` is deprecated, and {REMOVAL}");
    let finding = Finding::warning(Rule::DeprecatedSampling, location, message);
    let is_deprecated = ["thisServer", "allServers"].contains(&scope);
    is_deprecated.then(|| finding.help("leave it out, and put what the model needs in the messages"))
}
