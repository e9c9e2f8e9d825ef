//! `version-constant`: the SDK's lists of protocol versions now include one that has no handshake.

use crate::finding::Finding;
use crate::protocol::VERSION;
use crate::python::rules::Context;
use crate::python::syntax::{Kind, Node};
use crate::rule::Rule;

pub fn check(context: &Context) {
    for read in context.model.sdk_mentions("LATEST_PROTOCOL_VERSION") {
        let message = &format!("this is {VERSION} in mcp 2, which `initialize` cannot negotiate");
        report(context, read, message, "{mcp.types.version.LATEST_HANDSHAKE_VERSION}");
    }
    // A test of whether a version is supported ought to accept the new one.
    let is_searched = |read: &Node| read.parent().is(Kind::Compare) && read.parent().operator().ends_with("in");
    for read in context.model.sdk_mentions("SUPPORTED_PROTOCOL_VERSIONS").into_iter().filter(|read| !is_searched(read))
    {
        let message =
            &format!("this is a tuple in mcp 2, and ends with {VERSION}, which `initialize` cannot negotiate");
        report(context, read, message, "list({mcp.types.version.HANDSHAKE_PROTOCOL_VERSIONS})");
    }
}

fn report<'a>(context: &Context<'a, '_>, read: Node<'a>, message: &str, template: &str) {
    let mut patch = context.patch();
    let spelled = patch.spell(read, template);
    let finding = Finding::error(Rule::VersionConstant, read.location(), message).help(format!("use `{spelled}`"));
    patch.replace(read, spelled);
    context.report(finding.fix(patch.safe()));
}
