//! The facts of the protocol, and the findings that every language words alike. Nothing else spells them.

pub mod code;
pub mod deprecation;
pub mod findings;
pub mod header;
pub mod meta;
pub mod method;

/// [`VERSION`] as a literal, for `concat!`.
macro_rules! version {
    () => {
        "2026-07-28"
    };
}
pub(crate) use version;

/// The revision that projects are moved to. It has no handshake and no session.
pub const VERSION: &str = version!();
/// The last revision that begins with `initialize`.
pub const LATEST_LEGACY_VERSION: &str = "2025-11-25";
/// The first revision whose servers must refuse a version header that they do not know.
pub const FIRST_VERSION_WITH_HEADER: &str = "2025-06-18";
/// The revisions that begin with `initialize`, oldest first.
pub const LEGACY_VERSIONS: [&str; 4] = ["2024-11-05", "2025-03-26", FIRST_VERSION_WITH_HEADER, LATEST_LEGACY_VERSION];
