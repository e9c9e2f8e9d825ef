//! `sdk-spans`: the SDK now sends a span for each message to whichever tracer the project has set up.

use super::libraries::{LIBRARIES, calls_of};
use crate::finding::Finding;
use crate::python::rules::Context;
use crate::rule::Rule;

pub fn check(context: &Context) {
    let model = context.model;
    if !context.origin.is_migrating() || model.handlers().is_empty() && model.servings().is_empty() {
        return;
    }
    let in_code = calls_of(model, &LIBRARIES.tracer_calls).into_iter().map(|call| call.location());
    let commands = LIBRARIES.tracer_programs.iter().flat_map(|program| model.commands_of(program));
    if let Some(installer) = in_code.chain(commands.map(|command| command[0].location.clone())).next() {
        let message = "this tracer now also gets a span from the SDK for every message, and 1.x sent it none";
        let help = "if they are unwanted, drop the spans whose instrumentation scope is `mcp-python-sdk`";
        context.report(Finding::warning(Rule::SdkSpans, installer, message).help(help));
    }
}
