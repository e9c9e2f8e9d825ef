//! `hidden-exception`: 2.x shows the model only the text of its own exception classes.

mod escape;
mod native;

use std::collections::BTreeMap;

use super::Context;
use super::server;
use crate::finding::{Finding, Fix, Safety};
use crate::python::model::{Handler, HandlerKind, Instance};
use crate::python::rules::Support;
use crate::python::sdk::Type;
use crate::python::support::Part;
use crate::python::syntax::Node;
use crate::rule::Rule;
use escape::{Flow, Raise};

/// What one kind of handler must raise to be heard.
struct Channel {
    kind: HandlerKind<'static>,
    reader: &'static str,
    /// The SDK's classes whose text gets through.
    shown: &'static [&'static str],
    /// The start of the call that replaces an exception's, as for `Patch::spell`.
    replacement: &'static str,
    part: Part,
}

const CHANNELS: [Channel; 3] = [
    Channel {
        kind: HandlerKind::Tool,
        reader: "the model",
        shown: &["ToolError", "ResourceError", "UrlElicitationRequiredError"],
        replacement: "{mcp.server.mcpserver.exceptions.ToolError}(",
        part: Part::ToolErrors,
    },
    Channel {
        kind: HandlerKind::Resource,
        reader: "the client",
        shown: &["ResourceError", "ResourceNotFoundError", "MCPError"],
        replacement: "{mcp.server.mcpserver.exceptions.ResourceError}(",
        part: Part::ResourceErrors,
    },
    Channel {
        kind: HandlerKind::Prompt,
        reader: "the client",
        shown: &["MCPError"],
        replacement: "{mcp.MCPError}({mcp.types.INTERNAL_ERROR}, ",
        part: Part::PromptErrors,
    },
];

const SHOWS_ALL: &str = "As in 1.x, clients read the text of every exception that a handler raises. To show only that of \
    a `ToolError`, raise that for what the model should read, and delete the `call_tool` method from `_mcp_compat.py`.";
const SHOWS_AUTHORED: &str = "The model still reads the messages that the project raises, but 2.x hides the text of \
    other exceptions, such as a library's. Where the model should read one, catch it and raise `ToolError`.";

pub fn check(context: &Context) {
    let model = context.model;
    let (flow, handlers) = (Flow::new(model), server::handlers(context));
    for channel in &CHANNELS {
        let mut by_server: BTreeMap<_, Vec<&Handler>> = BTreeMap::new();
        for handler in handlers.iter().filter(|it| it.kind == channel.kind) {
            by_server.entry(handler.server.origin).or_default().push(handler);
        }
        let mut reported = Vec::new();
        for (origin, handlers) in by_server {
            let server = Instance { of: Type::MCPServer, origin };
            let mut raises = flow.escaping(&handlers);
            if raises.iter().any(|raise| raise.is_any(&["ResourceError"])) {
                context.needs_minor(1);
            }
            raises.retain(|raise| !raise.is_any(channel.shown));
            let (authored, statuses): (Vec<_>, Vec<_>) = raises.into_iter().partition(Raise::is_authored);
            let shows_all = context.has_part(server, channel.part)
                || report(context, &flow, channel, server, &authored, &mut reported);
            if shows_all || !context.origin.is_migrating() {
                continue;
            }
            if channel.kind == HandlerKind::Tool {
                context.note(SHOWS_AUTHORED);
            }
            if let Some((first, others)) = statuses.split_first() {
                context.report(status_warning(channel, first, others));
            }
        }
    }
}

/// True if the support module is to show every exception.
fn report<'a>(
    context: &Context<'a, '_>,
    flow: &Flow<'a, '_>,
    channel: &Channel,
    server: Instance<'a>,
    raises: &[Raise<'a>],
    reported: &mut Vec<Node<'a>>,
) -> bool {
    let Some(first) = raises.first() else { return false };
    if !context.origin.is_migrating() {
        // Hiding may be meant, and so may a protocol error: one warning says it for the whole server.
        let mut hidden =
            raises.iter().filter(|raise| !raise.is_any(&["MCPError"]) && !context.model.is_test(raise.statement));
        if let Some(raise) = hidden.next() {
            let fix = native::fix(context, flow, channel, raise).map(|patch| patch.fix(Safety::Unsafe));
            let others = hidden.take(4).map(|other| other.statement.location());
            context.report(others.fold(finding(context, channel, raise), |it, at| it.label(at, "and this")).fix(fix));
        }
        return false;
    }
    let native: Option<Vec<_>> = raises.iter().map(|raise| native::fix(context, flow, channel, raise)).collect();
    let shows_all = native.is_none();
    let fixes: Vec<Option<Fix>> = match native {
        Some(patches) => patches.into_iter().map(|patch| Some(patch.safe())).collect(),
        None => match context.require(server, channel.part) {
            Support::Present => return true,
            Support::Missing(fix) => vec![fix.map(|fix| fix.note(SHOWS_ALL)); raises.len()],
        },
    };
    let is_repeat = reported.contains(&first.statement);
    reported.push(first.statement);
    for (raise, fix) in raises.iter().zip(fixes).take(if is_repeat { 1 } else { usize::MAX }) {
        context.report(finding(context, channel, raise).fix(fix));
    }
    shows_all
}

/// The text is a library's and may hold a URL with a key in it, so showing it is for the author to decide.
fn status_warning(channel: &Channel, first: &Raise, others: &[Raise]) -> Finding {
    let message = format!("{} no longer reads the HTTP status that this raises, only that it failed", channel.reader);
    let finding = Finding::warning(Rule::HiddenException, first.statement.location(), message)
        .help(format!("catch the error, and raise `{}` with what is safe to show", channel.shown[0]));
    others.iter().take(4).fold(finding, |finding, other| finding.label(other.statement.location(), "and this"))
}

fn finding(context: &Context, channel: &Channel, raise: &Raise) -> Finding {
    let message = if raise.is_any(&["MCPError"]) {
        "this now fails the request as a protocol error, where 1.x gave the model a tool error".to_owned()
    } else {
        format!("{} no longer reads the text of this exception", channel.reader)
    };
    let mut finding =
        Finding::new(Rule::HiddenException, context.severity_of_change(), raise.statement.location(), message);
    if raise.statement.owner() != raise.handler {
        finding = finding.label(raise.handler.name_location(), format!("it leaves this {}", channel.kind.noun()));
    }
    finding.help(format!("raise `{}`", channel.shown[0]))
}
