//! The rules on the high-level server: how it is built, started, subclassed and called.

pub mod constructor;
pub mod direct_calls;
pub mod get_context;
pub mod old_defaults;
pub mod overrides;
pub mod resources;
pub mod settings;
mod unpacked;
pub mod version;

use super::Context;
use crate::finding::Finding;
use crate::python::model::{Handler, Instance};
use crate::python::rules::Support;
use crate::python::sdk::Type;
use crate::python::support;
use crate::python::support::Part;
use crate::python::syntax::Node;

/// The handlers of high-level servers. Where behaviour must be kept, also those that they may find at run time.
pub fn handlers<'a>(context: &Context<'a, '_>) -> Vec<Handler<'a>> {
    let guessed = if context.origin.is_migrating() { context.model.guessed_handlers() } else { Vec::new() };
    context.model.handlers().iter().copied().chain(guessed).filter(|it| it.server.of == Type::MCPServer).collect()
}

fn built_by(construction: Node) -> Instance {
    Instance { of: Type::MCPServer, origin: Some(construction) }
}

/// Reports a finding whose fix is a part of the support module, unless the server has that already.
pub fn report_unless_supported<'a>(context: &Context<'a, '_>, server: Instance<'a>, part: Part, finding: Finding) {
    if let Support::Missing(fix) = context.require(server, part) {
        context.report(finding.fix(fix));
    }
}

/// Is the server built from a support module that holds the part already?
pub fn has_part<'a>(context: &Context<'a, '_>, server: Instance<'a>, part: Part) -> bool {
    let holds = |text| support::parts_of(text).contains(&part);
    context.model.support_files.iter().any(|file| holds(file.text())) && context.is_supported(server)
}
