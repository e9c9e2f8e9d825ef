//! JSON-RPC error codes.

pub const METHOD_NOT_FOUND: i64 = -32601;
/// Also the code of a missing resource.
pub const INVALID_PARAMS: i64 = -32602;
pub const HEADER_MISMATCH: i64 = -32020;
pub const UNSUPPORTED_VERSION: i64 = -32022;
/// Forbidden now; it became [`INVALID_PARAMS`].
pub const OLD_RESOURCE_NOT_FOUND: i64 = -32002;
/// Forbidden now; a server returns an input request instead.
pub const OLD_URL_ELICITATION: i64 = -32042;
