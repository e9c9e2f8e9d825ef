//! `mount_path`, the prefix under which 1.x told SSE clients to post. No other transport read it.

use super::super::effects;
use super::uses::Uses;
use crate::finding::Finding;
use crate::python::model::{Model, Serving, Transport};
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

pub const NAME: &str = "mount_path";

/// The arguments that give one, to the constructor or to a call that serves.
pub fn arguments<'a>(construction: Node<'a>, servings: &[&Serving<'a>]) -> Vec<Node<'a>> {
    let of_servings = servings.iter().filter_map(|serving| {
        // With three arguments, this is the `run` of a low-level server in the same variable.
        let call = serving.site.call().filter(|call| call.argument("initialization_options", 2).is_none())?;
        call.keyword(NAME).or(call.positional(usize::from(serving.site.name() == "run")))
    });
    of_servings.chain(construction.keyword(NAME)).collect()
}

pub fn value(argument: Node) -> Node {
    argument.only(Kind::Keyword).and_then(Node::value).unwrap_or(argument)
}

/// May this argument change what an SSE client is told?
pub fn is_read<'a>(model: &Model<'a>, uses: &Uses<'a, '_>, argument: Node<'a>) -> bool {
    let is_of_constructor = argument.parent() == uses.construction;
    let mut over_sse = uses.over_http.iter().filter(|serving| serving.transports.contains(&Transport::Sse));
    let reaches_sse = is_of_constructor && uses.is_served_unseen
        || over_sse.any(|serving| is_of_constructor || serving.site.call() == Some(argument.parent()));
    let constant = model.constant(value(argument));
    reaches_sse && !constant.is_some_and(|prefix| prefix.is(Kind::None) || matches!(prefix.string(), Some("" | "/")))
}

pub fn remove_unread<'a>(context: &Context<'a, '_>, uses: &Uses<'a, '_>) {
    for &argument in &uses.unread_mount_paths {
        let mut patch = context.patch();
        let fix = effects::remove_argument(&mut patch, argument).map(|()| patch.safe());
        context.report(finding(argument).fix(fix));
    }
}

pub fn finding(place: Node) -> Finding {
    let finding = Finding::error(Rule::TransportSettings, place.location(), "`mount_path` is gone in mcp 2");
    finding.help("mount the app, as in `Mount(\"/prefix\", app=mcp.sse_app())`, and remove this")
}
