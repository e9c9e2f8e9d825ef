//! The rules on the high-level server: how it is built, started, subclassed and called.

pub mod constructor;
pub mod direct_calls;
mod effects;
pub mod get_context;
pub mod http_apps;
mod mocks;
pub mod old_defaults;
pub mod overrides;
pub mod resources;
pub mod results;
pub mod settings;
pub mod spans;
mod unpacked;
pub mod version;

use super::Context;
use crate::python::model::{Handler, Model};
use crate::python::sdk::Type;
use crate::python::syntax::Node;

/// The handlers of the SDK's high-level servers. Where behaviour must be kept, also those found at run time.
pub fn handlers<'a>(context: &Context<'a, '_>) -> Vec<Handler<'a>> {
    context.model.handlers_on(Type::MCPServer, context.origin.is_migrating())
}

/// The calls, outside tests, of these functions or classes of other libraries.
fn calls_of<'a>(model: &Model<'a>, paths: &[&str]) -> Vec<Node<'a>> {
    let names = paths.iter().filter_map(|path| path.rsplit('.').next());
    let mentions = names.flat_map(|name| model.named(name)).flat_map(|mention| match mention.alias_name() {
        Some(_) => mention.reads().collect(),
        None => vec![mention],
    });
    mentions.filter_map(Node::call).filter(|&call| !model.is_test(call) && model.is_call_of(call, paths)).collect()
}
