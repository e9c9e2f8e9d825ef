//! The rules on the high-level server: how it is built, started, subclassed and called.

pub mod constructor;
pub mod direct_calls;
pub mod effects;
pub mod get_context;
mod libraries;
pub mod loopback_hosts;
mod mocks;
pub mod old_defaults;
pub mod overrides;
pub mod repeated_apps;
pub mod resources;
pub mod results;
pub mod serverless;
pub mod settings;
pub mod spans;
mod template_values;
pub mod type_errors;
pub mod unpacked;
pub mod version;

use super::Context;
use crate::python::model::Handler;
use crate::python::sdk::Type;

/// The handlers of the SDK's high-level servers. Where behaviour must be kept, also those found at run time.
pub fn handlers<'a>(context: &Context<'a, '_>) -> Vec<Handler<'a>> {
    context.model.handlers_on(Type::MCPServer, context.origin.is_migrating())
}
