//! Holds a result to the protocol's schema, and a tool's result to the tool's own.

use std::sync::LazyLock;

use jsonschema::{ValidationError, Validator};
use serde_json::{Value, json};

use crate::probe::Probe;
use crate::probe::exchange::Exchange;
use crate::probe::findings::Flaw;
use crate::rule::Rule;

/// Leaves out what has a rule of its own, such as `resultType` and the cache hints.
static PROTOCOL: LazyLock<Validator> = LazyLock::new(|| {
    let schema = serde_json::from_str(include_str!("results.schema.json")).expect("the schema is JSON");
    jsonschema::validator_for(&schema).expect("the schema is valid")
});

pub fn check_shape(probe: &Probe, exchange: &Exchange) {
    let Some(result) = exchange.result().filter(|result| result.is_object()) else { return };
    let method = exchange.request.method();
    let kind = if result["resultType"] == "input_required" { "input_required" } else { method };
    let by_kind = json!({kind: result});
    let Err(error) = PROTOCOL.validate(&by_kind) else { return };
    let place = error.instance_path().to_string();
    // The first step is the kind.
    let place = place[1..].find('/').map_or("", |slash| &place[slash + 1..]);
    let message = format!("the result of `{method}` breaks the protocol's schema: {}", fault(&error, place));
    let flaw = Flaw::error(Rule::InvalidResult, message).help("Clients refuse the whole answer.");
    probe.findings.add(exchange, flaw.focus(format!("/result{place}")));
}

/// `tool` is the entry of `tools/list`, and `exchange` the last round of its call.
pub fn check_structured_content(probe: &Probe, tool: &Value, exchange: &Exchange) {
    let Some(schema) = tool.get("outputSchema").filter(|schema| schema.is_object()) else { return };
    let is_success = |result: &&Value| result["isError"] != true && result["resultType"] != "input_required";
    let Some(result) = exchange.result().filter(is_success) else { return };
    // To clients, `format` is only a remark.
    let validator = jsonschema::options().should_validate_formats(false).build(schema);
    let fault = match (result.get("structuredContent"), validator) {
        (None, _) => "declares an `outputSchema`, but returns no `structuredContent`".to_owned(),
        (_, Err(error)) => format!("declares an `outputSchema` that is not valid: {}", error.masked()),
        (Some(content), Ok(validator)) => {
            let Err(error) = validator.validate(content) else { return };
            let place = error.instance_path().to_string();
            format!("returns `structuredContent` that breaks its `outputSchema`: {}", fault(&error, &place))
        }
    };
    let name = tool["name"].as_str().unwrap_or_default();
    let flaw = Flaw::error(Rule::InvalidStructuredContent, format!("the tool `{name}` {fault}"));
    probe.findings.add(exchange, flaw.help("The tool has run, but clients raise an error in place of its result."));
}

/// Names the place and not its value, which the transcript shows.
fn fault(error: &ValidationError, place: &str) -> String {
    let name = place.strip_prefix('/').map_or_else(|| "it".to_owned(), |path| format!("`{path}`"));
    let fault = error.masked_with(&name).to_string();
    if fault.contains(&name) || place.is_empty() { fault } else { format!("in {name}, {fault}") }
}
