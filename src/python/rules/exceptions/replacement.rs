//! Makes an exception one that the SDK shows, where it goes straight from the handler's own body to the SDK.

use super::{Channel, mcp_error};
use crate::python::model::{HandlerKind, Model};
use crate::python::patch::Patch;
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::python::syntax::{Kind, Node, Role};

pub fn fix<'a, 'm>(context: &Context<'a, 'm>, channel: &Channel, place: Node<'a>) -> Option<Patch<'a, 'm>> {
    let model = context.model;
    let made = place.only(Kind::Raise)?.value()?.only(Kind::Call)?;
    let message = message(model, made)?;
    if !only_the_sdk_catches(model, channel, place) {
        return None;
    }
    let template = match channel.kind {
        HandlerKind::Tool => "@{mcp.server.mcpserver.exceptions.ToolError}(".to_owned(),
        HandlerKind::Resource => "@{mcp.server.mcpserver.exceptions.ResourceError}(".to_owned(),
        _ => format!("{}(@{{mcp.types.INTERNAL_ERROR}}, ", mcp_error(made)),
    };
    let mut patch = context.patch();
    let start = patch.code(made, &template);
    let source = &made.file.source;
    if message.parent() == made && made.children().count() == 2 {
        let after_parenthesis = made.name_location().range.start + 1;
        // `raise(ValueError)("text")` has no space after its keyword.
        let gap = if source.text()[..made.start()].ends_with("raise") { " " } else { "" };
        patch.add(source.at(made.start()..after_parenthesis).replace(format!("{gap}{start}")));
    } else if made.text().contains('#') {
        return None;
    } else {
        patch.replace(made, format!("{start}{})", message.text()));
    }
    Some(patch)
}

/// The expression whose text is all that the exception says.
fn message<'a>(model: &Model<'a>, made: Node<'a>) -> Option<Node<'a>> {
    if model.constructed(made) == Some(Type::MCPError) {
        let data = made.argument("error", 0).filter(|error| error.callee_name() == "ErrorData");
        return data.unwrap_or(made).argument("message", 1);
    }
    // A `KeyError` shows its argument in quotes.
    let says_its_argument = |path: &str| path.starts_with("builtins.") && path != "builtins.KeyError";
    let is_plain = model.paths(made.callee()?).any(says_its_argument) && made.children().count() == 2;
    made.positional(0).filter(|_| is_plain)
}

/// No `try`, context manager, decorator or caller stands between this `raise` and the SDK.
fn only_the_sdk_catches<'a>(model: &Model<'a>, channel: &Channel, raise: Node<'a>) -> bool {
    let function = raise.owner();
    let handlers = model.handlers_of(function);
    let is_registration = |decorator: Node<'a>| handlers.iter().any(|handler| handler.site == decorator);
    let is_guarded = |node: Node| match node.parent().kind() {
        Kind::Try => node.role() == Role::Body,
        kind => kind == Kind::With,
    };
    !handlers.is_empty()
        && handlers.iter().all(|handler| handler.kind == channel.kind && handler.site.role() == Role::Decorator)
        && function.decorators().all(is_registration)
        && !raise.local_ancestors().any(is_guarded)
        && model.references(function).is_empty()
        && !model.may_have_unseen_uses(function)
}
