//! A short subclass beside the server passes on the text of exceptions. No `raise` changes, so every `except` still
//! catches what it caught.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::audience::{Audience, ErrorText, mcp_error};
use super::{Channel, Handlers};
use crate::finding::Fix;
use crate::python::model::Model;
use crate::python::patch::{Subclass, chosen};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};

const CLASS: &str = r#"class $server($base):
    """Tells the client why a request failed, which the SDK keeps to itself.""""#;
const CALL_TOOL: &str = r#"

    async def call_tool(
        self, name: str, arguments: dict[str, @{typing.Any}], context: @{typing.Any} = None
    ) -> @{typing.Any}:
        """Call a tool, and pass on why it failed."""  # if D102
        try:
            return await super().call_tool(name, arguments, context)
        except @{$errors.UnexpectedToolError} as error:
            cause = error.__cause__ or error
            message = f"{error}: {$text}"
            raise @{$errors.ToolError}(message) from cause"#;
const PROTOCOL_ERRORS: &str = r#"
        except $mcp_error as error:
            if error.code in (
                @{mcp.types.URL_ELICITATION_REQUIRED},
                @{mcp.types.MISSING_REQUIRED_CLIENT_CAPABILITY},
            ):
                raise  # for the client to act on, not the model
            message = f"Error executing tool {name}: {error}"
            raise @{$errors.ToolError}(message) from error"#;
const READ_RESOURCE: &str = r#"

    async def read_resource(self, uri: @{typing.Any}, context: @{typing.Any} = None) -> @{typing.Any}:
        """Read a resource, and pass on why that failed."""  # if D102
        try:
            return await super().read_resource(uri, context)
        except @{$errors.UnexpectedResourceError} as error:
            cause = error.__cause__ or error
            message = f"{error}: {$text}"
            raise @{$errors.ResourceError}(message) from cause"#;
const GET_PROMPT: &str = r#"

    async def get_prompt(
        self, name: str, arguments: @{typing.Any} = None, context: @{typing.Any} = None
    ) -> @{typing.Any}:
        """Render a prompt, and pass on why that failed."""  # if D102
        try:
            return await super().get_prompt(name, arguments, context)
        except ValueError as error:
            cause = error.__cause__ and error.__cause__.__cause__
            if cause is None:
                raise
            message = f"{error}: {$text}"
            raise $mcp_error(@{mcp.types.INTERNAL_ERROR}, message) from cause"#;

/// The servers of one file share a subclass.
#[derive(Default)]
struct Shared<'a> {
    bases: Vec<Node<'a>>,
    methods: BTreeSet<&'static str>,
}

/// Has a class that is derived here a method which looks behind the SDK's own message?
pub fn explains<'a>(model: &Model<'a>, base: Node<'a>, channel: &Channel) -> bool {
    model.overrides_of(base, channel.method).any(|method| method.named_within("__cause__").next().is_some())
}

/// One for each of `all`. `None` for a server whose class is out of reach.
pub fn fixes<'a: 'h, 'h>(
    context: &Context<'a, '_>,
    all: impl Iterator<Item = &'h Handlers<'a>>,
    audience: Audience,
) -> Vec<Option<Fix>> {
    let model = context.model;
    let mut by_file: BTreeMap<&Path, Shared> = BTreeMap::new();
    let mut files_of_each = Vec::new();
    for handlers in all {
        let mut files = BTreeSet::new();
        for base in model.server_class_names(handlers.server) {
            if !explains(model, base, handlers.channel) {
                let shared = by_file.entry(base.file.path()).or_default();
                shared.bases.push(base);
                shared.methods.insert(handlers.channel.method);
                files.insert(base.file.path());
            }
        }
        files_of_each.push(files);
    }
    let writer = Writer::new(model, audience);
    let fixes: BTreeMap<_, _> = by_file.into_iter().map(|(path, shared)| (path, writer.fix(context, shared))).collect();
    let combined = |files: BTreeSet<&Path>| {
        let fixes: Vec<_> = files.into_iter().map(|file| fixes[file].as_ref()).collect::<Option<_>>()?;
        (!fixes.is_empty()).then(|| Fix::safe(fixes.into_iter().flat_map(|fix| fix.edits.clone())))
    };
    files_of_each.into_iter().map(combined).collect()
}

struct Writer<'a> {
    audience: Audience,
    error_text: ErrorText<'a>,
    has_protocol_errors: bool,
    /// The project calls the server's methods itself, with no context to tell who is waiting for the answer.
    has_direct_calls: bool,
}

impl<'a> Writer<'a> {
    fn new(model: &Model<'a>, audience: Audience) -> Self {
        let error_text = ErrorText::of(model);
        let mut mentions = ["McpError", "MCPError"].into_iter().flat_map(|name| model.sdk_mentions(name));
        let is_made = |mention: Node<'a>| !model.is_test(mention) && !mention.parent().is(Kind::Except);
        let mut calls = super::CHANNELS.iter().flat_map(|channel| model.method_calls(Type::MCPServer, channel.method));
        let is_direct = |call: Node<'a>| {
            !model.is_test(call) && call.receiver().is_some_and(|object| object.callee_name() != "super")
        };
        Self {
            audience,
            has_protocol_errors: error_text.has_client || mentions.any(is_made),
            has_direct_calls: calls.any(is_direct),
            error_text,
        }
    }

    fn fix(&self, context: &Context<'a, '_>, Shared { bases, methods }: Shared<'a>) -> Option<Fix> {
        let mut patch = context.patch();
        let templates = |at| self.templates(at, &methods);
        patch
            .derive_server(bases, &Subclass { name: "ExplainingServer", adds_members: false, templates: &templates })?;
        Some(patch.safe())
    }

    fn templates(&self, at: Node<'a>, methods: &BTreeSet<&str>) -> Vec<String> {
        let pieces = [
            (true, CLASS),
            (methods.contains("call_tool"), CALL_TOOL),
            (methods.contains("call_tool") && self.has_protocol_errors, PROTOCOL_ERRORS),
            (methods.contains("read_resource"), READ_RESOURCE),
            (methods.contains("get_prompt"), GET_PROMPT),
        ];
        let class = chosen(&pieces);
        let class = class.replace("$errors", "mcp.server.mcpserver.exceptions").replace("$mcp_error", &mcp_error(at));
        if self.audience == Audience::Stdio {
            return vec![class.replace("$text", "cause")];
        }
        let has_no_request = if self.has_direct_calls { "ctx is not None and" } else { "ctx is None or" };
        let is_on_stdio = format!("{has_no_request} ctx.request_context.request is None");
        let (name, function) = self.error_text.function(at, "_error_text", &is_on_stdio);
        vec![function, class.replace("$text", &format!("{name}(cause, context)"))]
    }
}
