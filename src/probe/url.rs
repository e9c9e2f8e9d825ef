//! An HTTP URL that keeps its credentials to itself when it is shown.

use std::fmt;
use std::net::IpAddr;

use oxiri::{Iri, IriRef};
use ureq::http::Uri;

use crate::redaction::ELLIPSIS;

/// The parts of a path that are shown. Some hosts pass a credential as any other.
const COMMON_SEGMENTS: [&str; 12] = [
    "",
    "mcp",
    "sse",
    "api",
    "http",
    "stream",
    "message",
    "messages",
    ".well-known",
    "oauth-protected-resource",
    "oauth-authorization-server",
    "openid-configuration",
];

#[derive(Clone, Debug)]
pub struct Url(Uri);

impl Url {
    /// The error does not quote the text, which may hold a credential.
    pub fn parse(text: &str) -> Result<Self, String> {
        let uri: Uri = text.parse().map_err(|error| format!("not a valid URL: {error}"))?;
        let after_user = uri.authority().and_then(|authority| authority.as_str().rsplit(['@', ']']).next());
        let names_port = after_user.is_some_and(|text| text.contains(':'));
        if !matches!(uri.scheme_str(), Some("http" | "https")) || uri.host().is_none_or(str::is_empty) {
            Err("not an http:// or https:// URL".to_owned())
        } else if names_port && uri.port().is_none() {
            Err("not a valid URL: invalid port".to_owned())
        } else {
            Ok(Self(uri))
        }
    }

    pub fn join(&self, reference: &str) -> Result<Self, String> {
        let joined = Iri::parse(self.with_credentials()).and_then(|base| base.resolve(&IriRef::parse(reference)?));
        Self::parse(joined.map_err(|error| error.to_string())?.as_str())
    }

    /// In a form that is equal for equal origins.
    pub fn origin(&self) -> String {
        let (scheme, usual_port) = if self.is_secure() { ("https", 443) } else { ("http", 80) };
        let port = self.0.port_u16().filter(|&port| port != usual_port).map(|port| format!(":{port}"));
        format!("{scheme}://{}{}", self.host().to_ascii_lowercase(), port.unwrap_or_default())
    }

    pub fn host(&self) -> &str {
        self.0.host().unwrap_or_default()
    }

    pub fn path(&self) -> &str {
        self.0.path()
    }

    /// The path, with an ellipsis for each part that may be a credential.
    pub fn shown_path(&self) -> String {
        let segments =
            self.path().split('/').map(|segment| if is_common_segment(segment) { segment } else { ELLIPSIS });
        Vec::from_iter(segments).join("/")
    }

    pub fn port(&self) -> u16 {
        self.0.port_u16().unwrap_or(if self.is_secure() { 443 } else { 80 })
    }

    /// Whether this is the other URL, or lies below it.
    pub fn is_within(&self, other: &Self) -> bool {
        let with_slash = |url: &Self| format!("{}/", url.without_credentials().trim_end_matches('/'));
        with_slash(self).starts_with(&with_slash(other))
    }

    pub fn is_secure(&self) -> bool {
        self.0.scheme_str() == Some("https")
    }

    pub fn is_loopback(&self) -> bool {
        let host = self.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost") || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
    }

    pub fn with_credentials(&self) -> String {
        self.0.to_string()
    }

    /// Without the user, the password or the query.
    pub fn without_credentials(&self) -> String {
        self.origin() + self.path()
    }
}

pub fn is_common_segment(segment: &str) -> bool {
    let is_version = segment.strip_prefix('v').is_some_and(|number| number.parse::<u8>().is_ok());
    is_version || COMMON_SEGMENTS.contains(&segment)
}

/// Without the user, the password, the query, or a part of the path that may be a credential.
impl fmt::Display for Url {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.origin(), self.shown_path())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn origins_differ_by_scheme_host_and_port_alone() {
        let origin = |text| Url::parse(text).unwrap().origin();
        assert_eq!(origin("https://me:pw@Example.test:443/a?b"), origin("https://example.test"));
        for other in ["http://example.test", "https://example.test:444", "https://example.test@other.test"] {
            assert_ne!(origin(other), origin("https://example.test"));
        }
    }

    #[test]
    fn a_bad_port_is_not_taken_for_the_usual_one() {
        assert!(Url::parse("http://localhost:80000/mcp").is_err());
        assert!(Url::parse("http://me:pw@[::1]/mcp").unwrap().is_loopback());
    }
}
