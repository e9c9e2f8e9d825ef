//! Who reads a server's errors, and the function that decides how much they are told.
//!
//! On stdio the client is the user, and reads every exception. Over HTTP it may be a stranger, and reads only what the
//! project raises. The class of an exception does not tell those apart, since a crash can be a `ValueError` too. So
//! the function looks at where the exception was raised.

use super::STATUS_CHECK;
use super::own_modules::OwnModules;
use crate::python::model::{Instance, Model, Transport};
use crate::python::patch::{chosen, free_name};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};

pub const HIDDEN_OVER_HTTP: &str = "Over HTTP, clients still read the messages that the project raises. \
    The text of a crash now goes only to the log, since it can hold paths and keys.";

const START: &str = r#"def $name(error: BaseException, ctx: @{typing.Any}) -> str:
    """Over HTTP, give only what this project raises: a crash may show keys."""
    if $is_on_stdio:
        return str(error)
"#;
const OWN_MESSAGES: &str = r#"    *_, (frame, line) = @{traceback}.walk_tb(error.__traceback__)
    module = frame.f_globals.get("__name__", "")
    code = @{linecache}.getline(frame.f_code.co_filename, line)
    is_own = module == __name__$or_in_project
    if is_own and @{re}.search(r"(^|:)\s*(raise|assert)\b", code):
        return str(error)
"#;
const OTHER_SERVERS: &str = r#"    if isinstance(error, $mcp_error):
        return str(error)
"#;
const STATUS: &str = r#"    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"HTTP status {status}"
"#;
const AIOHTTP_STATUS: &str = r#"    if status := getattr(error, "status", None):
        return f"HTTP status {status}"
"#;
const END: &str = r#"    @{logging}.getLogger(__name__).error("A request failed", exc_info=error)
    return "Internal server error""#;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    Stdio,
    Http,
    /// Both, or it is not known which.
    Either,
}

impl Audience {
    /// Of all the project's servers of one type.
    pub fn of<'a>(model: &Model<'a>, of: Type<'a>) -> Self {
        let any_server = Instance { of, origin: None };
        let mut servings = model.servings_of(any_server).filter(|serving| !model.is_test(serving.site)).peekable();
        if servings.peek().is_some() && servings.all(|serving| !serving.transports.contains(&Transport::Stdio)) {
            Self::Http
        } else if model.is_only_on_stdio(any_server) {
            Self::Stdio
        } else {
            Self::Either
        }
    }
}

/// Writes the function, with just the cases that this project has.
pub struct ErrorText<'a> {
    own_modules: OwnModules<'a>,
    has_own_messages: bool,
    checks_status: bool,
    uses_aiohttp: bool,
    /// The project is a client too, so an `MCPError` may be another server's answer.
    pub has_client: bool,
}

impl<'a> ErrorText<'a> {
    pub fn of(model: &Model<'a>) -> Self {
        let is_used = |name| model.named(name).any(|mention| !model.is_test(mention));
        let own_modules = OwnModules::of(model);
        let has_client = ["ClientSession", "ClientSessionGroup"].into_iter().any(is_used);
        Self {
            has_own_messages: own_modules.has_any_raise,
            own_modules,
            checks_status: is_used(STATUS_CHECK),
            uses_aiohttp: is_used("aiohttp"),
            has_client,
        }
    }

    pub fn with_own_messages(self) -> Self {
        Self { has_own_messages: true, ..self }
    }

    /// The function's name and its template. `is_on_stdio` is a test of the function's parameter `ctx`.
    pub fn function(&self, at: Node<'a>, name: &str, is_on_stdio: &str) -> (String, String) {
        let names = self.own_modules.seen_from(at.file);
        let or_in_project = match &Vec::from_iter(names.iter().map(|name| format!("\"{name}\"")))[..] {
            [] => String::new(),
            [only] => format!(" or module.split(\".\")[0] == {only}"),
            several => format!(" or module.split(\".\")[0] in {{{}}}", several.join(", ")),
        };
        let cases = [
            (true, START),
            (self.has_own_messages, OWN_MESSAGES),
            (self.has_client, OTHER_SERVERS),
            (self.checks_status, STATUS),
            (self.checks_status && self.uses_aiohttp, AIOHTTP_STATUS),
            (true, END),
        ];
        let template = chosen(&cases);
        let name = free_name(at, name);
        let template = template.replace("$name", &name).replace("$is_on_stdio", is_on_stdio);
        (name, template.replace("$or_in_project", &or_in_project).replace("$mcp_error", &mcp_error(at)))
    }
}

/// `MCPError` in a template. An import of `McpError` is about to be renamed, and must not then have a twin.
pub fn mcp_error(at: Node) -> String {
    let old_import =
        at.file.named("McpError").find(|mention| mention.is(Kind::Alias)).map(|alias| alias.parent().name());
    format!("@{{{}.MCPError}}", old_import.filter(|&module| module == "mcp.shared.exceptions").unwrap_or("mcp"))
}
