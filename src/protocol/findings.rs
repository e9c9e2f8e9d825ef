//! The findings about the protocol that every language words alike.
//!
//! Each has its rule, its message and a help that names no library. The caller adds labels and a fix, and may replace
//! the help with code in its own language.

use super::deprecation::REMOVAL;
use super::{VERSION, code, header, meta, method};
use crate::finding::{Finding, Location, Severity};
use crate::rule::Rule;

/// What a list of header names is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HeaderList {
    Cors,
    Forwarding,
}

/// `missing` comes from [`header::missing_from`], and is not empty.
pub fn header_list(severity: Severity, list: Location, purpose: HeaderList, missing: &[&str]) -> Finding {
    let consequence = match purpose {
        HeaderList::Cors => format!("so a {VERSION} client in a browser fails its preflight"),
        HeaderList::Forwarding => {
            format!("so if it forwards requests, those of {VERSION} are refused with {}", code::HEADER_MISMATCH)
        }
    };
    let message = format!("this list lacks `{}`, {consequence}", missing.join("`, `"));
    let help = format!(
        "add them, and the `{}*` header of each argument that is marked `x-mcp-header`",
        header::PARAMETER_PREFIX
    );
    Finding::new(Rule::HeaderAllowlist, severity, list, message).help(help)
}

/// For a list of which [`method::lacks_discover`] holds.
pub fn method_list(severity: Severity, list: Location) -> Finding {
    let (old, new) = (method::INITIALIZE, method::DISCOVER);
    let message = format!("this list of methods has `{old}` but not `{new}`, with which a {VERSION} client begins");
    Finding::new(Rule::MethodAllowlist, severity, list, message).help(format!("add `{new}`"))
}

/// What a store of state is keyed by.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SessionKey {
    /// The SDK's session object.
    Object,
    /// An id that the SDK makes up for each request that has none.
    GeneratedId,
    /// The id that an older client sends.
    SentId,
}

pub fn session_state(severity: Severity, location: Location, store: &str, key: SessionKey) -> Finding {
    let key = match key {
        SessionKey::Object => "the session, which is a new object on each request, for old clients too".to_owned(),
        SessionKey::GeneratedId => format!("the session id, which is new on each request of a {VERSION} client"),
        SessionKey::SentId => format!("the session id, which a {VERSION} client never sends"),
    };
    Finding::new(Rule::SessionState, severity, location, format!("`{store}` is keyed by {key}")).help(USE_A_HANDLE)
}

/// A read of the session's id, where the store that it keys is not known.
pub fn session_id(severity: Severity, location: Location) -> Finding {
    let session = header::SESSION;
    let message = format!("a {VERSION} client sends no `{session}`, so what is kept under it is lost or shared by all");
    Finding::new(Rule::SessionState, severity, location, message).help(USE_A_HANDLE)
}

const USE_A_HANDLE: &str =
    "give the client a handle that it passes as a tool argument, or use the identity that it signed in with";

pub fn stored_session(severity: Severity, location: Location, store: &str) -> Finding {
    let message =
        format!("the session is kept in `{store}`, but reaches a {VERSION} client only until its request is answered");
    let help = format!(
        "publish changes through `{}`; for the result of long work, return a job id that the client polls",
        method::LISTEN
    );
    Finding::new(Rule::StoredSession, severity, location, message).help(help)
}

/// `subject` is the hook in words, such as "this handler"; `awaited` is the method that makes it run.
pub fn initialize_hook(severity: Severity, location: Location, subject: &str, awaited: &str) -> Finding {
    let message = format!("{subject} never runs for a {VERSION} client, which sends no `{awaited}`");
    let help = "make checks on every request, and do one-time work before serving;\n\
        each request carries the client's capabilities, and usually its name";
    Finding::new(Rule::InitializeHook, severity, location, message).help(help)
}

/// It is an error only where the list is known to differ.
pub fn session_dependent_list(severity: Severity, location: Location, is_certain: bool) -> Finding {
    let verb = if is_certain { "depends" } else { "may depend" };
    let message = format!("this list {verb} on the connection, which {VERSION} forbids");
    let help =
        "list the same items for every request with the same credentials, and refuse a call that comes too early";
    Finding::new(Rule::SessionDependentList, severity, location, message).help(help)
}

/// `call` is the SDK's method that asks the client.
pub fn client_question(severity: Severity, location: Location, call: &str) -> Finding {
    Finding::new(Rule::ClientQuestion, severity, location, cannot_be_sent(call))
        .help("return the question as an `input_required` result, and read the answer when the call is repeated")
}

/// `call` is the SDK's method that pings the client.
pub fn ping_of_client(location: Location, call: &str) -> Finding {
    Finding::error(Rule::LegacyPing, location, cannot_be_sent(call))
        .help("remove it: the handler is cancelled when its client goes away")
}

fn cannot_be_sent(call: &str) -> String {
    format!("`{call}` fails for a {VERSION} client, to which a server cannot send a request")
}

pub fn url_elicitation_error(severity: Severity, location: Location) -> Finding {
    let code = code::OLD_URL_ELICITATION;
    let message = format!("this sends error {code}, which {VERSION} forbids and its clients do not act on");
    Finding::new(Rule::ClientQuestion, severity, location, message)
        .help("return the URL as an input request of an `input_required` result")
}

pub fn ping_of_server(location: Location) -> Finding {
    let help = format!(
        "to see whether a server is up, send it a cheap request such as `{}` or `{}`",
        method::DISCOVER,
        method::TOOLS.method
    );
    Finding::warning(Rule::LegacyPing, location, is_gone(method::PING)).help(help)
}

pub fn set_level(location: Location) -> Finding {
    Finding::warning(Rule::DeprecatedLogging, location, is_gone(method::SET_LEVEL))
        .help(format!("each request now names its level in `_meta`; logging to the client {REMOVAL}"))
}

pub fn resource_subscription(location: Location) -> Finding {
    Finding::warning(Rule::ResourceSubscription, location, is_gone(method::SUBSCRIBE))
        .help(format!("keep it for old clients, and use `{}` too", method::LISTEN))
}

fn is_gone(method: &str) -> String {
    format!("`{method}` is gone in {VERSION}, so this works for old connections only")
}

/// `call` is the SDK's method that sends news of a change to the session.
pub fn dropped_notification(severity: Severity, location: Location, call: &str) -> Finding {
    let message = format!("`{call}` never reaches a {VERSION} client, which listens with `{}`", method::LISTEN);
    Finding::new(Rule::DroppedNotification, severity, location, message)
        .help("keep it for old clients, and publish the change to listeners too")
}

pub fn stream_resumption(location: Location) -> Finding {
    let message = format!("a {VERSION} client cannot resume a stream: if it breaks, the call is lost and sent again");
    Finding::warning(Rule::StreamResumption, location, message)
        .help("keep this for old clients; make long calls safe to repeat, or return a job id to poll")
}

pub fn old_error_code(location: Location) -> Finding {
    let (old, new) = (code::OLD_RESOURCE_NOT_FOUND, code::INVALID_PARAMS);
    let message = format!("a missing resource is {new} in {VERSION}, which forbids {old}");
    Finding::warning(Rule::OldErrorCode, location, message)
        .help(format!("a server should send {new}; a client should accept both codes"))
}

/// `source` is what gives the order, such as "a set".
pub fn unordered_tools(location: Location, source: &str) -> Finding {
    let message = format!(
        "the tools come in the order of {source}, which changes with each process and defeats the clients' caches"
    );
    Finding::warning(Rule::UnorderedTools, location, message).help("sort them by name")
}

/// Output of a stdio server. `writer` is a subject with its verb, such as "this logs".
/// The rule is given, since each language has its own.
pub fn stray_stdout(rule: Rule, severity: Severity, location: Location, writer: &str) -> Finding {
    let message = format!("{writer} to stdout, which carries the messages of a stdio server");
    Finding::new(rule, severity, location, message).help("write to stderr")
}

/// A server with no SDK. `sdk` names the one to move to, and `is_spelled` says whether the code has a given word.
pub fn handwritten_server(location: Location, sdk: &str, is_spelled: impl Fn(&str) -> bool) -> Finding {
    let discover = method::DISCOVER;
    let duties = [
        (discover, format!("answer `{discover}` with `supportedVersions` and `capabilities`")),
        (
            meta::VERSION,
            format!(
                "serve requests with no `initialize`: read the version from `_meta`, and refuse an unknown one with {}",
                code::UNSUPPORTED_VERSION
            ),
        ),
        ("resultType", "add `\"resultType\": \"complete\"` to each result".to_owned()),
        (
            "ttlMs",
            format!("add `ttlMs` and `cacheScope` to the results of `{discover}`, the lists and `resources/read`"),
        ),
        (
            &header::METHOD.to_ascii_lowercase(),
            format!(
                "over HTTP, check `{}`, `{}` and `{}` against the body (400, {})",
                header::VERSION,
                header::METHOD,
                header::NAME,
                code::HEADER_MISMATCH
            ),
        ),
    ];
    let undone = duties.iter().filter(|(word, _)| !is_spelled(word));
    let list: String = undone.map(|(_, duty)| format!("\n  - {duty}")).collect();
    let message =
        format!("this server speaks JSON-RPC by hand and has no `{discover}`, so a {VERSION} client cannot use it");
    Finding::error(Rule::HandwrittenServer, location, message)
        .help(format!("move it to {sdk}, or keep `initialize` for old clients and:{list}"))
}

/// A request with no SDK that claims the new version and lacks the `missing` headers.
pub fn handwritten_client(location: Location, missing: &[&str]) -> Finding {
    let message = format!(
        "this request claims {VERSION} but lacks `{}`, so a server refuses it with {}",
        missing.join("`, `"),
        code::HEADER_MISMATCH
    );
    let help = format!(
        "send `{}`, `{}` with the method and, for a call, a prompt or a read,\n`{}` with the name or URI",
        header::VERSION,
        header::METHOD,
        header::NAME
    );
    Finding::error(Rule::HandwrittenClient, location, message).help(help)
}
