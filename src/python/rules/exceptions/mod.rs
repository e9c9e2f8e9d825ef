//! `hidden-exception`: 2.x shows clients only the text of its own exception classes.

mod audience;
mod classes;
mod crashes;
mod escape;
mod logged;
mod own_modules;
mod replacement;
mod subclass;

use std::cell::LazyCell;
use std::collections::BTreeMap;

use super::{Context, server};
use crate::finding::{Finding, Safety};
use crate::python::model::{HandlerKind, Instance, Model};
use crate::python::planner::{Behaviour, Subject};
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;
pub use audience::{Audience, ErrorText, HIDDEN_OVER_HTTP, mcp_error};
use crashes::STATUS_CHECK;
pub use escape::{Escapes, Raise};

/// One kind of handler, and what it must raise to be heard.
struct Channel {
    kind: HandlerKind<'static>,
    /// The server's method that runs such handlers.
    method: &'static str,
    reader: &'static str,
    /// The SDK's classes whose text gets through.
    shown: &'static [&'static str],
    behaviour: Behaviour,
}

const CHANNELS: [Channel; 3] = [
    Channel {
        kind: HandlerKind::Tool,
        method: "call_tool",
        reader: "the model",
        shown: &["ToolError", "ResourceError", "UrlElicitationRequiredError"],
        behaviour: Behaviour::ToolErrors,
    },
    Channel {
        kind: HandlerKind::Resource,
        method: "read_resource",
        reader: "the client",
        shown: &["ResourceError", "ResourceNotFoundError", "MCPError"],
        behaviour: Behaviour::ResourceErrors,
    },
    Channel {
        kind: HandlerKind::Prompt,
        method: "get_prompt",
        reader: "the client",
        shown: &["MCPError"],
        behaviour: Behaviour::PromptErrors,
    },
];

/// The handlers of one kind of one server.
struct Handlers<'a> {
    server: Instance<'a>,
    channel: &'static Channel,
    /// For a function that is not known, such as a library's, the place where it is registered.
    functions: Vec<Node<'a>>,
    /// What the project raises in them, and the SDK hides.
    raises: Vec<Raise<'a>>,
}

pub fn check(context: &Context) {
    let model = context.model;
    let escapes = Escapes::new(model);
    let audience = LazyCell::new(|| Audience::of(model, Type::MCPServer));
    let own_raises = LazyCell::new(|| escapes.all_raises());
    let mut for_subclass = Vec::new();
    for handlers in unexplained_handlers(context, &escapes) {
        if !context.had(handlers.server, handlers.channel.behaviour) {
            warn(context, &handlers);
            continue;
        }
        let places = places_to_keep(context, &escapes, &handlers, *audience, &own_raises);
        let replacements = places.iter().map(|&place| replacement::fix(context, handlers.channel, place));
        match replacements.collect::<Option<Vec<_>>>() {
            Some(patches) => {
                for (&place, patch) in places.iter().zip(patches) {
                    keep(context, &handlers, finding(context, &handlers, place).fix(patch.safe()));
                }
            }
            None => for_subclass.push((handlers, places)),
        }
    }
    if !for_subclass.is_empty() {
        keep_in_subclasses(context, &for_subclass, *audience);
    }
    logged::check(context);
    let newer_classes = ["ResourceError", "UnexpectedResourceError", "UnexpectedToolError"];
    if newer_classes.iter().any(|class| model.sdk_mentions(class).iter().any(|&mention| !model.is_test(mention))) {
        context.needs_minor(1);
    }
}

/// Does this server's `call_tool` show more than the SDK's own?
pub fn explains_tool_errors<'a>(context: &Context<'a, '_>, server: Instance<'a>) -> bool {
    context.planner.is_supported(server, Behaviour::ToolErrors) || is_explained(context.model, server, &CHANNELS[0])
}

fn is_explained<'a>(model: &Model<'a>, server: Instance<'a>, channel: &Channel) -> bool {
    let bases = model.server_class_names(server);
    !bases.is_empty() && bases.into_iter().all(|base| subclass::explains(model, base, channel))
}

fn unexplained_handlers<'a>(context: &Context<'a, '_>, escapes: &Escapes<'a, '_>) -> Vec<Handlers<'a>> {
    let mut by_server: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let unknown = context.model.unknown_handlers().iter().filter(|handler| handler.server.of == Type::MCPServer);
    for handler in server::handlers(context).iter().chain(unknown) {
        if let Some(channel) = CHANNELS.iter().position(|channel| channel.kind == handler.kind) {
            by_server.entry((handler.server.origin, channel)).or_default().push(handler.function);
        }
    }
    let unexplained = |((origin, channel), functions): ((_, usize), Vec<_>)| {
        let (server, channel) = (Instance { of: Type::MCPServer, origin }, &CHANNELS[channel]);
        (!is_explained(context.model, server, channel)).then(|| {
            let mut raises = escapes.raises_from(&functions);
            raises.retain(|raise| !raise.is_any(channel.shown));
            Handlers { server, channel, functions, raises }
        })
    };
    by_server.into_iter().filter_map(unexplained).collect()
}

/// The places that may raise an exception whose text this server's clients are to read.
fn places_to_keep<'a>(
    context: &Context<'a, '_>,
    escapes: &Escapes<'a, '_>,
    handlers: &Handlers<'a>,
    audience: Audience,
    own_raises: &[Raise<'a>],
) -> Vec<Node<'a>> {
    let mut places: Vec<_> = handlers.raises.iter().map(|raise| raise.statement).collect();
    let is_of_test = handlers.server.origin.is_some_and(|origin| context.model.is_test(origin));
    if handlers.channel.kind != HandlerKind::Tool || is_of_test {
        return places;
    }
    let crashes = escapes.crashes_from(&handlers.functions);
    if audience != Audience::Stdio && !crashes.is_empty() {
        context.note(HIDDEN_OVER_HTTP);
    }
    // Code that the model cannot follow may lead to any `raise` of the project.
    let is_unseen =
        |raise: &Raise<'a>| !raise.is_any(handlers.channel.shown) && places.binary_search(&raise.statement).is_err();
    if audience != Audience::Http || own_raises.iter().any(is_unseen) {
        places.extend(crashes);
    }
    places
}

fn keep_in_subclasses<'a>(context: &Context<'a, '_>, all: &[(Handlers<'a>, Vec<Node<'a>>)], audience: Audience) {
    let fixes = subclass::fixes(context, all.iter().map(|(handlers, _)| handlers), audience);
    for ((handlers, places), fix) in all.iter().zip(fixes) {
        // Every call is a place, so those get one finding between them.
        for &place in &places[..handlers.raises.len().max(1)] {
            let mut finding = finding(context, handlers, place).fix(fix.clone());
            if fix.is_none() && handlers.raises.is_empty() {
                finding = Finding {
                    help: finding.help,
                    ..Finding::undecided(finding.rule, finding.location, finding.message)
                };
            }
            keep(context, handlers, finding);
        }
    }
}

fn keep<'a>(context: &Context<'a, '_>, handlers: &Handlers<'a>, finding: Finding) {
    context.keep(handlers.channel.behaviour, Subject::Server(handlers.server), finding);
}

/// On 2.x hiding may be meant, and so may a protocol error: one warning says it for the whole server.
fn warn<'a>(context: &Context<'a, '_>, handlers: &Handlers<'a>) {
    let is_hidden = |raise: &&Raise| raise.statement.kind().is_statement() && !raise.is_any(&["MCPError"]);
    let statements = handlers.raises.iter().filter(is_hidden).map(|raise| raise.statement);
    let mut hidden = statements.filter(|&statement| !context.model.is_test(statement));
    let Some(first) = hidden.next() else { return };
    let fix = replacement::fix(context, handlers.channel, first).map(|patch| patch.fix(Safety::Unsafe));
    let add_label = |finding: Finding, other: Node| finding.label(other.location(), "and this");
    context.report(hidden.take(4).fold(finding(context, handlers, first), add_label).fix(fix));
}

fn finding<'a>(context: &Context<'a, '_>, handlers: &Handlers<'a>, place: Node<'a>) -> Finding {
    let (Channel { reader, kind, .. }, class) = (handlers.channel, handlers.channel.shown[0]);
    let raise =
        handlers.raises.binary_search_by_key(&place, |raise| raise.statement).ok().map(|found| &handlers.raises[found]);
    let message = match raise {
        Some(raise) if raise.is_any(&["MCPError"]) => {
            "this now fails the request as a protocol error, where 1.x gave the model a tool error".to_owned()
        }
        Some(_) if place.is(Kind::Call) => format!("{reader} no longer reads the HTTP status that this raises"),
        Some(_) => format!("{reader} no longer reads the text of this exception"),
        None => format!("{reader} no longer reads the reason when this fails"),
    };
    let help = if place.is(Kind::Raise) {
        format!("raise `{class}`")
    } else {
        format!("catch the error, and raise `{class}`")
    };
    let finding =
        Finding::new(Rule::HiddenException, context.severity_of_change(), place.location(), message).help(help);
    match raise.filter(|raise| raise.handler != place.owner()) {
        Some(raise) => finding.label(raise.handler.name_location(), format!("it leaves this {}", kind.noun())),
        None => finding,
    }
}
