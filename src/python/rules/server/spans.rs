//! `sdk-spans`: the SDK now sends a span for each message to whichever tracer the project has set up.

use crate::finding::Finding;
use crate::python::rules::Context;
use crate::rule::Rule;

/// The calls that install OpenTelemetry's global tracer.
const INSTALLERS: [&str; 7] = [
    "azure.monitor.opentelemetry.configure_azure_monitor",
    "logfire.configure",
    "openlit.init",
    "opentelemetry.trace.set_tracer_provider",
    "phoenix.otel.register",
    "traceloop.sdk.Traceloop.init",
    "uptrace.configure_opentelemetry",
];

pub fn check(context: &Context) {
    let model = context.model;
    if !context.origin.is_migrating() || model.handlers().is_empty() {
        return;
    }
    if let Some(installer) = super::calls_of(model, &INSTALLERS).first() {
        let message = "this tracer now also gets a span from the SDK for every message, and 1.x sent it none";
        let help = "if they are unwanted, drop the spans whose instrumentation scope is `mcp-python-sdk`";
        context.report(Finding::warning(Rule::SdkSpans, installer.location(), message).help(help));
    }
}
