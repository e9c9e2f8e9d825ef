//! `stale-type-ignore`: `run()` is now overloaded, so mypy names a transport that it refuses by another code.

use crate::finding::{Finding, Fix};
use crate::python::rules::Context;
use crate::python::sdk::Type;
use crate::rule::Rule;

const OLD_CODE: &str = "arg-type";
const NEW_CODE: &str = "call-overload";

pub fn check(context: &Context) {
    let model = context.model;
    if !context.origin.is_migrating() {
        return;
    }
    for call in model.method_calls(Type::MCPServer, "run") {
        // For a union of literals, mypy still picks one overload and reports the argument.
        if call.argument("transport", 0).is_none_or(|given| model.promised_literals(given).is_some()) {
            continue;
        }
        let (source, line) = (&call.file.source, call.file.source.line_at(call.start()));
        let Some(rest) = source.text().get(call.end()..line.end) else { continue };
        let Some((before, codes)) = rest.split_once("type: ignore[") else { continue };
        let Some(offset) = codes.split(']').next().and_then(|codes| codes.find(OLD_CODE)) else { continue };
        let start = call.end() + before.len() + "type: ignore[".len() + offset;
        let code = source.at(start..start + OLD_CODE.len());
        let message = format!("`run()` is now overloaded, so mypy reports this line as `{NEW_CODE}`");
        let fix = Fix::safe([code.clone().replace(NEW_CODE)]);
        context.report(Finding::warning(Rule::StaleTypeIgnore, code, message).help("ignore that code").fix(fix));
    }
}
