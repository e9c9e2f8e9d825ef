//! What every answer owes, whatever was asked.

use serde_json::Value;

use crate::probe::Probe;
use crate::probe::exchange::Exchange;
use crate::probe::findings::Flaw;
use crate::protocol::code::{OLD_RESOURCE_NOT_FOUND, OLD_URL_ELICITATION};
use crate::protocol::meta;
use crate::protocol::method::{DISCOVER, READ_RESOURCE, is_list, named_parameter};
use crate::rule::Rule;

/// Kept for the specification, which has not yet given them a meaning.
const UNASSIGNED_CODES: std::ops::RangeInclusive<i64> = -32099..=-32023;

pub fn check_any_era(probe: &Probe, exchange: &Exchange) {
    let flaws = [malformation(exchange), terminal_escape(exchange)];
    flaws.into_iter().flatten().for_each(|flaw| probe.findings.add(exchange, flaw.across_methods()));
}

pub fn check_modern(probe: &Probe, exchange: &Exchange) {
    let method = exchange.request.method();
    let mut flaws = Vec::new();
    if let Some(result) = exchange.result() {
        flaws.extend(result_type(method, result));
        flaws.extend(cache_hints(method, result));
    }
    flaws.extend(reserved_code(exchange));
    flaws.extend(exchange.other_messages.iter().filter_map(unrequested_message));
    flaws.into_iter().for_each(|flaw| probe.findings.add(exchange, flaw.across_methods()));
}

pub fn check_discover(probe: &Probe, discover: &Exchange) {
    let Some(result) = discover.result() else { return };
    if !result["capabilities"].is_object() {
        probe.findings.add(discover, Flaw::error(Rule::InvalidDiscover, format!("`{DISCOVER}` has no `capabilities`")));
    }
    if !result["_meta"][meta::SERVER_INFO]["name"].is_string() {
        let flaw = Flaw::warning(Rule::AnonymousServer, format!("`{DISCOVER}` does not say which server this is"));
        let key = meta::SERVER_INFO;
        let help = format!("Put `\"{key}\": {{\"name\": …, \"version\": …}}` in each result's `_meta`.");
        probe.findings.add(discover, flaw.help(help));
    }
}

fn malformation(exchange: &Exchange) -> Option<Flaw> {
    let answer = exchange.answer.as_ref().ok()?;
    let fault = match (exchange.result(), exchange.error()) {
        _ if answer["jsonrpc"] != "2.0" => "an answer lacks `\"jsonrpc\": \"2.0\"`",
        (Some(_), _) if answer["id"] != exchange.request.body["id"] => "a result's `id` is not that of the request",
        (Some(result), _) if !result.is_object() => "a result is not an object",
        (Some(_), _) if exchange.status().is_some_and(|status| status >= 300) => "a result comes with a failing status",
        (Some(_), _) if !is_typed(exchange) => "a result is sent as neither `application/json` nor `text/event-stream`",
        (_, Some(_)) if answer.get("result").is_some() => "an answer has both `result` and `error`",
        (_, Some(error)) if !error["code"].is_i64() || !error["message"].is_string() => {
            "an error lacks an integer `code` or a `message`"
        }
        (None, None) => "an answer has neither a result nor an error",
        _ => return None,
    };
    Some(Flaw::error(Rule::MalformedMessage, fault))
}

fn is_typed(exchange: &Exchange) -> bool {
    exchange.head.as_ref().is_none_or(|head| head.has_type("application/json") || head.has_type("text/event-stream"))
}

/// Only where the server describes itself: a tool's output or a file may rightly hold anything.
fn terminal_escape(exchange: &Exchange) -> Option<Flaw> {
    let method = exchange.request.method();
    if named_parameter(method).is_some() {
        return None;
    }
    let pointer = escape_in(exchange.answer.as_ref().ok()?)?;
    let flaw = Flaw::warning(Rule::TerminalEscape, "text that clients display holds a terminal escape");
    Some(flaw.focus(pointer).help("It can hide text from the user that the model still reads. Send plain text."))
}

/// A JSON pointer to the first text that holds an escape.
fn escape_in(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => text.contains(['\u{1b}', '\u{9b}', '\u{9d}']).then(String::new),
        Value::Array(items) => items.iter().zip(0..).find_map(|(item, at)| Some(format!("/{at}{}", escape_in(item)?))),
        Value::Object(fields) => fields.iter().find_map(|(key, item)| Some(format!("/{key}{}", escape_in(item)?))),
        _ => None,
    }
}

/// The probe declares no extension, so no extension's type may come back.
fn result_type(method: &str, result: &Value) -> Option<Flaw> {
    let fault = match result.get("resultType") {
        None => "a result has no `resultType`".to_owned(),
        Some(kind) if kind == "complete" || (kind == "input_required" && named_parameter(method).is_some()) => {
            return None;
        }
        Some(kind) => format!("a result's `resultType` is {kind}"),
    };
    Some(Flaw::error(Rule::InvalidResultType, fault).help("A finished result has `\"resultType\": \"complete\"`."))
}

fn cache_hints(method: &str, result: &Value) -> Option<Flaw> {
    let is_cached = is_list(method) || [DISCOVER, READ_RESOURCE].contains(&method);
    if !is_cached || result["resultType"] == "input_required" {
        return None;
    }
    let fault = |field: &str, is_valid: fn(&Value) -> bool| match result.get(field) {
        None => Some(format!("no `{field}`")),
        Some(value) => (!is_valid(value)).then(|| format!("a `{field}` of {value}")),
    };
    let ttl = fault("ttlMs", |ttl| ttl.as_f64().is_some_and(|ttl| ttl >= 0.0 && ttl.fract() == 0.0));
    let scope = fault("cacheScope", |scope| scope == "public" || scope == "private");
    let faults: Vec<_> = ttl.into_iter().chain(scope).collect();
    (!faults.is_empty()).then(|| {
        Flaw::error(Rule::InvalidCacheHints, format!("a result has {}", faults.join(" and ")))
            .help("`\"ttlMs\": 0, \"cacheScope\": \"private\"` is always safe.")
    })
}

fn reserved_code(exchange: &Exchange) -> Option<Flaw> {
    let (code, help) = match exchange.code()? {
        OLD_RESOURCE_NOT_FOUND => (OLD_RESOURCE_NOT_FOUND, "A missing resource is now -32602."),
        OLD_URL_ELICITATION => {
            (OLD_URL_ELICITATION, "Return an `input_required` result that holds the URL elicitation.")
        }
        code if UNASSIGNED_CODES.contains(&code) => (code, "Give errors of your own a code outside -32768 to -32000."),
        _ => return None,
    };
    Some(Flaw::error(Rule::ReservedErrorCode, format!("the error code {code} may not be sent")).help(help))
}

fn unrequested_message(message: &Value) -> Option<Flaw> {
    let method = message["method"].as_str()?;
    if !message["id"].is_null() {
        let flaw = Flaw::error(Rule::ServerRequest, format!("the server sends a request of its own, `{method}`"));
        return Some(flaw.help("Return an `input_required` result, and read the answer from the client's retry."));
    }
    (method == "notifications/message").then(|| {
        Flaw::error(Rule::UnrequestedLog, "the server sends a log message that was not asked for")
            .help("Send `notifications/message` only if the request's `_meta` has `io.modelcontextprotocol/logLevel`.")
    })
}
