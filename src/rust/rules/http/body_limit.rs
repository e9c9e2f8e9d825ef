//! `rmcp-request-size`: since 3.0, the HTTP service refuses a request of more than 4 MiB.

use super::is_configured;
use crate::finding::{Finding, Fix};
use crate::rule::Rule;
use crate::rust::model::Model;
use crate::rust::patch::{Patch, layout};
use crate::rust::rules::value;
use crate::rust::syntax::Node;
use crate::rust::syntax::SyntaxKind::*;

const SETTINGS: [&str; 2] = ["with_max_request_body_bytes", "max_request_body_bytes"];
const NO_LIMIT: &str = ".with_max_request_body_bytes(usize::MAX)";
const NOTE: &str = "The HTTP server still accepts requests of any size. To limit them, give \
    `with_max_request_body_bytes` a number of bytes; rmcp's default is 4 MiB.";

pub fn check<'a>(model: &Model<'a>, service: Node<'a>) -> Option<Finding> {
    if !model.origin(service).precedes(3, 0) || is_configured(model, service, &SETTINGS) {
        return None;
    }
    let config = service.arguments().pop()?;
    let message = "rmcp 3 answers 413 to a request of more than 4 MiB, which this server accepted before";
    let help = format!("call `{NO_LIMIT}` on the configuration, or give it the largest size that you accept");
    let fix = without_limit(model, config).map(|fix| fix.note(NOTE));
    Some(Finding::error(Rule::RmcpRequestSize, config.location(), message).help(help).fix(fix))
}

fn without_limit<'a>(model: &Model<'a>, config: Node<'a>) -> Option<Fix> {
    if value::has_own_type(config) {
        return Some(Fix::safe(layout::suffixed(config, NO_LIMIT)));
    }
    // No method can be called on `Default::default()` until its type is named.
    let value = config.definition().and_then(Node::expression).unwrap_or(config);
    let default_trait = value.only(CALL_EXPR)?.path()?.path().filter(|owner| owner.name() == "Default")?;
    let mut patch = Patch::at(model, value);
    let type_name = patch.name("transport::StreamableHttpServerConfig");
    patch.add([default_trait.replace(type_name)]);
    patch.safe(layout::suffixed(config, NO_LIMIT))
}
